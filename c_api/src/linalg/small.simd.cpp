// Products of matrices so small that packing them, as OpenBLAS does on AVX2, costs more than it saves. With
// AVX-512 OpenBLAS has such kernels of its own.
#include "linalg/product.h"

#if defined(__AVX2__) && !defined(__AVX512F__)
#include <immintrin.h>

namespace nd::ND_ISA {
namespace {

constexpr int64_t LONGEST = 160;

__m256 fused(float a, __m256 b, __m256 c) { return _mm256_fmadd_ps(_mm256_set1_ps(a), b, c); }
__m256d fused(double a, __m256d b, __m256d c) { return _mm256_fmadd_pd(_mm256_set1_pd(a), b, c); }
__m256 load(const float *from) { return _mm256_loadu_ps(from); }
__m256d load(const double *from) { return _mm256_loadu_pd(from); }
void store(float *to, __m256 value) { _mm256_storeu_ps(to, value); }
void store(double *to, __m256d value) { _mm256_storeu_pd(to, value); }

// ROWS rows of WIDTH vectors, from this row and column, whose sums all stay in registers.
template <class T, int ROWS, int WIDTH> void block(const Product &p, int64_t row, int64_t column) {
    constexpr int LANES = 32 / sizeof(T);
    const T *a = reinterpret_cast<T *>(p.a.data) + row * p.a.down;
    const T *b = reinterpret_cast<T *>(p.b.data) + column;
    decltype(load(b)) sums[ROWS][WIDTH];
    for (int i = 0; i < ROWS; ++i)
        for (int j = 0; j < WIDTH; ++j) sums[i][j] = decltype(load(b)){};
    for (int64_t l = 0; l < p.k; ++l)
#pragma GCC unroll 6
        for (int i = 0; i < ROWS; ++i)
#pragma GCC unroll 2
            for (int j = 0; j < WIDTH; ++j)
                sums[i][j] =
                    fused(a[i * p.a.down + l * p.a.across], load(b + l * p.b.down + j * LANES), sums[i][j]);
    T *c = reinterpret_cast<T *>(p.c.data) + row * p.c.down + column;
    const int64_t down = p.c.down;
#pragma GCC unroll 6
    for (int i = 0; i < ROWS; ++i)
#pragma GCC unroll 2
        for (int j = 0; j < WIDTH; ++j) store(c + i * down + j * LANES, sums[i][j]);
}

// A block at an edge overlaps the one before it, and gives the same sums there.
template <class T, int WIDTH> void strip(const Product &p, int64_t column) {
    int64_t row = 0;
    for (; row + 6 <= p.m; row += 6) block<T, 6, WIDTH>(p, row, column);
    if (p.m - row == 5)
        block<T, 6, WIDTH>(p, p.m - 6, column);
    else if (row < p.m)
        block<T, 4, WIDTH>(p, p.m - 4, column);
}

template <class T> bool multiply(const Product &p) {
    constexpr int LANES = 32 / sizeof(T);
    if (p.n < 2 * LANES) return false;
    int64_t column = 0;
    for (; column + 2 * LANES <= p.n; column += 2 * LANES) strip<T, 2>(p, column);
    if (p.n - column > LANES)
        strip<T, 2>(p, p.n - 2 * LANES);
    else if (column < p.n)
        strip<T, 1>(p, p.n - LANES);
    return true;
}

} // namespace

bool small_product(const Product &p) {
    if (p.m < 6 || p.m > LONGEST || p.k > LONGEST || p.n > LONGEST || p.b.down > LONGEST || p.b.across != 1)
        return false;
    return p.dtype == ND_DTYPE_FLOAT32 ? multiply<float>(p)
                                       : p.dtype == ND_DTYPE_FLOAT64 && multiply<double>(p);
}

} // namespace nd::ND_ISA
#else
bool nd::ND_ISA::small_product(const Product &) { return false; }
#endif
