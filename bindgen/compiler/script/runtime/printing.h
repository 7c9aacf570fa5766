/* `print` */
#ifndef PY_PRINTING_H
#define PY_PRINTING_H

#include "text.h"

/* A host with streams of its own sets this before any call. Otherwise text goes to C's, as UTF-8. */
extern void (*py_printer)(py_context *, py_ref text, bool to_stderr, bool flush);

void py_print(py_context *cx, py_ref text, bool to_stderr, bool flush);

#endif
