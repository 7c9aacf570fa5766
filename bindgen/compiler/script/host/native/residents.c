/* Instances of a scripted class. The record lives here, and its Python object has only a handle. */
#include "host_bridge.h"

typedef struct Handle {
    PyObject ob_base;
    Program *program;
    py_ref record;
    PyObject *address, *owner; /* Its key and its value in `Program.residents`. */
} Handle;

PyObject *host_handle_name;

static bool attach(Program *program, PyObject *python, py_ref record) {
    Handle *handle = (Handle *)HandleType.tp_alloc(&HandleType, 0);
    bool done;
    if (!handle) return false;
    handle->program = (Program *)Py_NewRef(program), handle->record = py_retain(record);
    done = (handle->address = PyLong_FromVoidPtr(record)) &&
           (handle->owner = PyWeakref_NewRef(python, NULL)) &&
           !PyDict_SetItem(program->residents, handle->address, handle->owner) &&
           !PyObject_GenericSetAttr(python, host_handle_name, (PyObject *)handle);
    Py_DECREF(handle);
    return done;
}

py_ref host_resident_in(crossing *c, PyObject *value, const py_type *type) {
    PyObject *handle = PyObject_GenericGetAttr(value, host_handle_name);
    py_ref record;
    bool done;
    if (handle) {
        done = Py_IS_TYPE(handle, &HandleType) && ((Handle *)handle)->program == c->program;
        record = done ? ((Handle *)handle)->record : NULL;
        Py_DECREF(handle);
        return done || host_misfit(c, value, type) ? record : NULL;
    }
    PyErr_Clear();
    if (!(record = py_record_new(c->cx, type))) return host_raise(c), NULL;
    done = attach(c->program, value, record);
    py_release(c->cx, record);
    return done ? record : NULL;
}

PyObject *host_resident_out(crossing *c, py_ref record) {
    PyObject *address = PyLong_FromVoidPtr(record), *owner, *python, *nothing;
    if (!address) return NULL;
    owner = PyDict_GetItem(c->program->residents, address);
    Py_DECREF(address);
    if (owner) {
        if ((python = PyObject_CallNoArgs(owner)) != Py_None) return python;
        Py_DECREF(python);
    }
    nothing = PyTuple_New(0);
    python =
        PyBaseObject_Type.tp_new((PyTypeObject *)host_shape(c->program, record->type)->python, nothing, NULL);
    Py_DECREF(nothing);
    if (python && !attach(c->program, python, record)) Py_CLEAR(python);
    return python;
}

static const py_field *field_of(crossing *c, PyObject *python, PyObject *name, py_ref *record) {
    PyObject *place = PyDict_GetItem(c->program->classes, (PyObject *)Py_TYPE(python));
    const py_type *type = place ? py_main.types[PyLong_AsLong(place)] : NULL;
    const shape *known = type ? host_shape(c->program, type) : NULL;
    Py_ssize_t at;
    if (!known || !known->resident)
        return (py_field *)PyErr_Format(PyExc_TypeError, "not a scripted instance");
    if ((at = PySequence_Index(known->names, name)) < 0) return NULL;
    return (*record = host_resident_in(c, python, type)) ? &type->fields[at] : NULL;
}

static PyObject *missing(py_ref record, PyObject *name) {
    return PyErr_Format(PyExc_AttributeError, "'%s' object has no attribute '%U'", record->type->name, name);
}

PyObject *host_get(Program *program, PyObject *arguments) {
    PyObject *name, *python, *value = NULL;
    const py_field *field;
    py_ref record;
    crossing c;
    if (!PyArg_ParseTuple(arguments, "UO", &name, &python) || !host_enter(program)) return NULL;
    c = host_crossing(program, &program->lent);
    if ((program->lent.count < program->lent_limit || host_collect_lent(program)) &&
        (field = field_of(&c, python, name, &record)))
        value = host_assigned(record, field->slot)
                    ? host_out(&c, py_view(field->type, PY_FIELD(record, field->slot)))
                    : missing(record, name);
    Py_XDECREF(c.path);
    host_leave(program);
    return value;
}

static bool assign(crossing *c, py_ref record, const py_field *field, PyObject *name, PyObject *value) {
    uint64_t bit = UINT64_C(1) << field->slot % 64, *assigned = &PY_RECORD_OF(record)->assigned;
    py_slot slot = {0}, old;
    if (!value && !(*assigned & bit)) return missing(record, name);
    if (value && !host_in(c, value, field->type, &slot)) {
        PyObject *subject = c->path ? PyUnicode_FromFormat("%s attribute", record->type->name) : NULL;
        if (subject) host_blame(c, subject, name);
        Py_XDECREF(subject);
        return false;
    }
    old = PY_FIELD(record, field->slot), PY_FIELD(record, field->slot) = slot;
    *assigned = value ? *assigned | bit : *assigned & ~bit;
    py_release_slot(c->cx, field->type, old);
    return true;
}

PyObject *host_set(Program *program, PyObject *arguments) {
    PyObject *name, *python, *value = NULL;
    const py_field *field;
    py_ref record;
    crossing c;
    bool done;
    if (!PyArg_ParseTuple(arguments, "UO|O", &name, &python, &value) || !host_enter(program)) return NULL;
    c = host_crossing(program, &program->lent);
    if ((done = program->lent.count < program->lent_limit || host_collect_lent(program))) {
        int64_t before = program->lent.count;
        done = (field = field_of(&c, python, name, &record)) && assign(&c, record, field, name, value);
        if (!done) links_truncate(program, &program->lent, before);
    }
    Py_XDECREF(c.path);
    host_leave(program);
    return done ? Py_NewRef(Py_None) : NULL;
}

static int handle_traverse(Handle *self, visitproc visit, void *arg) {
    Py_VISIT(self->program);
    return 0;
}

static void handle_free(Handle *self) {
    Program *program = self->program;
    PyObject *class, *error, *traceback;
    PyObject_GC_UnTrack(self);
    PyErr_Fetch(&class, &error, &traceback);
    if (self->owner && PyDict_GetItem(program->residents, self->address) == self->owner)
        PyDict_DelItem(program->residents, self->address);
    host_drop(program, self->record);
    if (host_try_enter(program)) host_leave(program);
    PyErr_Restore(class, error, traceback);
    Py_XDECREF(self->address), Py_XDECREF(self->owner), Py_DECREF(program);
    Py_TYPE(self)->tp_free(self);
}

PyTypeObject HandleType = {
    .ob_base = {PyObject_HEAD_INIT(NULL) 0},
    .tp_name = "bindgen.Handle",
    .tp_basicsize = sizeof(Handle),
    .tp_flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_HAVE_GC,
    .tp_traverse = (traverseproc)handle_traverse,
    .tp_dealloc = (destructor)handle_free,
};
