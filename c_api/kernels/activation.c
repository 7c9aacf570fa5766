#include "activation.h"
#include "simd.h"

#include "activation.inc"
#if NDK_AVX2
#include "simd_avx2.h"

#include "activation.inc"
#endif
#if NDK_AVX512
#include "simd_avx512.h"

#include "activation.inc"
#endif

typedef struct activation_job {
    const ndk_activation *activation;
    const float *x;
    float *y;
} activation_job;

static void activate_range(const void *argument, int64_t begin, int64_t end) {
    const activation_job *job = argument;
    NDK_CHOOSE_WIDEST(activate)(job->activation, 1, end - begin, 0, job->x + begin, job->y + begin);
}

void ndk_activate(const ndk_context *context, const ndk_activation *activation, int64_t count, const float *x,
                  float *y) {
    const activation_job job = {activation, x, y};
    ndk_run_ranges(context, count, activation->function < NDK_SIGMOID ? 1 : 3, activate_range, &job);
}

void ndk_activate_rows(const ndk_activation *activation, int64_t rows, int64_t columns, float *x,
                       int64_t stride) {
    NDK_CHOOSE_WIDEST(activate)(activation, rows, columns, stride, x, x);
}
