#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct sig_filter sig_filter;

double sig_mix(int8_t a, float b, bool negate);
uint64_t sig_all_ones(void);
char *sig_shout(const char *text);
void sig_free(void *memory);
uint32_t sig_checksum(const void *data, size_t size);
void sig_scale(float *values, size_t count, float factor);
int sig_range(const double *values, size_t count, double *lowest, double *highest);
const char *sig_explain(int status);
void sig_transpose(const uint8_t *image, int64_t height, int64_t width, float *flipped);
void sig_ramp(int32_t *steps, size_t count);
const char *sig_echo(const char *text);
sig_filter *sig_filter_new(void);
void sig_filter_free(sig_filter *filter);
void sig_mystery(void **unknown);

#ifdef __cplusplus
}
#endif
