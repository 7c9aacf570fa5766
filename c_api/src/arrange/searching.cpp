// Finding elements, and the distinct ones among them.
#include "ndcore/searching.h"

#include <complex>

#include "arrange/parts.h"
#include "arrange/selection.h"
#include "arrange/sorting.h"
#include "base/boundary.h"
#include "base/threads.h"

namespace nd {
namespace {

constexpr int64_t SEARCH_GRAIN = 4096;

const Op NONZERO(
    "NonzeroIndexes",
    [](const Arrays &in, const Attrs &) {
        if (!in[0].ndim()) fail(ND_ERROR_SHAPE, "an array with no axes has no indexes: reshape it to [1]");
        return nonzero_indexes(in[0]);
    },
    Nature::SHAPED_BY_INPUTS);

// Bisects for several values in step and without branches, so that their waits for memory overlap.
template <class T>
void bisect(const T *table, int64_t length, const T *values, int64_t *places, int64_t count, bool right) {
    constexpr int64_t BATCH = 16;
    for (; count > 0; count -= BATCH, values += BATCH, places += BATCH) {
        const int64_t some = std::min(count, BATCH);
        std::fill_n(places, some, 0);
        for (int64_t choices = length + 1; choices > 1; choices -= choices / 2) {
            const int64_t half = choices / 2;
            for (int64_t i = 0; i < some; ++i) {
                const T probe = table[places[i] + half - 1];
                places[i] += half & -int64_t(right ? !before(values[i], probe) : before(probe, values[i]));
            }
        }
        if (count <= BATCH) return;
    }
}

// Both are contiguous, and of one data type.
Array places_in(const Array &table, const Array &values, bool right) {
    Array places = empty(values.shape(), ND_DTYPE_INT64);
    parallel_for(values.size(), SEARCH_GRAIN, [&](int64_t first, int64_t last) {
        dispatch<ANY>(table.dtype(), [&](auto zero) {
            using T = decltype(zero);
            bisect(table.data<T>(), table.size(), values.data<T>() + first, places.data<int64_t>() + first,
                   last - first, right);
        });
    });
    return places;
}

const Op SEARCH_SORTED("SearchSorted", [](const Arrays &in, const Attrs &attrs) {
    Array table = in[0];
    if (table.ndim() != 1) fail(ND_ERROR_SHAPE, "the sorted array must have 1 axis, not ", table.ndim());
    if (in[2]) {
        if (in[2].shape() != table.shape())
            fail(ND_ERROR_SHAPE, "the sorter must have the shape ", table.shape());
        table = Selection::along(table, in[2], 0).gather();
    }
    nd_dtype dtype = result_type({table, in[1]});
    return Arrays{places_in(contiguous(table, dtype), contiguous(in[1], dtype), attrs.flag("right"))};
});

// Integers that lie close together are ticked off in a table with a place for each. Returns whether they did.
template <class T>
bool tick_off(const T *known, int64_t length, const T *values, Bool *found, int64_t count, bool invert) {
    const uint64_t least = known[0], span = uint64_t(known[length - 1]) - least;
    if (span >= 8 * uint64_t(length + count)) return false;
    Array table = full({int64_t(span) + 2}, invert, ND_DTYPE_BOOL);
    Bool *answers = table.data<Bool>();
    for (int64_t i = 0; i < length; ++i) answers[known[i] - least] = !invert;
    for (int64_t i = 0; i < count; ++i) found[i] = answers[std::min(values[i] - least, span + 1)];
    return true;
}

const Op IS_IN("IsIn", [](const Arrays &in, const Attrs &attrs) {
    nd_dtype dtype = result_type({in[0], in[1]});
    Array values = contiguous(in[0], dtype), table = sorted(flatten(cast(in[1], dtype), 0));
    Array out = empty(values.shape(), ND_DTYPE_BOOL);
    const bool invert = attrs.flag("invert");
    dispatch<ANY>(dtype, [&](auto zero) {
        using T = decltype(zero);
        const T *known = table.data<T>(), *value = values.data<T>();
        const int64_t length = table.size(), count = out.size();
        Bool *found = out.data<Bool>();
        if constexpr (std::is_integral_v<T>)
            if (length && tick_off(known, length, value, found, count, invert)) return;
        Array places = places_in(table, values, false);
        const int64_t *place = places.data<int64_t>();
        for (int64_t i = 0; i < count; ++i)
            found[i] = (place[i] < length && known[place[i]] == value[i]) != invert;
    });
    return Arrays{out};
});

// Where each run of equal elements starts in a sorted vector.
Array run_starts(const Array &ordered) {
    Array fresh = empty(ordered.shape(), ND_DTYPE_BOOL);
    dispatch<ANY>(ordered.dtype(), [&](auto zero) {
        const auto *value = ordered.data<decltype(zero)>();
        Bool *flag = fresh.data<Bool>();
        for (int64_t i = 0, count = fresh.size(); i < count; ++i) flag[i] = !i || value[i] != value[i - 1];
    });
    return nonzero_places(fresh);
}

Array run_lengths(const Array &starts, int64_t total) {
    Array lengths = empty(starts.shape(), ND_DTYPE_INT64);
    int64_t *length = lengths.data<int64_t>();
    const int64_t *start = starts.data<int64_t>();
    for (int64_t run = starts.size(), end = total; run-- > 0; end = start[run])
        length[run] = end - start[run];
    return lengths;
}

Array picked(const Array &vector, const Array &indexes) {
    return Selection::along(vector, indexes, 0).gather();
}

// The values, their first indexes, the inverse and the counts.
Arrays unique_all(const Array &x) {
    Array flat = flatten(x, 0), order = sorting_order(flat), ordered = picked(flat, order),
          starts = run_starts(ordered);
    Array counts = run_lengths(starts, x.size()), inverse = empty(x.shape(), ND_DTYPE_INT64);
    const int64_t *next = order.data<int64_t>(), *count = counts.data<int64_t>();
    int64_t *place = inverse.data<int64_t>();
    for (int64_t run = 0, runs = counts.size(); run < runs; ++run)
        for (int64_t left = count[run]; left--;) place[*next++] = run;
    return {picked(ordered, starts), picked(order, starts), inverse, counts};
}

// Each distinct value is its first occurrence.
Arrays unique_gradient(const Backward &b) {
    Array grad = zeros(b.shape(0), b.dtype(0));
    Selection::along(flatten(grad, 0), unique_all(b.input(0))[1], 0).store(b.grad());
    return {grad};
}

const Op UNIQUE(
    "Unique", [](const Arrays &in, const Attrs &) { return unique_all(in[0]); }, unique_gradient,
    SAVES_INPUTS, Nature::SHAPED_BY_INPUTS);

// Sorting values is faster than sorting their indexes.
const Op UNIQUE_COUNTS(
    "UniqueCounts",
    [](const Arrays &in, const Attrs &) {
        Array ordered = sorted(flatten(in[0], 0)), starts = run_starts(ordered);
        return Arrays{picked(ordered, starts), run_lengths(starts, ordered.size())};
    },
    unique_gradient, SAVES_INPUTS, Nature::SHAPED_BY_INPUTS);

} // namespace
} // namespace nd

