// Sorting a few AVX2 vectors without a branch. Only quicksort.simd.cpp includes this.
//
// The vectors are the rows of a matrix, which is sorted column by column: then most comparisons are between
// whole rows, and need no shuffle. Each column is sorted, the columns are merged bitonically, and the matrix
// is transposed as it is stored.
#pragma once

#include <cstdint>
#include <immintrin.h>
#include <type_traits>

#define ND_INLINE inline __attribute__((always_inline))

namespace nd::ND_ISA {

// The bits of any 32 bytes.
using Row = __m256;

template <class T> constexpr int LANES = 32 / sizeof(T);

ND_INLINE Row load(const void *from) { return _mm256_loadu_ps(static_cast<const float *>(from)); }
ND_INLINE void store(void *to, Row row) { _mm256_storeu_ps(static_cast<float *>(to), row); }

// Leaves the lesser of each lane in `a`, and the greater in `b`.
template <class T> ND_INLINE void order(Row &a, Row &b) {
    const Row x = a, y = b;
    if constexpr (std::is_same_v<T, float>) {
        a = _mm256_min_ps(x, y);
        b = _mm256_max_ps(y, x);
    } else if constexpr (std::is_same_v<T, double>) {
        a = Row(_mm256_min_pd(__m256d(x), __m256d(y)));
        b = Row(_mm256_max_pd(__m256d(y), __m256d(x)));
    } else if constexpr (std::is_same_v<T, int32_t>) {
        a = Row(_mm256_min_epi32(__m256i(x), __m256i(y)));
        b = Row(_mm256_max_epi32(__m256i(x), __m256i(y)));
    } else {
        const __m256i change = (__m256i(x) ^ __m256i(y)) & _mm256_cmpgt_epi64(__m256i(x), __m256i(y));
        a = Row(__m256i(x) ^ change);
        b = Row(__m256i(y) ^ change);
    }
}

// Gives each 4-byte word the one whose number differs from its own in these bits.
template <int bits> ND_INLINE Row exchanged(Row row) {
    if constexpr (bits & 4) row = _mm256_permute2f128_ps(row, row, 1);
    constexpr int low = bits & 3;
    if constexpr (low)
        row = _mm256_shuffle_ps(row, row, low | (1 ^ low) << 2 | (2 ^ low) << 4 | (3 ^ low) << 6);
    return row;
}

// The words of `b` whose number has this bit, and the others of `a`.
template <int bit> ND_INLINE Row blended(Row a, Row b) {
    return _mm256_blend_ps(a, b, bit == 1 ? 0xaa : bit == 2 ? 0xcc : 0xf0);
}

// Swaps the words of `a` whose number has this bit with those of `b` whose number has not.
template <int bit> ND_INLINE void cross(Row &a, Row &b) {
    const Row x = a, y = b;
    if constexpr (bit == 4) {
        a = _mm256_insertf128_ps(x, _mm256_castps256_ps128(y), 1);
        b = _mm256_permute2f128_ps(x, y, 0x31);
    } else if constexpr (bit == 2) {
        a = _mm256_shuffle_ps(x, y, 0x44);
        b = _mm256_shuffle_ps(x, y, 0xee);
    } else {
        const Row both = exchanged<1>(blended<1>(y, x));
        a = blended<1>(x, both);
        b = blended<1>(both, y);
    }
}

struct Comparison {
    uint8_t low, high;
};

// Batcher's odd-even merge sort.
template <int ROWS> struct ColumnSort {
    constexpr ColumnSort() { sort(0, ROWS); }
    constexpr void sort(int first, int length) {
        if (length == 1) return;
        sort(first, length / 2);
        sort(first + length / 2, length / 2);
        merge(first, length, 1);
    }
    constexpr void merge(int first, int length, int gap) {
        if (2 * gap == length) return add(first, first + gap);
        merge(first, length, 2 * gap);
        merge(first + gap, length, 2 * gap);
        for (int row = first + gap; row + gap < first + length; row += 2 * gap) add(row, row + gap);
    }
    constexpr void add(int low, int high) { steps[count++] = {uint8_t(low), uint8_t(high)}; }

    Comparison steps[6 * ROWS] = {};
    int count = 0;
};

// Sorts columns that rise and then fall, or the other way about.
template <class T, int ROWS> ND_INLINE void finish_columns(Row *rows) {
    if constexpr (ROWS > 1) {
#pragma GCC unroll 16
        for (int i = 0; i < ROWS / 2; ++i) order<T>(rows[i], rows[i + ROWS / 2]);
        finish_columns<T, ROWS / 2>(rows);
        finish_columns<T, ROWS / 2>(rows + ROWS / 2);
    }
}

// Orders the lanes of each row that are `bit` words apart, and then those that are nearer.
template <class T, int bit> ND_INLINE void order_lanes(Row &a, Row &b) {
    if constexpr (4 * bit >= sizeof(T)) {
        cross<bit>(a, b);
        order<T>(a, b);
        cross<bit>(a, b);
        order_lanes<T, bit / 2>(a, b);
    }
}

// Merges pairs of sorted runs that are each `bit` words wide, and then the wider ones that this makes.
template <class T, int ROWS, int bit> ND_INLINE void merge_columns(Row *rows) {
    constexpr int mirror = 2 * bit - sizeof(T) / 4;
#pragma GCC unroll 16
    for (int i = 0; i < ROWS / 2; ++i) {
        Row low = rows[i], high = exchanged<mirror>(rows[ROWS - 1 - i]);
        order<T>(low, high);
        rows[i] = blended<bit>(low, high);
        rows[ROWS - 1 - i] = exchanged<mirror>(blended<bit>(high, low));
        order_lanes<T, bit / 2>(rows[i], rows[ROWS - 1 - i]);
    }
    finish_columns<T, ROWS>(rows);
    if constexpr (bit < 4) merge_columns<T, ROWS, 2 * bit>(rows);
}

template <class T, int bit> ND_INLINE void transpose(Row *square) {
    constexpr int gap = bit * 4 / sizeof(T);
#pragma GCC unroll 8
    for (int i = 0; i < LANES<T>; ++i)
        if (!(i & gap)) cross<bit>(square[i], square[i + gap]);
    if constexpr (bit < 4) transpose<T, 2 * bit>(square);
}

// Sorts exactly ROWS vectors of values.
template <class T, int ROWS> __attribute__((noinline)) void sort_rows(T *values) {
    static constexpr ColumnSort<ROWS> columns;
    constexpr int lanes = LANES<T>, words = sizeof(T) / 4;
    Row rows[ROWS];
#pragma GCC unroll 32
    for (int i = 0; i < ROWS; ++i) rows[i] = load(values + i * lanes);
#pragma GCC unroll 192
    for (int i = 0; i < columns.count; ++i) order<T>(rows[columns.steps[i].low], rows[columns.steps[i].high]);
    merge_columns<T, ROWS, words>(rows);
#pragma GCC unroll 8
    for (int top = 0; top < ROWS; top += lanes) {
        transpose<T, words>(rows + top);
#pragma GCC unroll 8
        for (int column = 0; column < lanes; ++column)
            store(values + column * ROWS + top, rows[top + column]);
    }
}

} // namespace nd::ND_ISA
