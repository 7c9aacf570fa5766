/* Between arrays and Python's own values. */
#ifndef PY_ARRAY_VALUES_H
#define PY_ARRAY_VALUES_H

#include "array.h"

/* A number of Python's as an integer of this dtype. It raises unless that can hold it. */
int64_t py_fitted_slowly(py_context *cx, const py_dtype *dtype, py_value number) PY_COLD;

/* From nested lists, tuples and arrays. If the numbers in them `wrap`, they need not fit. */
py_ref py_array_from(py_context *cx, const py_type *type, py_value source, bool wrap);
py_ref py_array_to_list(py_context *cx, const py_type *type, py_ref array);
py_ref py_array_zeros(py_context *cx, const py_type *type, const int64_t *shape);
/* The int64s from zero up to `count`. */
py_ref py_array_positions(py_context *cx, const py_type *type, int64_t count);
py_ref py_array_from_bytes(py_context *cx, const py_type *type, py_ref bytes, int64_t count, int64_t offset);
py_ref py_array_to_bytes(py_context *cx, py_ref array);
/* As `str` of a scalar of this dtype. */
py_ref py_real_text(py_context *cx, const py_dtype *dtype, double value);
/* The rank that an array of it would have. */
int64_t py_nesting(py_value value);

#endif
