/* Python's arithmetic, where it is not C's. Callers have ruled out a zero divisor. */
#ifndef PY_NUMBERS_H
#define PY_NUMBERS_H

#include "errors.h"

#include <math.h>

/* INT64_MIN // -1 must have been ruled out too. */
PY_HOT int64_t py_floor_divide(int64_t a, int64_t b) {
    int64_t quotient = a / b, rest = a % b;
    return quotient - (rest != 0 && (rest ^ b) < 0);
}

PY_HOT int64_t py_modulo(int64_t a, int64_t b) {
    int64_t rest;
    if (!__builtin_constant_p(b) && !((uint64_t)(a | b) >> 32)) return (uint32_t)a % (uint32_t)b;
    rest = b == -1 ? 0 : a % b;
    return rest && (rest ^ b) < 0 ? rest + b : rest;
}

/* The same, by a positive constant, for which a C compiler has quicker ways. */
PY_HOT int64_t py_floor_divide_by(int64_t a, uint64_t b) {
    if (!(b & (b - 1))) return a >> __builtin_ctzll(b);
    return PY_UNLIKELY(a < 0) ? ~(int64_t)(~(uint64_t)a / b) : (int64_t)((uint64_t)a / b);
}

PY_HOT int64_t py_modulo_by(int64_t a, uint64_t b) {
    return (int64_t)((uint64_t)a - (uint64_t)py_floor_divide_by(a, b) * b);
}

/* Says whether it fits. */
PY_HOT bool py_narrow(__int128 value, int64_t *result) { return (*result = (int64_t)value) == value; }

PY_HOT int64_t py_wide_modulo(__int128 a, int64_t b) {
    int64_t rest;
    if (py_narrow(a, &rest))
        return __builtin_constant_p(b) && b > 0 ? py_modulo_by(rest, (uint64_t)b) : py_modulo(rest, b);
    return py_modulo((int64_t)(a % b), b);
}

double py_divide_large(int64_t a, int64_t b);

PY_HOT bool py_is_exact(int64_t a) { return (uint64_t)a + (UINT64_C(1) << 53) <= UINT64_C(1) << 54; }

PY_HOT double py_divide(int64_t a, int64_t b) {
    return PY_UNLIKELY(!py_is_exact(a) || !py_is_exact(b)) ? py_divide_large(a, b) : (double)a / (double)b;
}

PY_HOT double py_float_modulo(double a, double b) {
    double rest = fmod(a, b);
    return rest == 0 ? copysign(0, b) : (rest < 0) != (b < 0) ? rest + b : rest;
}

double py_float_floor_divide(double a, double b);
int64_t py_power(py_context *cx, int64_t base, int64_t exponent);
int64_t py_power_modulo(py_context *cx, int64_t base, int64_t exponent, int64_t modulus);
double py_check_power(py_context *cx, double base, double exponent, double result) PY_COLD;

PY_HOT double py_float_power(py_context *cx, double base, double exponent) {
    double result = pow(base, exponent);
    return PY_UNLIKELY(!isfinite(result)) ? py_check_power(cx, base, exponent, result) : result;
}

/* The count is not negative. Says whether the result fits. */
PY_HOT bool py_shift_left(int64_t a, int64_t count, int64_t *result) {
    *result = count > 63 ? 0 : (int64_t)((uint64_t)a << count);
    return count > 63 ? !a : *result >> count == a;
}

int64_t py_truncate_slowly(py_context *cx, double value) PY_COLD;

PY_HOT int64_t py_truncate(py_context *cx, double value) {
    return PY_UNLIKELY(!(value >= -0x1p63 && value < 0x1p63)) ? py_truncate_slowly(cx, value)
                                                              : (int64_t)value;
}

/* -1, 0 or 1 as `a` is less than, equal to or greater than `b`, and 2 if that is NaN. */
PY_HOT int py_order_mixed(int64_t a, double b) {
    if ((double)a < b) return -1;
    if ((double)a > b) return 1;
    if (b != b) return 2;
    return b >= 0x1p63 ? -1 : (a > (int64_t)b) - (a < (int64_t)b);
}

/* The length of a range, whose step is not zero. */
PY_HOT uint64_t py_steps(int64_t start, int64_t stop, int64_t step) {
    if (step > 0) return start < stop ? ((uint64_t)stop - (uint64_t)start - 1) / (uint64_t)step + 1 : 0;
    return stop < start ? ((uint64_t)start - (uint64_t)stop - 1) / (0 - (uint64_t)step) + 1 : 0;
}

#endif
