// Operations that compute a register of floats or doubles at a time.
//
// A lane's result never depends on the other lanes. The vector code covers the usual arguments, and `patched`
// hands each of the rest to `one`, and so to the C library, which knows the special cases.
#pragma once

#include <xsimd/xsimd.hpp>

#include "math/define.h"

namespace nd {
namespace {

namespace xs = xsimd;

// Exact reductions of arguments need a fused multiply-add.
#if defined(__FMA__) || defined(__aarch64__)
constexpr bool HAS_FMA = true;
#else
constexpr bool HAS_FMA = false;
#endif

template <class V> using Lane = typename V::value_type;
template <class V> using Limits = std::numeric_limits<Lane<V>>;
template <class V> using Mask = typename V::batch_bool_type;
template <class V> using Word = xs::as_unsigned_integer_t<Lane<V>>;
template <class V> constexpr int FRACTION_BITS = Limits<V>::digits - 1;

// The value that suits the precision of V.
template <class V, class T> constexpr T by_precision(T single, T twice) {
    return sizeof(Lane<V>) == 4 ? single : twice;
}
template <class V> V constant(double single, double twice) {
    return V(Lane<V>(by_precision<V>(single, twice)));
}
template <class V> V constant(double value) { return V(Lane<V>(value)); }

template <class V> auto bits_of(V x) { return xs::bitwise_cast<Word<V>>(x); }
template <class V, class Bits> V from_bits(Bits bits) { return xs::bitwise_cast<Lane<V>>(bits); }
template <class V> V sign_of(V x) { return x & constant<V>(-0.0); }
template <class V> Mask<V> is_finite(V x) { return xs::abs(x) <= V(Limits<V>::max()); }
template <class V> Mask<V> is_positive_normal(V x) {
    return (x >= V(Limits<V>::min())) & (x <= V(Limits<V>::max()));
}

// The sum of coefficient(i) * x^(i - first), for i from `first` to `last`.
template <double (*coefficient)(int), int first, int last, class V> V series(V x) {
    constexpr Lane<V> lowest = coefficient(first);
    if constexpr (first == last)
        return V(lowest);
    else
        return xs::fma(series<coefficient, first + 1, last>(x), x, V(lowest));
}

constexpr double inverse_factorial(int n) {
    double product = 1;
    for (int i = 2; i <= n; ++i) product *= i;
    return 1 / product;
}

template <class Def, class V, class... Vs>
__attribute__((noinline)) V patch(V result, uint64_t usual, Vs... x) {
    Lane<V> lanes[V::size];
    result.store_unaligned(lanes);
#pragma GCC unroll 1
    for (size_t i = 0; i < V::size; ++i)
        if (!(usual >> i & 1)) lanes[i] = Def::one(x.get(i)...);
    return V::load_unaligned(lanes);
}

template <class Def, class V, class... Vs> V patched(V result, Mask<V> usual, Vs... x) {
    return __builtin_expect(xs::all(usual), true) ? result : patch<Def>(result, usual.mask(), x...);
}

template <class Def, int arity, class T> struct LanesRow {
    using V = xs::batch<T>;
    static constexpr int64_t WIDTH = V::size;

    // An operand advances by `step`, which is 0 or 1, for each element.
    __attribute__((noinline, flatten)) static void whole(T *out, const T *a, int64_t a_step, const T *b,
                                                         int64_t b_step, int64_t count) {
        for (int64_t i = 0; i < count; i += WIDTH) {
            if constexpr (arity == 1)
                Def::lanes(V::load_unaligned(a + i)).store_unaligned(out + i);
            else
                Def::lanes(V::load_unaligned(a + i * a_step), V::load_unaligned(b + i * b_step))
                    .store_unaligned(out + i);
        }
    }

    // The last few elements go through the same code, padded with copies of one of them.
    static void row(void *to, const void *const *in, unsigned scalars, int64_t count) {
        if (!count) return;
        const int64_t most = count / WIDTH * WIDTH, rest = count - most;
        T padded[2][WIDTH], last[WIDTH];
        const T *data[2] = {};
        for (int i = 0; i < arity; ++i) {
            const T *given = static_cast<const T *>(in[i]);
            const bool single = scalars >> i & 1;
            data[i] = single ? padded[i] : given;
            if (single || rest) V(given[single ? 0 : most]).store_unaligned(padded[i]);
            if (!single) __builtin_memcpy(padded[i], given + most, rest * sizeof(T));
        }
        T *out = static_cast<T *>(to);
        whole(out, data[0], !(scalars & 1), data[1], !(scalars & 2), most);
        if (!rest) return;
        whole(last, padded[0], 1, padded[1], 1, WIDTH);
        __builtin_memcpy(out + most, last, rest * sizeof(T));
    }
};

template <unsigned taken, Operating how = Operating::AS_PROMOTED> struct TakesLanes : Takes<taken, how> {
    static constexpr bool has_lanes = true;
};

// A transcendental function, which is worth sharing between threads sooner.
template <unsigned taken = INEXACT, Saves saved = SAVES_INPUTS> struct Analytic
    : TakesLanes<taken, Operating::INEXACTLY> {
    static constexpr int64_t grain = GRAIN / 4;
    static constexpr Saves saves = saved;
};

constexpr double LN2 = 0.6931471805599453, LN10 = 2.302585092994046, PI = 3.141592653589793;

// ln 2 in two parts. The first is short, so that its product with an exponent is exact.
template <class V> V ln2_high() { return constant<V>(0x1.62e4p-1, 0x1.62e42feep-1); }
template <class V> V ln2_low() { return constant<V>(0x1.7f7d1cf79abcap-20, 0x1.a39ef35793c76p-33); }

// Below this magnitude, an exponential is a normal number.
template <class V> V exp_limit() { return constant<V>(87, 708); }

// x as k ln 2 + rest, for a whole k. For magnitudes up to exp_limit.
template <class V> struct Reduced {
    explicit Reduced(V x) {
        // Adding this leaves the nearest integer in the lowest bits.
        const V shift = constant<V>(0x1.8p23, 0x1.8p52);
        shifted = xs::fma(x, constant<V>(1 / LN2), shift);
        const V k = shifted - shift;
        rest = xs::fnma(k, ln2_low<V>(), xs::fnma(k, ln2_high<V>(), x));
    }
    // y * 2^k
    V scaled(V y) const { return from_bits<V>(bits_of(y) + (bits_of(shifted) << FRACTION_BITS<V>)); }
    V shifted, rest;
};

template <class V> V usual_exp(V x) {
    const Reduced<V> reduced(x);
    return reduced.scaled(series<inverse_factorial, 0, by_precision<V>(7, 13)>(reduced.rest));
}

} // namespace
} // namespace nd
