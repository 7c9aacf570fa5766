/* Depthwise convolution for inference, on NHWC tensors: in_channels = out_channels = groups. */
#ifndef NDK_DEPTHWISE_H
#define NDK_DEPTHWISE_H

#include "activation.h"
#include "conv_shape.h"

/* The weights are [kernel_h][kernel_w][channels]: from OIHW, w[:, 0].transpose(1, 2, 0). */
NDK_API void ndk_depthwise(const ndk_context *context, const ndk_conv_shape *shape, const float *x,
                           const float *weights, float *y, const ndk_epilogue *epilogue);

#endif
