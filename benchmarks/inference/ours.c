/* A bundle named `timed`. ARGUMENTS is its inputs and their dimensions, in terms of `given`. */
#include "side.h"
#include "timed.h"

#include <stdio.h>
#include <stdlib.h>

static timed_model *model;
static timed_error error;
static const input *given;
static float *output;

static void check(timed_status status) {
    if (status == TIMED_OK) return;
    fprintf(stderr, "%s\n", error.message);
    exit(1);
}

void side_open(const char *path, int threads, const input *inputs, int count, const char *output_name,
               int64_t output_count) {
    (void)path, (void)count, (void)output_name;
    given = inputs;
    output = malloc(4 * (size_t)output_count);
#ifdef HAS_WEIGHTS_FILE
    check(timed_model_new(path, threads, &model, &error));
#else
    check(timed_model_new(threads, &model, &error));
#endif
}

const float *side_run(void) {
    check(timed_model_run(model, ARGUMENTS, output, &error));
    return output;
}
