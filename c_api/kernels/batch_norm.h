/* Batch normalisation of [batch][channels][inner], where `inner` is H * W, or 1 after a dense layer.
 *
 * Statistics, parameters and their gradients have one value a channel. A null `gamma` is 1, a null `beta` 0.
 */
#ifndef NDK_BATCH_NORM_H
#define NDK_BATCH_NORM_H

#include "ndk.h"

/* The mean and the biased variance of each channel. */
NDK_API void ndk_batch_norm_statistics(const ndk_context *context, int64_t batch, int64_t channels,
                                       int64_t inner, const float *x, float *mean, float *variance);

/* y = (x - mean) / sqrt(variance + epsilon) * gamma + beta. y may be x. */
NDK_API void ndk_batch_norm(const ndk_context *context, int64_t batch, int64_t channels, int64_t inner,
                            const float *x, const float *mean, const float *variance, const float *gamma,
                            const float *beta, float epsilon, float *y);

/* `training` says that the statistics are those of `x`, and not constants. Any of the outputs may be null. */
NDK_API void ndk_batch_norm_backward(const ndk_context *context, int64_t batch, int64_t channels,
                                     int64_t inner, const float *x, const float *mean, const float *variance,
                                     const float *gamma, float epsilon, int training, const float *dy,
                                     float *dx, float *dgamma, float *dbeta);

#endif
