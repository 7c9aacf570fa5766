/* For a program that prints: its text goes to Python's streams, and so stays in order with Python's own. */
#include "printing.h"
#include "host_bridge.h"

static void print(py_context *cx, py_ref text, bool to_stderr, bool flush) {
    PyGILState_STATE lock = PyGILState_Ensure();
    const py_str *self = PY_STR_OF(text);
    PyObject *stream = Py_XNewRef(PySys_GetObject(to_stderr ? "stderr" : "stdout"));
    if (stream && stream != Py_None) {
        PyObject *python = PyUnicode_FromKindAndData(self->wide ? 4 : 1, self->data, self->size);
        if (python && !PyFile_WriteObject(python, stream, Py_PRINT_RAW) && flush)
            Py_XDECREF(PyObject_CallMethod(stream, "flush", NULL));
        Py_XDECREF(python);
    }
    if (PyErr_Occurred()) {
        bool encoding = PyErr_ExceptionMatches(PyExc_UnicodeError);
        PyErr_Clear();
        py_raise(cx, encoding ? &py_UnicodeEncodeError : &py_OSError, "the text could not be printed");
    }
    Py_XDECREF(stream);
    PyGILState_Release(lock);
}

__attribute__((constructor)) static void install(void) { py_printer = print; }
