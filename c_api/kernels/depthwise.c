#include "depthwise.h"
#include "finish.h"
#include "simd.h"

enum { DEPTHWISE_PIXELS = 4 };

typedef struct depthwise_job {
    const ndk_conv_shape *shape;
    const float *x, *weights;
    float *y;
    ndk_finish finish;
} depthwise_job;

typedef struct depthwise_pixel {
    ndk_span rows, columns; /* The taps that are inside the input. */
    int64_t corner, out;    /* The offsets of the first tap, wherever it is, and of the output. */
} depthwise_pixel;

#include "depthwise.inc"
#if NDK_AVX2
#include "simd_avx2.h"

#include "depthwise.inc"
#endif

void ndk_depthwise(const ndk_context *context, const ndk_conv_shape *shape, const float *x,
                   const float *weights, float *y, const ndk_epilogue *epilogue) {
    const ndk_window *w = &shape->window;
    const depthwise_job job = {shape, x, weights, y, ndk_finish_of(epilogue)};
    ndk_run_ranges(context, shape->batch * w->out_h, w->out_w * shape->in_channels * w->kernel_h,
                   NDK_CHOOSE(depthwise_lines), &job);
}
