/* Numbers from a str or bytes. */
#ifndef PY_READING_H
#define PY_READING_H

#include "text.h"

int64_t py_int_of_text(py_context *cx, py_ref text, int64_t base);
double py_float_of_text(py_context *cx, py_ref text);
double py_float_fromhex(py_context *cx, py_ref text);

#endif
