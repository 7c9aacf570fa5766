/* The training convolutions that are fastest in an inference kernel, even with both tensors transposed for
 * it: depthwise ones, and 3 x 3 ones that are large enough for Winograd's method. */
#ifndef NDK_CONV_NHWC_H
#define NDK_CONV_NHWC_H

#include "conv_shape.h"

NDK_API int ndk_prefers_nhwc(const ndk_conv_shape *shape);

NDK_API int64_t ndk_forward_nhwc_scratch(const ndk_context *context, const ndk_conv_shape *shape);

/* ndk_conv_forward for such a shape. */
NDK_API void ndk_forward_nhwc(const ndk_context *context, const ndk_conv_shape *shape, const float *x,
                              const float *weights, const float *bias, float *y, float *scratch);

#endif
