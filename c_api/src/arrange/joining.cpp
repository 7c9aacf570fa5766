// Joining arrays, taking them apart, and copying them in blocks.
#include <cstring>

#include "arrange/parts.h"
#include "autograd/autograd.h"
#include "base/boundary.h"
#include "base/loop.h"
#include "math/math.h"
#include "ndcore/manipulation.h"

namespace nd {
namespace {

// Each view takes a few hundred bytes, even of an array that is empty.
constexpr int64_t MOST_VIEWS = int64_t(1) << 24;

// Whether `piece` is better copied as `rows` runs of bytes than by the general loop, which is slower to
// start.
bool is_plain(const Array &piece, const Array &whole, int64_t rows) {
    return piece->contiguous && piece.dtype() == whole.dtype() && piece.size() <= GRAIN &&
           (rows <= 16 || piece.size() >= 4 * rows);
}

// Lays the pieces side by side along `axis`, which they lack if they are `stacked`.
Array joined(const Arrays &pieces, const Dims &shape, int64_t axis, bool stacked) {
    Array whole = empty(shape, result_type(pieces));
    if (!whole.size()) return whole;
    int64_t rows = count_between(shape, 0, axis), step = whole.strides()[axis] * whole.item_size(), at = 0;
    for (const Array &piece : pieces) {
        int64_t length = stacked ? 1 : piece.shape()[axis];
        if (is_plain(piece, whole, rows)) {
            char *to = whole.data() + at * step;
            const char *from = piece.data();
            for (int64_t row = 0, bytes = length * step, gap = shape[axis] * step; bytes && row < rows; ++row)
                std::memcpy(to + row * gap, from + row * bytes, bytes);
        } else {
            copy_into(stacked ? layer(whole, axis, at) : narrowed(whole, axis, at, length), piece);
        }
        at += length;
    }
    return whole;
}

const Array &first_of(const Arrays &pieces) {
    if (pieces.empty()) fail(ND_ERROR_VALUE, "there are no arrays to join");
    return pieces[0];
}

const Op CONCAT(
    "Concat",
    [](const Arrays &in, const Attrs &attrs) {
        Dims shape = first_of(in).shape();
        int64_t axis = axis_in(attrs.integer("axis"), shape.size()), total = 0;
        for (const Array &piece : in) {
            if (piece.ndim() == shape.size()) shape[axis] = piece.shape()[axis];
            if (piece.shape() != shape)
                fail(ND_ERROR_SHAPE, "the shapes ", in[0].shape(), " and ", piece.shape(),
                     " may differ only in the length of axis ", axis);
            total = checked_add(total, shape[axis]);
        }
        shape[axis] = total;
        return Arrays{joined(in, shape, axis, false)};
    },
    [](const Backward &b) {
        Array grad = b.grad();
        int64_t axis = axis_in(b.attrs().integer("axis"), grad.ndim());
        Arrays grads;
        for (int64_t i = 0, at = 0; i < b.input_count(); at += b.shape(i++)[axis])
            grads.push_back(b.needs(i) ? narrowed(grad, axis, at, b.shape(i)[axis]) : Array());
        return grads;
    });

Arrays layers(const Array &x, const Attrs &attrs) {
    int64_t axis = axis_in(attrs.integer("axis"), x.ndim()), count = x.shape()[axis];
    if (count > MOST_VIEWS)
        fail(ND_ERROR_SHAPE, "an array can be cut into ", MOST_VIEWS, " views, not ", count);
    Arrays out;
    for (int64_t at = 0; at < count; ++at) out.push_back(layer(x, axis, at));
    return out;
}

const Op STACK(
    "Stack",
    [](const Arrays &in, const Attrs &attrs) {
        Dims shape = first_of(in).shape();
        for (const Array &piece : in)
            if (piece.shape() != shape)
                fail(ND_ERROR_SHAPE, "the shapes ", shape, " and ", piece.shape(), " differ");
        int64_t axis = axis_in(attrs.integer("axis"), shape.size() + 1);
        shape.insert(axis, in.size());
        return Arrays{joined(in, shape, axis, true)};
    },
    [](const Backward &b) { return layers(b.grad(), b.attrs()); });

const Op UNSTACK(
    "Unstack", [](const Arrays &in, const Attrs &attrs) { return layers(in[0], attrs); },
    [](const Backward &b) {
        Array whole = zeros(b.shape(0), b.dtype(0));
        int64_t axis = axis_in(b.attrs().integer("axis"), whole.ndim());
        for (int64_t at = 0; at < whole.shape()[axis]; ++at)
            if (b.has_grad(at)) copy_into(layer(whole, axis, at), b.grad(at));
        return Arrays{whole};
    });

// Copies `from`, shifted along the axes from `axis` on, one block at a time.
void roll_into(const Array &to, const Array &from, const Dims &shifts, int64_t axis) {
    while (axis < shifts.size() && !shifts[axis]) ++axis;
    if (axis == shifts.size()) return copy_into(to, from);
    int64_t shift = shifts[axis], rest = from.shape()[axis] - shift;
    roll_into(narrowed(to, axis, shift, rest), narrowed(from, axis, 0, rest), shifts, axis + 1);
    roll_into(narrowed(to, axis, 0, shift), narrowed(from, axis, rest, shift), shifts, axis + 1);
}

Array rolled(const Array &x, const Attrs &attrs, int direction) {
    const Dims &shift = attrs.dims("shift");
    Dims axes = attrs.has("axes") ? attrs.dims("axes") : Dims{0};
    if (shift.size() != axes.size() && shift.size() != 1 && axes.size() != 1)
        fail(ND_ERROR_VALUE, "the shifts ", shift, " and the axes ", axes, " differ in number");
    Array from = attrs.has("axes") ? x : flatten(x, 0);
    Dims shifts = Dims::filled(from.ndim(), 0);
    for (int64_t i = 0; i < (axes.size() == 1 ? shift.size() : axes.size()); ++i) {
        int64_t axis = axis_in(axes[axes.size() == 1 ? 0 : i], from.ndim()), length = from.shape()[axis];
        if (x.size())
            shifts[axis] =
                (shifts[axis] + shift[shift.size() == 1 ? 0 : i] % length * direction + length) % length;
    }
    Array out = empty(x.shape(), x.dtype());
    roll_into(view(out, from.shape(), row_major(from.shape())), from, shifts, 0);
    return out;
}

const Op ROLL(
    "Roll", [](const Arrays &in, const Attrs &attrs) { return Arrays{rolled(in[0], attrs, 1)}; },
    [](const Backward &b) { return Arrays{rolled(b.grad(), b.attrs(), -1)}; });

// A tiled array is a broadcast one, once each axis is split into its copies and its own length.
struct Tiling {
    Tiling(Dims lengths, Dims repeats) {
        if (repeats.size() > ND_MAX_RANK) count_of(repeats);
        for (int64_t times : repeats)
            if (times < 0) fail(ND_ERROR_VALUE, "the repetitions ", repeats, " include a negative number");
        while (lengths.size() < repeats.size()) lengths.insert(0, 1);
        while (repeats.size() < lengths.size()) repeats.insert(0, 1);
        for (int64_t axis = 0; axis < lengths.size(); ++axis) {
            shape.push_back(checked_mul(repeats[axis], lengths[axis]));
            add(repeats[axis], 1);
            add(lengths[axis], lengths[axis]);
        }
    }
    void add(int64_t length, int64_t own) {
        if (length == 1) return;
        split.push_back(length);
        source.push_back(own);
    }
    Dims shape, split, source;
};

const Op TILE(
    "Tile",
    [](const Arrays &in, const Attrs &attrs) {
        Tiling tiling(in[0].shape(), attrs.dims("repeats"));
        Array out = empty(tiling.shape, in[0].dtype());
        if (out.size()) copy_into(reshape(out, tiling.split), reshape(in[0], tiling.source));
        return Arrays{out};
    },
    [](const Backward &b) {
        if (!b.grad().size()) return Arrays{zeros(b.shape(0), b.dtype(0))};
        Tiling tiling(b.shape(0), b.attrs().dims("repeats"));
        return Arrays{reshape(sum_to(reshape(b.grad(), tiling.split), tiling.source), b.shape(0))};
    });

Array with_ends(const Array &x, int64_t axis, const Array &prepend, const Array &append) {
    if (!prepend && !append) return x;
    Dims thin = x.shape();
    thin[axis] = 1;
    Arrays pieces;
    for (const Array *piece : {&prepend, &x, &append})
        if (*piece)
            pieces.push_back(piece->ndim() ? *piece
                                           : broadcast_to(astype(*piece, result_type({x, *piece})), thin));
    return concat(pieces, axis);
}

Array diff(const Array &x, int64_t axis, int64_t n, const Array &prepend, const Array &append) {
    if (n < 0) fail(ND_ERROR_VALUE, "the order ", n, " is negative");
    Array rest = with_ends(x, axis_in(axis, measured(x).size()), prepend, append);
    if (!n || !rest.size() || n >= rest.length(axis)) return copy(slice(rest, axis, n, INT64_MAX));
    while (n--) {
        Array later = slice(rest, axis, 1, INT64_MAX), earlier = slice(rest, axis, 0, -1);
        rest = rest.dtype() == ND_DTYPE_BOOL ? not_equal(later, earlier) : later - earlier;
    }
    return rest;
}

} // namespace

Array concat(const Arrays &arrays, int64_t axis) { return apply(CONCAT, arrays, {{"axis", axis}}); }

Array stack(const Arrays &arrays, int64_t axis) { return apply(STACK, arrays, {{"axis", axis}}); }

Array roll(const Array &x, const Dims &shift, const MaybeDims &axes) {
    return apply(ROLL, {x}, {{"shift", shift}, {"axes", axes}});
}

} // namespace nd

