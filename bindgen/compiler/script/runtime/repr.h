/* `str`, `repr` and `ascii` of any value. */
#ifndef PY_REPR_H
#define PY_REPR_H

#include "object.h"

struct py_builder;

py_ref py_to_str(py_context *cx, py_value value);
py_ref py_repr(py_context *cx, py_value value);
py_ref py_ascii(py_context *cx, py_value value);
void py_put_repr(struct py_builder *out, py_value value);
bool py_is_printable(uint32_t code);

#endif
