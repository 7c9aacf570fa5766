// The rearrangements that change only a shape and its strides.
#include <algorithm>

#include "arrange/parts.h"
#include "base/boundary.h"
#include "ndcore/manipulation.h"

namespace nd {
namespace {

bool contains(const Dims &axes, int64_t axis) {
    return std::find(axes.begin(), axes.end(), axis) != axes.end();
}

Dims resolved(const Dims &asked, int64_t size) {
    Dims shape = asked;
    int64_t *unknown = nullptr;
    for (int64_t &length : shape) {
        if (length < -1) fail(ND_ERROR_SHAPE, "the shape ", asked, " has a negative length other than -1");
        if (length != -1) continue;
        if (unknown) fail(ND_ERROR_SHAPE, "the shape ", asked, " has more than one -1");
        unknown = &length;
        length = 1;
    }
    int64_t known = count_of(shape);
    if (unknown && !known) fail(ND_ERROR_SHAPE, "the -1 in ", asked, " could be any length");
    if (unknown ? size % known : size != known)
        fail(ND_ERROR_SHAPE, size, " elements do not fill the shape ", asked);
    if (unknown) *unknown = size / known;
    return shape;
}

// The strides with which the elements of `x`, where they lie, take another shape.
MaybeDims strides_as(const Array &x, const Dims &shape) {
    Dims strides = row_major(shape);
    if (x->contiguous) return strides;
    // From the last axis back, each new axis takes its share of a run of evenly spaced elements.
    int64_t old = x.ndim(), left = 1, step = 1;
    for (int64_t axis = shape.size(); axis-- > 0;) {
        while (left % shape[axis]) {
            if (x.shape()[--old] == 1) continue;
            if (left == 1) step = x.strides()[old];
            if (x.strides()[old] != step * left) return std::nullopt;
            left *= x.shape()[old];
        }
        strides[axis] = step;
        step *= shape[axis];
        left /= shape[axis];
    }
    return strides;
}

Array reshaped(const Array &x, const Dims &shape, MaybeInt copy) {
    if (!copy.value_or(false))
        if (MaybeDims strides = strides_as(x, shape)) return view(x, shape, *strides);
    if (!copy.value_or(true))
        fail(ND_ERROR_VALUE, "with the strides ", x.strides(), ", the shape ", shape, " needs a copy");
    return view(copied(x), shape, row_major(shape));
}

Arrays shape_back(const Backward &b) { return {reshaped(b.grad(), b.shape(0), {})}; }

// A length of 0 means 0, as with ONNX's allowzero.
const Op RESHAPE(
    "Reshape",
    [](const Arrays &in, const Attrs &attrs) {
        return Arrays{reshaped(in[0], resolved(attrs.dims("shape"), in[0].size()), attrs.maybe_int("copy"))};
    },
    shape_back);

const Op FLATTEN_FROM(
    "FlattenFrom",
    [](const Arrays &in, const Attrs &attrs) {
        const Array &x = in[0];
        int64_t axis = axis_in(attrs.integer("axis"), std::max<int64_t>(x.ndim(), 1));
        Dims shape = x.shape().slice(0, axis);
        shape.push_back(count_between(x.shape(), axis, x.ndim()));
        return Arrays{reshaped(x, shape, {})};
    },
    shape_back);

Dims permutation(const Attrs &attrs, int64_t ndim) {
    MaybeDims given = attrs.maybe_dims("perm");
    if (given && given->size() != ndim)
        fail(ND_ERROR_VALUE, "the order ", *given, " must name each of the ", ndim, " axes");
    Dims order = axes_in(given, ndim);
    if (!given) std::reverse(order.begin(), order.end());
    return order;
}

const Op TRANSPOSE(
    "Transpose",
    [](const Arrays &in, const Attrs &attrs) {
        Dims shape, strides;
        for (int64_t axis : permutation(attrs, in[0].ndim())) {
            shape.push_back(in[0].shape()[axis]);
            strides.push_back(in[0].strides()[axis]);
        }
        return Arrays{view(in[0], shape, strides)};
    },
    [](const Backward &b) {
        Dims order = permutation(b.attrs(), b.shape(0).size()), inverse = order;
        for (int64_t axis = 0; axis < order.size(); ++axis) inverse[order[axis]] = axis;
        return Arrays{permute_dims(b.grad(), inverse)};
    });

const Op UNSQUEEZE(
    "Unsqueeze",
    [](const Arrays &in, const Attrs &attrs) {
        const Array &x = in[0];
        int64_t ndim = x.ndim() + attrs.dims("axes").size();
        if (ndim > ND_MAX_RANK) fail(ND_ERROR_SHAPE, "an array can have ", ND_MAX_RANK, " axes, not ", ndim);
        Dims axes = axes_in(attrs.dims("axes"), ndim), shape = x.shape();
        std::sort(axes.begin(), axes.end());
        for (int64_t axis : axes) shape.insert(axis, 1);
        return Arrays{reshaped(x, shape, false)};
    },
    shape_back);

const Op SQUEEZE(
    "Squeeze",
    [](const Arrays &in, const Attrs &attrs) {
        const Array &x = in[0];
        Dims axes = axes_in(attrs.dims("axes"), x.ndim()), shape;
        for (int64_t axis = 0; axis < x.ndim(); ++axis) {
            int64_t length = x.shape()[axis];
            if (!contains(axes, axis))
                shape.push_back(length);
            else if (length != 1)
                fail(ND_ERROR_SHAPE, "axis ", axis, " has length ", length, ", not 1");
        }
        return Arrays{reshaped(x, shape, false)};
    },
    shape_back);

const Op FLIP(
    "Flip",
    [](const Arrays &in, const Attrs &attrs) {
        const Array &x = in[0];
        Dims strides = x.strides();
        int64_t offset = 0;
        for (int64_t axis : axes_in(attrs.maybe_dims("axes"), x.ndim())) {
            if (x.shape()[axis] < 2) continue;
            offset += (x.shape()[axis] - 1) * strides[axis];
            strides[axis] = -strides[axis];
        }
        return Arrays{view(x, x.shape(), strides, offset)};
    },
    [](const Backward &b) { return Arrays{flip(b.grad(), b.attrs().maybe_dims("axes"))}; });

Array stretched(const Array &x, const Dims &shape) {
    Array made = view(x, shape, broadcast_strides(x, shape));
    made->readonly = true;
    return made;
}

const Op EXPAND(
    "Expand",
    [](const Arrays &in, const Attrs &attrs) { return Arrays{stretched(in[0], attrs.dims("shape"))}; },
    [](const Backward &b) { return Arrays{b.grad()}; });

const Op BROADCAST_ARRAYS(
    "BroadcastArrays",
    [](const Arrays &in, const Attrs &) {
        Dims shape;
        for (const Array &each : in) shape = broadcast(shape, each.shape());
        Arrays out;
        for (const Array &each : in)
            out.push_back(each.shape() == shape ? view(each, shape, each.strides()) : stretched(each, shape));
        return out;
    },
    [](const Backward &b) {
        Arrays grads;
        for (int64_t i = 0; i < b.input_count(); ++i) grads.push_back(b.has_grad(i) ? b.grad(i) : Array());
        return grads;
    });

Array sliced(const Array &x, const Attrs &attrs) {
    const Dims &starts = attrs.dims("starts"), &ends = attrs.dims("ends");
    Dims axes = axes_in(attrs.dims("axes"), x.ndim());
    Array part = view(x, x.shape(), x.strides());
    for (int64_t i = 0; i < axes.size(); ++i) {
        Span span(x.shape()[axes[i]], starts[i], ends[i], 1);
        part = narrowed(part, axes[i], span.first, span.count);
    }
    return part;
}

const Op SLICE(
    "Slice", [](const Arrays &in, const Attrs &attrs) { return Arrays{sliced(in[0], attrs)}; },
    [](const Backward &b) {
        Array whole = zeros(b.shape(0), b.dtype(0));
        copy_into(sliced(whole, b.attrs()), b.grad());
        return Arrays{whole};
    });

} // namespace

Span::Span(int64_t length, MaybeInt start, MaybeInt stop, int64_t by) {
    if (!by) fail(ND_ERROR_VALUE, "the step of a slice cannot be 0");
    int64_t least = by > 0 ? 0 : -1, most = length + least;
    auto place = [&](int64_t at) { return std::clamp(at < 0 ? at + length : at, least, most); };
    first = start ? place(*start) : by > 0 ? least : most;
    int64_t last = stop ? place(*stop) : by > 0 ? most : least;
    count = by > 0 ? (last > first ? (last - first - 1) / by + 1 : 0)
                   : (last < first ? (last - first + 1) / by + 1 : 0);
    step = count > 1 ? by : 1;
    if (!count) first = 0;
}

Array narrowed(const Array &x, int64_t axis, int64_t first, int64_t count) {
    Dims shape = x.shape();
    shape[axis] = count;
    return view(x, shape, x.strides(), first * x.strides()[axis]);
}

Array layer(const Array &x, int64_t axis, int64_t at) {
    Dims shape = x.shape(), strides = x.strides();
    shape.erase(axis);
    strides.erase(axis);
    return view(x, shape, strides, at * x.strides()[axis]);
}

Array reshape(const Array &x, const Dims &shape) { return apply(RESHAPE, {x}, {{"shape", shape}}); }

Array flatten(const Array &x, int64_t start_axis) { return apply(FLATTEN_FROM, {x}, {{"axis", start_axis}}); }

Array permute_dims(const Array &x, const Dims &axes) { return apply(TRANSPOSE, {x}, {{"perm", axes}}); }

Array matrix_transpose(const Array &x) {
    if (x.ndim() < 2) fail(ND_ERROR_SHAPE, "a matrix needs 2 axes, not ", x.ndim());
    Dims order = axes_in({}, x.ndim());
    std::swap(order[x.ndim() - 2], order.back());
    return permute_dims(x, order);
}

Array moveaxis(const Array &x, const Dims &source, const Dims &destination) {
    if (source.size() != destination.size())
        fail(ND_ERROR_VALUE, "the axes ", source, " and the places ", destination, " differ in number");
    Dims from = axes_in(source, x.ndim()), to = axes_in(destination, x.ndim());
    Dims order = Dims::filled(x.ndim(), -1);
    for (int64_t i = 0; i < from.size(); ++i) order[to[i]] = from[i];
    for (int64_t axis = 0; axis < x.ndim(); ++axis)
        if (!contains(from, axis)) *std::find(order.begin(), order.end(), -1) = axis;
    return permute_dims(x, order);
}

Array expand_dims(const Array &x, const Dims &axes) { return apply(UNSQUEEZE, {x}, {{"axes", axes}}); }

Array squeeze(const Array &x, const Dims &axes) { return apply(SQUEEZE, {x}, {{"axes", axes}}); }

Array flip(const Array &x, const MaybeDims &axes) { return apply(FLIP, {x}, {{"axes", axes}}); }

Array broadcast_to(const Array &x, const Dims &shape) { return apply(EXPAND, {x}, {{"shape", shape}}); }

Arrays broadcast_arrays(const Arrays &arrays) { return apply_all(BROADCAST_ARRAYS, arrays); }

Array slice(const Array &x, int64_t axis, int64_t start, int64_t stop) {
    return apply(SLICE, {x}, {{"starts", Dims{start}}, {"ends", Dims{stop}}, {"axes", Dims{axis}}});
}

} // namespace nd

