/* Between str and bytes, and other ways to make bytes. */
#ifndef PY_CODECS_H
#define PY_CODECS_H

#include "text.h"

py_ref py_encode(py_context *cx, py_ref text, py_ref encoding, py_ref errors);
py_ref py_decode(py_context *cx, py_ref bytes, py_ref encoding, py_ref errors);
/* The separator may be null. */
py_ref py_bytes_hex(py_context *cx, py_ref bytes, py_ref separator, int64_t group);
py_ref py_bytes_fromhex(py_context *cx, py_ref text);
/* From a list[int]. */
py_ref py_bytes_of_ints(py_context *cx, py_ref list);

#endif
