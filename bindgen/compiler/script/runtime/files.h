/* Reading files. A `path` is bytes, and `shown` is the str that an error names. */
#ifndef PY_FILES_H
#define PY_FILES_H

#include "text.h"

/* As `library/files.py` numbers them. */
enum { PY_NO_FILE, PY_REGULAR_FILE, PY_FOLDER, PY_OTHER_FILE };

py_ref py_file_read(py_context *cx, py_ref path, py_ref shown);
/* It raises if it cannot tell, unless `shown` is null. */
int64_t py_file_kind(py_context *cx, py_ref path, py_ref shown);
/* The absolute path with no links, or null with no error if nothing is there. */
py_ref py_file_place(py_context *cx, py_ref path);

#endif
