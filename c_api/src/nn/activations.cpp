#include "activation.h"
#include "base/boundary.h"
#include "math/math.h"
#include "ndcore/nn.h"
#include "nn/operands.h"
#include "softmax.h"

namespace nd {
namespace {

Arrays activated(const Arrays &in, ndk_activation activation, Fn<Array(const Array &)> formula) {
    Array x = floating({in[0]})[0];
    if (x.dtype() != ND_DTYPE_FLOAT32) return {formula(x)};
    Array y = empty(x.shape(), x.dtype());
    ndk_context context = kernel_context();
    ndk_activate(&context, &activation, x.size(), floats(x), floats(y));
    return {y};
}

Array normal_distribution(const Array &x) {
    return (erf(x * scalar(0.7071067811865476)) + scalar(1)) * scalar(0.5);
}

const Op LEAKY_RELU(
    "LeakyRelu",
    [](const Arrays &in, const Attrs &attrs) {
        double slope = attrs.real("alpha");
        return activated(in, {NDK_LEAKY_RELU, float(slope), 0},
                         [&](const Array &x) { return where(less(x, scalar(0)), x * scalar(slope), x); });
    },
    [](const Backward &b) {
        return Arrays{
            where(greater(b.input(0), scalar(0)), b.grad(), b.grad() * scalar(b.attrs().real("alpha")))};
    },
    SAVES_INPUTS);

const Op SWISH(
    "Swish",
    [](const Arrays &in, const Attrs &) {
        return activated(in, {NDK_SILU, 0, 0}, [](const Array &x) { return x * sigmoid(x); });
    },
    [](const Backward &b) {
        Array x = b.input(0), s = sigmoid(x);
        return Arrays{b.grad() * s * (x * (scalar(1) - s) + scalar(1))};
    },
    SAVES_INPUTS);

const Op GELU(
    "Gelu",
    [](const Arrays &in, const Attrs &) {
        return activated(in, {NDK_GELU, 0, 0}, [](const Array &x) { return x * normal_distribution(x); });
    },
    [](const Backward &b) {
        Array x = b.input(0), density = exp(square(x) * scalar(-0.5)) * scalar(0.3989422804014327);
        return Arrays{b.grad() * (normal_distribution(x) + x * density)};
    },
    SAVES_INPUTS);

Dims axis_of(const Attrs &attrs) { return {attrs.integer("axis")}; }

template <bool logarithm> Arrays normalised(const Arrays &in, const Attrs &attrs) {
    Array x = floating({in[0]})[0];
    Lines lines(x, attrs.integer("axis"));
    if (x.dtype() == ND_DTYPE_FLOAT64 && x.size()) {
        Array shifted = x - max(x, axis_of(attrs), true), powers = exp(shifted);
        Array total = sum(powers, axis_of(attrs), true);
        return {logarithm ? shifted - log(total) : powers / total};
    }
    Array y = empty(x.shape(), x.dtype());
    ndk_context context = kernel_context();
    auto kernel = logarithm ? ndk_log_softmax : ndk_softmax;
    if (x.size()) kernel(&context, lines.outer, lines.count, lines.inner, floats(x), floats(y));
    return {y};
}

const Op SOFTMAX(
    "Softmax", normalised<false>,
    [](const Backward &b) {
        return Arrays{b.output() * (b.grad() - sum(b.grad() * b.output(), axis_of(b.attrs()), true))};
    },
    SAVES_OUTPUTS);

const Op LOG_SOFTMAX(
    "LogSoftmax", normalised<true>,
    [](const Backward &b) {
        return Arrays{b.grad() - exp(b.output()) * sum(b.grad(), axis_of(b.attrs()), true)};
    },
    SAVES_OUTPUTS);

} // namespace

Array leaky_relu(const Array &x, double slope) { return apply(LEAKY_RELU, {x}, {{"alpha", slope}}); }
Array silu(const Array &x) { return apply(SWISH, {x}); }
Array gelu(const Array &x) { return apply(GELU, {x}); }
Array softmax(const Array &x, int64_t axis) { return apply(SOFTMAX, {x}, {{"axis", axis}}); }
Array log_softmax(const Array &x, int64_t axis) { return apply(LOG_SOFTMAX, {x}, {{"axis", axis}}); }

} // namespace nd

using namespace nd;

nd_status nd_nn_relu(const nd_array *x, nd_array **out) {
    return give(__func__, {x}, out, [&] { return relu(x); });
}

nd_status nd_nn_leaky_relu(const nd_array *x, double slope, nd_array **out) {
    return give(__func__, {x}, out, [&] { return leaky_relu(x, slope); });
}

nd_status nd_nn_sigmoid(const nd_array *x, nd_array **out) {
    return give(__func__, {x}, out, [&] { return sigmoid(x); });
}

nd_status nd_nn_silu(const nd_array *x, nd_array **out) {
    return give(__func__, {x}, out, [&] { return silu(x); });
}

nd_status nd_nn_gelu(const nd_array *x, nd_array **out) {
    return give(__func__, {x}, out, [&] { return gelu(x); });
}

nd_status nd_nn_softmax(const nd_array *x, int64_t axis, nd_array **out) {
    return give(__func__, {x}, out, [&] { return softmax(x, axis); });
}

nd_status nd_nn_log_softmax(const nd_array *x, int64_t axis, nd_array **out) {
    return give(__func__, {x}, out, [&] { return log_softmax(x, axis); });
}
