// Operations whose result is one of their operands.
#include "base/boundary.h"
#include "math/define.h"

namespace nd {
namespace {

// The gradient goes to the operand that won, and in halves where they tie.
Arrays to_winner(const Backward &b, Array (*loses)(const Array &, const Array &)) {
    const Array x = b.input(0), y = b.input(1);
    const Array share = where(equal(x, y), b.grad() * scalar(0.5), b.grad());
    return each_needed(
        b, [&] { return where(loses(x, y), scalar(0), share); },
        [&] { return where(loses(y, x), scalar(0), share); });
}

struct Max : Takes<ORDERED> {
    template <class T> static T one(T a, T b) {
        const T greater = a > b ? a : b;
        return a == a ? greater : a;
    }
    static constexpr Saves saves = SAVES_INPUTS;
    static Arrays gradient(const Backward &b) { return to_winner(b, less); }
};

struct Min : Takes<ORDERED> {
    template <class T> static T one(T a, T b) {
        const T lesser = a < b ? a : b;
        return a == a ? lesser : a;
    }
    static constexpr Saves saves = SAVES_INPUTS;
    static Arrays gradient(const Backward &b) { return to_winner(b, greater); }
};

struct Relu : Takes<REAL> {
    template <class T> static T one(T x) { return x <= 0 ? T(0) : x; }
    static constexpr Saves saves = SAVES_OUTPUTS;
    static Arrays gradient(const Backward &b) { return {relu_gradient(b.grad(), b.output())}; }
};

struct ReluGradient : Takes<FLOATING> {
    template <class T> static T one(T grad, T y) { return y <= 0 ? T(0) : grad; }
    static constexpr Op::Gradient gradient = nullptr;
};

struct Where : TakesBits<ANY, Operating::CHOOSING> {
    template <class Condition, class T> static T one(Condition condition, T a, T b) {
        return condition != Condition(0) ? a : b;
    }
    static constexpr Saves saves = SAVES_INPUTS;
    static Arrays gradient(const Backward &b) {
        return {Array(), b.needs(1) ? masked(b.grad(), b.input(0)) : Array(),
                b.needs(2) ? where(b.input(0), scalar(0), b.grad()) : Array()};
    }
};

// Clip with both bounds, for the types where one pass is worth its code.
struct Clamp : Takes<FLOATING> {
    template <class T> static T one(T x, T low, T high) { return Min::one(Max::one(x, low), high); }
    static constexpr Op::Gradient gradient = nullptr;
};

} // namespace

ND_BINARY(Max, maximum)
ND_BINARY(Min, minimum)
ND_INNER_UNARY(Relu, relu)
ND_INNER_BINARY(ReluGradient, relu_gradient)
ND_FUNCTION(Where, where, 3)
ND_FUNCTION(Clamp, clamp, 3)

#if ND_IS(ND_ISA)
namespace {

// The result keeps the type of `x`, unless that is an integer and a bound is not.
Arrays clip_forward(const Arrays &in, const Attrs &) {
    const Array &x = in[0], &low = in[1], &high = in[2];
    const nd_dtype dtype = roomy_type(in);
    require_kind(dtype, ORDERED);
    bool keeps = is(x.dtype(), REAL);
    for (const Array &bound : {low, high})
        keeps &= !bound || is(x.dtype(), FLOATING) || !is(bound.dtype(), FLOATING);
    Array result = cast(x, dtype);
    if (low && high && is(dtype, FLOATING)) {
        result = clamp_function.compute({result, low, high});
    } else {
        if (low) result = maximum(result, cast(low, dtype));
        if (high) result = minimum(result, cast(high, dtype));
    }
    return {result == x ? copied(x) : cast(result, keeps ? x.dtype() : dtype)};
}

// An element that is on a bound keeps its gradient. Where the bounds cross, the upper one has it.
Arrays clip_gradient(const Backward &b) {
    const Array x = b.input(0), grad = b.grad();
    const Array low = b.input(1) ? b.input(1) : scalar(-INFINITY);
    const Array high = b.input(2) ? b.input(2) : scalar(INFINITY);
    return {b.needs(0) ? masked(grad, logical_and(greater_equal(x, low), less_equal(x, high))) : Array(),
            b.needs(1) ? masked(grad, logical_and(less(x, low), less_equal(low, high))) : Array(),
            b.needs(2) ? masked(grad, logical_or(greater(x, high), less(high, low))) : Array()};
}

const Op CLIP("Clip", clip_forward, clip_gradient, SAVES_INPUTS);

} // namespace

Array where(const Array &condition, const Array &a, const Array &b) {
    return apply(where_function.op, {condition, a, b});
}

ND_API nd_status nd_where(const nd_array *condition, const nd_array *x1, const nd_array *x2, nd_array **out) {
    return give(__func__, {condition, x1, x2}, out, [&] { return where(condition, x1, x2); });
}

ND_API nd_status nd_clip(const nd_array *x, const nd_array *min, const nd_array *max, nd_array **out) {
    return give(__func__, {x, min, max}, out, [&] { return apply(CLIP, {required(x, "x"), min, max}); });
}
#endif

} // namespace nd
