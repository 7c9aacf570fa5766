/* NumPy's arithmetic on elements, where it is not C's. */
#ifndef PY_ARRAY_MATH_H
#define PY_ARRAY_MATH_H

#include "array.h"
#include "numbers.h"

PY_HOT float py_round_half(double value) { return py_from_half(py_to_half(value)); }

PY_HOT int64_t py_wrapping_divide(int64_t a, int64_t b) {
    return !b ? 0 : b == -1 ? (int64_t) - (uint64_t)a : py_floor_divide(a, b);
}

PY_INLINE uint64_t py_wrapping_power(uint64_t base, uint64_t exponent) {
    uint64_t result = 1;
    for (; exponent; exponent >>= 1, base *= base) result *= exponent & 1 ? base : 1;
    return result;
}

PY_INLINE uint64_t py_signed_power(py_context *cx, int64_t base, int64_t exponent) {
    if (exponent >= 0) return py_wrapping_power((uint64_t)base, (uint64_t)exponent);
    if (!cx->error) py_raise(cx, &py_ValueError, "Integers to negative integer powers are not allowed.");
    return 0;
}

#endif
