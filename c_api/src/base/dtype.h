// Data types: their properties, promotion, and dispatch to the C++ type of the elements.
#pragma once

#include "base/error.h"

namespace std {
template <class> class complex; // Only the files that dispatch on complex types pay for <complex>.
}

namespace nd {

// Sets of data types.
enum Kinds : unsigned {
    BOOLEAN = 1,
    SIGNED = 2,
    UNSIGNED = 4,
    FLOATING = 8,
    COMPLEX = 16,
    INTEGRAL = SIGNED | UNSIGNED,
    REAL = INTEGRAL | FLOATING,
    INEXACT = FLOATING | COMPLEX,
    NUMERIC = REAL | COMPLEX,
    ORDERED = BOOLEAN | REAL,
    ANY = BOOLEAN | NUMERIC,
};

// A boolean element. Foreign memory may hold any byte, which C++'s bool may not.
struct Bool {
    Bool() = default;
    Bool(bool value) : byte(value) {}
    operator bool() const { return byte != 0; }
    uint8_t byte;
};

constexpr int DTYPE_COUNT = 13;

inline unsigned kind_of(nd_dtype dtype) {
    constexpr uint8_t kinds[DTYPE_COUNT] = {BOOLEAN,  SIGNED,   SIGNED,   SIGNED,   SIGNED,
                                            UNSIGNED, UNSIGNED, UNSIGNED, UNSIGNED, FLOATING,
                                            FLOATING, COMPLEX,  COMPLEX};
    return kinds[dtype];
}
inline int64_t size_of(nd_dtype dtype) {
    constexpr uint8_t sizes[DTYPE_COUNT] = {1, 1, 2, 4, 8, 1, 2, 4, 8, 4, 8, 8, 16};
    return sizes[dtype];
}
inline bool is(nd_dtype dtype, unsigned kinds) { return kind_of(dtype) & kinds; }

const char *name_of(nd_dtype dtype);

// A data type that came from outside. ND_DTYPE_AUTO becomes `otherwise`, or fails if there is none.
nd_dtype dtype_from(int64_t value, nd_dtype otherwise = ND_DTYPE_AUTO);

// The standard's promotion, and NumPy's where the standard has none.
nd_dtype promote(nd_dtype a, nd_dtype b);
// float32 for complex64, float64 for complex128, and any other type itself.
nd_dtype real_of(nd_dtype dtype);
// The complex type that holds values of this one.
nd_dtype complex_of(nd_dtype dtype);
// This type if it is inexact, or else float64.
inline nd_dtype inexact_of(nd_dtype dtype) { return is(dtype, INEXACT) ? dtype : ND_DTYPE_FLOAT64; }

[[noreturn]] void fail_dtype(nd_dtype dtype, unsigned kinds);
inline void require_kind(nd_dtype dtype, unsigned kinds) {
    if (!is(dtype, kinds)) fail_dtype(dtype, kinds);
}

// Calls `body` with a zero of the elements' C++ type, and fails for a type that is not of these kinds.
template <unsigned kinds, class Body> auto dispatch(nd_dtype dtype, Body &&body) {
#define ND_CASE(DTYPE, KIND, TYPE)                                                                           \
    case DTYPE:                                                                                              \
        if constexpr (kinds & KIND) return body(std::conditional_t<kinds != 0, TYPE, void>{});               \
        break;
    switch (dtype) {
        ND_CASE(ND_DTYPE_BOOL, BOOLEAN, Bool)
        ND_CASE(ND_DTYPE_INT8, SIGNED, int8_t)
        ND_CASE(ND_DTYPE_INT16, SIGNED, int16_t)
        ND_CASE(ND_DTYPE_INT32, SIGNED, int32_t)
        ND_CASE(ND_DTYPE_INT64, SIGNED, int64_t)
        ND_CASE(ND_DTYPE_UINT8, UNSIGNED, uint8_t)
        ND_CASE(ND_DTYPE_UINT16, UNSIGNED, uint16_t)
        ND_CASE(ND_DTYPE_UINT32, UNSIGNED, uint32_t)
        ND_CASE(ND_DTYPE_UINT64, UNSIGNED, uint64_t)
        ND_CASE(ND_DTYPE_FLOAT32, FLOATING, float)
        ND_CASE(ND_DTYPE_FLOAT64, FLOATING, double)
        ND_CASE(ND_DTYPE_COMPLEX64, COMPLEX, std::complex<float>)
        ND_CASE(ND_DTYPE_COMPLEX128, COMPLEX, std::complex<double>)
    default: break;
    }
#undef ND_CASE
    fail_dtype(dtype, kinds);
}

template <class T> inline constexpr bool is_complex = false;
template <class T> inline constexpr bool is_complex<std::complex<T>> = true;

} // namespace nd
