// Stable sorting of indexes by the values that they stand for: int32_t, int64_t, float or double.
#pragma once

#include <algorithm>
#include <cstring>

#include "arrange/parallel_sort.h"

namespace nd {

template <class T> class Ranking {
public:
    Ranking(const T *values, int64_t count, bool descending)
        : values_(values), flip_(descending ? ~Bits() : 0), index_bits_(width_of(count - 1)) {}

    void write(int64_t *indexes, int64_t count) const {
        for (int64_t i = 0; i < count; ++i) indexes[i] = i;
        if (count <= FEW) return sort_few(indexes, count);
        if (is_sorted(count)) return;
        const Spread spread = spread_of(indexes, count);
        // Keys that differ only in a few neighbouring bits, such as small integers, are counted.
        const int low = __builtin_ctzll(spread.varying | uint64_t(1) << 63);
        if (spread.width >> low >= uint64_t(std::min<int64_t>(count, 1 << 16)))
            return sort(indexes, count, spread);
        std::vector<int64_t> next((spread.width >> low) + 2);
        const Ranking self = *this;
        for (int64_t i = 0; i < count; ++i) ++next[((self.key(i) - spread.least) >> low) + 1];
        for (size_t i = 1; i < next.size(); ++i) next[i] += next[i - 1];
        for (int64_t i = 0; i < count; ++i) indexes[next[(self.key(i) - spread.least) >> low]++] = i;
    }

private:
    using Bits = std::conditional_t<sizeof(T) == 4, uint32_t, uint64_t>;
    static constexpr int64_t FEW = 16;
    static constexpr uint64_t LEAST_NORMAL = uint64_t(1) << 52;

    // The least key, how far above it the greatest is, and the bits in which any differ.
    struct Spread {
        uint64_t least, width, varying;
    };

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

    bool is_sorted(int64_t count) const {
        for (int64_t i = 1; i < count; ++i)
            if (key(i) < key(i - 1)) return false;
        return true;
    }

    Spread spread_of(const int64_t *indexes, int64_t count) const {
        uint64_t first = key(indexes[0]), least = first, most = first, varying = 0;
        for (int64_t i = 1; i < count; ++i) {
            const uint64_t own = key(indexes[i]);
            least = std::min(least, own);
            most = std::max(most, own);
            varying |= own ^ first;
        }
        return {least, most - least, varying};
    }

    // Each index goes where the count of those before it says, which takes no branch.
    void sort_few(int64_t *indexes, int64_t count) const {
        uint64_t keys[FEW];
        int64_t given[FEW];
        for (int64_t i = 0; i < count; ++i) keys[i] = key(given[i] = indexes[i]);
        for (int64_t i = 0; i < count; ++i) {
            int64_t place = 0;
            for (int64_t j = 0; j < i; ++j) place += keys[j] <= keys[i];
            for (int64_t j = i + 1; j < count; ++j) place += keys[j] < keys[i];
            indexes[place] = given[i];
        }
    }

    // Sorts plain numbers instead. Each is a key's leading bits and then its index, as the bits of a
    // positive, normal double, for which the processor has a minimum and a maximum. Keys whose leading bits
    // tie are sorted again by the rest.
    void sort(int64_t *indexes, int64_t count, Spread spread) const {
        if (!spread.width) return;
        const Ranking self = *this;
        const int bits = index_bits_, dropped = std::max(0, width_of(spread.width) + bits - 62);
        for (int64_t i = 0; i < count; ++i)
            indexes[i] += ((self.key(indexes[i]) - spread.least) >> dropped << bits) + LEAST_NORMAL;
        sort_on_threads(reinterpret_cast<double *>(indexes), count);
        const int64_t mask = (int64_t(1) << bits) - 1;
        for (int64_t *first = indexes, *end = indexes + count, *last; first < end; first = last) {
            const int64_t leading = *first | mask;
            *first &= mask;
            for (last = first + 1; dropped && last < end && *last <= leading; ++last) *last &= mask;
            if (last - first > FEW)
                sort(first, last - first, spread_of(first, last - first));
            else if (last - first > 1)
                sort_few(first, last - first);
        }
    }

    const T *values_;
    Bits flip_;
    int index_bits_;
};

} // namespace nd
