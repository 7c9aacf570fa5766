#ifndef PY_JSON_READING_H
#define PY_JSON_READING_H

#include "text.h"

/* `json.loads`. */
py_ref py_json_read(py_context *cx, py_ref text, bool strict);

#endif
