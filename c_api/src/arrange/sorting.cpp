#include "arrange/sorting.h"

#include <algorithm>
#include <complex>
#include <cstring>

#include "arrange/parts.h"
#include "arrange/quicksort.h"
#include "arrange/selection.h"
#include "base/boundary.h"
#include "base/threads.h"
#include "ndcore/searching.h"

namespace nd {
namespace {

// The fewest values that are worth a task.
constexpr int64_t SORT_GRAIN = 16384;
static_assert(SORT_GRAIN >= LEAST_TO_SPLIT);

template <class T> const Quicksort<T> &kernels() {
    static const Quicksort<T> best = ND_UP_TO_AVX2(quicksort<T>());
    return best;
}

// Splits the values, in rounds, until there are several parts for each thread.
template <class T> void sort_on_threads(T *values, int64_t count) {
    const int threads = count < 4 * SORT_GRAIN ? 1 : thread_count();
    if (threads == 1) return kernels<T>().sort(values, count);
    struct Part {
        T *values;
        int64_t count;
    };
    std::vector<Part> parts{{values, count}};
    while (parts.size() < 8 * size_t(threads) && count / int64_t(parts.size()) >= SORT_GRAIN) {
        const int64_t known = parts.size();
        parts.resize(2 * known, {values, 0});
        parallel_tasks(known, threads, [&](int64_t task, int) {
            Part &part = parts[task];
            if (part.count < LEAST_TO_SPLIT) return;
            const Split split = kernels<T>().split(part.values, part.count);
            parts[known + task] = {part.values + split.high_start, part.count - split.high_start};
            part.count = split.low_end;
        });
    }
    parallel_tasks(parts.size(), threads,
                   [&](int64_t task, int) { kernels<T>().sort(parts[task].values, parts[task].count); });
}

// Zeros and NaNs are the only equal values that can be told apart, so putting them back in their first order
// makes the sort stable.
template <class T> void sort_line(T *to, const T *from, int64_t count, bool descending) {
    const bool special = kernels<T>().copy(to, from, count);
    T *end = special ? std::remove_if(to, to + count, [](T value) { return value != value; }) : to + count;
    sort_on_threads(to, end - to);
    if (descending) std::reverse(to, end);
    if (!special) return;
    T *zero = std::partition_point(to, end, [=](T value) { return descending ? value > 0 : value < 0; });
    for (int64_t i = 0; i < count && zero < end && *zero == 0; ++i)
        if (from[i] == 0) *zero++ = from[i];
    for (int64_t i = 0; i < count && end < to + count; ++i)
        if (from[i] != from[i]) *end++ = from[i];
}

// Stable sorting of indexes, by way of sorting plain numbers. Each is a key's leading bits and then its
// index, as the bits of a positive, normal double, for which the processor has a minimum and a maximum. Keys
// whose leading bits tie are sorted again by the rest.
template <class T> class Ranking {
public:
    Ranking(const T *values, int64_t count, bool descending)
        : values_(values), flip_(descending ? ~Bits() : 0), index_bits_(width_of(count - 1)) {}

    // The indexes must be in rising order.
    void sort(int64_t *indexes, int64_t count) const {
        if (count <= 8) return insert_each(indexes, count);
        const Ranking self = *this;
        uint64_t least = UINT64_MAX, most = 0;
        for (int64_t i = 0; i < count; ++i) {
            least = std::min(least, self.key(indexes[i]));
            most = std::max(most, self.key(indexes[i]));
        }
        if (least == most) return;
        const int bits = index_bits_, dropped = std::max(0, width_of(most - least) + bits - 62);
        for (int64_t i = 0; i < count; ++i)
            indexes[i] += ((self.key(indexes[i]) - least) >> dropped << bits) + LEAST_NORMAL;
        sort_on_threads(reinterpret_cast<double *>(indexes), count);
        const int64_t mask = (int64_t(1) << bits) - 1;
        for (int64_t first = 0, last; first < count; first = last) {
            const int64_t leading = indexes[first] | mask;
            indexes[first] &= mask;
            for (last = first + 1; dropped && last < count && indexes[last] <= leading; ++last)
                indexes[last] &= mask;
            if (last - first > 1) sort(indexes + first, last - first);
        }
    }

private:
    using Bits = std::conditional_t<sizeof(T) == 4, uint32_t, uint64_t>;
    static constexpr uint64_t LEAST_NORMAL = uint64_t(1) << 52;

    static int width_of(uint64_t value) { return 64 - __builtin_clzll(value | 1); }

    // A number that rises with the value's place.
    uint64_t key(int64_t index) const {
        constexpr int TOP = 8 * sizeof(T) - 1;
        constexpr Bits SIGN = Bits(1) << TOP;
        const T value = values_[index];
        Bits bits;
        std::memcpy(&bits, &value, sizeof bits);
        if constexpr (std::is_integral_v<T>) return bits ^ SIGN ^ flip_;
        const Bits negative = -(bits >> TOP);
        return Bits((SIGN + (((bits & ~SIGN) ^ negative) - negative)) ^ flip_) | -Bits(value != value);
    }

    void insert_each(int64_t *indexes, int64_t count) const {
        for (int64_t i = 1; i < count; ++i)
            for (int64_t at = i; at && key(indexes[at]) < key(indexes[at - 1]); --at)
                std::swap(indexes[at], indexes[at - 1]);
    }

    const T *values_;
    Bits flip_;
    int index_bits_;
};

template <class T> void rank_line(int64_t *to, const T *from, int64_t count, bool descending) {
    for (int64_t i = 0; i < count; ++i) to[i] = i;
    if constexpr (is_complex<T>) {
        std::sort(to, to + count, [=](int64_t i, int64_t j) {
            const T a = descending ? -from[i] : from[i], b = descending ? -from[j] : from[j];
            return before(a, b) || (!before(b, a) && i < j);
        });
    } else {
        Ranking<T>(from, count, descending).sort(to, count);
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
