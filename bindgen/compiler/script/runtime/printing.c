#include "printing.h"

#include <stdio.h>

void (*py_printer)(py_context *, py_ref, bool, bool);

void py_print(py_context *cx, py_ref text, bool to_stderr, bool flush) {
    FILE *stream = to_stderr ? stderr : stdout;
    py_ref bytes;
    if (py_printer) {
        py_printer(cx, text, to_stderr, flush);
        return;
    }
    if (!(bytes = py_str_to_utf8(cx, text))) return;
    /* The caller's own output does not go through this buffer, so nothing may wait in it. */
    if (fwrite(PY_NARROW_DATA(bytes), 1, (size_t)PY_LENGTH(bytes), stream) < (size_t)PY_LENGTH(bytes) ||
        fflush(stream))
        py_raise(cx, &py_OSError, "cannot write to standard %s", to_stderr ? "error" : "output");
    py_release(cx, bytes);
}
