/* What the glue of an op uses to pass arrays, bytes and text to C, and to read what comes back. */
#ifndef PY_ARRAY_CALLS_H
#define PY_ARRAY_CALLS_H

#include "array.h"
#include "op.h"
#include "text.h"
#include "world.h"

#define PY_MAYBE_UNUSED __attribute__((unused))

/* Holds any value of a contract's expression. */
typedef __int128 py_wide;

/* One of `+ - * / %`, or `<` and `>` for the shifts. */
py_wide py_wide_apply(py_context *cx, char operation, py_wide a, py_wide b);

/* The array, bytes or None, with its elements in one piece. */
py_ref py_lend_buffer(py_context *cx, py_ref given, bool writable, const char *name);
/* Bytes of UTF-8 that a zero follows, or None. */
py_ref py_lend_text(py_context *cx, py_ref given, bool counted, const char *name);
void *py_lent_data(py_ref lent);
int64_t py_lent_length(py_ref lent);

/* A copy of C's memory, as a str, bytes or an array. A null `shape` stands for text that ends with a zero. */
py_ref py_copy_back(py_context *cx, const py_type *type, const void *data, const int64_t *shape);

#endif
