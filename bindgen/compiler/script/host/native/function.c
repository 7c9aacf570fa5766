/* An entry of the program, as a Python callable. */
#include "host_bridge.h"

typedef struct Function {
    PyObject ob_base;
    vectorcallfunc call;
    Program *program;
    const py_entry *entry;
    PyObject *names;    /* Of the parameters. */
    PyObject *defaults; /* A dict, by name. */
    PyObject *lenient;  /* A byte for each parameter. */
    PyObject *subject;  /* Such as "f() argument". */
    PyObject *bind;     /* Gives a tuple of every argument, or raises. For all but the usual calls. */
    PyObject *attributes, *weak_references;
    int unnamed, positional; /* How many cannot be given by name, and can be by position: -1 with `*args`. */
    int64_t took;
} Function;

/* Fills `all` with borrowed references, if the call is a usual one. */
static bool arrange(Function *self, PyObject *const *given, Py_ssize_t count, PyObject *keywords,
                    PyObject **all) {
    int total = self->entry->count;
    if (count > self->positional) return false;
    for (int i = 0; i < total; i++) all[i] = i < count ? given[i] : NULL;
    for (Py_ssize_t k = 0; keywords && k < PyTuple_GET_SIZE(keywords); k++) {
        int i = self->unnamed;
        while (i < total && PyTuple_GET_ITEM(self->names, i) != PyTuple_GET_ITEM(keywords, k)) i++;
        if (i == total || all[i]) return false;
        all[i] = given[count + k];
    }
    for (Py_ssize_t i = count; i < total; i++)
        if (!all[i] && !(all[i] = PyDict_GetItem(self->defaults, PyTuple_GET_ITEM(self->names, i))))
            return false;
    return true;
}

/* Whether a method gives one of its resident's attributes, which then stays linked as the attribute would. */
static bool is_attribute(Function *self, const py_slot *arguments, py_slot result) {
    const py_entry *entry = self->entry;
    const py_type *type;
    if (!entry->count || entry->parameters[0].type->kind != PY_RECORD || !py_is_ref(entry->result))
        return false;
    type = arguments[0].o->type;
    if (!result.o || result.o->count == 1 || !host_shape(self->program, type)->resident) return false;
    for (int i = 0; i < type->count; i++)
        if (py_is_ref(type->fields[i].type) && PY_FIELD(arguments[0].o, type->fields[i].slot).o == result.o)
            return true;
    return false;
}

static PyObject *finish(Function *self, crossing *c, const py_slot *arguments, py_slot result) {
    const py_type *type = self->entry->result;
    py_ref error = c->cx->error;
    PyObject *python = NULL;
    c->cx->error = NULL;
    if (host_update_lent(self->program) && (!c->own->count || links_pull(c))) {
        crossing lending = host_crossing(self->program, &self->program->lent);
        if (error)
            c->cx->error = py_retain(error), host_raise(c);
        else
            python = host_out(is_attribute(self, arguments, result) ? &lending : c, py_view(type, result));
    }
    if (python && Py_IS_TYPE(python, &GeneratorType) && !host_generator_keep(c, python)) Py_CLEAR(python);
    if (error)
        py_release(c->cx, error);
    else
        py_release_slot(c->cx, type, result);
    return python;
}

static PyObject *run(Function *self, PyObject *const *given) {
    const py_entry *entry = self->entry;
    py_slot arguments[entry->count + 1];
    PyObject *result = NULL;
    links own = {0};
    crossing c;
    int ready = 0;
    if (!host_enter(self->program)) return NULL;
    c = host_crossing(self->program, &own);
    if (!host_collect_lent(self->program)) goto done;
    for (; ready < entry->count; ready++) {
        c.lenient = PyBytes_AS_STRING(self->lenient)[ready];
        if (host_in(&c, given[ready], entry->parameters[ready].type, &arguments[ready])) continue;
        host_blame(&c, self->subject, PyTuple_GET_ITEM(self->names, ready));
        goto done;
    }
    {
        unlocked state = host_unlock(&self->took);
        py_slot native = entry->call(c.cx, arguments);
        host_relock(state, &self->took);
        result = finish(self, &c, arguments, native);
    }
done:
    while (ready--) py_release_slot(c.cx, entry->parameters[ready].type, arguments[ready]);
    if (own.all) links_free(self->program, &own);
    host_leave(self->program);
    return result;
}

static PyObject *call_directly(Function *self, PyObject *const *given, Py_ssize_t count, PyObject *keywords) {
    PyObject *all[self->entry->count + 1], *bound, *result;
    if (!keywords && count == self->entry->count && count == self->positional) return run(self, given);
    if (arrange(self, given, count, keywords, all)) return run(self, all);
    if (!(bound = PyObject_Vectorcall(self->bind, given, (size_t)count, keywords))) return NULL;
    result = run(self, PySequence_Fast_ITEMS(bound));
    Py_DECREF(bound);
    return result;
}

