#include "softmax.h"
#include "simd.h"

typedef struct softmax_job {
    int64_t count, inner;
    int logarithm;
    const float *x;
    float *y;
} softmax_job;

#include "softmax.inc"
#if NDK_AVX2
#include "simd_avx2.h"

#include "softmax.inc"
#endif
#if NDK_AVX512
#include "simd_avx512.h"

#include "softmax.inc"
#endif

static void run_softmax(const ndk_context *context, int64_t outer, const softmax_job *job) {
    if (job->count == 0) return;
    if (job->inner == 1)
        ndk_run_ranges(context, outer, 3 * job->count, NDK_CHOOSE_WIDEST(softmax_rows), job);
    else
        ndk_run_ranges(context, outer * ndk_ceil_div(job->inner, NDK_PANEL), 3 * job->count * NDK_PANEL,
                       NDK_CHOOSE_WIDEST(softmax_columns), job);
}

void ndk_softmax(const ndk_context *context, int64_t outer, int64_t count, int64_t inner, const float *x,
                 float *y) {
    const softmax_job job = {count, inner, 0, x, y};
    run_softmax(context, outer, &job);
}

void ndk_log_softmax(const ndk_context *context, int64_t outer, int64_t count, int64_t inner, const float *x,
                     float *y) {
    const softmax_job job = {count, inner, 1, x, y};
    run_softmax(context, outer, &job);
}
