// Running sums and products.
#include <algorithm>
#include <complex>

#include "base/boundary.h"
#include "base/loop.h"
#include "base/threads.h"
#include "math/fold.h"
#include "ndcore/reductions.h"

namespace nd {
namespace {

int64_t axis_of(const Dims &shape, const Attrs &attrs) {
    if (!attrs.has("axis") && shape.size() != 1)
        fail(ND_ERROR_VALUE, "only a vector needs no axis, and this has ", shape.size(), " axes");
    return axis_in(attrs.maybe_int("axis").value_or(0), shape.size());
}

// `out` has `initial` more rows than `in`.
template <bool product, class T> void scan_plane(T *out, const T *in, const Around &a, bool initial) {
    auto join = [](T x, T y) { return product ? x * y : x + y; };
    if (initial) out = std::fill_n(out, a.inner, T(product));
    if (!a.length) return;
    std::copy_n(in, a.inner, out);
    if (a.inner > 1) {
        for (int64_t i = a.inner; i < a.length * a.inner; ++i) out[i] = join(out[i - a.inner], in[i]);
        return;
    }
    T running = in[0];
    for (int64_t i = 1; i < a.length; ++i) out[i] = running = join(running, in[i]);
}

// Integers run as 64-bit unsigned ones, which wrap as every narrower type would.
template <bool product> Array scan(const Array &given, int64_t axis, bool initial) {
    const Array x = contiguous(given, total_type(given.dtype(), ND_DTYPE_AUTO));
    Dims shape = x.shape();
    shape[axis] += initial;
    const Array out = empty(shape, x.dtype());
    if (!out.size()) return out;
    const Around a(x.shape(), axis);
    auto run = [&](auto zero) {
        using T = decltype(zero);
        const int64_t plane = shape[axis] * a.inner;
        parallel_for(a.outer, GRAIN / plane, [&](int64_t first, int64_t last) {
            for (int64_t i = first; i < last; ++i)
                scan_plane<product>(out.data<T>() + i * plane, x.data<T>() + i * a.length * a.inner, a,
                                    initial);
        });
    };
    is(x.dtype(), INEXACT) ? dispatch<INEXACT>(x.dtype(), run) : run(uint64_t{});
    return out;
}

template <bool product> Arrays cumulative(const Arrays &in, const Attrs &attrs) {
    const int64_t axis = axis_of(in[0].shape(), attrs);
    const nd_dtype dtype =
        total_type(in[0].dtype(), attrs.has("dtype") ? attrs.dtype("dtype") : ND_DTYPE_AUTO);
    return {cast(scan<product>(cast(in[0], dtype), axis, attrs.flag("include_initial")), dtype)};
}

// The last `length` elements along an axis, backwards.
Array reversed(const Array &x, int64_t axis, int64_t length) {
    Dims shape = x.shape(), strides = x.strides();
    const int64_t last = (std::exchange(shape[axis], length) - 1) * strides[axis];
    strides[axis] = -strides[axis];
    return view(x, shape, strides, last);
}

Arrays sum_gradient(const Backward &b) {
    const int64_t axis = axis_of(b.shape(0), b.attrs()), length = b.shape(0)[axis];
    return {reversed(scan<false>(reversed(b.grad(), axis, length), axis, false), axis, length)};
}

// An element's gradient is the product before it, times what the later results make of a change. Nothing is
// divided, so zeros need no care.
Arrays product_gradient(const Backward &b) {
    const int64_t axis = axis_of(b.shape(0), b.attrs());
    const Array x = contiguous(b.input(0)), grad = contiguous(b.grad(), x.dtype());
    const Array out = empty(x.shape(), x.dtype());
    if (!out.size()) return {out};
    const Around a(x.shape(), axis);
    const int64_t initial = grad.shape()[axis] - a.length, end = a.length * a.inner;
    dispatch<FLOATING>(x.dtype(), [&](auto zero) {
        using T = decltype(zero);
        for (int64_t lane = 0; lane < a.outer * a.inner; ++lane) {
            const int64_t outer = lane / a.inner, start = outer * end + lane % a.inner;
            const T *factors = x.data<T>() + start,
                    *g = grad.data<T>() + start + (outer + 1) * initial * a.inner;
            T *result = out.data<T>() + start, before = 1, after = 0;
            for (int64_t i = 0; i < end; i += a.inner) result[i] = std::exchange(before, before * factors[i]);
            for (int64_t i = end - a.inner; i >= 0; i -= a.inner) {
                result[i] *= after += g[i];
                after *= factors[i];
            }
        }
    });
    return {out};
}

const Op SUMS("CumulativeSum", cumulative<false>, sum_gradient);
const Op PRODUCTS("CumulativeProd", cumulative<true>, product_gradient, SAVES_INPUTS);

nd_status give_running(const char *name, const Op &op, const nd_array *x, nd_maybe_int axis, nd_dtype dtype,
                       bool include_initial, nd_array **out) {
    return give(name, {x}, out, [&] {
        const MaybeInt wanted = dtype == ND_DTYPE_AUTO ? MaybeInt() : MaybeInt(dtype);
        return apply(op, {x},
                     {{"axis", maybe_int(axis)}, {"dtype", wanted}, {"include_initial", include_initial}});
    });
}

} // namespace
} // namespace nd

using namespace nd;

nd_status nd_cumulative_sum(const nd_array *x, nd_maybe_int axis, nd_dtype dtype, bool include_initial,
                            nd_array **out) {
    return give_running(__func__, SUMS, x, axis, dtype, include_initial, out);
}

nd_status nd_cumulative_prod(const nd_array *x, nd_maybe_int axis, nd_dtype dtype, bool include_initial,
                             nd_array **out) {
    return give_running(__func__, PRODUCTS, x, axis, dtype, include_initial, out);
}
