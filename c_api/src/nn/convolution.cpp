#include "base/boundary.h"
#include "conv_train.h"
#include "math/math.h"
#include "ndcore/nn.h"
#include "nn/operands.h"

namespace nd {
namespace {

ndk_conv_shape shape_of(const Dims &x, const Dims &weight, const Attrs &attrs) {
    if (weight.size() != 4 || !weight[0])
        fail(ND_ERROR_SHAPE, "`weight` must be [outputs, channels / groups, height, width], not ", weight);
    ndk_window window = window_of(x, weight.slice(2, 4), attrs);
    int64_t groups = attrs.integer("group");
    if (groups < 1 || x[1] % groups || weight[0] % groups || x[1] / groups != weight[1])
        fail(ND_ERROR_SHAPE, "the weight ", weight, " does not suit ", x[1], " channels in ", groups,
             " groups");
    count_of({x[0], weight[0] + x[1], window.out_h, window.out_w, weight[2], weight[3]});
    return {x[0], x[1], weight[0], groups, window};
}

// Calls term(x, weight, y) with the offsets of each product's factors and of the sum that it is part of.
template <class Term> void for_each_term(const ndk_conv_shape &s, Term term) {
    const ndk_window &w = s.window;
    int64_t inputs = s.in_channels / s.groups, outputs = s.out_channels / s.groups,
            pixels = w.out_h * w.out_w;
    for (int64_t plane = 0; plane < s.batch * s.out_channels; ++plane)
        for (int64_t c = 0, o = plane % s.out_channels; c < inputs; ++c) {
            int64_t x = (plane / s.out_channels * s.in_channels + o / outputs * inputs + c) * w.in_h * w.in_w;
            int64_t weight = (o * inputs + c) * w.kernel_h * w.kernel_w;
            for (int64_t out = 0; out < pixels; ++out)
                for_each_tap(w, out, [&](int64_t tap, int64_t in) {
                    term(x + in, weight + tap, plane * pixels + out);
                });
        }
}

Arrays forward(const Arrays &given, const Attrs &attrs) {
    Arrays in = floating(given);
    const Array &x = in[0], &weight = in[1], &bias = in[2];
    ndk_conv_shape s = shape_of(x.shape(), weight.shape(), attrs);
    require_shape(bias, {s.out_channels}, "bias");
    Array y = empty({s.batch, s.out_channels, s.window.out_h, s.window.out_w}, x.dtype());
    if (x.dtype() == ND_DTYPE_FLOAT32) {
        ndk_context context = kernel_context();
        Array room = scratch(ndk_conv_forward_scratch(&context, &s));
        ndk_conv_forward(&context, &s, floats(x), floats(weight), floats(bias), floats(y), floats(room));
        return {y};
    }
    copy_into(y, bias ? shaped(bias, {s.out_channels, 1, 1}) : scalar(0));
    double *xs = x.data<double>(), *ws = weight.data<double>(), *ys = y.data<double>();
    for_each_term(s, [&](int64_t i, int64_t k, int64_t o) { ys[o] += xs[i] * ws[k]; });
    return {y};
}

Array input_gradient(const Backward &b, const ndk_conv_shape &s, const Array &dy) {
    Array weight = contiguous(b.input(1), dy.dtype());
    if (dy.dtype() == ND_DTYPE_FLOAT32) {
        ndk_context context = kernel_context();
        Array dx = empty(b.shape(0), dy.dtype()),
              room = scratch(ndk_conv_backward_input_scratch(&context, &s));
        ndk_conv_backward_input(&context, &s, floats(dy), floats(weight), floats(dx), floats(room));
        return dx;
    }
    Array dx = zeros(b.shape(0), dy.dtype());
    double *xs = dx.data<double>(), *ws = weight.data<double>(), *ys = dy.data<double>();
    for_each_term(s, [&](int64_t i, int64_t k, int64_t o) { xs[i] += ys[o] * ws[k]; });
    return dx;
}

// It fills `dbias` too, unless that is null.
Array weight_gradient(const Backward &b, const ndk_conv_shape &s, const Array &dy, const Array &dbias) {
    Array x = contiguous(b.input(0), dy.dtype());
    if (dy.dtype() == ND_DTYPE_FLOAT32) {
        ndk_context context = kernel_context();
        Array dw = empty(b.shape(1), dy.dtype()),
              room = scratch(ndk_conv_backward_weights_scratch(&context, &s));
        ndk_conv_backward_weights(&context, &s, floats(x), floats(dy), floats(dw), floats(dbias),
                                  floats(room));
        return dw;
    }
    Array dw = zeros(b.shape(1), dy.dtype());
    double *xs = x.data<double>(), *ws = dw.data<double>(), *ys = dy.data<double>();
    for_each_term(s, [&](int64_t i, int64_t k, int64_t o) { ws[k] += ys[o] * xs[i]; });
    return dw;
}

Arrays gradient(const Backward &b) {
    ndk_conv_shape s = shape_of(b.shape(0), b.shape(1), b.attrs());
    Array dy = contiguous(b.grad());
    const bool together = b.needs(1) && b.needs(2) && dy.dtype() == ND_DTYPE_FLOAT32;
    Array dbias = together ? scratch(s.out_channels) : Array();
    Array dw = b.needs(1) ? weight_gradient(b, s, dy, dbias) : Array();
    if (b.needs(2) && !together) dbias = sum(sum(dy, Dims{2, 3}), Dims{0});
    return {b.needs(0) ? input_gradient(b, s, dy) : Array(), dw, dbias};
}

const Op CONV("Conv", forward, gradient, SAVES_INPUTS);

} // namespace

Array conv2d(const Array &x, const Array &weight, const Array &bias, const Dims &stride, const Dims &padding,
             const Dims &dilation, int64_t groups) {
    Attrs attrs = window_attrs(stride, padding, dilation);
    attrs.items.emplace_back("group", groups);
    return apply(CONV, {x, weight, bias}, attrs);
}

} // namespace nd

using namespace nd;

nd_status nd_nn_conv2d(const nd_array *x, const nd_array *weight, const nd_array *bias, const int64_t *stride,
                       size_t stride_count, const int64_t *padding, size_t padding_count,
                       const int64_t *dilation, size_t dilation_count, int64_t groups, nd_array **out) {
    return give(__func__, {x, weight, bias}, out, [&] {
        return conv2d(x, weight, bias, maybe_dims(stride, stride_count).value_or(Dims{1}),
                      dims_from(padding, padding_count), dims_from(dilation, dilation_count), groups);
    });
}
