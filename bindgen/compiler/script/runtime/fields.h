/* `str.format` and `str.format_map`. */
#ifndef PY_FIELDS_H
#define PY_FIELDS_H

#include "text.h"

py_ref py_str_format(py_context *cx, py_ref text, py_ref positional, py_ref named);
py_ref py_str_format_map(py_context *cx, py_ref text, py_value named);

#endif
