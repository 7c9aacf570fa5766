/* The same elements, arranged another way. */
#ifndef PY_ARRAY_SHAPES_H
#define PY_ARRAY_SHAPES_H

#include "array_loops.h"

/* A view where there can be one. A negative size stands for whatever is left. */
py_ref py_array_reshape(py_context *cx, const py_type *type, py_ref array, const int64_t *wanted);
py_ref py_array_transpose(py_context *cx, py_ref array, const int64_t *axes);
/* Exchanges two axes, or else moves the first to the place of the second. */
py_ref py_array_move_axis(py_context *cx, py_ref array, int64_t from, int64_t to, bool exchange);
/* Adds or drops the axes of size one that `mask` marks, so as to have the rank of `type`. */
py_ref py_array_rerank(py_context *cx, const py_type *type, py_ref array, int64_t mask);
py_ref py_array_flip(py_context *cx, py_ref array, int64_t mask);
py_ref py_array_broadcast(py_context *cx, const py_type *type, py_ref array, const int64_t *shape);
/* Joins arrays along an axis, which is a new one if `type` has one more than they do. */
py_ref py_array_join(py_context *cx, const py_type *type, int64_t count, const py_slot *arrays, int64_t axis);

#endif
