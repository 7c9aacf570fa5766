// Products without OpenBLAS: of integers and booleans, of tiny matrices, and where strides do not suit it.
#include "linalg/product.h"

namespace nd::ND_ISA {
namespace {

template <class T> struct Complex { T real, imag; };

// An element of a sum of products, which is kept in the type Wide. Integers wrap, whatever their sign.
template <class T, class Wide> struct Ring {
    using Item = T;
    using Sum = Wide;
    static Sum add(Sum sum, T a, T b) { return sum + Sum(a) * Sum(b); }
    static T narrow(Sum sum) { return T(sum); }
};

struct Logic {
    using Item = uint8_t;
    using Sum = uint8_t;
    static Sum add(Sum sum, Item a, Item b) { return sum | ((a != 0) & (b != 0)); }
    static Item narrow(Sum sum) { return sum; }
};

template <class T> struct ComplexRing {
    using Item = Complex<T>;
    using Sum = Complex<double>;
    static Sum add(Sum sum, Item a, Item b) {
        double real = a.real, imag = a.imag;
        return {sum.real + (real * b.real - imag * b.imag), sum.imag + (real * b.imag + imag * b.real)};
    }
    static Item narrow(Sum sum) { return {T(sum.real), T(sum.imag)}; }
};

template <class R> void by_dots(const Product &p) {
    using T = typename R::Item;
    for (int64_t i = 0; i < p.m; ++i) {
        const T *a = reinterpret_cast<T *>(p.a.data) + i * p.a.down;
        T *c = reinterpret_cast<T *>(p.c.data) + i * p.c.down;
        for (int64_t j = 0; j < p.n; ++j) {
            const T *b = reinterpret_cast<T *>(p.b.data) + j * p.b.across;
            typename R::Sum sum{};
            for (int64_t l = 0; l < p.k; ++l) sum = R::add(sum, a[l * p.a.across], b[l * p.b.down]);
            c[j] = R::narrow(sum);
        }
    }
}

// Adds multiples of the rows of b, a strip of columns at a time, which vectorizes.
template <class R> void by_rows(const Product &p) {
    using T = typename R::Item;
    constexpr int64_t STRIP = 128;
    if (p.b.across != 1 || p.n < 8) return by_dots<R>(p);
    for (int64_t first = 0; first < p.n; first += STRIP) {
        int64_t width = p.n - first < STRIP ? p.n - first : STRIP;
        for (int64_t i = 0; i < p.m; ++i) {
            typename R::Sum sums[STRIP] = {};
            for (int64_t l = 0; l < p.k; ++l) {
                T a = reinterpret_cast<T *>(p.a.data)[i * p.a.down + l * p.a.across];
                const T *b = reinterpret_cast<T *>(p.b.data) + l * p.b.down + first;
                for (int64_t j = 0; j < width; ++j) sums[j] = R::add(sums[j], a, b[j]);
            }
            T *c = reinterpret_cast<T *>(p.c.data) + i * p.c.down + first;
            for (int64_t j = 0; j < width; ++j) c[j] = R::narrow(sums[j]);
        }
    }
}

} // namespace

void plain_product(const Product &p) {
    switch (p.dtype) {
    case ND_DTYPE_BOOL: return by_rows<Logic>(p);
    case ND_DTYPE_INT8:
    case ND_DTYPE_UINT8: return by_rows<Ring<uint8_t, uint32_t>>(p);
    case ND_DTYPE_INT16:
    case ND_DTYPE_UINT16: return by_rows<Ring<uint16_t, uint32_t>>(p);
    case ND_DTYPE_INT32:
    case ND_DTYPE_UINT32: return by_rows<Ring<uint32_t, uint32_t>>(p);
    case ND_DTYPE_FLOAT32: return by_dots<Ring<float, double>>(p);
    case ND_DTYPE_FLOAT64: return by_dots<Ring<double, double>>(p);
    case ND_DTYPE_COMPLEX64: return by_dots<ComplexRing<float>>(p);
    case ND_DTYPE_COMPLEX128: return by_dots<ComplexRing<double>>(p);
    default: return by_rows<Ring<uint64_t, uint64_t>>(p);
    }
}

} // namespace nd::ND_ISA
