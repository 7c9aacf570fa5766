/* Arrays cross without a copy, so each side sees what the other writes. */
#include "host_bridge.h"

#include "array.h"

static PyObject *numpy_attribute(const char *name) {
    PyObject *numpy = PyDict_GetItemString(PyImport_GetModuleDict(), "numpy");
    PyObject *found = numpy ? PyObject_GetAttrString(numpy, name) : NULL;
    return found || PyErr_Occurred() ? found : PyErr_Format(PyExc_ImportError, "NumPy is not loaded");
}

bool host_is_array(PyObject *value) {
    for (PyTypeObject *class = Py_TYPE(value); class; class = class->tp_base)
        if (!strcmp(class->tp_name, "numpy.ndarray")) return true;
    return false;
}

/* Compiled code may let go of it while other Python threads run. */
static void release_buffer(void *buffer) {
    PyGILState_STATE state = PyGILState_Ensure();
    PyBuffer_Release(buffer);
    PyMem_Free(buffer);
    PyGILState_Release(state);
}

static bool suits(const Py_buffer *buffer, const py_type *type) {
    const py_dtype *dtype = (const py_dtype *)type->item;
    const char *codes, *code = buffer->format + strspn(buffer->format, "<>=@");
    if (type->kind != PY_ARRAY || buffer->ndim != type->count || buffer->itemsize != dtype->size)
        return false;
    codes = dtype->letter == 'f'   ? "efd"
            : dtype->letter == 'i' ? "bhilq"
            : dtype->letter == 'u' ? "BHILQ"
                                   : "?";
    return *code && !code[1] && strchr(codes, *code);
}

static py_ref misfit(crossing *c, PyObject *value, const py_type *type) {
    PyObject *dtype = PyObject_GetAttrString(value, "dtype");
    PyObject *rank = dtype ? PyObject_GetAttrString(value, "ndim") : NULL;
    if (rank && type->kind == PY_ARRAY)
        host_refuse(c, PyExc_TypeError, "must be an array of %s with %d axes, not of %S with %S",
                    type->item->name, type->count, dtype, rank);
    else if (rank)
        host_refuse(c, PyExc_TypeError, "is an array of %S with %S axes, which the code does not use", dtype,
                    rank);
    Py_XDECREF(dtype), Py_XDECREF(rank);
    return NULL;
}

/* For one that is unaligned or byte-swapped. A write would not reach the original, so none is allowed. */
static py_ref copied_in(crossing *c, PyObject *value, const py_type *type) {
    PyObject *copy = PyObject_CallMethod(value, "astype", "s", type->item->name);
    py_ref array = copy ? host_array_in(c, copy, type) : NULL;
    Py_XDECREF(copy);
    if (array) PY_ARRAY_OF(array)->read_only = true;
    return array;
}

py_ref host_array_in(crossing *c, PyObject *value, const py_type *type) {
    int64_t shape[PY_MOST_AXES];
    host_link *link = c->lasting ? NULL : links_find(c->own, value, false);
    Py_buffer *buffer;
    py_ref array;
    if (link && link->native->type == type) return py_retain(link->native);
    if (!host_is_array(value)) return host_misfit(c, value, type), NULL;
    if (!(buffer = PyMem_Malloc(sizeof *buffer))) return PyErr_NoMemory(), NULL;
    if (PyObject_GetBuffer(value, buffer, PyBUF_RECORDS_RO))
        return PyErr_Clear(), PyMem_Free(buffer), misfit(c, value, type);
    for (int at = 0; type->kind == PY_ANY && at < py_main.type_count; at++)
        if (suits(buffer, py_main.types[at])) type = py_main.types[at];
    if (!suits(buffer, type)) return release_buffer(buffer), misfit(c, value, type);
    if (*buffer->format == '>' || *buffer->format == '=')
        return release_buffer(buffer), copied_in(c, value, type);
    for (int axis = 0; axis < type->count; axis++) shape[axis] = buffer->shape[axis];
    if (!(array = py_array_adopt(c->cx, type, shape, buffer->buf, release_buffer, buffer)))
        return host_raise(c), NULL;
    for (int axis = 0; axis < type->count; axis++) PY_STRIDES(array)[axis] = buffer->strides[axis];
    PY_ARRAY_OF(array)->read_only = buffer->readonly;
    if (!c->lasting && !link && !links_add(c->own, value, array)) py_replace(c->cx, &array, NULL);
    return array;
}

/* The base of a NumPy array whose elements are those of a compiled one. */
typedef struct Elements {
    PyObject ob_base;
    Program *program;
    py_ref array;
} Elements;

static void elements_free(PyObject *object) {
    Elements *self = (Elements *)object;
    host_drop(self->program, self->array);
    Py_DECREF(self->program);
    PyObject_Free(object);
}

static int elements_buffer(PyObject *object, Py_buffer *buffer, int flags) {
    static char codes[3][4][2] = {{"b", "h", "i", "l"}, {"B", "H", "I", "L"}, {"?", "e", "f", "d"}};
    py_array *array = PY_ARRAY_OF(((Elements *)object)->array);
    const py_dtype *dtype = array->dtype;
    if ((flags & PyBUF_RECORDS_RO) != PyBUF_RECORDS_RO || ((flags & PyBUF_WRITABLE) && array->read_only))
        return buffer->obj = NULL, PyErr_SetString(PyExc_BufferError, "ask the array for its buffer"), -1;
    *buffer = (Py_buffer){
        .buf = array->data,
        .obj = Py_NewRef(object),
        .len = py_array_size(&array->head) * dtype->size,
        .itemsize = dtype->size,
        .readonly = array->read_only,
        .ndim = array->rank,
        .format = codes[dtype->letter == 'i'   ? 0
                        : dtype->letter == 'u' ? 1
                                               : 2][__builtin_ctz(dtype->size)],
        .shape = (Py_ssize_t *)array->axes,
        .strides = (Py_ssize_t *)array->axes + array->rank,
    };
    return 0;
}

static PyBufferProcs elements_procs = {.bf_getbuffer = elements_buffer};
static PyTypeObject ElementsType = {
    .ob_base = PyVarObject_HEAD_INIT(NULL, 0).tp_name = "bindgen.Elements",
    .tp_basicsize = sizeof(Elements),
    .tp_dealloc = elements_free,
    .tp_as_buffer = &elements_procs,
    .tp_flags = Py_TPFLAGS_DEFAULT,
};

PyObject *host_array_out(crossing *c, py_ref array) {
    PyObject *wrap, *result;
    Elements *elements;
    bool shared = array->count != 1;
    if (PY_ARRAY_OF(array)->release == release_buffer)
        return Py_NewRef(((Py_buffer *)PY_ARRAY_OF(array)->memory)->obj);
    if (PyType_Ready(&ElementsType) || !(elements = PyObject_New(Elements, &ElementsType))) return NULL;
    elements->program = (Program *)Py_NewRef(c->program), elements->array = py_retain(array);
    wrap = numpy_attribute("asarray");
    result = wrap ? PyObject_CallOneArg(wrap, (PyObject *)elements) : NULL;
    Py_XDECREF(wrap), Py_DECREF(elements);
    if (result && shared && !c->lasting && !links_add(c->own, result, array)) Py_CLEAR(result);
    return result;
}

bool host_array_pull(crossing *Py_UNUSED(c), host_link *Py_UNUSED(link)) { return true; }
