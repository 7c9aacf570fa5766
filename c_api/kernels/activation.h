/* Elementwise functions, alone or as the last step of another kernel. */
#ifndef NDK_ACTIVATION_H
#define NDK_ACTIVATION_H

#include "ndk.h"

/* All of them turn NaN into NaN, and an infinity into their limit there. */
typedef enum ndk_function {
    NDK_IDENTITY,
    NDK_RELU,
    NDK_CLIP,         /* min(max(x, alpha), beta) */
    NDK_LEAKY_RELU,   /* x < 0 ? alpha * x : x */
    NDK_HARD_SIGMOID, /* min(max(alpha * x + beta, 0), 1) */
    NDK_HARD_SWISH,   /* x * min(max(x / 6 + 1 / 2, 0), 1) */
    NDK_SIGMOID,
    NDK_SILU, /* x * sigmoid(x) */
    NDK_TANH,
    NDK_GELU,      /* x * (1 + erf(x / sqrt(2))) / 2 */
    NDK_GELU_TANH, /* x * (1 + tanh(sqrt(2 / pi) * (x + 0.044715 * x^3))) / 2 */
    NDK_EXP,
    NDK_ERF
} ndk_function;

typedef struct ndk_activation {
    ndk_function function;
    float alpha, beta;
} ndk_activation;

/* The end of a product or convolution: y = activation(result + bias + residual). A null or zeroed epilogue
 * does nothing. */
typedef struct ndk_epilogue {
    const float *bias;     /* One value a column or output channel, or null. */
    const float *residual; /* Laid out as the output, row stride included, or null. It may be the output. */
    ndk_activation activation;
} ndk_epilogue;

/* y[i] = activation(x[i]). y may be x. */
NDK_API void ndk_activate(const ndk_context *context, const ndk_activation *activation, int64_t count,
                          const float *x, float *y);

/* The same in place and on this thread, for rows that are `stride` apart. */
NDK_API void ndk_activate_rows(const ndk_activation *activation, int64_t rows, int64_t columns, float *x,
                               int64_t stride);

#endif
