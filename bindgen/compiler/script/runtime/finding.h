/* Finding one str or bytes in another, in linear time. */
#ifndef PY_FINDING_H
#define PY_FINDING_H

#include "object.h"

/* Where `part` first, or last, lies wholly between `start` and `stop`, or -1. `stop` is within the text. */
int64_t py_str_search(py_ref text, py_ref part, int64_t start, int64_t stop);
int64_t py_str_search_back(py_ref text, py_ref part, int64_t start, int64_t stop);
/* Whether `part` is at this position, where there is room for it. */
bool py_str_has_at(py_ref text, py_ref part, int64_t at);

#endif
