/* `round`, `hex` and their like, and the methods of int and float. */
#ifndef PY_NUMERALS_H
#define PY_NUMERALS_H

#include "digits.h"
#include "maths.h"

PY_HOT int64_t py_round(py_context *cx, py_value number) { return py_whole(cx, number, rint); }
double py_round_float(py_context *cx, double value, int64_t places);
int64_t py_round_int(py_context *cx, int64_t value, int64_t places);

PY_HOT int64_t py_bit_length(int64_t value) { return value ? 64 - __builtin_clzll(py_magnitude(value)) : 0; }
PY_HOT int64_t py_bit_count(int64_t value) { return __builtin_popcountll(py_magnitude(value)); }
PY_HOT bool py_is_integer(double value) { return isfinite(value) && value == trunc(value); }

py_ref py_int_to_bytes(py_context *cx, int64_t value, int64_t size, py_ref order, bool is_signed);
int64_t py_int_from_bytes(py_context *cx, py_ref bytes, py_ref order, bool is_signed);
py_ref py_float_hex(py_context *cx, double value);

#endif
