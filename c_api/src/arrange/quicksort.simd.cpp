// Quicksort. With AVX2 it partitions a vector at a time and ends in a sorting network. Processors with
// AVX-512 run that build too.
#include "arrange/quicksort.h"

#ifndef __AVX512F__

#include <algorithm>
#include <cstring>
#include <limits>

#ifdef __AVX2__
#include "arrange/network.h"
#endif

namespace nd::ND_ISA {
namespace {

template <class T> bool copy_values(T *__restrict to, const T *__restrict from, int64_t count) {
    if constexpr (std::is_integral_v<T>) {
        std::memcpy(to, from, count * sizeof(T));
        return false;
    } else {
        using Bits = std::conditional_t<sizeof(T) == 4, int32_t, int64_t>;
        Bits special = 0;
        for (int64_t i = 0; i < count; ++i) {
            Bits bits;
            std::memcpy(&bits, from + i, sizeof bits);
            special |= -Bits(bits == std::numeric_limits<Bits>::min()) | -Bits(from[i] != from[i]);
            to[i] = from[i];
        }
        return special;
    }
}

#ifdef __AVX2__

// The vectors in the largest network, and those that a partition reads between two decisions.
constexpr int MOST_ROWS = 32, BLOCK = 8;

template <class T> ND_INLINE Row splat(T value) {
    typedef T Vector __attribute__((vector_size(32)));
    return Row(value - Vector{});
}

// One bit for each lane where `a` is the greater.
template <class T> ND_INLINE unsigned greater_lanes(Row a, Row b) {
    typedef T Vector __attribute__((vector_size(32)));
    auto greater = Vector(a) > Vector(b);
    return sizeof(T) == 4 ? _mm256_movemask_ps(Row(greater)) : _mm256_movemask_pd(__m256d(greater));
}

// For each set of lanes, the order of words that puts them last and otherwise keeps the lanes' order.
template <int lanes> struct Packings {
    constexpr Packings() {
        for (int set = 0; set < 1 << lanes; ++set)
            for (int last = 0, next = 0; last < 2; ++last)
                for (int word = 0; word < 8; ++word)
                    if ((set >> word * lanes / 8 & 1) == last) words[set][next++] = word;
    }
    alignas(32) int32_t words[1 << lanes][8] = {};
};
template <int lanes> constexpr Packings<lanes> PACKINGS;

// Puts the values that are above the pivot last, with those that equal it if `equal_high`. Returns how many
// come before them. There must be three blocks at least.
template <class T, bool equal_high> int64_t partition(T *values, int64_t count, T pivot) {
    constexpr int lanes = LANES<T>, block = BLOCK * lanes;
    const Row pivots = splat(pivot);
    T *low = values, *high = values + count;
    // Each vector is written whole at both ends of the gap, and each end keeps only its own lanes.
    auto place = [&](Row row, int valid) __attribute__((always_inline)) {
        unsigned highs = equal_high ? ~greater_lanes<T>(pivots, row) : greater_lanes<T>(row, pivots);
        highs &= (1u << valid) - 1;
        row = _mm256_permutevar8x32_ps(row, __m256i(load(PACKINGS<lanes>.words[highs])));
        store(low, row);
        store(high - lanes, row);
        int64_t moved = __builtin_popcountll(highs);
        low += valid - moved;
        high -= moved;
    };

    // Setting aside both ends opens the gap, and leaves whole blocks between them.
    T aside[3 * block];
    for (int i = 0; i < block; i += lanes) store(aside + i, load(high - block + i));
    for (int i = 0; i < 2 * block; i += lanes) store(aside + block + i, load(low + i));
    const int64_t waiting = 2 * block + count % block;
    const T *unread = low + (waiting - block), *unread_end = high - block;
    while (unread != unread_end) {
        // Reading from the end with less room leaves a block of room at both.
        const bool from_low = unread - low <= high - unread_end;
        const T *from = from_low ? unread : unread_end - block;
        unread += from_low * block;
        unread_end -= !from_low * block;
        Row rows[BLOCK];
#pragma GCC unroll 8
        for (int i = 0; i < BLOCK; ++i) rows[i] = load(from + i * lanes);
#pragma GCC unroll 8
        for (int i = 0; i < BLOCK; ++i) place(rows[i], lanes);
    }
    const int64_t whole = waiting / lanes * lanes;
    place(load(aside + whole), waiting - whole);
    for (int64_t i = 0; i < whole; i += lanes) place(load(aside + i), lanes);
    return low - values;
}

template <class T> T median(T a, T b, T c) { return std::max(std::min(a, b), std::min(std::max(a, b), c)); }

template <class T> T choose_pivot(const T *values, int64_t count) {
    constexpr int lanes = LANES<T>;
    if (count < LEAST_TO_SPLIT) {
        Row a = load(values + count / 8), b = load(values + count / 2),
            c = load(values + count - count / 8 - lanes);
        order<T>(a, b);
        order<T>(b, c);
        order<T>(a, b);
        T middle[lanes];
        store(middle, b);
        return median(middle[0], middle[lanes / 2], middle[lanes - 1]);
    }
    // One value from each stretch, at places that follow no period of the data's.
    constexpr int SAMPLES = 64;
    T sample[SAMPLES];
    const uint64_t stretch = count / SAMPLES, reach = std::min<uint64_t>(stretch, UINT32_MAX);
    uint64_t state = count;
    for (int i = 0; i < SAMPLES; ++i) {
        state = state * 6364136223846793005u + 1442695040888963407u;
        sample[i] = values[i * stretch + ((state >> 32) * reach >> 32)];
    }
    sort_rows<T, SAMPLES / lanes>(sample);
    return sample[SAMPLES / 2];
}

template <class T> Split split_values(T *values, int64_t count) {
    const T pivot = choose_pivot(values, count);
    if (int64_t lows = partition<T, true>(values, count, pivot)) return {lows, lows};
    // The pivot is the least value, so those that equal it are in place once they come first.
    return {0, partition<T, false>(values, count, pivot)};
}

// Sorts a part of the values from `begin` to `end`, none of which has to cross the part's edges. The network
// can therefore take in its neighbours, and needs padding only where there are too few.
template <class T, int ROWS = MOST_ROWS> void sort_few(T *part, int64_t count, T *begin, T *end) {
    constexpr int size = ROWS * LANES<T>;
    if constexpr (ROWS > 8)
        if (count <= size / 2) return sort_few<T, ROWS / 2>(part, count, begin, end);
    if (end - begin >= size) return sort_rows<T, ROWS>(std::min(part, end - size));
    using Limits = std::numeric_limits<T>;
    T padded[size];
    std::fill_n(padded, size, Limits::has_infinity ? Limits::infinity() : Limits::max());
    std::memcpy(padded, part, count * sizeof(T));
    sort_rows<T, ROWS>(padded);
    std::memcpy(part, padded, count * sizeof(T));
}

// Insertion that always goes the whole way, so that no branch depends on the values.
template <class T> void sort_tiny(T *values, int64_t count) {
    for (int64_t i = 1; i < count; ++i) {
        T moving = values[i];
        for (int64_t at = i; at > 0; --at) {
            const T other = values[at - 1];
            values[at] = other > moving ? other : moving;
            moving = other < moving ? other : moving;
        }
        values[0] = moving;
    }
}

template <class T> void sort_part(T *part, int64_t count, T *begin, T *end, int splits_left) {
    while (count > MOST_ROWS * LANES<T>) {
        // Bad pivots cannot make the time quadratic.
        if (!splits_left--) return std::sort(part, part + count);
        const Split split = split_values(part, count);
        sort_part(part, split.low_end, begin, end, splits_left);
        part += split.high_start;
        count -= split.high_start;
    }
    if (count > 1) sort_few(part, count, begin, end);
}

template <class T> void sort_values(T *values, int64_t count) {
    if (count <= 12) return sort_tiny(values, count);
    sort_part(values, count, values, values + count, 2 * (64 - __builtin_clzll(count | 1)));
}

#else

template <class T> Split split_values(T *values, int64_t count) {
    std::nth_element(values, values + count / 2, values + count);
    return {count / 2, count / 2};
}

template <class T> void sort_values(T *values, int64_t count) { std::sort(values, values + count); }

#endif

} // namespace

template <class T> Quicksort<T> quicksort() { return {copy_values<T>, split_values<T>, sort_values<T>}; }

template Quicksort<int32_t> quicksort();
template Quicksort<int64_t> quicksort();
template Quicksort<float> quicksort();
template Quicksort<double> quicksort();

} // namespace nd::ND_ISA

#endif
