// Picking along one axis.
#include <algorithm>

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

Selection repeated(const Array &x, const Array &repeats, int64_t axis) {
    int64_t length = x.length(axis), total = 0;
    if (repeats.ndim() > 1 || (repeats.size() != 1 && repeats.size() != length))
        fail(ND_ERROR_SHAPE, "there must be one count, or one for each of the ", length, " elements");
    Array counts = contiguous(as_indexes(repeats));
    const int64_t *count = counts.data<int64_t>(), each = counts.size() != 1;
    for (int64_t i = 0; i < counts.size(); ++i) {
        if (count[i] < 0) fail(ND_ERROR_VALUE, "the count ", count[i], " is negative");
        total = checked_add(total, checked_mul(count[i], each ? 1 : length));
    }
    if (!x.size() || !total) return Selection::along(x, view(scalar_int(0), {total}, {0}), axis);
    Array indexes = empty({total}, ND_DTYPE_INT64);
    int64_t *next = indexes.data<int64_t>();
    for (int64_t i = 0; i < length; ++i) next = std::fill_n(next, count[i * each], i);
    return Selection::along(x, indexes, axis);
}

const Op GATHER("Gather", gather<Selection::along>, scatter<Selection::along>, SAVES_INPUTS);
const Op TAKE_ALONG_AXIS("TakeAlongAxis", gather<Selection::within_lines>, scatter<Selection::within_lines>,
                         SAVES_INPUTS);
const Op REPEAT("Repeat", gather<repeated>, scatter<repeated>, SAVES_INPUTS);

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
