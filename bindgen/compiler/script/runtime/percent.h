/* Formatting in the manner of printf. */
#ifndef PY_PERCENT_H
#define PY_PERCENT_H

#include "object.h"

/* `text % values`, for a str or bytes. */
py_ref py_percent(py_context *cx, py_ref text, py_value values);

#endif
