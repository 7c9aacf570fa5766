// Floating-point and complex products, most of them by OpenBLAS.
#include "linalg/product.h"

#include <algorithm>
#include <cblas.h>

#include "base/dtype.h"
#include "linalg/blas.h"

namespace nd {
namespace {

// The distance between the rows, if their elements are adjacent and they do not overlap, or else zero.
int64_t leading(int64_t down, int64_t across, int64_t rows, int64_t columns) {
    if (columns > 1 && across != 1) return 0;
    if (rows == 1) return std::min(columns, BLAS_LIMIT);
    return down >= columns && down <= BLAS_LIMIT ? down : 0;
}

struct Operand {
    Operand(const Strided &x, int64_t rows, int64_t columns) : data(x.data) {
        lead = leading(x.down, x.across, rows, columns);
        transposed = !lead;
        if (transposed) lead = leading(x.across, x.down, columns, rows);
    }
    CBLAS_TRANSPOSE flag() const { return transposed ? CblasTrans : CblasNoTrans; }

    const void *data;
    int lead;
    bool transposed;
};

// Calls the routine for this type with a function that passes its scalars and pointers in the right form.
#define ND_BY_TYPE(dtype, routine, call)                                                                     \
    switch (dtype) {                                                                                         \
    case ND_DTYPE_FLOAT32: return call(scipy_cblas_s##routine, Reals<float>{});                              \
    case ND_DTYPE_FLOAT64: return call(scipy_cblas_d##routine, Reals<double>{});                             \
    case ND_DTYPE_COMPLEX64: return call(scipy_cblas_c##routine, Complexes<float>{});                        \
    default: return call(scipy_cblas_z##routine, Complexes<double>{});                                       \
    }

template <class T> struct Reals {
    static T scalar(bool one) { return one; }
    static T *at(const void *data) { return static_cast<T *>(const_cast<void *>(data)); }
};
template <class T> struct Complexes : Reals<T> {
    static const T *scalar(bool one) {
        static constexpr T values[] = {1, 0, 0};
        return one ? values : values + 1;
    }
};

void gemm(const Product &p, bool adds) {
    Operand a(p.a, p.m, p.k), b(p.b, p.k, p.n);
    auto call = [&](auto routine, auto as) {
        routine(CblasRowMajor, a.flag(), b.flag(), p.m, p.n, p.k, as.scalar(true), as.at(a.data), a.lead,
                as.at(b.data), b.lead, as.scalar(adds), as.at(p.c.data), p.c.down);
    };
    ND_BY_TYPE(p.dtype, gemm, call)
}

// y = a[rows, k] x
void gemv(const Product &p, const Strided &matrix, int64_t rows, const char *x, int64_t x_step,
          int64_t y_step, bool adds) {
    Operand a(matrix, rows, p.k);
    auto call = [&](auto routine, auto as) {
        routine(CblasRowMajor, a.flag(), a.transposed ? p.k : rows, a.transposed ? rows : p.k,
                as.scalar(true), as.at(a.data), a.lead, as.at(x), p.k > 1 ? x_step : 1, as.scalar(adds),
                as.at(p.c.data), rows > 1 ? y_step : 1);
    };
    ND_BY_TYPE(p.dtype, gemv, call)
}

template <class T, class Routine> void dot(Routine routine, const Product &p, bool adds) {
    T sum = routine(p.k, Reals<T>::at(p.a.data), p.a.across, Reals<T>::at(p.b.data), p.b.down);
    T &c = *Reals<T>::at(p.c.data);
    c = adds ? c + sum : sum;
}

void part_of_product(const Product &p, bool adds) {
    bool is_dot = p.m == 1 && p.n == 1 && p.k > 1;
    if (is_dot && p.dtype == ND_DTYPE_FLOAT32) return dot<float>(scipy_cblas_sdot, p, adds);
    if (is_dot && p.dtype == ND_DTYPE_FLOAT64) return dot<double>(scipy_cblas_ddot, p, adds);
    if (p.n == 1) return gemv(p, p.a, p.m, p.b.data, p.b.down, p.c.down, adds);
    if (p.m == 1) return gemv(p, {p.b.data, p.b.across, p.b.down}, p.n, p.a.data, p.a.across, 1, adds);
    gemm(p, adds);
}

} // namespace

bool suits_blas(const Strided &x, int64_t rows, int64_t columns) {
    return leading(x.down, x.across, rows, columns) || leading(x.across, x.down, columns, rows);
}

void blas_product(const Product &whole) {
    if (ND_BEST(small_product)(whole)) return;
    BlasTurn turn;
    for (int64_t done = 0; done < whole.k; done += BLAS_LIMIT) {
        Product part = whole;
        part.k = std::min(whole.k - done, BLAS_LIMIT);
        part.a.data += done * whole.a.across * size_of(whole.dtype);
        part.b.data += done * whole.b.down * size_of(whole.dtype);
        part_of_product(part, done > 0);
    }
}

} // namespace nd
