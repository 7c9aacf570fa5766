#ifndef PY_JSON_WRITING_H
#define PY_JSON_WRITING_H

#include "text.h"

/* `json.dumps`. `indent` is a str or null. */
py_ref py_json_write(py_context *cx, py_value value, py_ref indent, py_ref comma, py_ref colon,
                     bool skip_keys, bool ascii, bool allow_nan, bool sort_keys);

#endif
