// Copying elements, from any data type to any other.
#include <cmath>
#include <complex>
#include <cstring>
#include <limits>

#include "base/loop.h"

namespace nd {
namespace {

// C++ leaves a float that does not fit an integer undefined. Here it saturates, and NaN becomes zero.
template <class To, class From> To converted(From value) {
    if constexpr (std::is_same_v<To, Bool>) {
        return value != From{};
    } else if constexpr (is_complex<To> && is_complex<From>) {
        return To(value);
    } else if constexpr (is_complex<To>) {
        return To(converted<typename To::value_type>(value));
    } else if constexpr (is_complex<From>) {
        return converted<To>(value.real());
    } else if constexpr (std::is_integral_v<To> && std::is_floating_point_v<From>) {
        using Limits = std::numeric_limits<To>;
        if (value >= From(Limits::max())) return Limits::max();
        return value > From(Limits::min()) ? To(value) : value != value ? To(0) : Limits::min();
    } else {
        return To(value);
    }
}

template <class To, class From> void convert_row(char *const *data, const int64_t *steps, int64_t count) {
    To *__restrict to = reinterpret_cast<To *>(data[0]);
    const From *__restrict from = reinterpret_cast<const From *>(data[1]);
    const int64_t to_step = steps[0] / int64_t(sizeof(To)), from_step = steps[1] / int64_t(sizeof(From));
    if (to_step == 1 && from_step == 1) {
        if constexpr (std::is_same_v<To, From>) return (void)std::memcpy(to, from, count * sizeof(To));
        for (int64_t i = 0; i < count; ++i) to[i] = converted<To>(from[i]);
    } else if (to_step == 1 && from_step == 0) {
        const To value = converted<To>(*from);
        for (int64_t i = 0; i < count; ++i) to[i] = value;
    } else {
        for (int64_t i = 0; i < count; ++i) to[i * to_step] = converted<To>(from[i * from_step]);
    }
}

void require_fit(const Array &x, nd_dtype dtype) {
    bool large = x.dtype() == ND_DTYPE_UINT64;
    int64_t value = *x.data<int64_t>();
    bool fits = dispatch<INTEGRAL>(dtype, [&](auto zero) {
        using Limits = std::numeric_limits<decltype(zero)>;
        return value < 0 && !large ? value >= int64_t(Limits::min())
                                   : uint64_t(value) <= uint64_t(Limits::max());
    });
    if (fits) return;
    fail(ND_ERROR_OVERFLOW, "the integer ", large ? Piece(uint64_t(value)) : Piece(value), " does not fit ",
         dtype);
}

void require_one_real(const Array &x) {
    if (x.size() != 1)
        fail(ND_ERROR_TYPE, "only an array of one element is a number, and this has ", x.size());
    require_kind(x.dtype(), ORDERED);
}

} // namespace

void copy_into(const Array &to, const Array &from) {
    if (from->weak && is(from.dtype(), INTEGRAL) && is(to.dtype(), INTEGRAL)) require_fit(from, to.dtype());
    RowFunction *row = dispatch<ANY>(to.dtype(), [&](auto a) {
        return dispatch<ANY>(from.dtype(), [](auto b) { return &convert_row<decltype(a), decltype(b)>; });
    });
    for_each_row(to.shape(), {to, from}, row);
}

Array copied(const Array &x, nd_dtype dtype) {
    Array made = empty(x.shape(), dtype);
    copy_into(made, x);
    return made;
}

Array copied(const Array &x) { return copied(x, x.dtype()); }

Array cast(const Array &x, nd_dtype dtype) { return x.dtype() == dtype ? x : copied(x, dtype); }

Array contiguous(const Array &x, nd_dtype dtype) { return x->contiguous ? cast(x, dtype) : copied(x, dtype); }

Array contiguous(const Array &x) { return contiguous(x, x.dtype()); }

double float_of(const Array &x) {
    require_one_real(x);
    return dispatch<ORDERED>(x.dtype(), [&](auto zero) { return double(*x.data<decltype(zero)>()); });
}

int64_t int_of(const Array &x) {
    require_one_real(x);
    if (is(x.dtype(), FLOATING)) {
        double value = float_of(x);
        if (std::isnan(value)) fail(ND_ERROR_VALUE, "NaN is not an integer");
        if (value < -0x1p63 || value >= 0x1p63) fail(ND_ERROR_OVERFLOW, value, " does not fit int64");
        return int64_t(value);
    }
    if (x.dtype() == ND_DTYPE_UINT64) require_fit(x, ND_DTYPE_INT64);
    return dispatch<BOOLEAN | INTEGRAL>(x.dtype(),
                                        [&](auto zero) { return int64_t(*x.data<decltype(zero)>()); });
}

} // namespace nd
