#include "arrange/sorting.h"

#include <algorithm>
#include <complex>

#include "arrange/parts.h"
#include "arrange/ranking.h"
#include "arrange/selection.h"
#include "base/boundary.h"
#include "base/threads.h"
#include "ndcore/searching.h"

namespace nd {
namespace {

// Zeros and NaNs are the only equal values that can be told apart, so putting them back in their first order
// makes the sort stable.
template <class T> void sort_line(T *to, const T *from, int64_t count, bool descending) {
    const bool special = kernels<T>().copy(to, from, count);
    T *end = special ? to : to + count;
    for (int64_t i = 0; special && i < count; ++i) {
        const T value = to[i];
        *end = value;
        end += value == value;
    }
    sort_on_threads(to, end - to);
    if (descending) std::reverse(to, end);
    if (!special) return;
    T *zero = std::partition_point(to, end, [=](T value) { return descending ? value > 0 : value < 0; });
    for (int64_t i = 0; i < count && zero < end && *zero == 0; ++i)
        if (from[i] == 0) *zero++ = from[i];
    for (int64_t i = 0; i < count && end < to + count; ++i) {
        *end = from[i];
        end += from[i] != from[i];
    }
}

template <class T> void rank_line(int64_t *to, const T *from, int64_t count, bool descending) {
    if constexpr (is_complex<T>) {
        for (int64_t i = 0; i < count; ++i) to[i] = i;
        std::sort(to, to + count, [=](int64_t i, int64_t j) {
            const T a = descending ? -from[i] : from[i], b = descending ? -from[j] : from[j];
            return before(a, b) || (!before(b, a) && i < j);
        });
    } else {
        Ranking<T>(from, count, descending).write(to, count);
    }
}

// Flips the top bit of each of these contiguous elements, which maps the order of unsigned integers to that
// of signed ones, and back.
void flip_top_bits(const Array &x) {
    auto flip = [&](auto *values) {
        const auto top = decltype(+*values)(1) << (8 * sizeof *values - 1);
        for (int64_t i = 0, count = x.size(); i < count; ++i) values[i] ^= top;
    };
    x.item_size() == 4 ? flip(x.data<uint32_t>()) : flip(x.data<uint64_t>());
}

// The elements with `axis` last, contiguous, and of a type that the kernels take.
struct Lines {
    Lines(const Array &x, int64_t along) : axis(axis_in(along, x.ndim())), length(x.shape()[axis]) {
        values = axis == x.ndim() - 1 ? x : moveaxis(x, {axis}, {-1});
        flipped = is(x.dtype(), UNSIGNED) && x.item_size() >= 4;
        if (flipped) {
            values = copied(values);
            flip_top_bits(values);
        } else {
            values = contiguous(values, x.item_size() < 4 ? ND_DTYPE_INT32 : x.dtype());
        }
    }

    // Calls `body` with the first element, as the type that is sorted.
    template <class Body> void typed(Body body) const {
        if (values.dtype() == ND_DTYPE_FLOAT32) return body(values.data<float>());
        if (values.dtype() == ND_DTYPE_FLOAT64) return body(values.data<double>());
        values.item_size() == 4 ? body(values.data<int32_t>()) : body(values.data<int64_t>());
    }

    template <class To, class From> void each(void (*line)(To *, const From *, int64_t, bool), To *to,
                                              const From *from, bool descending) const {
        if (!values.size()) return;
        parallel_for(values.size() / length, SORT_GRAIN / length, [&](int64_t first, int64_t last) {
            for (int64_t at = first * length; at < last * length; at += length)
                line(to + at, from + at, length, descending);
        });
    }

    Array restored(const Array &result, nd_dtype dtype) const {
        return contiguous(axis == result.ndim() - 1 ? result : moveaxis(result, {-1}, {axis}), dtype);
    }

    int64_t axis, length;
    Array values;
    bool flipped;
};

const Op SORT(
    "Sort",
    [](const Arrays &in, const Attrs &attrs) {
        return Arrays{sorted(in[0], attrs.integer("axis"), attrs.flag("descending"))};
    },
    [](const Backward &b) {
        int64_t axis = b.attrs().integer("axis");
        Array grad = empty(b.shape(0), b.dtype(0));
        Selection::within_lines(grad, sorting_order(b.input(0), axis, b.attrs().flag("descending")), axis)
            .store(b.grad());
        return Arrays{grad};
    },
    SAVES_INPUTS);

const Op ARG_SORT("ArgSort", [](const Arrays &in, const Attrs &attrs) {
    return Arrays{sorting_order(in[0], attrs.integer("axis"), attrs.flag("descending"))};
});

} // namespace

Array sorted(const Array &x, int64_t axis, bool descending) {
    if (is(x.dtype(), COMPLEX))
        return Selection::within_lines(x, sorting_order(x, axis, descending), axis).gather();
    Lines lines(x, axis);
    Array out = empty(lines.values.shape(), lines.values.dtype());
    lines.typed([&](auto *from) {
        using T = std::remove_pointer_t<decltype(from)>;
        lines.each(sort_line<T>, out.data<T>(), from, descending);
    });
    if (lines.flipped) flip_top_bits(out);
    return lines.restored(out, x.dtype());
}

Array sorting_order(const Array &x, int64_t axis, bool descending) {
    Lines lines(cast(x, is(x.dtype(), COMPLEX) ? ND_DTYPE_COMPLEX128 : x.dtype()), axis);
    // Ranking reads each value several times, and relies on its staying the same.
    if (!is_private(lines.values)) lines.values = copied(lines.values);
    Array out = empty(lines.values.shape(), ND_DTYPE_INT64);
    auto rank = [&](auto *from) {
        lines.each(rank_line<std::remove_pointer_t<decltype(from)>>, out.data<int64_t>(), from, descending);
    };
    is(x.dtype(), COMPLEX) ? rank(lines.values.data<std::complex<double>>()) : lines.typed(rank);
    return lines.restored(out, ND_DTYPE_INT64);
}

} // namespace nd

using namespace nd;

// The fastest sorts here are stable, so `stable` changes nothing.
nd_status nd_sort(const nd_array *x, int64_t axis, bool descending, bool, nd_array **out) {
    return give(__func__, {x}, out, [&] {
        return apply(SORT, {x}, {{"axis", axis}, {"descending", descending}});
    });
}

nd_status nd_argsort(const nd_array *x, int64_t axis, bool descending, bool, nd_array **out) {
    return give(__func__, {x}, out, [&] {
        return apply(ARG_SORT, {x}, {{"axis", axis}, {"descending", descending}});
    });
}
