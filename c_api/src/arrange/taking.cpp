// Picking along one axis.
#include <cstring>

#include "arrange/parts.h"
#include "arrange/selection.h"
#include "base/boundary.h"
#include "ndcore/indexing.h"
#include "ndcore/manipulation.h"

namespace nd {
namespace {

using Selector = Selection(const Array &x, const Array &by, int64_t axis);

template <Selector select> Arrays gather(const Arrays &in, const Attrs &attrs) {
    return {select(in[0], in[1], attrs.integer("axis")).gather()};
}

template <Selector select> Arrays scatter(const Backward &b) {
    Array whole = zeros(b.shape(0), b.dtype(0));
    select(whole, b.input(1), b.attrs().integer("axis")).add(b.grad());
    return {whole};
}

// How often each element along an axis is repeated.
struct Repeats {
    Repeats(const Array &x, const Array &given, int64_t axis) : length(x.length(axis)) {
        if (given.ndim() > 1 || (given.size() != 1 && given.size() != length))
            fail(ND_ERROR_SHAPE, "there must be one count, or one for each of the ", length, " elements");
        counts = copied(as_indexes(given)); // Another thread may change the original after the check.
        step = counts.size() != 1;
        for (int64_t i = 0; i < counts.size(); ++i) {
            int64_t count = counts.data<int64_t>()[i];
            if (count < 0) fail(ND_ERROR_VALUE, "the count ", count, " is negative");
            total = checked_add(total, checked_mul(count, step ? 1 : length));
        }
    }

    // `x` has that length along `axis`, which counts from 0.
    Array of(const Array &x, int64_t axis) const {
        Dims shape = x.shape();
        shape[axis] = total;
        Array out = empty(shape, x.dtype());
        if (!out.size()) return out;
        Array source = contiguous(x);
        with_size(out.strides()[axis] * out.item_size(), [&, length = length, step = step](auto bytes) {
            char *to = out.data();
            const char *from = source.data();
            const int64_t *count = counts.data<int64_t>();
            for (int64_t rows = count_between(shape, 0, axis); rows--;)
                for (int64_t i = 0; i < length; ++i, from += bytes)
                    for (int64_t left = count[i * step]; left--; to += bytes) std::memcpy(to, from, bytes);
        });
        return out;
    }

    int64_t length, step, total = 0;
    Array counts;
};

Arrays repeat(const Arrays &in, const Attrs &attrs) {
    int64_t axis = axis_in(attrs.integer("axis"), in[0].ndim());
    return {Repeats(in[0], in[1], axis).of(in[0], axis)};
}

Selection repeated(const Array &x, const Array &given, int64_t axis) {
    Repeats repeats(x, given, axis);
    if (!x.size()) return Selection::along(x, view(scalar_int(0), {repeats.total}, {0}), axis);
    return Selection::along(x, repeats.of(counting(repeats.length, 0, 1), 0), axis);
}

const Op GATHER("Gather", gather<Selection::along>, scatter<Selection::along>, SAVES_INPUTS);
const Op TAKE_ALONG_AXIS("TakeAlongAxis", gather<Selection::within_lines>, scatter<Selection::within_lines>,
                         SAVES_INPUTS);
const Op REPEAT("Repeat", repeat, scatter<repeated>, SAVES_INPUTS, Nature::SHAPED_BY_LATER_INPUTS);

} // namespace

Array take(const Array &x, const Array &indices, int64_t axis) {
    return apply(GATHER, {x, indices}, {{"axis", axis}});
}

Array take_along_axis(const Array &x, const Array &indices, int64_t axis) {
    return apply(TAKE_ALONG_AXIS, {x, indices}, {{"axis", axis}});
}

} // namespace nd

using namespace nd;

nd_status nd_take(const nd_array *x, const nd_array *indices, nd_maybe_int axis, nd_array **out) {
    return give(__func__, {x, indices}, out, [&] {
        if (!axis && Array(x).ndim() != 1) fail(ND_ERROR_VALUE, "only a vector needs no axis: give one");
        return take(x, indices, axis ? *axis : 0);
    });
}

nd_status nd_take_along_axis(const nd_array *x, const nd_array *indices, int64_t axis, nd_array **out) {
    return give(__func__, {x, indices}, out, [&] { return take_along_axis(x, indices, axis); });
}

nd_status nd_repeat(const nd_array *x, const nd_array *repeats, nd_maybe_int axis, nd_array **out) {
    return give(__func__, {x, repeats}, out, [&] {
        return apply(REPEAT, {axis ? Array(x) : flatten(x, 0), repeats}, {{"axis", axis ? *axis : 0}});
    });
}
