/* For a program that has no arrays. */
#include "host_bridge.h"

bool host_is_array(PyObject *Py_UNUSED(value)) { return false; }

py_ref host_array_in(crossing *c, PyObject *value, const py_type *type) {
    host_misfit(c, value, type);
    return NULL;
}

PyObject *host_array_out(crossing *Py_UNUSED(c), py_ref Py_UNUSED(array)) {
    return PyErr_Format(PyExc_SystemError, "the program was built without arrays");
}

bool host_array_pull(crossing *Py_UNUSED(c), host_link *Py_UNUSED(link)) { return true; }
