/* Indexing arrays, other than down to one element. */
#ifndef PY_ARRAY_INDEXING_H
#define PY_ARRAY_INDEXING_H

#include "array_loops.h"
#include "lists.h"

/* One part of an index. Together the parts account for every axis. */
typedef struct py_pick {
    enum { PY_AT, PY_RANGE, PY_NEW_AXIS, PY_BY } kind;
    int64_t start, stop, step;
    py_ref array; /* Of positions, or a mask. */
} py_pick;

/* A view, for an index that has no arrays. */
py_ref py_array_slice(py_context *cx, const py_type *type, py_ref array, int count, const py_pick *picks);
/* The axes of the index's arrays go after `place` of the others. */
py_ref py_array_gather(py_context *cx, const py_type *type, py_ref array, int count, const py_pick *picks,
                       int place);
/* `loop` casts the value. */
void py_array_scatter(py_context *cx, py_ref array, int count, const py_pick *picks, int place, py_loop *loop,
                      py_operand value);
py_ref py_array_take(py_context *cx, const py_type *type, py_ref array, py_ref positions, int64_t axis);
/* Where a mask is true, counting its elements in C's order. */
py_ref py_array_where(py_context *cx, const py_type *type, py_ref mask);

#endif
