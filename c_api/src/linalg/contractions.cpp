// The other products, and diagonals.
#include <algorithm>

#include "linalg/algebra.h"

namespace nd {
namespace {

Dims joined(Dims first, const Dims &second) {
    first.append(second);
    return first;
}

// One operand of tensordot, seen as a matrix: the axes that stay by the axes that are summed.
struct Side {
    Side(const Dims &shape, const Dims &axes) : summed(axes_in(axes, shape.size())) {
        for (int64_t axis = 0; axis < shape.size(); ++axis)
            if (!std::count(summed.begin(), summed.end(), axis)) {
                kept.push_back(axis);
                kept_shape.push_back(shape[axis]);
            }
        for (int64_t axis : summed) summed_shape.push_back(shape[axis]);
    }
    Array matrix(const Array &x) const {
        return reshape(permute_dims(x, joined(kept, summed)), {count_of(kept_shape), count_of(summed_shape)});
    }
    Array from_matrix(const Array &x) const {
        Dims order = joined(kept, summed), back = order;
        for (int64_t axis = 0; axis < order.size(); ++axis) back[order[axis]] = axis;
        return permute_dims(reshape(x, joined(kept_shape, summed_shape)), back);
    }

    Dims summed, kept, summed_shape, kept_shape;
};

Arrays tensordot(const Arrays &in, const Attrs &attrs) {
    const Side a(in[0].shape(), attrs.dims("axes1")), b(in[1].shape(), attrs.dims("axes2"));
    if (a.summed_shape != b.summed_shape)
        fail(ND_ERROR_SHAPE, "the lengths to sum over differ: ", a.summed_shape, " and ", b.summed_shape);
    const nd_dtype dtype = result_type({in[0], in[1]});
    Array c = matmul(a.matrix(cast(in[0], dtype)), transposed(b.matrix(cast(in[1], dtype))));
    return {reshape(c, joined(a.kept_shape, b.kept_shape))};
}

Arrays tensordot_gradient(const Backward &step) {
    const Side a(step.shape(0), step.attrs().dims("axes1")), b(step.shape(1), step.attrs().dims("axes2"));
    const Array g = reshape(step.grad(), {count_of(a.kept_shape), count_of(b.kept_shape)});
    return {step.needs(0) ? a.from_matrix(matmul(g, b.matrix(step.input(1)))) : Array(),
            step.needs(1) ? b.from_matrix(matmul(transposed(g), a.matrix(step.input(0)))) : Array()};
}

Array vecdot(const Array &a, const Array &b, int64_t axis) {
    if (a.length(axis) != b.length(axis))
        fail(ND_ERROR_SHAPE, "the vectors have ", a.length(axis), " and ", b.length(axis), " elements");
    Array rows = expand_dims(moveaxis(conjugated(a), {axis}, {-1}), {-2});
    return squeeze(matmul(rows, expand_dims(moveaxis(b, {axis}, {-1}), {-1})), {-2, -1});
}

Array cross(const Array &x, const Array &y, int64_t axis) {
    if (x.length(axis) != 3 || y.length(axis) != 3)
        fail(ND_ERROR_SHAPE, "the vectors must have 3 elements, not ", x.length(axis), " and ",
             y.length(axis));
    const Array a = moveaxis(x, {axis}, {-1}), b = moveaxis(y, {axis}, {-1});
    auto next = [](const Array &v) { return roll(v, {-1}, Dims{-1}); };
    return moveaxis(next(a * next(b) - next(a) * b), {-1}, {axis});
}

Array outer(const Array &a, const Array &b) {
    if (a.ndim() != 1 || b.ndim() != 1) fail(ND_ERROR_SHAPE, "each operand must have one axis");
    return expand_dims(a, {1}) * b;
}

Array diagonal_of(const Array &x, int64_t offset) {
    require_matrices(x);
    const int64_t m = x.length(-2), n = x.length(-1), down = x.strides()[x.ndim() - 2],
                  across = x.strides().back();
    const int64_t row = -std::clamp<int64_t>(offset, -m, 0), column = std::clamp<int64_t>(offset, 0, n);
    const int64_t length = std::min(m - row, n - column);
    Dims strides = x.strides().slice(0, x.ndim() - 2);
    strides.push_back(length > 1 && x.size() ? down + across : 1);
    return view(x, batch_of(x, {length}), strides, length && x.size() ? row * down + column * across : 0);
}

Arrays diagonal_gradient(const Backward &b) {
    Array whole = zeros(b.shape(0), b.dtype(0));
    copy_into(diagonal_of(whole, b.attrs().integer("offset")), b.grad());
    return {whole};
}

const Op TENSORDOT("TensorDot", tensordot, tensordot_gradient, SAVES_INPUTS);
const Op DIAGONAL(
    "Diagonal",
    [](const Arrays &in, const Attrs &attrs) { return Arrays{diagonal_of(in[0], attrs.integer("offset"))}; },
    diagonal_gradient);

} // namespace
} // namespace nd

using namespace nd;

nd_status nd_tensordot(const nd_array *x1, const nd_array *x2, int64_t axes, nd_array **out) {
    return give(__func__, {x1, x2}, out, [&] {
        const int64_t most = std::min(Array(x1).ndim(), Array(x2).ndim());
        if (axes < 0 || axes > most) fail(ND_ERROR_VALUE, "`axes` must be from 0 to ", most, ", not ", axes);
        Dims last, first;
        for (int64_t i = 0; i < axes; ++i) last.push_back(i - axes), first.push_back(i);
        return apply(TENSORDOT, {x1, x2}, {{"axes1", last}, {"axes2", first}});
    });
}

nd_status nd_tensordot_over(const nd_array *x1, const nd_array *x2, const int64_t *axes1, size_t axes1_count,
                            const int64_t *axes2, size_t axes2_count, nd_array **out) {
    return give(__func__, {x1, x2}, out, [&] {
        return apply(TENSORDOT, {x1, x2},
                     {{"axes1", dims_from(axes1, axes1_count)}, {"axes2", dims_from(axes2, axes2_count)}});
    });
}

nd_status nd_vecdot(const nd_array *x1, const nd_array *x2, int64_t axis, nd_array **out) {
    return give(__func__, {x1, x2}, out, [&] { return vecdot(x1, x2, axis); });
}

nd_status nd_linalg_cross(const nd_array *x1, const nd_array *x2, int64_t axis, nd_array **out) {
    return give(__func__, {x1, x2}, out, [&] { return cross(x1, x2, axis); });
}

nd_status nd_linalg_outer(const nd_array *x1, const nd_array *x2, nd_array **out) {
    return give(__func__, {x1, x2}, out, [&] { return outer(x1, x2); });
}

nd_status nd_linalg_diagonal(const nd_array *x, int64_t offset, nd_array **out) {
    return give(__func__, {x}, out, [&] { return apply(DIAGONAL, {x}, {{"offset", offset}}); });
}

nd_status nd_linalg_trace(const nd_array *x, int64_t offset, nd_dtype dtype, nd_array **out) {
    return give(__func__, {x}, out, [&] {
        if (dtype != ND_DTYPE_AUTO) dtype_from(dtype);
        return sum(apply(DIAGONAL, {x}, {{"offset", offset}}), Dims{-1}, false, dtype);
    });
}
