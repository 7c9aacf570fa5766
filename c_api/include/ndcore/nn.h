/* The functions that neural networks are made of, on float32 or float64. Images are [batch, channels, height,
 * width]. A kernel, stride, padding or dilation is one number, or one for the height and one for the width.
 */
#ifndef NDCORE_NN_H
#define NDCORE_NN_H

#include "types.h"

/** Each element, or zero where it is negative. */
ND_API nd_status nd_nn_relu(const nd_array *x, nd_array **out);

/** Each element, times `slope` where it is negative. */
ND_API nd_status nd_nn_leaky_relu(const nd_array *x, double slope, nd_array **out);

/** The logistic function of each element. */
ND_API nd_status nd_nn_sigmoid(const nd_array *x, nd_array **out);

/** Each element times its sigmoid. */
ND_API nd_status nd_nn_silu(const nd_array *x, nd_array **out);

/** Each element times the normal distribution function of it. */
ND_API nd_status nd_nn_gelu(const nd_array *x, nd_array **out);

/** The exponentials, scaled to sum to one along an axis. */
ND_API nd_status nd_nn_softmax(const nd_array *x, int64_t axis, nd_array **out);

/** The logarithm of softmax. */
ND_API nd_status nd_nn_log_softmax(const nd_array *x, int64_t axis, nd_array **out);

/** `x` times the transpose of `weight`, which is [outputs, inputs], plus `bias`, which may be null. */
ND_API nd_status nd_nn_linear(const nd_array *x, const nd_array *weight, const nd_array *bias,
                              nd_array **out);

/** The cross-correlation with `weight`, which is [outputs, channels / groups, height, width], plus `bias`,
 * which may be null. */
ND_API nd_status nd_nn_conv2d(const nd_array *x, const nd_array *weight, const nd_array *bias,
                              const int64_t *stride, size_t stride_count, const int64_t *padding,
                              size_t padding_count, const int64_t *dilation, size_t dilation_count,
                              int64_t groups, nd_array **out);

/** The greatest element in each window. A null `stride` is the kernel. */
ND_API nd_status nd_nn_max_pool(const nd_array *x, const int64_t *kernel, size_t kernel_count,
                                const int64_t *stride, size_t stride_count, const int64_t *padding,
                                size_t padding_count, nd_array **out);

/** The mean of each window, in which padding counts as zeros. A null `stride` is the kernel. */
ND_API nd_status nd_nn_avg_pool(const nd_array *x, const int64_t *kernel, size_t kernel_count,
                                const int64_t *stride, size_t stride_count, const int64_t *padding,
                                size_t padding_count, nd_array **out);

/** Normalises each channel, which is axis 1. In training it uses the batch's statistics, and moves the
 * running ones towards them by `momentum`. `weight` and `bias` may be null. */
ND_API nd_status nd_nn_batch_norm(const nd_array *x, nd_array *running_mean, nd_array *running_var,
                                  const nd_array *weight, const nd_array *bias, double momentum, double eps,
                                  nd_array **out);

/** Normalises along the last axis. `weight` and `bias` may be null. */
ND_API nd_status nd_nn_layer_norm(const nd_array *x, const nd_array *weight, const nd_array *bias, double eps,
                                  nd_array **out);

/** In training, zeroes each element with probability `rate` and scales up the rest. Otherwise it changes
 * nothing. */
ND_API nd_status nd_nn_dropout(const nd_array *x, double rate, nd_array **out);

/** The rows of `weight` at `indices`, which must not be negative. */
ND_API nd_status nd_nn_embedding(const nd_array *indices, const nd_array *weight, nd_array **out);

/** Scaled dot-product attention on [batch, heads, tokens, size]. `mask` may be null. It is added to the
 * scores or, if boolean, is true for the keys that a query sees. With `causal`, a query sees no later key. */
ND_API nd_status nd_nn_attention(const nd_array *query, const nd_array *key, const nd_array *value,
                                 const nd_array *mask, bool causal, nd_array **out);

/** The mean cross-entropy of scores, whose last axis is the class, with class numbers or with probabilities.
 */
ND_API nd_status nd_nn_cross_entropy(const nd_array *prediction, const nd_array *target, nd_array **out);

/** The mean cross-entropy of the sigmoid of scores with probabilities. */
ND_API nd_status nd_nn_binary_cross_entropy(const nd_array *prediction, const nd_array *target,
                                            nd_array **out);

/** The mean squared difference. */
ND_API nd_status nd_nn_mse_loss(const nd_array *prediction, const nd_array *target, nd_array **out);

/** The mean absolute difference. */
ND_API nd_status nd_nn_l1_loss(const nd_array *prediction, const nd_array *target, nd_array **out);

/** The mean of half the squared difference, which grows only linearly beyond `delta`. */
ND_API nd_status nd_nn_huber_loss(const nd_array *prediction, const nd_array *target, double delta,
                                  nd_array **out);

/** The fraction of rows whose highest score, along the last axis, is for the right class. */
ND_API nd_status nd_nn_accuracy(const nd_array *prediction, const nd_array *target, double *out);

#endif
