// Defining an elementwise operation in a *.simd.cpp file. It is a struct, named as its Op is, with:
//
//   one(x...)     the result for one element of any type in `kinds`, in a loop that the compiler vectorizes;
//   lanes(x...)   optionally, the same for a register of floats or doubles (see lanes.h);
//   gradient(b)   and what it `saves`, unless it has none;
//
// and one line, ND_UNARY or ND_BINARY, that makes its Op, its C++ function and its C function.
#pragma once

#include <cmath>

#include "base/vectorize.h"
#include "math/function.h"
#include "ndcore/elementwise.h"

namespace nd {
namespace {

template <unsigned taken, Operating how = Operating::AS_PROMOTED> struct Takes {
    static constexpr unsigned kinds = taken;
    static constexpr Operating operating = how;
    static constexpr int64_t grain = GRAIN;
    // Signed integers can use the kernels of unsigned ones.
    static constexpr bool signless = false;
    static constexpr bool has_lanes = false;
    // The operation, if any, whose kernels do this one's work when their operands are swapped.
    using Mirror = void;
    static constexpr Saves saves = SAVES_NOTHING;
    static constexpr Op::Gradient gradient = zero_gradient;
    static constexpr void (*check)(const Arrays &) = nullptr;
};

template <unsigned taken, Operating how = Operating::AS_PROMOTED> struct TakesBits : Takes<taken, how> {
    static constexpr bool signless = true;
};

template <class Def, int arity, class T> auto result_for(T x) {
    if constexpr (arity == 1)
        return Def::one(x);
    else if constexpr (arity == 2)
        return Def::one(x, x);
    else
        return Def::one(x, x, x);
}
template <class Def, int arity, class T> using ResultOf = decltype(result_for<Def, arity>(T{}));

// An operand of a loop: a row, or a single value.
template <class T, bool single> struct Source {
    explicit Source(const void *data) : row(static_cast<const Stored<T> *>(data)) {
        if constexpr (single) value = T(*row);
    }
    T operator[](int64_t i) const { return single ? value : T(row[i]); }
    const Stored<T> *row;
    T value{};
};

template <class Def, class Out, class... Sources> void loop(Out *out, int64_t count, Sources... in) {
    ND_INDEPENDENT
    for (int64_t i = 0; i < count; ++i) out[i] = Def::one(in[i]...);
}

template <class Def, int arity, class T>
__attribute__((noinline)) void plain_row(void *to, const void *const *in, unsigned scalars, int64_t count) {
    using Many = Source<T, false>;
    using One = Source<T, true>;
    auto *out = static_cast<Stored<ResultOf<Def, arity, T>> *>(to);
    if constexpr (arity == 1) {
        loop<Def>(out, count, Many(in[0]));
    } else if constexpr (arity == 2) {
        if (scalars == 0) return loop<Def>(out, count, Many(in[0]), Many(in[1]));
        if (scalars == 1) return loop<Def>(out, count, One(in[0]), Many(in[1]));
        loop<Def>(out, count, Many(in[0]), One(in[1]));
    } else {
        const Source<std::conditional_t<Def::operating == Operating::CHOOSING, uint8_t, T>, false> first(
            in[0]);
        if (scalars == 0) return loop<Def>(out, count, first, Many(in[1]), Many(in[2]));
        if (scalars == 2) return loop<Def>(out, count, first, One(in[1]), Many(in[2]));
        if (scalars == 4) return loop<Def>(out, count, first, Many(in[1]), One(in[2]));
        loop<Def>(out, count, first, One(in[1]), One(in[2]));
    }
}

template <class Def, class T>
void mirrored_row(void *out, const void *const *in, unsigned scalars, int64_t count) {
    const void *swapped[] = {in[1], in[0]};
    plain_row<Def, 2, T>(out, swapped, scalars ? scalars ^ 3 : 0, count);
}

// Defined in lanes.h.
template <class Def, int arity, class T> struct LanesRow;

template <class Def, int arity, class T> constexpr Kernel kernel_for() {
    if constexpr (!(Def::kinds & kind<T>) || !is_built<T>) {
        return {nullptr, ND_DTYPE_AUTO};
    } else if constexpr (Def::has_lanes && is_float<T>) {
        return {LanesRow<Def, arity, T>::row, dtype_of<T>};
    } else if constexpr (!std::is_void_v<typename Def::Mirror>) {
        return {mirrored_row<typename Def::Mirror, T>, dtype_of<ResultOf<Def, arity, T>>};
    } else {
        using Bits = std::conditional_t<Def::signless, Signless<T>, T>;
        return {plain_row<Def, arity, Bits>, dtype_of<ResultOf<Def, arity, T>>};
    }
}

template <class Def, int arity, class... Types> constexpr Kernels kernels_for(TypeList<Types...>) {
    return {{kernel_for<Def, arity, Types>()...}};
}

} // namespace
} // namespace nd

// The kernels of this instruction set and, once, the Function that chooses among all the sets.
#define ND_FUNCTION(Def, name, arity)                                                                        \
    ND_FOR_EACH_ISA(extern const Kernels name##_kernels)                                                     \
    constexpr Kernels ND_ISA::name##_kernels = kernels_for<Def, arity>(Elements{});                          \
    ND_IN_BASELINE(                                                                                          \
        static const Function name##_function(                                                               \
            #Def, [](const Arrays &in, const Attrs &) { return Arrays{name##_function.compute(in)}; },       \
            Def::gradient, Def::saves, {arity, Def::kinds, Def::operating, Def::grain, Def::check},          \
            baseline::name##_kernels, ND_BEST(name##_kernels));)

// With no C function.
#define ND_INNER_UNARY(Def, name)                                                                            \
    ND_FUNCTION(Def, name, 1)                                                                                \
    ND_IN_BASELINE(Array name(const Array &x) { return apply(name##_function.op, {x}); })
#define ND_INNER_BINARY(Def, name)                                                                           \
    ND_FUNCTION(Def, name, 2)                                                                                \
    ND_IN_BASELINE(Array name(const Array &a, const Array &b) { return apply(name##_function.op, {a, b}); })

#define ND_UNARY(Def, name)                                                                                  \
    ND_INNER_UNARY(Def, name)                                                                                \
    ND_IN_BASELINE(ND_API nd_status nd_##name(const nd_array *x, nd_array **out) {                           \
        return name##_function.call(__func__, x, nullptr, out);                                              \
    })
#define ND_BINARY(Def, name)                                                                                 \
    ND_INNER_BINARY(Def, name)                                                                               \
    ND_IN_BASELINE(ND_API nd_status nd_##name(const nd_array *x1, const nd_array *x2, nd_array **out) {      \
        return name##_function.call(__func__, x1, x2, out);                                                  \
    })
#define ND_BINARY_AND_IN_PLACE(Def, name)                                                                    \
    ND_BINARY(Def, name)                                                                                     \
    ND_IN_BASELINE(ND_API nd_status nd_##name##_inplace(nd_array *x1, const nd_array *x2) {                  \
        return name##_function.call_in_place(__func__, x1, x2);                                              \
    })
