// For *.simd.cpp files: loops that the compiler vectorizes, and which types get a build for each set.
#pragma once

#include <complex>
#include <limits>

#include "base/rows.h"

#define ND_IS_baseline 1
#define ND_PASTE(a, b) a##b
#define ND_IS(isa) ND_PASTE(ND_IS_, isa)
#if ND_IS(ND_ISA)
#define ND_IN_BASELINE(...) __VA_ARGS__
#else
#define ND_IN_BASELINE(...)
#endif

// No turn of the loop that follows reads what another writes.
#ifdef __clang__
#define ND_INDEPENDENT _Pragma("clang loop vectorize(assume_safety)")
#else
#define ND_INDEPENDENT _Pragma("GCC ivdep")
#endif

namespace nd {
namespace {

constexpr bool BASELINE = false ND_IN_BASELINE(|| true);

// The element types in the order of nd_dtype.
template <class... Types> struct TypeList {};
using Elements = TypeList<bool, int8_t, int16_t, int32_t, int64_t, uint8_t, uint16_t, uint32_t, uint64_t,
                          float, double, std::complex<float>, std::complex<double>>;

template <class T, class... Types> constexpr nd_dtype dtype_in(TypeList<Types...>) {
    int index = 0;
    (void)((std::is_same_v<T, Types> || (++index, false)) || ...);
    return nd_dtype(index);
}
template <class T> constexpr nd_dtype dtype_of = dtype_in<T>(Elements{});

template <class T> constexpr bool is_bool = std::is_same_v<T, bool>;
template <class T> constexpr bool is_float = std::is_floating_point_v<T>;
template <class T> constexpr bool is_integer = std::is_integral_v<T> && !is_bool<T>;
template <class T> constexpr unsigned kind = is_bool<T>            ? BOOLEAN
                                             : is_float<T>         ? FLOATING
                                             : is_complex<T>       ? COMPLEX
                                             : std::is_signed_v<T> ? SIGNED
                                                                   : UNSIGNED;

// Whether this build has kernels for T. The rarer types make do with the baseline, to keep the build short.
template <class T> constexpr bool is_built = BASELINE || is_float<T> || is_bool<T> ||
                                             std::is_same_v<T, int32_t> || std::is_same_v<T, int64_t> ||
                                             std::is_same_v<T, uint8_t>;

// A boolean in memory may be any byte.
template <class T> using Stored = std::conditional_t<is_bool<T>, uint8_t, T>;

// The unsigned type of the same size as an integer, and any other type itself.
template <class T> using Signless =
    typename std::conditional_t<is_integer<T>, std::make_unsigned<T>, std::common_type<T>>::type;

// An integer in a type whose arithmetic wraps, and any other value itself.
template <class T> auto wrapping(T x) {
    if constexpr (std::is_integral_v<T>)
        return std::common_type_t<Signless<T>, unsigned>(x);
    else
        return x;
}

} // namespace
} // namespace nd
