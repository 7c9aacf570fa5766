// Comparisons, tests, and operations on booleans and bits.
#include "math/define.h"

namespace nd {
namespace {

struct Equal : TakesBits<ANY, Operating::COMPARING> {
    template <class T> static bool one(T a, T b) { return a == b; }
};

struct NotEqual : TakesBits<ANY, Operating::COMPARING> {
    template <class T> static bool one(T a, T b) { return a != b; }
};

struct Less : Takes<ORDERED, Operating::COMPARING> {
    template <class T> static bool one(T a, T b) { return a < b; }
};

struct LessOrEqual : Takes<ORDERED, Operating::COMPARING> {
    template <class T> static bool one(T a, T b) { return a <= b; }
};

struct Greater : Takes<ORDERED, Operating::COMPARING> {
    using Mirror = Less;
    template <class T> static bool one(T a, T b) { return a > b; }
};

struct GreaterOrEqual : Takes<ORDERED, Operating::COMPARING> {
    using Mirror = LessOrEqual;
    template <class T> static bool one(T a, T b) { return a >= b; }
};

struct IsNaN : TakesBits<ANY> {
    template <class T> static bool one(T x) { return x != x; }
};

struct IsInf : TakesBits<ANY> {
    template <class T> static bool one(T x) {
        if constexpr (is_float<T>) return std::abs(x) == INFINITY;
        return false;
    }
    template <class T> static bool one(std::complex<T> z) { return one(z.real()) || one(z.imag()); }
};

struct IsFinite : TakesBits<ANY> {
    template <class T> static bool one(T x) {
        if constexpr (is_float<T>) return std::abs(x) < INFINITY;
        return true;
    }
    template <class T> static bool one(std::complex<T> z) { return one(z.real()) && one(z.imag()); }
};

struct SignBit : Takes<FLOATING, Operating::INEXACTLY> {
    template <class T> static bool one(T x) {
        std::conditional_t<sizeof(T) == 4, int32_t, int64_t> bits;
        __builtin_memcpy(&bits, &x, sizeof x);
        return bits < 0;
    }
};

struct And : Takes<BOOLEAN, Operating::LOGICALLY> {
    static bool one(bool a, bool b) { return a & b; }
};

struct Or : Takes<BOOLEAN, Operating::LOGICALLY> {
    static bool one(bool a, bool b) { return a | b; }
};

struct Xor : Takes<BOOLEAN, Operating::LOGICALLY> {
    static bool one(bool a, bool b) { return a ^ b; }
};

struct Not : Takes<BOOLEAN, Operating::LOGICALLY> {
    static bool one(bool x) { return !x; }
};

struct BitwiseAnd : TakesBits<BOOLEAN | INTEGRAL> {
    template <class T> static T one(T a, T b) { return a & b; }
};

struct BitwiseOr : TakesBits<BOOLEAN | INTEGRAL> {
    template <class T> static T one(T a, T b) { return a | b; }
};

struct BitwiseXor : TakesBits<BOOLEAN | INTEGRAL> {
    template <class T> static T one(T a, T b) { return a ^ b; }
};

struct BitwiseNot : TakesBits<BOOLEAN | INTEGRAL> {
    template <class T> static T one(T x) { return T(~x); }
    static bool one(bool x) { return !x; }
};

// A count that is negative, or not less than the width, shifts every bit out.
template <class T> bool within_width(T count) { return Signless<T>(count) < 8 * sizeof(T); }

struct LeftShift : TakesBits<INTEGRAL> {
    template <class T> static T one(T a, T b) { return within_width(b) ? T(wrapping(a) << b) : T(0); }
};

struct RightShift : Takes<INTEGRAL> {
    template <class T> static T one(T a, T b) {
        if constexpr (std::is_signed_v<T>) return T(a >> (within_width(b) ? b : T(8 * sizeof(T) - 1)));
        return within_width(b) ? T(a >> b) : T(0);
    }
};

} // namespace

ND_BINARY(Equal, equal)
ND_BINARY(NotEqual, not_equal)
ND_BINARY(Less, less)
ND_BINARY(LessOrEqual, less_equal)
ND_BINARY(Greater, greater)
ND_BINARY(GreaterOrEqual, greater_equal)
ND_UNARY(IsNaN, isnan)
ND_UNARY(IsInf, isinf)
ND_UNARY(IsFinite, isfinite)
ND_UNARY(SignBit, signbit)
ND_BINARY(And, logical_and)
ND_BINARY(Or, logical_or)
ND_BINARY(Xor, logical_xor)
ND_UNARY(Not, logical_not)
ND_BINARY_AND_IN_PLACE(BitwiseAnd, bitwise_and)
ND_BINARY_AND_IN_PLACE(BitwiseOr, bitwise_or)
ND_BINARY_AND_IN_PLACE(BitwiseXor, bitwise_xor)
ND_UNARY(BitwiseNot, bitwise_invert)
ND_BINARY_AND_IN_PLACE(LeftShift, bitwise_left_shift)
ND_BINARY_AND_IN_PLACE(RightShift, bitwise_right_shift)

} // namespace nd
