// Exponentials, logarithms, powers, and what is made of them.
#include "math/lanes.h"

namespace nd {
namespace {

struct Exp : Analytic<INEXACT, SAVES_OUTPUTS> {
    template <class T> static T one(T x) { return std::exp(x); }
    template <class V> static V lanes(V x) {
        const Mask<V> usual = xs::abs(x) < exp_limit<V>();
        const V result = usual_exp(x);
        if (__builtin_expect(xs::all(usual), true)) return result;
        // Masked scores are common, and all give zero.
        const Mask<V> vanishes = x < constant<V>(-104, -746);
        return patched<Exp>(xs::select(vanishes, V(0), result), usual | vanishes, x);
    }
    static Arrays gradient(const Backward &b) { return {b.grad() * b.output()}; }
};

struct Expm1 : Analytic<> {
    template <class T> static T one(T x) { return std::expm1(x); }
    template <class T> static std::complex<T> one(std::complex<T> z) {
        const T a = z.real(), b = z.imag();
        if (!(std::abs(a) < 1) || !std::isfinite(b)) return std::exp(z) - T(1);
        const T half = std::sin(b / 2);
        return {std::expm1(a) * std::cos(b) - 2 * half * half + T(0), std::exp(a) * std::sin(b)};
    }
    template <class V> static V lanes(V x) {
        return patched<Expm1>(xs::expm1(x) | sign_of(x), xs::abs(x) < exp_limit<V>(), x);
    }
    static Arrays gradient(const Backward &b) { return {b.grad() * exp(b.input(0))}; }
};

// A positive normal number as mantissa * 2^exponent, with the mantissa between the roots of 1/2 and 2.
template <class V> struct Split {
    explicit Split(V x) {
        constexpr int BITS = FRACTION_BITS<V>;
        const auto least = bits_of(constant<V>(0.7071067811865476));
        const auto moved = bits_of(x) + (bits_of(V(1)) - least);
        const V unit = constant<V>(0x1p23, 0x1p52);
        exponent = (from_bits<V>(moved >> BITS) | unit) - (unit + constant<V>(127, 1023));
        mantissa = from_bits<V>((moved & ((Word<V>(1) << BITS) - 1)) + least);
    }
    V mantissa, exponent;
};

// log(m) is 2 atanh(s) for s = (m - 1) / (m + 1). This is that less 2s, over s.
constexpr double atanh_term(int i) { return 2.0 / (2 * i + 1); }
template <int extra = 0, class V> V atanh_tail(V s) {
    return s * s * series<atanh_term, 1, by_precision<V>(4, 10) + extra>(s * s);
}

struct Log : Analytic<> {
    template <class T> static T one(T x) { return std::log(x); }
    template <class V> static V lanes(V x) {
        const Split<V> split(x);
        const V f = split.mantissa - V(1), s = f / (split.mantissa + V(1));
        const V small = xs::fma(s, atanh_tail(s) - f, split.exponent * ln2_low<V>());
        return patched<Log>(xs::fma(split.exponent, ln2_high<V>(), f + small), is_positive_normal(x), x);
    }
    static Arrays gradient(const Backward &b) { return {b.grad() / b.input(0)}; }
};

struct Log2 : Analytic<> {
    template <class T> static T one(T x) { return std::log2(x); }
    template <class T> static std::complex<T> one(std::complex<T> z) { return std::log(z) / T(LN2); }
    template <class V> static V lanes(V x) { return patched<Log2>(xs::log2(x), is_positive_normal(x), x); }
    static Arrays gradient(const Backward &b) { return {b.grad() / (b.input(0) * scalar(LN2))}; }
};

struct Log10 : Analytic<> {
    template <class T> static T one(T x) { return std::log10(x); }
    template <class V> static V lanes(V x) { return patched<Log10>(xs::log10(x), is_positive_normal(x), x); }
    static Arrays gradient(const Backward &b) { return {b.grad() / (b.input(0) * scalar(LN10))}; }
};

struct Log1p : Analytic<> {
    template <class T> static T one(T x) { return std::log1p(x); }
    template <class T> static std::complex<T> one(std::complex<T> z) {
        const T a = z.real(), b = z.imag();
        if (!(std::abs(a) < T(0.5) && std::abs(b) < T(0.5))) return std::log(z + T(1));
        return {std::log1p(a * (2 + a) + b * b) / 2, std::atan2(b, 1 + a)};
    }
    template <class V> static V lanes(V x) {
        return patched<Log1p>(xs::log1p(x) | sign_of(x), is_positive_normal(x + V(1)), x);
    }
    static Arrays gradient(const Backward &b) { return {b.grad() / (b.input(0) + scalar(1))}; }
};

struct LogAddExp : Analytic<FLOATING> {
    template <class T> static T one(T a, T b) {
        if (a == b) return a + T(LN2);
        return (a > b ? a : b) + std::log1p(std::exp(-std::abs(a - b)));
    }
    template <class V> static V lanes(V a, V b) {
        const V gap = xs::abs(a - b);
        return patched<LogAddExp>(xs::max(a, b) + xs::log1p(usual_exp(-gap)), gap < exp_limit<V>(), a, b);
    }
    static Arrays gradient(const Backward &b) {
        const Array gap = operand(b, 0) - operand(b, 1);
        return each_needed(
            b, [&] { return b.grad() * sigmoid(gap); }, [&] { return b.grad() * sigmoid(-gap); });
    }
};

struct Sigmoid : Analytic<FLOATING, SAVES_OUTPUTS> {
    template <class V> static V lanes(V x) {
        const V small = Exp::lanes(-xs::abs(x));
        return xs::select(x < V(0), small, V(1)) / (small + V(1));
    }
    static Arrays gradient(const Backward &b) { return {sigmoid_gradient(b.grad(), b.output())}; }
};

struct SigmoidGradient : Takes<FLOATING> {
    template <class T> static T one(T grad, T y) { return grad * (y * (1 - y)); }
    static constexpr Op::Gradient gradient = nullptr;
};

constexpr double TWO_BY_ROOT_PI = 1.1283791670955126;
constexpr double erf_term(int i) {
    return (i % 2 ? -1 : 1) * inverse_factorial(i) / (2 * i + 1) * TWO_BY_ROOT_PI;
}

// erfc(x) exp(x^2) from 1 to 6, in powers of (x - 3) / (x + 3): its interpolant at 15 Chebyshev points.
constexpr double erfc_term(int i) {
    constexpr double terms[] = {0.17900115118138996,    -0.32623356004303716,  0.24560380171233195,
                                -0.15011593650078744,   0.07166583719774874,   -0.024392499318273194,
                                0.004269136347508256,   0.0007077464443901538, -0.0005970623517093284,
                                4.525472635483354e-05,  6.406182073530546e-05, -1.284889451252353e-05,
                                -8.008021319412685e-06, 2.023603179641757e-06, 1.2801900862962662e-06};
    return terms[i];
}

// xsimd's is out by up to 70 units in the last place of a double.
struct Erf : Analytic<FLOATING> {
    template <class V> static V lanes(V given) {
        // Beyond 6 it rounds to 1.
        const V x = xs::min(xs::abs(given), V(6));
        const V near = x * series<erf_term, 0, by_precision<V>(10, 17)>(x * x);
        const V scaled = series<erfc_term, 0, by_precision<V>(9, 14)>((x - V(3)) / (x + V(3)));
        const V far = xs::fnma(usual_exp(-x * x), scaled, V(1));
        return xs::select(given == given, xs::select(x < V(1), near, far) | sign_of(given), given);
    }
    static Arrays gradient(const Backward &b) {
        return {b.grad() * scalar(TWO_BY_ROOT_PI) * exp(-square(b.input(0)))};
    }
};

template <class T> T whole_power(T base, uint64_t exponent) {
    T result = exponent & 1 ? base : T(1);
    while (exponent >>= 1) {
        base *= base;
        if (exponent & 1) result *= base;
    }
    return result;
}

struct Pow : TakesLanes<NUMERIC> {
    static constexpr int64_t grain = GRAIN / 4;

