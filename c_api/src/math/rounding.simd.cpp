// Rounding, and division that rounds.
#include "math/lanes.h"

namespace nd {
namespace {

// Integers are whole already. Without SSE4.1, xsimd's rounding loses the sign of a zero.
template <unsigned taken> struct Rounding : TakesLanes<taken> {
    static constexpr bool signless = true;
    template <class T> static T one(T x) { return x; }
    template <class V> static V signed_as(V x, V rounded) {
        return BASELINE ? rounded | sign_of(x) : rounded;
    }
};

struct Ceil : Rounding<ORDERED> {
    template <class V> static V lanes(V x) { return signed_as(x, xs::ceil(x)); }
};

struct Floor : Rounding<ORDERED> {
    template <class V> static V lanes(V x) { return signed_as(x, xs::floor(x)); }
};

struct Trunc : Rounding<ORDERED> {
    template <class V> static V lanes(V x) { return signed_as(x, xs::trunc(x)); }
};

struct Round : Rounding<ANY> {
    using Rounding::one;
    template <class T> static std::complex<T> one(std::complex<T> z) {
        return {std::nearbyint(z.real()), std::nearbyint(z.imag())};
    }
    template <class V> static V lanes(V x) { return signed_as(x, xs::nearbyint(x)); }
};

template <class T> struct Division { T quotient, remainder; };

// As in Python, but an integer divided by zero gives zero, and the standard decides for infinities.
template <class T> Division<T> divided(T a, T b) {
    if constexpr (is_float<T>) {
        const T truncated = std::fmod(a, b);
        const bool over = truncated != 0 && (truncated < 0) != (b < 0);
        const T remainder = over ? truncated + b : truncated == 0 ? std::copysign(T(0), b) : truncated;
        if (!std::isfinite(a) || !std::isfinite(b) || b == 0) return {a / b, remainder};
        const T near = (a - truncated) / b - over, below = std::floor(near);
        return {near == 0 ? std::copysign(T(0), a / b) : below + (near - below > T(0.5)), remainder};
    } else if constexpr (std::is_signed_v<T>) {
        if (b == 0 || b == -1) return {T(wrapping(a) * wrapping(b)), 0};
        const bool over = a % b != 0 && (a < 0) != (b < 0);
        return {T(a / b - over), T(a % b + (over ? b : 0))};
    } else {
        return b ? Division<T>{T(a / b), T(a % b)} : Division<T>{0, 0};
    }
}

// A fused multiply-add gives the exact remainder, which shows whether the quotient was rounded up.
template <class V> Division<V> divided_lanes(V a, V b, Mask<V> &usual) {
    V quotient = xs::floor(a / b);
    usual = (xs::abs(quotient) < constant<V>(0x1p21, 0x1p50)) & is_finite(b) & Mask<V>(HAS_FMA);
    const Mask<V> over = (xs::fnma(quotient, b, a) ^ sign_of(b)) < V(0);
    quotient = xs::select(over, quotient - V(1), quotient);
    return {quotient, xs::fnma(quotient, b, a) | sign_of(b)};
}

struct FloorDivide : TakesLanes<REAL> {
    template <class T> static T one(T a, T b) { return divided(a, b).quotient; }
    template <class V> static V lanes(V a, V b) {
        Mask<V> usual;
        const V quotient = divided_lanes(a, b, usual).quotient;
        return patched<FloorDivide>(quotient, usual, a, b);
    }
};

struct Remainder : TakesLanes<REAL> {
    template <class T> static T one(T a, T b) { return divided(a, b).remainder; }
    template <class V> static V lanes(V a, V b) {
        Mask<V> usual;
        const V remainder = divided_lanes(a, b, usual).remainder;
        return patched<Remainder>(remainder, usual, a, b);
    }
    static constexpr Saves saves = SAVES_INPUTS;
    static Arrays gradient(const Backward &b) {
        return {b.grad(), b.needs(1) ? -b.grad() * floor_divide(b.input(0), b.input(1)) : Array()};
    }
};

} // namespace

ND_UNARY(Ceil, ceil)
ND_UNARY(Floor, floor)
ND_UNARY(Trunc, trunc)
ND_UNARY(Round, round)
ND_BINARY_AND_IN_PLACE(FloorDivide, floor_divide)
ND_BINARY_AND_IN_PLACE(Remainder, remainder)

} // namespace nd
