// Batch norm, layer norm and dropout. The first and last ask whether this thread is training each time that
// they run, so one graph serves for both training and inference.
#include "base/boundary.h"
#include "batch_norm.h"
#include "layer_norm.h"
#include "math/math.h"
#include "ndcore/nn.h"
#include "nn/operands.h"
#include "random/random.h"

namespace nd {
namespace {

Array scaled(const Array &x, const Array &weight, const Array &bias) {
    Array y = weight ? x * weight : x;
    return bias ? y + bias : y;
}

// The gradient for x, given that for `unit`, which is x less its mean along `axes`, times
// `inverse_deviation`.
Array through_statistics(const Array &grad, const Array &unit, const Array &inverse_deviation,
                         const Dims &axes) {
    return (grad - mean(grad, axes, true) - unit * mean(grad * unit, axes, true)) * inverse_deviation;
}

Array inverse_root(const Array &variance, double eps) { return reciprocal(sqrt(variance + scalar(eps))); }

double epsilon_of(const Attrs &attrs) { return require_between(attrs.real("epsilon"), 0, 1e30, "eps"); }

Array column(const Array &x) { return x ? shaped(x, {x.size(), 1}) : x; }

void move_towards(const Array &running, const Array &target, double momentum) {
    copy_into(running, running + (target - running) * scalar(momentum));
}

// Its inputs are x, weight, bias and the running statistics, which are the only inputs that any Op writes to.
// After y it gives the statistics that it used, and whether they were the batch's.
Arrays batch_forward(const Arrays &given, const Attrs &attrs) {
    Arrays in = floating(given);
    const Array &x = in[0];
    if (x.ndim() < 2) fail(ND_ERROR_SHAPE, "the input must be [batch, channels, ...], not ", x.shape());
    Lines at(x, 1);
    const char *const names[] = {"weight", "bias", "running_mean", "running_var"};
    for (int i = 0; i < 4; ++i) require_shape(in[i + 1], {at.count}, names[i]);
    double eps = epsilon_of(attrs), momentum = require_between(attrs.real("step"), 0, 1, "momentum");
    bool single = x.dtype() == ND_DTYPE_FLOAT32, training = modes().training;
    ndk_context context = kernel_context();
    Array cube = shaped(x, {at.outer, at.count, at.inner}), centre = copied(in[3]), variance = copied(in[4]);
    if (training) {
        double samples = at.outer * at.inner;
        if (samples < 2)
            fail(ND_ERROR_SHAPE, "training needs more than one value a channel, not ", x.shape());
        if (single) {
            ndk_batch_norm_statistics(&context, at.outer, at.count, at.inner, floats(x), floats(centre),
                                      floats(variance));
        } else {
            centre = mean(cube, Dims{0, 2});
            variance = mean(square(cube - column(centre)), Dims{0, 2});
        }
        for (const Array &running : given.slice(3, 5)) {
            require_kind(running.dtype(), FLOATING);
            will_write(running);
        }
        move_towards(given[3], centre, momentum);
        move_towards(given[4], variance * scalar(samples / (samples - 1)), momentum);
    }
    Array y = empty(cube.shape(), x.dtype());
    if (!single)
        copy_into(y, scaled((cube - column(centre)) * column(inverse_root(variance, eps)), column(in[1]),
                            column(in[2])));
    else if (x.size())
        ndk_batch_norm(&context, at.outer, at.count, at.inner, floats(x), floats(centre), floats(variance),
                       floats(in[1]), floats(in[2]), eps, floats(y));
    return {shaped(y, x.shape()), centre, variance, full({}, training, ND_DTYPE_BOOL)};
}

Arrays batch_gradient(const Backward &b) {
    Arrays in = floating({b.grad(), b.input(0), b.input(1)});
    const Array &dy = in[0], &x = in[1], &weight = in[2];
    if (!x.size()) return {};
    Lines at(x, 1);
    Array centre = b.output(1), variance = b.output(2);
    bool training = int_of(b.output(3));
    if (x.dtype() == ND_DTYPE_FLOAT32) {
        Arrays out{b.needs(0) ? empty(x.shape(), x.dtype()) : Array(), scratch(at.count), scratch(at.count)};
        ndk_context context = kernel_context();
        ndk_batch_norm_backward(&context, at.outer, at.count, at.inner, floats(x), floats(centre),
                                floats(variance), floats(weight), epsilon_of(b.attrs()), training, floats(dy),
                                floats(out[0]), floats(out[1]), floats(out[2]));
        return out;
    }
    Dims cube{at.outer, at.count, at.inner}, axes{0, 2};
    Array inverse = column(inverse_root(variance, epsilon_of(b.attrs()))), grad = shaped(dy, cube);
    Array unit = (shaped(x, cube) - column(centre)) * inverse, inner = scaled(grad, column(weight), {});
    Array dx = training ? through_statistics(inner, unit, inverse, axes) : inner * inverse;
    return {shaped(contiguous(dx), x.shape()), sum(grad * unit, axes), sum(grad, axes)};
}

const Op BATCH_NORM("BatchNorm", batch_forward, batch_gradient, SAVES_BOTH);

// After y it gives the mean and the inverse deviation of each row.
Arrays layer_forward(const Arrays &given, const Attrs &attrs) {
    Arrays in = floating(given);
    const Array &x = in[0];
    Lines at(x, -1);
    require_shape(in[1], {at.count}, "weight");
    require_shape(in[2], {at.count}, "bias");
    if (!at.count) fail(ND_ERROR_SHAPE, "the last axis of ", x.shape(), " is empty");
    if (x.dtype() != ND_DTYPE_FLOAT32) {
        Array centre = mean(x, Dims{-1}, true);
        Array inverse = inverse_root(mean(square(x - centre), Dims{-1}, true), epsilon_of(attrs));
        return {scaled((x - centre) * inverse, in[1], in[2]), centre, inverse};
    }
    Dims rows = x.shape();
    rows.back() = 1;
    Arrays out{empty(x.shape(), x.dtype()), empty(rows, x.dtype()), empty(rows, x.dtype())};
    ndk_context context = kernel_context();
    ndk_layer_norm(&context, at.outer, at.count, floats(x), nullptr, floats(in[1]), floats(in[2]),
                   epsilon_of(attrs), floats(out[0]), floats(out[1]), floats(out[2]));
    return out;
}

Arrays layer_gradient(const Backward &b) {
    Arrays in = floating({b.grad(), b.input(0), b.input(1)});
    const Array &dy = in[0], &x = in[1], &weight = in[2];
    Array centre = b.output(1), inverse = b.output(2);
    if (x.dtype() != ND_DTYPE_FLOAT32) {
        Array unit = (x - centre) * inverse;
        return {through_statistics(scaled(dy, weight, {}), unit, inverse, {-1}), dy * unit, dy};
    }
    Lines at(x, -1);
    Arrays out{empty(x.shape(), x.dtype()), scratch(at.count), scratch(at.count)};
    ndk_context context = kernel_context();
    ndk_layer_norm_backward(&context, at.outer, at.count, floats(x), floats(weight), floats(centre),
                            floats(inverse), floats(dy), floats(out[0]), floats(out[1]), floats(out[2]));
    return out;
}

const Op LAYER_NORM("LayerNormalization", layer_forward, layer_gradient, SAVES_BOTH);

// After y it gives what x was multiplied by.
const Op DROPOUT(
    "Dropout",
    [](const Arrays &in, const Attrs &attrs) {
        const Array &x = in[0];
        require_kind(x.dtype(), FLOATING);
        double rate = require_between(attrs.real("ratio"), 0, 1, "rate");
        if (!modes().training || rate == 0) return Arrays{x, scalar(1)};
        Array dropped = less(uniform(x.shape(), 0, 1, ND_DTYPE_FLOAT32), scalar(rate));
        Array factors = where(dropped, scalar(0), full({}, rate < 1 ? 1 / (1 - rate) : 0, x.dtype()));
        return Arrays{x * factors, factors};
    },
    [](const Backward &b) { return Arrays{b.grad() * b.output(1)}; }, SAVES_OUTPUTS, Nature::RANDOM);

} // namespace

Array batch_norm(const Array &x, const Array &running_mean, const Array &running_var, const Array &weight,
                 const Array &bias, double momentum, double eps) {
    return apply(BATCH_NORM, {x, weight, bias, running_mean, running_var},
                 {{"epsilon", eps}, {"step", momentum}});
}

Array layer_norm(const Array &x, const Array &weight, const Array &bias, double eps) {
    return apply(LAYER_NORM, {x, weight, bias}, {{"epsilon", eps}});
}

Array dropout(const Array &x, double rate) { return apply(DROPOUT, {x}, {{"ratio", rate}}); }

} // namespace nd

using namespace nd;

nd_status nd_nn_batch_norm(const nd_array *x, nd_array *running_mean, nd_array *running_var,
                           const nd_array *weight, const nd_array *bias, double momentum, double eps,
                           nd_array **out) {
    return give(__func__, {x, running_mean, running_var}, out,
                [&] { return batch_norm(x, running_mean, running_var, weight, bias, momentum, eps); });
}

nd_status nd_nn_layer_norm(const nd_array *x, const nd_array *weight, const nd_array *bias, double eps,
                           nd_array **out) {
    return give(__func__, {x, weight, bias}, out, [&] { return layer_norm(x, weight, bias, eps); });
}

nd_status nd_nn_dropout(const nd_array *x, double rate, nd_array **out) {
    return give(__func__, {x}, out, [&] { return dropout(x, rate); });
}
