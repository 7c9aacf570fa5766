// The built-in blocks.
#include <functional>

#include "arrange/arrange.h"
#include "math/math.h"
#include "nn/nn.h"
#include "train/block.h"

namespace nd {
namespace {

// A function of one input, and the names of the parameters that it asks for.
class Layer final : public Block {
public:
    using Function = std::function<Array(Block &self, const Array &x)>;
    using Names = std::vector<const char *>;

    Layer(Function function, const Names &trained, const Names &running) : function_(std::move(function)) {
        for (const char *name : trained) declare(name);
        for (const char *name : running) declare(name, false);
    }

private:
    Arrays run(const Arrays &inputs) override { return {function_(*this, only(inputs, "input"))}; }
    const Function function_;
};

BlockPtr layer(Layer::Function function, const Layer::Names &trained = {}, const Layer::Names &running = {}) {
    return std::make_shared<Layer>(std::move(function), trained, running);
}

Layer::Names weight_and(bool bias) { return bias ? Layer::Names{"weight", "bias"} : Layer::Names{"weight"}; }

Array weight_of(Block &self, const Array &x, const Dims &shape, nd_initializer how = ND_INITIALIZER_UNIFORM) {
    return self.parameter("weight", shape, parameter_type(x), how);
}

Array bias_of(Block &self, const Array &x, int64_t count) {
    return self.parameter("bias", {count}, parameter_type(x), ND_INITIALIZER_ZEROS);
}

int64_t positive(int64_t value, const char *name) {
    if (value < 1) fail(ND_ERROR_VALUE, "`", name, "` must be at least 1, not ", value);
    return value;
}

// With no `units`, it keeps its input's size.
BlockPtr dense(MaybeInt units, bool bias) {
    return layer(
        [=](Block &self, const Array &x) {
            int64_t count = units.value_or(x.length(-1));
            Array weight = weight_of(self, x, {count, x.length(-1)});
            return linear(x, weight, bias ? bias_of(self, x, count) : Array());
        },
        weight_and(bias));
}

class Sequential final : public Block {
    bool takes_children() const override { return true; }
    Arrays run(const Arrays &inputs) override {
        Arrays values = inputs;
        for (const BlockPtr &each : children()) values = each->forward_all(values);
        return values;
    }
};

class MultiHeadAttention final : public Block {
public:
    MultiHeadAttention(int64_t heads, bool causal) : heads_(heads), causal_(causal) {
        for (const char *name : {"query", "key", "value", "output"}) add_child(name, dense({}, true));
    }

private:
    Arrays run(const Arrays &in) override {
        if (in.size() != 1 && in.size() != 3 && in.size() != 4)
            fail(ND_ERROR_VALUE, "attention takes 1, 3 or 4 inputs, not ", in.size());
        std::vector<BlockPtr> layers = children();
        Arrays split;
        for (int i = 0; i < 3; ++i) {
            const Array &x = in[in.size() > 1 ? i : 0];
            if (x.ndim() != 3 || x.length(2) % heads_ || x.length(2) != in[0].length(2))
                fail(ND_ERROR_SHAPE,
                     "attention takes [batch, tokens, size] with one size that is a multiple of its ", heads_,
                     " heads, not ", x.shape());
            Dims shape{measured(x)[0], x.length(1), heads_, x.length(2) / heads_};
            split.push_back(permute_dims(reshape(layers[i]->forward(x), shape), {0, 2, 1, 3}));
        }
        Array mixed = attention(split[0], split[1], split[2], in.size() > 3 ? in[3] : Array(), causal_);
        return {layers[3]->forward(flatten(permute_dims(mixed, {0, 2, 1, 3}), 2))};
    }

    const int64_t heads_;
    const bool causal_;
};

BlockPtr pooling(decltype(max_pool) *pool, const Dims &kernel, const MaybeDims &stride, const Dims &padding) {
    Dims size = pair_from(kernel, "kernel", 1), step = pair_from(stride.value_or(size), "stride", 1);
    Dims pads = pair_from(padding, "padding", 0);
    return layer([=](Block &, const Array &x) { return pool(x, size, step, pads); });
}

Array activated(nd_activation activation, const Array &x) {
    switch (activation) {
    case ND_ACTIVATION_RELU: return relu(x);
    case ND_ACTIVATION_LEAKY_RELU: return leaky_relu(x, 0.01);
    case ND_ACTIVATION_SIGMOID: return sigmoid(x);
    case ND_ACTIVATION_TANH: return tanh(x);
    case ND_ACTIVATION_SILU: return silu(x);
    case ND_ACTIVATION_GELU: return gelu(x);
    case ND_ACTIVATION_SOFTMAX: return softmax(x, -1);
    default: return log_softmax(x, -1);
    }
}

} // namespace
} // namespace nd

using namespace nd;

nd_status nd_block_dense(int64_t units, bool use_bias, nd_block **out) {
    return give_block(__func__, out, [&] { return dense(positive(units, "units"), use_bias); });
}

