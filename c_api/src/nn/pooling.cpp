#include "base/boundary.h"
#include "ndcore/nn.h"
#include "nn/operands.h"
#include "pool.h"

namespace nd {
namespace {

ndk_pool_shape shape_of(const Dims &x, const Attrs &attrs) {
    ndk_window w = window_of(x, attrs.dims("kernel_shape"), attrs);
    if (2 * w.pad_top > w.kernel_h || 2 * w.pad_left > w.kernel_w || w.dilation_h * w.dilation_w != 1)
        fail(ND_ERROR_VALUE, "pooling takes padding of at most half the kernel, and no dilation");
    return {x[0], x[1], w, 1, w.pad_top, w.pad_left};
}

// Calls term(x, y, weight) with the offsets of each input that an output is made of. `xs` is null for a mean.
template <class Term> void for_each_term(const ndk_pool_shape &s, const double *xs, Term term) {
    const ndk_window &w = s.window;
    for (int64_t out = 0, pixels = w.out_h * w.out_w; out < s.batch * s.channels * pixels; ++out) {
        int64_t plane = out / pixels * w.in_h * w.in_w, best = -1;
        for_each_tap(w, out % pixels, [&](int64_t, int64_t pixel) {
            int64_t in = plane + pixel;
            if (!xs) return term(in, out, 1.0 / (w.kernel_h * w.kernel_w));
            if (best < 0 || xs[in] > xs[best] || xs[in] != xs[in]) best = in;
        });
        if (xs) term(best, out, 1.0);
    }
}

template <bool greatest> Arrays forward(const Arrays &in, const Attrs &attrs) {
    Array x = floating({in[0]})[0];
    ndk_pool_shape s = shape_of(x.shape(), attrs);
    Dims shape{s.batch, s.channels, s.window.out_h, s.window.out_w};
    if (x.dtype() == ND_DTYPE_FLOAT32) {
        Array y = empty(shape, x.dtype());
        ndk_context context = kernel_context();
        (greatest ? ndk_max_pool_nchw : ndk_average_pool_nchw)(&context, &s, floats(x), floats(y));
        return {y};
    }
    Array y = zeros(shape, x.dtype());
    double *xs = x.data<double>(), *ys = y.data<double>();
    for_each_term(s, greatest ? xs : nullptr, [&](int64_t i, int64_t o, double by) { ys[o] += xs[i] * by; });
    return {y};
}

template <bool greatest> Arrays gradient(const Backward &b) {
    ndk_pool_shape s = shape_of(b.shape(0), b.attrs());
    Array dy = contiguous(b.grad()), x = greatest ? contiguous(b.input(0)) : Array();
    if (dy.dtype() == ND_DTYPE_FLOAT32) {
        Array dx = empty(b.shape(0), dy.dtype());
        ndk_context context = kernel_context();
        greatest ? ndk_max_pool_backward(&context, &s, floats(x), floats(dy), floats(dx))
                 : ndk_average_pool_backward(&context, &s, floats(dy), floats(dx));
        return {dx};
    }
    Array dx = zeros(b.shape(0), dy.dtype());
    double *xs = dx.data<double>(), *ys = dy.data<double>();
    for_each_term(s, x ? x.data<double>() : nullptr,
                  [&](int64_t i, int64_t o, double by) { xs[i] += ys[o] * by; });
    return {dx};
}

const Op MAX_POOL("MaxPool", forward<true>, gradient<true>, SAVES_INPUTS);
const Op AVERAGE_POOL("AveragePool", forward<false>, gradient<false>);

Attrs attrs_for(const Dims &kernel, const Dims &stride, const Dims &padding) {
    Attr shape("kernel_shape", pair_from(kernel, "kernel", 1));
    Attrs attrs = window_attrs(stride, padding, {1});
    attrs.items.push_back(shape);
    return attrs;
}

} // namespace

Array max_pool(const Array &x, const Dims &kernel, const Dims &stride, const Dims &padding) {
    return apply(MAX_POOL, {x}, attrs_for(kernel, stride, padding));
}

Array avg_pool(const Array &x, const Dims &kernel, const Dims &stride, const Dims &padding) {
    Attrs attrs = attrs_for(kernel, stride, padding);
    attrs.items.emplace_back("count_include_pad", true);
    return apply(AVERAGE_POOL, {x}, attrs);
}

} // namespace nd

using namespace nd;

nd_status nd_nn_max_pool(const nd_array *x, const int64_t *kernel, size_t kernel_count, const int64_t *stride,
                         size_t stride_count, const int64_t *padding, size_t padding_count, nd_array **out) {
    return give(__func__, {x}, out, [&] {
        Dims size = dims_from(kernel, kernel_count);
        return max_pool(x, size, maybe_dims(stride, stride_count).value_or(size),
                        dims_from(padding, padding_count));
    });
}

nd_status nd_nn_avg_pool(const nd_array *x, const int64_t *kernel, size_t kernel_count, const int64_t *stride,
                         size_t stride_count, const int64_t *padding, size_t padding_count, nd_array **out) {
    return give(__func__, {x}, out, [&] {
        Dims size = dims_from(kernel, kernel_count);
        return avg_pool(x, size, maybe_dims(stride, stride_count).value_or(size),
                        dims_from(padding, padding_count));
    });
}
