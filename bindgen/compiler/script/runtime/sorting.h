#ifndef PY_SORTING_H
#define PY_SORTING_H

#include "containers.h"

/* A stable sort by `keys`, a list of the same length, or by the items if that is null. */
void py_list_sort(py_context *cx, py_ref list, py_ref keys, bool reverse);

#endif
