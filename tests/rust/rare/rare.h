/* Conversions, defaults and tensors in the forms that the algebra fixture leaves out. */
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct rare_tensor rare_tensor;
typedef struct rare_count rare_count;
typedef enum rare_mode { RARE_MODE_LOW = -1, RARE_MODE_HIGH = 1 } rare_mode;

rare_tensor *rare_tensor_of(float value);
void rare_tensor_free(rare_tensor *x);
float rare_tensor_value(const rare_tensor *x);
float rare_tensor_minus(const rare_tensor *x, const rare_tensor *other);
void rare_tensor_grow(rare_tensor *x, const rare_tensor *other);

rare_count *rare_count_new(uint8_t value);
void rare_count_free(rare_count *x);
int rare_count_shift(const rare_count *x, const rare_count *other);

double rare_types_mix(const char *text, const char *file, rare_mode mode, int flag, float limit,
                      const uint8_t *bytes, size_t bytes_count, const rare_tensor *extra);
int rare_type_run(const int8_t *self, const uint64_t *type, int64_t result, float **fn, uint32_t **code,
                  int64_t *text);
void rare_type_deep(const bool *x, double *match);
