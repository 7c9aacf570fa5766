/* Blocks: layers and whole networks, with their parameters.
 *
 * A block makes its parameters when it first runs, from the shape and data type of its input, unless they
 * were set or loaded before. Their names are paths, such as "0.weight", and their shapes are PyTorch's.
 */
#ifndef NDCORE_BLOCKS_H
#define NDCORE_BLOCKS_H

#include "exchange.h"

/** A function of arrays that has parameters, and may hold other blocks. */
typedef struct nd_block nd_block;

/** One run of a custom block: where it finds its inputs and parameters, and leaves its outputs. */
typedef struct nd_call nd_call;

/** How a parameter's first values are chosen. Its fan-in is the product of all lengths but the first. */
typedef enum nd_initializer {
    /** Uniform within one over the square root of the fan-in. */
    ND_INITIALIZER_UNIFORM = 0,
    ND_INITIALIZER_ZEROS = 1,
    ND_INITIALIZER_ONES = 2,
    /** Normal, with a standard deviation of one. */
    ND_INITIALIZER_NORMAL = 3,
    /** Uniform, with a variance of two over the sum of fan-in and fan-out. */
    ND_INITIALIZER_XAVIER = 4,
    /** Normal, with a variance of two over the fan-in. */
    ND_INITIALIZER_HE = 5
} nd_initializer;

/** A function of each element, or for the last two of each row. */
typedef enum nd_activation {
    ND_ACTIVATION_RELU = 0,
    /** With a slope of 0.01. */
    ND_ACTIVATION_LEAKY_RELU = 1,
    ND_ACTIVATION_SIGMOID = 2,
    ND_ACTIVATION_TANH = 3,
    ND_ACTIVATION_SILU = 4,
    ND_ACTIVATION_GELU = 5,
    ND_ACTIVATION_SOFTMAX = 6,
    ND_ACTIVATION_LOG_SOFTMAX = 7
} nd_activation;

/** Lets go of a block. It lives on inside any block or trainer that holds it. Null is ignored. */
ND_API void nd_block_free(nd_block *block);

/** A fully connected layer along the last axis. */
ND_API nd_status nd_block_dense(int64_t units, bool use_bias, nd_block **out);

/** A 2-D convolution that gives `channels` channels. */
ND_API nd_status nd_block_conv2d(int64_t channels, const int64_t *kernel, size_t kernel_count,
                                 const int64_t *stride, size_t stride_count, const int64_t *padding,
                                 size_t padding_count, const int64_t *dilation, size_t dilation_count,
                                 int64_t groups, bool use_bias, nd_block **out);

/** 2-D maximum pooling. A null `stride` is the kernel. */
ND_API nd_status nd_block_max_pool(const int64_t *kernel, size_t kernel_count, const int64_t *stride,
                                   size_t stride_count, const int64_t *padding, size_t padding_count,
                                   nd_block **out);

/** 2-D average pooling. A null `stride` is the kernel. */
ND_API nd_status nd_block_avg_pool(const int64_t *kernel, size_t kernel_count, const int64_t *stride,
                                   size_t stride_count, const int64_t *padding, size_t padding_count,
                                   nd_block **out);

/** The mean of each channel: [batch, channels, ...] becomes [batch, channels]. */
ND_API nd_status nd_block_global_avg_pool(nd_block **out);

/** Merges every axis but the first. */
ND_API nd_status nd_block_flatten(nd_block **out);

/** Batch normalisation of axis 1. */
ND_API nd_status nd_block_batch_norm(double momentum, double eps, nd_block **out);

/** Layer normalisation along the last axis. */
ND_API nd_status nd_block_layer_norm(double eps, nd_block **out);

/** Dropout, which acts only in training. */
ND_API nd_status nd_block_dropout(double rate, nd_block **out);

/** A table of `count` float32 vectors of `size` elements, looked up by index. */
ND_API nd_status nd_block_embedding(int64_t count, int64_t size, nd_block **out);