static PyObject *call(PyObject *callable, PyObject *const *given, size_t count, PyObject *keywords) {
    Function *self = (Function *)callable;
    PyObject *traced, *result;
    if (!PyList_GET_SIZE(self->program->tracers))
        return call_directly(self, given, PyVectorcall_NARGS(count), keywords);
    if (!(traced = PyMethod_New(PyList_GET_ITEM(self->program->tracers, 0), callable))) return NULL;
    result = PyObject_Vectorcall(traced, given, count, keywords);
    Py_DECREF(traced);
    return result;
}

static PyObject *function_new(PyTypeObject *class, PyObject *arguments, PyObject *Py_UNUSED(keywords)) {
    Function made = {0}, *self;
    int entry;
    if (!PyArg_ParseTuple(arguments, "O!iO!O!SUOii", &ProgramType, &made.program, &entry, &PyTuple_Type,
                          &made.names, &PyDict_Type, &made.defaults, &made.lenient, &made.subject, &made.bind,
                          &made.unnamed, &made.positional))
        return NULL;
    if (entry < 0 || entry >= py_main.entry_count ||
        PyTuple_GET_SIZE(made.names) != py_main.entries[entry].count)
        return PyErr_Format(PyExc_ValueError, "the entry is that of another program");
    if (!(self = (Function *)class->tp_alloc(class, 0))) return NULL;
    made.ob_base = self->ob_base, made.call = call, made.entry = &py_main.entries[entry];
    Py_INCREF(made.program), Py_INCREF(made.names), Py_INCREF(made.defaults);
    Py_INCREF(made.lenient), Py_INCREF(made.subject), Py_INCREF(made.bind);
    *self = made;
    return (PyObject *)self;
}

static int function_traverse(Function *self, visitproc visit, void *arg) {
    Py_VISIT(self->program);
    Py_VISIT(self->defaults);
    Py_VISIT(self->bind);
    Py_VISIT(self->attributes);
    return 0;
}

static void function_free(Function *self) {
    PyObject_GC_UnTrack(self);
    if (self->weak_references) PyObject_ClearWeakRefs((PyObject *)self);
    Py_DECREF(self->program), Py_DECREF(self->names), Py_DECREF(self->defaults), Py_DECREF(self->lenient);
    Py_DECREF(self->subject), Py_DECREF(self->bind), Py_XDECREF(self->attributes);
    Py_TYPE(self)->tp_free(self);
}

static PyObject *function_get(PyObject *self, PyObject *instance, PyObject *Py_UNUSED(class)) {
    return instance && instance != Py_None ? PyMethod_New(self, instance) : Py_NewRef(self);
}

/* It is pickled by name, as a function is. */
static PyObject *function_name(PyObject *self, PyObject *Py_UNUSED(nothing)) {
    return PyObject_GetAttrString(self, "__qualname__");
}

static PyObject *function_original(PyObject *self, PyObject *Py_UNUSED(nothing)) {
    return PyObject_GetAttrString(self, "__wrapped__");
}

static PyObject *function_repr(PyObject *self) {
    PyObject *name = function_name(self, NULL);
    if (name) Py_SETREF(name, PyUnicode_FromFormat("<scripted function %S>", name));
    return name;
}

static PyMethodDef function_methods[] = {
    {"__reduce__", function_name, METH_NOARGS, NULL},
    {"__bindgen_original__", function_original, METH_NOARGS, NULL},
    {"__bindgen_run__", (PyCFunction)(void (*)(void))call_directly, METH_FASTCALL | METH_KEYWORDS,
     "Calls it, even during a trace."},
    {0},
};

static PyGetSetDef function_attributes[] = {
    {"__dict__", PyObject_GenericGetDict, PyObject_GenericSetDict, NULL, NULL},
    {0},
};

PyTypeObject FunctionType = {
    .ob_base = {PyObject_HEAD_INIT(NULL) 0},
    .tp_name = "bindgen.Function",
    .tp_basicsize = sizeof(Function),
    .tp_flags =
        Py_TPFLAGS_DEFAULT | Py_TPFLAGS_HAVE_GC | Py_TPFLAGS_HAVE_VECTORCALL | Py_TPFLAGS_METHOD_DESCRIPTOR,
    .tp_new = function_new,
    .tp_traverse = (traverseproc)function_traverse,
    .tp_dealloc = (destructor)function_free,
    .tp_call = PyVectorcall_Call,
    .tp_vectorcall_offset = offsetof(Function, call),
    .tp_dictoffset = offsetof(Function, attributes),
    .tp_weaklistoffset = offsetof(Function, weak_references),
    .tp_descr_get = function_get,
    .tp_repr = function_repr,
    .tp_methods = function_methods,
    .tp_getset = function_attributes,
};
