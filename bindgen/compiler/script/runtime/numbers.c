#include "numbers.h"

__extension__ typedef __int128 wide;
__extension__ typedef unsigned __int128 unsigned_wide;

static uint64_t magnitude(int64_t value) { return value < 0 ? 0 - (uint64_t)value : (uint64_t)value; }

double py_divide_large(int64_t a, int64_t b) {
    /* The quotient gets at least 64 bits, the last of which says whether any more were lost. */
    int shift = a ? 64 + __builtin_clzll(magnitude(a)) : 0;
    unsigned_wide scaled = (unsigned_wide)magnitude(a) << shift;
    double quotient = ldexp((double)(scaled / magnitude(b) | (scaled % magnitude(b) != 0)), -shift);
    return (a < 0) != (b < 0) ? -quotient : quotient;
}

double py_float_floor_divide(double a, double b) {
    double rest = fmod(a, b), nearly = (a - rest) / b - (rest != 0 && (rest < 0) != (b < 0));
    if (nearly == 0) return copysign(0, a / b);
    return floor(nearly) + (nearly - floor(nearly) > 0.5);
}

int64_t py_power(py_context *cx, int64_t base, int64_t exponent) {
    int64_t result = 1;
    if (exponent < 0) {
        if (base)
            py_raise(cx, &py_ValueError, "an int to a negative power is a float: make the base a float");
        else
            py_raise(cx, &py_ZeroDivisionError, "0.0 cannot be raised to a negative power");
        return 0;
    }
    for (; exponent; exponent >>= 1)
        if (((exponent & 1) && __builtin_mul_overflow(result, base, &result)) ||
            (exponent > 1 && __builtin_mul_overflow(base, base, &base)))
            return py_overflow(cx), 0;
    return result;
}

int64_t py_power_modulo(py_context *cx, int64_t base, int64_t exponent, int64_t modulus) {
    wide size = magnitude(modulus), factor, result = 1;
    if (!size) return py_raise(cx, &py_ValueError, "pow() 3rd argument cannot be 0"), 0;
    factor = (base % size + size) % size;
    if (exponent < 0) {
        wide a = size, b = factor, x = 0, y = 1;
        while (b) {
            wide rest = a % b, next = x - a / b * y;
            a = b, b = rest, x = y, y = next;
        }
        if (a != 1) return py_raise(cx, &py_ValueError, "base is not invertible for the given modulus"), 0;
        factor = (x % size + size) % size;
    }
    for (uint64_t left = magnitude(exponent); left; left >>= 1, factor = factor * factor % size)
        if (left & 1) result = result * factor % size;
    result %= size;
    return (int64_t)(modulus < 0 && result ? result - size : result);
}

double py_check_power(py_context *cx, double base, double exponent, double result) {
    if (!isfinite(base) || !isfinite(exponent)) return result;
    if (base == 0)
        py_raise(cx, &py_ZeroDivisionError, "0.0 cannot be raised to a negative power");
    else if (isnan(result))
        py_raise(cx, &py_ValueError, "a negative number to a fractional power is complex");
    else
        py_raise(cx, &py_OverflowError, "(34, 'Numerical result out of range')");
    return 0;
}

int64_t py_truncate_slowly(py_context *cx, double value) {
    if (isnan(value))
        py_raise(cx, &py_ValueError, "cannot convert float NaN to integer");
    else if (isinf(value))
        py_raise(cx, &py_OverflowError, "cannot convert float infinity to integer");
    else
        py_overflow(cx);
    return 0;
}