using namespace nd;

nd_status nd_reshape(const nd_array *x, const int64_t *shape, size_t shape_count, nd_maybe_bool copy,
                     nd_array **out) {
    return give(__func__, {x}, out, [&] {
        return apply(
            RESHAPE, {x},
            {{"shape", dims_from(shape, shape_count)}, {"copy", copy ? MaybeInt(*copy) : MaybeInt()}});
    });
}

nd_status nd_flatten(const nd_array *x, int64_t start_axis, nd_array **out) {
    return give(__func__, {x}, out, [&] { return flatten(x, start_axis); });
}

nd_status nd_permute_dims(const nd_array *x, const int64_t *axes, size_t axes_count, nd_array **out) {
    return give(__func__, {x}, out, [&] {
        return apply(TRANSPOSE, {x}, {{"perm", maybe_dims(axes, axes_count)}});
    });
}

nd_status nd_matrix_transpose(const nd_array *x, nd_array **out) {
    return give(__func__, {x}, out, [&] { return matrix_transpose(x); });
}

nd_status nd_moveaxis(const nd_array *x, const int64_t *source, size_t source_count,
                      const int64_t *destination, size_t destination_count, nd_array **out) {
    return give(__func__, {x}, out, [&] {
        return moveaxis(x, dims_from(source, source_count), dims_from(destination, destination_count));
    });
}

