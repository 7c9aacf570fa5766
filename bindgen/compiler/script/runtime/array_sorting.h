/* A stable sort of an array's elements, with NaN last. */
#ifndef PY_ARRAY_SORTING_H
#define PY_ARRAY_SORTING_H

#include "array.h"

/* As a `py_loop`. It writes the `positions` of the elements in order, or else the elements. */
void py_sort_run(py_context *cx, const py_dtype *dtype, bool positions, char *const *data,
                 const int64_t *steps, int64_t count);

#endif
