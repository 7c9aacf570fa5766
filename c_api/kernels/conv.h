/* Any 2-D convolution, for inference: NHWC tensors and packed weights.
 *
 * depthwise.h and winograd.h are faster for the shapes that they take.
 */
#ifndef NDK_CONV_H
#define NDK_CONV_H

#include "activation.h"
#include "conv_shape.h"

/* Each group's weights are one packed matrix (see gemm.h) with a row for each (kernel_h, kernel_w, input
 * channel) and a column for each output channel. From OIHW weights `w`:
 *
 *     [pack(g.transpose(2, 3, 1, 0).reshape(-1, len(g))) for g in np.split(w, groups)]
 */

/* At most batch * H * W * in_channels + 2 * kernel_h * kernel_w * in_channels + 32, where H and W are the
 * padded input's: H = (out_h - 1) * stride_h + (kernel_h - 1) * dilation_h + 1. It is 0 for a 1 x 1 kernel
 * without padding. */
NDK_API int64_t ndk_conv_scratch(const ndk_context *context, const ndk_conv_shape *shape);

NDK_API void ndk_conv(const ndk_context *context, const ndk_conv_shape *shape, const float *x,
                      const float *packed, float *y, const ndk_epilogue *epilogue, float *scratch);

#endif
