/* Any 2-D convolution and its gradients, for training: NCHW tensors and OIHW weights.
 *
 * A large 3 x 3 convolution of stride 1 and its gradient for the input use winograd.h, which rounds a few
 * times more than a plain sum does, and spreads a NaN or infinity to neighbouring pixels.
 *
 * The sources are conv_forward.c, conv_backward_input.c and conv_backward_weights.c.
 */
#ifndef NDK_CONV_TRAIN_H
#define NDK_CONV_TRAIN_H

#include "conv_shape.h"

NDK_API int64_t ndk_conv_forward_scratch(const ndk_context *context, const ndk_conv_shape *shape);

/* `bias` may be null. */
NDK_API void ndk_conv_forward(const ndk_context *context, const ndk_conv_shape *shape, const float *x,
                              const float *weights, const float *bias, float *y, float *scratch);

NDK_API int64_t ndk_conv_backward_input_scratch(const ndk_context *context, const ndk_conv_shape *shape);

/* The gradient for the input, which is also the transposed convolution of `dy`. */
NDK_API void ndk_conv_backward_input(const ndk_context *context, const ndk_conv_shape *shape, const float *dy,
                                     const float *weights, float *dx, float *scratch);

NDK_API int64_t ndk_conv_backward_weights_scratch(const ndk_context *context, const ndk_conv_shape *shape);

/* The gradients for the weights and, unless `dbias` is null, for the bias. */
NDK_API void ndk_conv_backward_weights(const ndk_context *context, const ndk_conv_shape *shape,
                                       const float *x, const float *dy, float *dweights, float *dbias,
                                       float *scratch);

#endif