/** Attention on [batch, tokens, size], with the dense layers "query", "key", "value" and "output". It takes
 * one input, or a query, key and value, and then perhaps a mask as nn_attention does. */
ND_API nd_status nd_block_multi_head_attention(int64_t heads, bool causal, nd_block **out);

/** An activation function. */
ND_API nd_status nd_block_activation(nd_activation activation, nd_block **out);

/** Blocks that run in turn. They are called "0", "1" and so on. */
ND_API nd_status nd_block_sequential(const nd_block *const *blocks, size_t blocks_count, nd_block **out);

/** Computes a custom block's outputs. Any result but zero is a failure. It runs on the thread that runs the
 * block. */
typedef int (*nd_forward)(void *context, nd_call *call);

/** A block that `forward` computes. `release`, which may be null, is called when the block is gone, but not
 * if this fails. */
ND_API nd_status nd_block_custom(nd_forward forward, void *context, nd_release release, nd_block **out);

/** Makes a block part of a custom or sequential one, so that its parameters are trained and saved with it. */
ND_API nd_status nd_block_add_child(nd_block *block, const char *name, const nd_block *child);

/** The block at a path, such as "0" or "encoder.query". */
ND_API nd_status nd_block_child(const nd_block *block, const char *name, nd_block **out);

/** Runs a block that has one input and one output. */
ND_API nd_status nd_block_forward(const nd_block *block, const nd_array *x, nd_array **out);

/** Runs a block on any number of inputs. */
ND_API nd_status nd_block_forward_all(const nd_block *block, const nd_array *const *inputs,
                                      size_t inputs_count, nd_array *const **out, size_t *out_count);

/** The paths of the parameters that have been made, running statistics included. */
ND_API nd_status nd_block_parameter_names(const nd_block *block, const char *const **out, size_t *out_count);

/** A parameter itself, not a copy. It collects its gradient, unless it is a running statistic. */
ND_API nd_status nd_block_parameter(const nd_block *block, const char *name, nd_array **out);

/** Copies values into a parameter, or makes it from them. */
ND_API nd_status nd_block_set_parameter(nd_block *block, const char *name, const nd_array *value);

/** Chooses how the parameters of this name, in this block and all inside it, will be made. */
ND_API nd_status nd_block_set_initializer(nd_block *block, nd_initializer initializer, const char *name);

/** Stops or restarts the training of the parameters of this block and all inside it. */
ND_API nd_status nd_block_freeze(nd_block *block, bool frozen);

/** Sets every parameter's gradient back to zero. */
ND_API nd_status nd_block_zero_grad(nd_block *block);

/** Writes the parameters as a safetensors file. It appears whole or not at all. */
ND_API nd_status nd_block_save(const nd_block *block, const char *path);

/** Reads the parameters from a safetensors file, which must have just the right ones. A failure changes none.
 */
ND_API nd_status nd_block_load(nd_block *block, const char *path);

/** How many inputs the block was given. */
ND_API nd_status nd_call_input_count(const nd_call *call, int64_t *out);

/** One of the inputs. */
ND_API nd_status nd_call_input(const nd_call *call, int64_t index, nd_array **out);

/** One of the block's own parameters. The first call makes it: as float64 if the first input is, and
 * otherwise as float32. */
ND_API nd_status nd_call_parameter(const nd_call *call, const char *name, const int64_t *shape,
                                   size_t shape_count, nd_initializer initializer, nd_array **out);

/** Runs the child of this name on one input. */
ND_API nd_status nd_call_child(const nd_call *call, const char *name, const nd_array *x, nd_array **out);

/** Appends an output. */
ND_API nd_status nd_call_add_output(nd_call *call, const nd_array *x);

/** Makes this run fail with a status and a message once it returns. It is for languages without exceptions.
 */
ND_API nd_status nd_call_fail(nd_call *call, nd_status status, const char *message);

#endif
