// Circular and hyperbolic functions, and their inverses.
#include "math/lanes.h"

namespace nd {
namespace {

constexpr double sine_term(int i) { return (i % 2 ? -1 : 1) * inverse_factorial(2 * i + 1); }
constexpr double cosine_term(int i) { return (i % 2 ? -1 : 1) * inverse_factorial(2 * i); }

// An angle's magnitude as a number of quarter turns, and the sine and cosine of what is left. xsimd's own
// reduction chooses its method by all the lanes together, which would make results depend on neighbours.
template <class V> struct Angle {
    explicit Angle(V given) {
        const V x = xs::abs(given), shift = constant<V>(0x1.8p23, 0x1.8p52);
        const V shifted = xs::fma(x, constant<V>(2 / PI), shift), k = shifted - shift;
        V r = xs::fnma(k, constant<V>(0x1.921fb6p0, 0x1.921fb54442d18p0), x);
        r = xs::fnma(k, constant<V>(-0x1.777a5cp-25, 0x1.1a62633145c07p-54), r);
        r = xs::fnma(k, constant<V>(-0x1.ee59dap-50, -0x1.f1976b7ed8fbcp-110), r);
        const V z = r * r;
        sine = xs::fma(r * z, series<sine_term, 1, by_precision<V>(4, 8)>(z), r);
        cosine = series<cosine_term, 0, by_precision<V>(5, 8)>(z);
        constexpr int TOP = 8 * sizeof(Lane<V>) - 1;
        odd_sign = from_bits<V>(bits_of(shifted) << TOP);
        half_sign = sign_of(from_bits<V>(bits_of(shifted) << (TOP - 1)));
        odd = (odd_sign | V(1)) < V(0);
        usual = x < (HAS_FMA ? constant<V>(0x1p15, 0x1p30) : constant<V>(0.75));
    }
    // The two lowest bits of the number of quarter turns, each as a sign.
    V odd_sign, half_sign;
    V sine, cosine;
    Mask<V> odd, usual;
};

struct Sin : Analytic<> {
    template <class T> static T one(T x) { return std::sin(x); }
    template <class V> static V lanes(V x) {
        const Angle<V> a(x);
        return patched<Sin>(xs::select(a.odd, a.cosine, a.sine) ^ a.half_sign ^ sign_of(x), a.usual, x);
    }
    static Arrays gradient(const Backward &b) { return {b.grad() * cos(b.input(0))}; }
};

struct Cos : Analytic<> {
    template <class T> static T one(T x) { return std::cos(x); }
    template <class V> static V lanes(V x) {
        const Angle<V> a(x);
        return patched<Cos>(xs::select(a.odd, a.sine, a.cosine) ^ a.half_sign ^ a.odd_sign, a.usual, x);
    }
    static Arrays gradient(const Backward &b) { return {-b.grad() * sin(b.input(0))}; }
};

struct Tan : Analytic<INEXACT, SAVES_OUTPUTS> {
    template <class T> static T one(T x) { return std::tan(x); }
    template <class V> static V lanes(V x) {
        const Angle<V> a(x);
        const V ratio = xs::select(a.odd, a.cosine, a.sine) / xs::select(a.odd, a.sine, a.cosine);
        return patched<Tan>(ratio ^ a.odd_sign ^ sign_of(x), a.usual, x);
    }
    static Arrays gradient(const Backward &b) { return {b.grad() * (square(b.output()) + scalar(1))}; }
};

// 1 - x^2, accurate near 1.
inline Array one_less_square(const Array &x) { return (scalar(1) - x) * (scalar(1) + x); }

// Whether squaring neither overflows nor loses precision.
template <class V> Mask<V> is_moderate(V magnitude) {
    return (magnitude > constant<V>(0x1p-40, 0x1p-400)) & (magnitude < constant<V>(0x1p40, 0x1p400));
}

struct Asin : Analytic<> {
    template <class T> static T one(T x) { return std::asin(x); }
    template <class V> static V lanes(V x) { return patched<Asin>(xs::asin(x), xs::abs(x) <= V(1), x); }
    static Arrays gradient(const Backward &b) { return {b.grad() / sqrt(one_less_square(b.input(0)))}; }
};

struct Acos : Analytic<> {
    template <class T> static T one(T x) { return std::acos(x); }
    template <class V> static V lanes(V x) { return patched<Acos>(xs::acos(x), xs::abs(x) <= V(1), x); }
    static Arrays gradient(const Backward &b) { return {-b.grad() / sqrt(one_less_square(b.input(0)))}; }
};

struct Atan : Analytic<> {
    template <class T> static T one(T x) { return std::atan(x); }
    template <class V> static V lanes(V x) { return patched<Atan>(xs::atan(x), is_finite(x), x); }
    static Arrays gradient(const Backward &b) { return {b.grad() / (square(b.input(0)) + scalar(1))}; }
};

struct Atan2 : Analytic<FLOATING> {
    template <class T> static T one(T y, T x) { return std::atan2(y, x); }
    template <class V> static V lanes(V y, V x) {
        return patched<Atan2>(xs::atan2(y, x), is_moderate(xs::abs(y / x)), y, x);
    }
    static Arrays gradient(const Backward &b) {
        const Array y = operand(b, 0), x = operand(b, 1), radius = hypot(y, x);
        const Array safe = where(equal(radius, scalar(0)), scalar(1), radius), share = b.grad() / safe;
        return each_needed(
            b, [&] { return share * (x / safe); }, [&] { return -share * (y / safe); });
    }
};

struct Hypot : Analytic<FLOATING, SAVES_BOTH> {
    template <class T> static T one(T a, T b) { return std::hypot(a, b); }
    template <class V> static V lanes(V a, V b) {
        const V length = xs::hypot(a, b);
        return patched<Hypot>(length, is_moderate(length), a, b);
    }
    static Arrays gradient(const Backward &b) {
        const Array length = where(equal(b.output(), scalar(0)), scalar(1), b.output());
        return each_needed(
            b, [&] { return b.grad() * (b.input(0) / length); },
            [&] { return b.grad() * (b.input(1) / length); });
    }
};

struct Sinh : Analytic<> {
    template <class T> static T one(T x) { return std::sinh(x); }
    template <class V> static V lanes(V x) {
        return patched<Sinh>(xs::sinh(x), xs::abs(x) < exp_limit<V>(), x);
    }
    static Arrays gradient(const Backward &b) { return {b.grad() * cosh(b.input(0))}; }
};

struct Cosh : Analytic<> {
    template <class T> static T one(T x) { return std::cosh(x); }
    template <class V> static V lanes(V x) {
        const V power = usual_exp(xs::abs(x));
        return patched<Cosh>(xs::fma(power, V(0.5), V(0.5) / power), xs::abs(x) < exp_limit<V>(), x);
    }
    static Arrays gradient(const Backward &b) { return {b.grad() * sinh(b.input(0))}; }
};

struct Tanh : Analytic<INEXACT, SAVES_OUTPUTS> {
    template <class T> static T one(T x) { return std::tanh(x); }
    // t / (t + 2) for t = expm1(2 |x|), which needs no second formula near zero. Beyond 20 it rounds to 1.
    template <class V> static V lanes(V x) {
        const Reduced<V> reduced(xs::min(xs::abs(x + x), V(40)));
        const V r = reduced.rest, scale = reduced.scaled(V(1));
        const V small = xs::fma(r * r, series<inverse_factorial, 2, by_precision<V>(7, 13)>(r), r);
        const V t = xs::fma(scale, small, scale - V(1));
        return xs::select(x == x, (t / (t + V(2))) | sign_of(x), x);
    }
    static Arrays gradient(const Backward &b) { return {tanh_gradient(b.grad(), b.output())}; }
};

struct TanhGradient : Takes<FLOATING> {
    template <class T> static T one(T grad, T y) { return grad * (1 - y * y); }
    static constexpr Op::Gradient gradient = nullptr;
};

struct Asinh : Analytic<> {
    template <class T> static T one(T x) { return std::asinh(x); }
    template <class V> static V lanes(V x) {
        return patched<Asinh>(xs::asinh(x), is_moderate(xs::abs(x)), x);
    }
    static Arrays gradient(const Backward &b) { return {b.grad() / hypot(b.input(0), scalar(1))}; }
};

struct Acosh : Analytic<> {
    template <class T> static T one(T x) { return std::acosh(x); }
    template <class V> static V lanes(V x) {
        return patched<Acosh>(xs::acosh(x), (x >= V(1)) & is_moderate(x), x);
    }
    static Arrays gradient(const Backward &b) {
        return {b.grad() / (sqrt(b.input(0) - scalar(1)) * sqrt(b.input(0) + scalar(1)))};
    }
};

struct Atanh : Analytic<> {
    template <class T> static T one(T x) { return std::atanh(x); }
    template <class V> static V lanes(V x) { return patched<Atanh>(xs::atanh(x), xs::abs(x) < V(1), x); }
    static Arrays gradient(const Backward &b) { return {b.grad() / one_less_square(b.input(0))}; }
};

} // namespace

ND_UNARY(Sin, sin)
ND_UNARY(Cos, cos)
ND_UNARY(Tan, tan)
ND_UNARY(Asin, asin)
ND_UNARY(Acos, acos)
ND_UNARY(Atan, atan)
ND_BINARY(Atan2, atan2)
ND_BINARY(Hypot, hypot)
ND_UNARY(Sinh, sinh)
ND_UNARY(Cosh, cosh)
ND_UNARY(Tanh, tanh)
ND_INNER_BINARY(TanhGradient, tanh_gradient)
ND_UNARY(Asinh, asinh)
ND_UNARY(Acosh, acosh)
ND_UNARY(Atanh, atanh)

} // namespace nd