nd_status nd_block_conv2d(int64_t channels, const int64_t *kernel, size_t kernel_count, const int64_t *stride,
                          size_t stride_count, const int64_t *padding, size_t padding_count,
                          const int64_t *dilation, size_t dilation_count, int64_t groups, bool use_bias,
                          nd_block **out) {
    return give_block(__func__, out, [&] {
        Dims size = pair_from(dims_from(kernel, kernel_count), "kernel", 1);
        Dims step = pair_from(maybe_dims(stride, stride_count).value_or(Dims{1}), "stride", 1);
        Dims pads = pair_from(dims_from(padding, padding_count), "padding", 0);
        Dims gaps = pair_from(dims_from(dilation, dilation_count), "dilation", 1);
        if (positive(channels, "channels") % positive(groups, "groups"))
            fail(ND_ERROR_VALUE, channels, " channels do not divide into ", groups, " groups");
        return layer(
            [=](Block &self, const Array &x) {
                if (x.ndim() != 4 || x.length(1) % groups)
                    fail(ND_ERROR_SHAPE, "the convolution takes [batch, channels, height, width] in ", groups,
                         " groups of channels, not ", x.shape());
                Array weight = weight_of(self, x, {channels, x.length(1) / groups, size[0], size[1]});
                return conv2d(x, weight, use_bias ? bias_of(self, x, channels) : Array(), step, pads, gaps,
                              groups);
            },
            weight_and(use_bias));
    });
}

nd_status nd_block_max_pool(const int64_t *kernel, size_t kernel_count, const int64_t *stride,
                            size_t stride_count, const int64_t *padding, size_t padding_count,
                            nd_block **out) {
    return give_block(__func__, out, [&] {
        return pooling(max_pool, dims_from(kernel, kernel_count), maybe_dims(stride, stride_count),
                       dims_from(padding, padding_count));
    });
}

nd_status nd_block_avg_pool(const int64_t *kernel, size_t kernel_count, const int64_t *stride,
                            size_t stride_count, const int64_t *padding, size_t padding_count,
                            nd_block **out) {
    return give_block(__func__, out, [&] {
        return pooling(avg_pool, dims_from(kernel, kernel_count), maybe_dims(stride, stride_count),
                       dims_from(padding, padding_count));
    });
}

nd_status nd_block_global_avg_pool(nd_block **out) {
    return give_block(__func__, out, [] {
        return layer([](Block &, const Array &x) { return mean(flatten(x, 2), Dims{2}); });
    });
}

nd_status nd_block_flatten(nd_block **out) {
    return give_block(__func__, out,
                      [] { return layer([](Block &, const Array &x) { return flatten(x, 1); }); });
}

nd_status nd_block_batch_norm(double momentum, double eps, nd_block **out) {
    return give_block(__func__, out, [&] {
        require_between(momentum, 0, 1, "momentum");
        auto function = [=](Block &self, const Array &x) {
            Dims shape{x.length(1)};
            Array weight = weight_of(self, x, shape, ND_INITIALIZER_ONES), bias = bias_of(self, x, shape[0]);
            Array centre = self.parameter("running_mean", shape, parameter_type(x), ND_INITIALIZER_ZEROS);
            Array variance = self.parameter("running_var", shape, parameter_type(x), ND_INITIALIZER_ONES);
            return batch_norm(x, centre, variance, weight, bias, momentum, eps);
        };
        return layer(function, weight_and(true), {"running_mean", "running_var"});
    });
}

nd_status nd_block_layer_norm(double eps, nd_block **out) {
    auto function = [=](Block &self, const Array &x) {
        Array weight = weight_of(self, x, {x.length(-1)}, ND_INITIALIZER_ONES);
        return layer_norm(x, weight, bias_of(self, x, x.length(-1)), eps);
    };
    return give_block(__func__, out, [&] { return layer(function, weight_and(true)); });
}

nd_status nd_block_dropout(double rate, nd_block **out) {
    return give_block(__func__, out, [&] {
        require_between(rate, 0, 1, "rate");
        return layer([=](Block &, const Array &x) { return dropout(x, rate); });
    });
}

nd_status nd_block_embedding(int64_t count, int64_t size, nd_block **out) {
    return give_block(__func__, out, [&] {
        Dims shape{positive(count, "count"), positive(size, "size")};
        return layer(
            [=](Block &self, const Array &x) {
                return embedding(x, weight_of(self, x, shape, ND_INITIALIZER_NORMAL));
            },
            weight_and(false));
    });
}

nd_status nd_block_multi_head_attention(int64_t heads, bool causal, nd_block **out) {
    return give_block(__func__, out,
                      [&] { return std::make_shared<MultiHeadAttention>(positive(heads, "heads"), causal); });
}

nd_status nd_block_activation(nd_activation activation, nd_block **out) {
    return give_block(__func__, out, [&] {
        choice_from(activation, ND_ACTIVATION_LOG_SOFTMAX, "activation");
        return layer([=](Block &, const Array &x) { return activated(activation, x); });
    });
}

nd_status nd_block_sequential(const nd_block *const *blocks, size_t blocks_count, nd_block **out) {
    return give_block(__func__, out, [&] {
        if (blocks_count > Block::MOST)
            fail(ND_ERROR_VALUE, "a block can hold at most ", Block::MOST, " others");
        BlockPtr made = std::make_shared<Sequential>();
        for (size_t i = 0; i < blocks_count; ++i)
            made->add_child(std::to_string(i), block_from(required(blocks, "blocks")[i]));
        return made;
    });
}
