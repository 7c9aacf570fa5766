/* Layer normalisation of each row of [rows][columns].
 *
 * Parameters and their gradients have one value a column. A null `gamma` is 1, a null `beta` 0.
 */
#ifndef NDK_LAYER_NORM_H
#define NDK_LAYER_NORM_H

#include "ndk.h"

/* Normalises x + residual, or x if `residual` is null. y may be either of them. Unless they are null, `mean`
 * and `inverse_deviation`, which is 1 / sqrt(variance + epsilon), receive one value a row. */
NDK_API void ndk_layer_norm(const ndk_context *context, int64_t rows, int64_t columns, const float *x,
                            const float *residual, const float *gamma, const float *beta, float epsilon,
                            float *y, float *mean, float *inverse_deviation);

/* Takes the statistics that ndk_layer_norm gave for `x`. Any of the outputs may be null. */
NDK_API void ndk_layer_norm_backward(const ndk_context *context, int64_t rows, int64_t columns,
                                     const float *x, const float *gamma, const float *mean,
                                     const float *inverse_deviation, const float *dy, float *dx,
                                     float *dgamma, float *dbeta);

#endif