using namespace nd;

nd_status nd_concat(const nd_array *const *arrays, size_t arrays_count, nd_maybe_int axis, nd_array **out) {
    return give(__func__, {arrays, arrays_count}, out, [&] {
        Arrays pieces = arrays_from(arrays, arrays_count);
        if (!axis)
            for (Array &piece : pieces) piece = flatten(piece, 0);
        return concat(pieces, axis ? *axis : 0);
    });
}

nd_status nd_stack(const nd_array *const *arrays, size_t arrays_count, int64_t axis, nd_array **out) {
    return give(__func__, {arrays, arrays_count}, out,
                [&] { return stack(arrays_from(arrays, arrays_count), axis); });
}

nd_status nd_unstack(const nd_array *x, int64_t axis, nd_array *const **out, size_t *out_count) {
    return give_list(__func__, {x}, out, out_count, [&] {
        return apply_all(UNSTACK, {x}, {{"axis", axis}});
    });
}

nd_status nd_roll(const nd_array *x, const int64_t *shift, size_t shift_count, const int64_t *axes,
                  size_t axes_count, nd_array **out) {
    return give(__func__, {x}, out,
                [&] { return roll(x, dims_from(shift, shift_count), maybe_dims(axes, axes_count)); });
}

nd_status nd_tile(const nd_array *x, const int64_t *repetitions, size_t repetitions_count, nd_array **out) {
    return give(__func__, {x}, out, [&] {
        return apply(TILE, {x}, {{"repeats", dims_from(repetitions, repetitions_count)}});
    });
}

nd_status nd_diff(const nd_array *x, int64_t axis, int64_t n, const nd_array *prepend, const nd_array *append,
                  nd_array **out) {
    return give(__func__, {x, prepend, append}, out, [&] { return diff(x, axis, n, prepend, append); });
}