    static void check(const Arrays &in) {
        if (!is(in[1].dtype(), SIGNED) || !in[0].size() || !in[1].size()) return;
        WithModes unrecorded;
        if (int_of(min(in[1])) < 0) fail(ND_ERROR_VALUE, "an integer cannot be raised to a negative power");
    }

    template <class T> static T one(T x, T y) {
        if constexpr (is_integer<T>) {
            return T(whole_power(wrapping(x), y));
        } else if constexpr (is_complex<T>) {
            const auto n = y.real();
            if (y.imag() != 0 || n != std::trunc(n) || std::abs(n) >= 100) return std::pow(x, y);
            return n < 0 ? T(1) / whole_power(x, uint64_t(-n)) : whole_power(x, uint64_t(n));
        } else {
            return y == 2 ? x * x : y == -1 ? 1 / x : y == T(0.5) && x > 0 ? std::sqrt(x) : std::pow(x, y);
        }
    }

    template <class V> static V lanes(V x, V y) {
        const Mask<V> squares = y == V(2), roots = y == V(0.5), inverts = y == V(-1), keeps = y == V(1);
        const Mask<V> simple = squares | roots | inverts | keeps;
        if (xs::all(squares)) return x * x;
        if (xs::all(simple)) {
            if (xs::all(roots)) return patched<Pow>(xs::sqrt(x), x > V(0), x, y);
            if (xs::all(inverts)) return V(1) / x;
            if (xs::all(keeps)) return x;
        }
        if constexpr (!HAS_FMA) return patch<Pow>(x, 0, x, y);
        Mask<V> usual;
        const V magnitude = of_positive(xs::abs(x), y, usual);
        const Mask<V> whole = xs::trunc(y) == y, even = xs::trunc(y * V(0.5)) == y * V(0.5);
        // Powers such as 10^3 are exact in the C library, and only operands with few digits can have one.
        const auto low_digits = (bits_of(x) | bits_of(y)) & ((Word<V>(1) << FRACTION_BITS<V> / 2) - 1);
        const Mask<V> may_be_exact = (from_bits<V>(low_digits) | V(1)) == V(1);
        usual = usual & (whole | (x > V(0))) & !(simple | may_be_exact);
        return patched<Pow>(xs::select(even, magnitude, magnitude | sign_of(x)), usual, x, y);
    }

