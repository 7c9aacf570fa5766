/* One side of the comparison: a compiled model, or ONNX Runtime. Either ends the process if it fails. */
#include <stdint.h>

typedef struct input {
    const char *name;
    int is_integer, rank;
    int64_t shape[8], bytes;
    void *data;
} input;

/* `path` is the bundle's folder, or the ONNX file. */
void side_open(const char *path, int threads, const input *inputs, int count, const char *output_name,
               int64_t output_count);

/* Gives the output, which lasts until the next run. */
const float *side_run(void);
