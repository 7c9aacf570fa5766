// The functions that blocks are written with.
#pragma once

#include "base/basics.h"

namespace nd {

Array leaky_relu(const Array &x, double slope);
Array silu(const Array &x);
Array gelu(const Array &x);
Array softmax(const Array &x, int64_t axis);
Array log_softmax(const Array &x, int64_t axis);

// A height and a width, from one number or two, none of which is below `least`.
Dims pair_from(const Dims &given, const char *name, int64_t least);

Array linear(const Array &x, const Array &weight, const Array &bias);
Array conv2d(const Array &x, const Array &weight, const Array &bias, const Dims &stride, const Dims &padding,
             const Dims &dilation, int64_t groups);
Array max_pool(const Array &x, const Dims &kernel, const Dims &stride, const Dims &padding);
Array avg_pool(const Array &x, const Dims &kernel, const Dims &stride, const Dims &padding);
Array batch_norm(const Array &x, const Array &running_mean, const Array &running_var, const Array &weight,
                 const Array &bias, double momentum, double eps);
Array layer_norm(const Array &x, const Array &weight, const Array &bias, double eps);
Array dropout(const Array &x, double rate);
Array embedding(const Array &indices, const Array &weight);
Array attention(const Array &query, const Array &key, const Array &value, const Array &mask, bool causal);

Array cross_entropy(const Array &prediction, const Array &target);
Array binary_cross_entropy(const Array &prediction, const Array &target);
Array mse_loss(const Array &prediction, const Array &target);
Array l1_loss(const Array &prediction, const Array &target);
Array huber_loss(const Array &prediction, const Array &target, double delta);
double accuracy(const Array &prediction, const Array &target);

// Fails unless `low` <= `value` <= `high`.
double require_between(double value, double low, double high, const char *name);

} // namespace nd
