// Sums, products, quotients, signs and the parts of complex numbers.
#include "math/define.h"

namespace nd {
namespace {

struct Add : TakesBits<ANY> {
    template <class T> static T one(T a, T b) {
        if constexpr (is_bool<T>) return a | b;
        return T(wrapping(a) + wrapping(b));
    }
    static Arrays gradient(const Backward &b) { return {b.grad(), b.grad()}; }
};

struct Sub : TakesBits<NUMERIC> {
    template <class T> static T one(T a, T b) { return T(wrapping(a) - wrapping(b)); }
    static Arrays gradient(const Backward &b) { return {b.grad(), b.needs(1) ? -b.grad() : Array()}; }
};

struct Mul : TakesBits<ANY> {
    template <class T> static T one(T a, T b) {
        if constexpr (is_bool<T>)
            return a & b;
        else if constexpr (is_complex<T>)
            return {a.real() * b.real() - a.imag() * b.imag(), a.real() * b.imag() + a.imag() * b.real()};
        else
            return T(wrapping(a) * wrapping(b));
    }
    static constexpr Saves saves = SAVES_INPUTS;
    static Arrays gradient(const Backward &b) {
        return each_needed(
            b, [&] { return b.grad() * b.input(1); }, [&] { return b.grad() * b.input(0); });
    }
};

struct Div : Takes<INEXACT, Operating::INEXACTLY> {
    template <class T> static T one(T a, T b) { return a / b; }
    static constexpr Saves saves = SAVES_INPUTS;
    static Arrays gradient(const Backward &b) {
        const Array divisor = operand(b, 1), share = b.grad() / divisor;
        return {share, b.needs(1) ? -(share * (b.input(0) / divisor)) : Array()};
    }
};

struct Neg : TakesBits<NUMERIC> {
    template <class T> static T one(T x) { return T(-wrapping(x)); }
    static Arrays gradient(const Backward &b) { return {-b.grad()}; }
};

struct Positive : TakesBits<NUMERIC> {
    template <class T> static T one(T x) { return x; }
    static Arrays gradient(const Backward &b) { return {b.grad()}; }
};

struct Square : TakesBits<NUMERIC> {
    template <class T> static T one(T x) { return Mul::one(x, x); }
    static constexpr Saves saves = SAVES_INPUTS;
    static Arrays gradient(const Backward &b) { return {b.grad() * scalar(2) * b.input(0)}; }
};

struct SquaredDifference : Takes<FLOATING> {
    template <class T> static T one(T a, T b) { return (a - b) * (a - b); }
    static constexpr Op::Gradient gradient = nullptr;
};

struct Reciprocal : Takes<INEXACT, Operating::INEXACTLY> {
    template <class T> static T one(T x) { return T(1) / x; }
    static constexpr Saves saves = SAVES_OUTPUTS;
    static Arrays gradient(const Backward &b) { return {-b.grad() * square(b.output())}; }
};

struct Sqrt : Takes<INEXACT, Operating::INEXACTLY> {
    template <class T> static T one(T x) { return std::sqrt(x); }
    static constexpr Saves saves = SAVES_OUTPUTS;
    static Arrays gradient(const Backward &b) { return {b.grad() / (b.output() * scalar(2))}; }
};

struct Abs : Takes<ANY> {
    template <class T> static auto one(T x) {
        if constexpr (kind<T> & INEXACT)
            return std::abs(x);
        else if constexpr (kind<T> == SIGNED)
            return x < 0 ? Neg::one(x) : x;
        else
            return x;
    }
    static constexpr Saves saves = SAVES_INPUTS;
    static Arrays gradient(const Backward &b) { return {b.grad() * sign(b.input(0))}; }
};

struct Sign : Takes<NUMERIC> {
    template <class T> static T one(T x) {
        if constexpr (is_complex<T>) {
            if (x != x) return {NAN, NAN};
            if (x == T(0)) return 0;
            // Scaled first, since the magnitude itself may overflow or lose its precision.
            x /= std::fmax(std::abs(x.real()), std::abs(x.imag()));
            return x / std::abs(x);
        } else if constexpr (is_float<T>) {
            const T unit = x != 0 ? std::copysign(T(1), x) : T(0);
            return x == x ? unit : x;
        } else {
            return T((x > 0) - (x != 0 && !(x > 0)));
        }
    }
};

struct CopySign : Takes<FLOATING, Operating::INEXACTLY> {
    template <class T> static T one(T a, T b) { return std::copysign(a, b); }
    static constexpr Saves saves = SAVES_BOTH;
    static Arrays gradient(const Backward &b) { return {b.grad() * sign(operand(b)) * sign(b.output())}; }
};

struct NextAfter : Takes<FLOATING, Operating::INEXACTLY> {
    template <class T> static T one(T a, T b) { return std::nextafter(a, b); }
    static Arrays gradient(const Backward &b) { return {b.grad()}; }
};

struct Real : TakesBits<ANY> {
    template <class T> static T one(T x) { return x; }
    template <class T> static T one(std::complex<T> z) { return z.real(); }
    static Arrays gradient(const Backward &b) { return {b.grad()}; }
};

struct Imag : TakesBits<ANY> {
    template <class T> static T one(T) { return 0; }
    template <class T> static T one(std::complex<T> z) { return z.imag(); }
    // Not zero_gradient, which would pass over a complex operand in silence.
    static Arrays gradient(const Backward &) { return {}; }
};

struct Conj : TakesBits<ANY> {
    template <class T> static T one(T x) { return x; }
    template <class T> static std::complex<T> one(std::complex<T> z) { return std::conj(z); }
    static Arrays gradient(const Backward &b) { return {b.grad()}; }
};

} // namespace

ND_BINARY_AND_IN_PLACE(Add, add)
ND_BINARY_AND_IN_PLACE(Sub, subtract)
ND_BINARY_AND_IN_PLACE(Mul, multiply)
ND_BINARY_AND_IN_PLACE(Div, divide)
ND_UNARY(Neg, negative)
ND_UNARY(Positive, positive)
ND_UNARY(Square, square)
ND_INNER_BINARY(SquaredDifference, squared_difference)
ND_UNARY(Reciprocal, reciprocal)
ND_UNARY(Sqrt, sqrt)
ND_UNARY(Abs, abs)
ND_UNARY(Sign, sign)
ND_BINARY(CopySign, copysign)
ND_BINARY(NextAfter, nextafter)
ND_UNARY(Real, real)
ND_UNARY(Imag, imag)
ND_UNARY(Conj, conj)

} // namespace nd