    // exp(y log x), with the logarithm and the product each kept as the sum of two numbers.
    template <class V> static V of_positive(V x, V y, Mask<V> &usual) {
        const Split<V> split(x);
        const V m = split.mantissa, f = m - V(1), d = m + V(1), inverse = V(1) / d, s = f * inverse;
        const V s_low = xs::fnma(s, m - (d - V(1)), xs::fnma(s, d, f)) * inverse;
        const V tail = xs::fma(s, atanh_tail<1>(s), (s_low + s_low) * xs::fma(s, s, V(1)));
        const V coarse = split.exponent * ln2_high<V>(), sum = coarse + (s + s);
        const V rest = (coarse - sum) + (s + s) + xs::fma(split.exponent, ln2_low<V>(), tail);
        const V high = sum + rest, low = (sum - high) + rest;
        const V product = y * high, power = usual_exp(product);
        // The rounding of the tail is not made up for, so it must stay small.
        usual = is_positive_normal(x) & (xs::abs(product) < exp_limit<V>()) & (xs::abs(y * tail) < V(0.25));
        return xs::fma(power, xs::fma(y, low, xs::fms(y, high, product)), power);
    }

    static constexpr Saves saves = SAVES_INPUTS;
    static Arrays gradient(const Backward &b) {
        const Array x = operand(b, 0), y = operand(b, 1), zero = scalar(0);
        auto by_base = [&] { return masked(b.grad() * y * pow(x, y - scalar(1)), not_equal(y, zero)); };
        auto by_exponent = [&] {
            return masked(b.grad() * pow(x, y) * log(x), logical_or(not_equal(x, zero), less(y, zero)));
        };
        return each_needed(b, by_base, by_exponent);
    }
};

} // namespace

ND_UNARY(Exp, exp)
ND_UNARY(Expm1, expm1)
ND_UNARY(Log, log)
ND_UNARY(Log2, log2)
ND_UNARY(Log10, log10)
ND_UNARY(Log1p, log1p)
ND_BINARY(LogAddExp, logaddexp)
ND_INNER_UNARY(Sigmoid, sigmoid)
ND_INNER_BINARY(SigmoidGradient, sigmoid_gradient)
ND_UNARY(Erf, erf)
ND_BINARY_AND_IN_PLACE(Pow, pow)

} // namespace nd