using namespace nd;

nd_status nd_nonzero(const nd_array *x, nd_array *const **out, size_t *out_count) {
    return give_list(__func__, {x}, out, out_count, [&] { return apply_all(NONZERO, {x}); });
}

nd_status nd_searchsorted(const nd_array *x1, const nd_array *x2, nd_side side, const nd_array *sorter,
                          nd_array **out) {
    return give(__func__, {x1, x2, sorter}, out, [&] {
        return apply(SEARCH_SORTED, {x1, x2, sorter}, {{"right", choice_from(side, ND_SIDE_RIGHT, "side")}});
    });
}

nd_status nd_isin(const nd_array *x1, const nd_array *x2, bool invert, nd_array **out) {
    return give(__func__, {x1, x2}, out, [&] { return apply(IS_IN, {x1, x2}, {{"invert", invert}}); });
}

nd_status nd_unique_values(const nd_array *x, nd_array **out) {
    return give(__func__, {x}, out, [&] { return apply(UNIQUE_COUNTS, {x}); });
}

nd_status nd_unique_counts(const nd_array *x, nd_array **values, nd_array **counts) {
    return give_each(__func__, {x}, {values, counts}, [&] { return apply_all(UNIQUE_COUNTS, {x}); });
}

nd_status nd_unique_inverse(const nd_array *x, nd_array **values, nd_array **inverse_indices) {
    return give_each(__func__, {x}, {values, inverse_indices}, [&] {
        Arrays all = apply_all(UNIQUE, {x});
        return Arrays{all[0], all[2]};
    });
}

nd_status nd_unique_all(const nd_array *x, nd_array **values, nd_array **indices, nd_array **inverse_indices,
                        nd_array **counts) {
    return give_each(__func__, {x}, {values, indices, inverse_indices, counts},
                     [&] { return apply_all(UNIQUE, {x}); });
}
