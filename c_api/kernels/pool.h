/* 2-D pooling. A maximum ignores padding, is NaN if its window holds one, and is -infinity over no input. */
#ifndef NDK_POOL_H
#define NDK_POOL_H

#include "ndk.h"

typedef struct ndk_pool_shape {
    int64_t batch, channels;
    ndk_window window;
    /* An average divides by the number of its taps that are inside the input or, if `count_padding`, inside
     * the padded input. Only then do the other two matter: a rounded-up output may reach beyond the padding.
     * An average over no tap is 0. */
    int64_t count_padding, pad_bottom, pad_right;
} ndk_pool_shape;

NDK_API void ndk_max_pool_nhwc(const ndk_context *context, const ndk_pool_shape *shape, const float *x,
                               float *y);

NDK_API void ndk_average_pool_nhwc(const ndk_context *context, const ndk_pool_shape *shape, const float *x,
                                   float *y);

NDK_API void ndk_max_pool_nchw(const ndk_context *context, const ndk_pool_shape *shape, const float *x,
                               float *y);

NDK_API void ndk_average_pool_nchw(const ndk_context *context, const ndk_pool_shape *shape, const float *x,
                                   float *y);

/* Finds each maximum in `x` again. The first of equal values takes the gradient, as does the last NaN. A
 * plane has fewer than 2^32 pixels. */
NDK_API void ndk_max_pool_backward(const ndk_context *context, const ndk_pool_shape *shape, const float *x,
                                   const float *dy, float *dx);

/* On NCHW tensors, as is ndk_max_pool_backward. */
NDK_API void ndk_average_pool_backward(const ndk_context *context, const ndk_pool_shape *shape,
                                       const float *dy, float *dx);

/* The mean over the middle axis of [outer][count][inner]. For NCHW that is [N * C][H * W][1], and for NHWC it
 * is [N][H * W][C]. */
NDK_API void ndk_global_average(const ndk_context *context, int64_t outer, int64_t count, int64_t inner,
                                const float *x, float *y);

#endif
