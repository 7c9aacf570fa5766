/* The module `math`. Errors are told from the results, never from errno. */
#ifndef PY_MATHS_H
#define PY_MATHS_H

#include <math.h>

#include "containers.h"

/* These return zero. */
double py_domain_error(py_context *cx) PY_COLD;
double py_range_error(py_context *cx) PY_COLD;
int64_t py_not_whole(py_context *cx, py_value number) PY_COLD;

/* An infinite result of a finite argument is an overflow or a pole. */
PY_HOT double py_math_checked(py_context *cx, double argument, double result, bool overflows) {
    if (!PY_UNLIKELY(!isfinite(result)) || isnan(argument)) return result;
    if (isnan(result)) return py_domain_error(cx);
    return isinf(argument) ? result : overflows ? py_range_error(cx) : py_domain_error(cx);
}

#define PY_MATH(name, overflows)                                                                             \
    PY_HOT double py_math_##name(py_context *cx, double x) {                                                 \
        return py_math_checked(cx, x, name(x), overflows);                                                   \
    }
/* clang-format off */
PY_MATH(acos, false) PY_MATH(acosh, false) PY_MATH(asin, false) PY_MATH(atanh, false)
PY_MATH(cos, false) PY_MATH(sin, false) PY_MATH(tan, false)
PY_MATH(log, false) PY_MATH(log10, false) PY_MATH(log1p, false) PY_MATH(log2, false)
PY_MATH(cosh, true) PY_MATH(sinh, true) PY_MATH(exp, true) PY_MATH(exp2, true) PY_MATH(expm1, true)
#undef PY_MATH

PY_HOT double py_math_sqrt(py_context *cx, double x) {
    return PY_UNLIKELY(x < 0) ? py_domain_error(cx) : sqrt(x);
}
/* clang-format on */

PY_HOT bool py_math_isnan(double x) { return isnan(x); }
PY_HOT bool py_math_isinf(double x) { return isinf(x); }
PY_HOT bool py_math_isfinite(double x) { return isfinite(x); }

/* An int as it is, or a float once it is rounded. */
PY_HOT int64_t py_whole(py_context *cx, py_value number, double (*rounded)(double)) {
    if (number.type == &py_float_type) {
        if (!PY_UNLIKELY(!(number.slot.f >= -0x1p63 && number.slot.f < 0x1p63)))
            return (int64_t)rounded(number.slot.f);
    } else if (number.type == &py_int_type || number.type == &py_bool_type) {
        return number.slot.i;
    }
    return py_not_whole(cx, number);
}

/* For a number that fits an int. These need no call, even on a processor that cannot round. */
PY_INLINE double py_unrounded(double x) { return x; }
PY_HOT int64_t py_math_trunc(py_context *cx, py_value x) { return py_whole(cx, x, py_unrounded); }

PY_HOT int64_t py_math_floor(py_context *cx, py_value x) {
    int64_t whole = py_math_trunc(cx, x);
    return whole - (x.type == &py_float_type && (double)whole > x.slot.f);
}

PY_HOT int64_t py_math_ceil(py_context *cx, py_value x) {
    int64_t whole = py_math_trunc(cx, x);
    return whole + (x.type == &py_float_type && (double)whole < x.slot.f);
}

PY_HOT double py_math_pow(py_context *cx, double x, double y) {
    double result = pow(x, y);
    if (!PY_UNLIKELY(!isfinite(result)) || !isfinite(x) || !isfinite(y)) return result;
    return isnan(result) || x == 0 ? py_domain_error(cx) : py_range_error(cx);
}

double py_math_fmod(py_context *cx, double x, double y);
double py_math_remainder(py_context *cx, double x, double y);
double py_math_gamma(py_context *cx, double x);
double py_math_lgamma(py_context *cx, double x);
double py_math_ldexp(py_context *cx, double x, int64_t exponent);
/* The parts of `frexp` and of `modf`. */
double py_math_mantissa(double x);
int64_t py_math_exponent(double x);
double py_math_fraction(double x);
double py_math_hypot(double x, double y);
/* These take a list[float]. */
double py_math_norm(py_ref list);
double py_math_fsum(py_context *cx, py_ref list);
int64_t py_math_gcd(py_context *cx, int64_t a, int64_t b);
int64_t py_math_isqrt(py_context *cx, int64_t n);

#endif