nd_status nd_expand_dims(const nd_array *x, const int64_t *axes, size_t axes_count, nd_array **out) {
    return give(__func__, {x}, out, [&] { return expand_dims(x, dims_from(axes, axes_count)); });
}

nd_status nd_squeeze(const nd_array *x, const int64_t *axes, size_t axes_count, nd_array **out) {
    return give(__func__, {x}, out, [&] { return squeeze(x, dims_from(axes, axes_count)); });
}

nd_status nd_flip(const nd_array *x, const int64_t *axes, size_t axes_count, nd_array **out) {
    return give(__func__, {x}, out, [&] { return flip(x, maybe_dims(axes, axes_count)); });
}

nd_status nd_broadcast_to(const nd_array *x, const int64_t *shape, size_t shape_count, nd_array **out) {
    return give(__func__, {x}, out, [&] { return broadcast_to(x, dims_from(shape, shape_count)); });
}

nd_status nd_broadcast_arrays(const nd_array *const *arrays, size_t arrays_count, nd_array *const **out,
                              size_t *out_count) {
    return give_list(__func__, {arrays, arrays_count}, out, out_count,
                     [&] { return broadcast_arrays(arrays_from(arrays, arrays_count)); });
}

nd_status nd_broadcast_shape(const int64_t *a, size_t a_count, const int64_t *b, size_t b_count,
                             const int64_t **out, size_t *out_count) {
    return give_dims(__func__, {}, out, out_count, [&] {
        Dims shape = broadcast(dims_from(a, a_count), dims_from(b, b_count));
        count_of(shape);
        return shape;
    });
}
