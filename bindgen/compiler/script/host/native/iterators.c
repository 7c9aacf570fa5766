/* Compiled generators in Python, and Python's iterators in compiled code. Both are lazy. */
#include "host_bridge.h"

/* How many items of its arguments a generator may compare at each step. */
enum { STEP_CREDIT = 1024 };

typedef struct Generator {
    PyObject ob_base;
    Program *program;
    py_ref native; /* Null once it has ended. */
    links arguments;
    int64_t work, credit, took;
    bool running;
} Generator;

PyObject *host_generator_out(crossing *c, py_ref native) {
    Generator *self = (Generator *)GeneratorType.tp_alloc(&GeneratorType, 0);
    if (self) self->program = (Program *)Py_NewRef(c->program), self->native = py_retain(native);
    return (PyObject *)self;
}

bool host_generator_keep(crossing *c, PyObject *generator) {
    Generator *self = (Generator *)generator;
    if (Py_REFCNT(generator) > 1) return true;
    if ((self->work = links_keep(c)) < 0) return false;
    self->arguments = *c->own, *c->own = (links){0};
    return true;
}

static crossing with_arguments(Generator *self) {
    crossing c = host_crossing(self->program, &self->arguments);
    c.lasting = true;
    return c;
}

static bool end(Generator *self) {
    crossing c = with_arguments(self);
    PyObject *class, *error, *traceback;
    bool done;
    PyErr_Fetch(&class, &error, &traceback);
    py_replace(c.cx, &self->native, NULL);
    done = host_update_lent(self->program) && links_pull(&c);
    links_free(self->program, &self->arguments);
    if (class) PyErr_Restore(class, error, traceback);
    return done;
}

static PyObject *step(Generator *self) {
    const py_type *type = self->native->type;
    links own = {0};
    crossing kept = with_arguments(self), c = host_crossing(self->program, &own);
    bool compare = (self->credit += STEP_CREDIT) >= self->work, more;
    PyObject *item = NULL;
    py_ref error;
    py_slot slot;
    unlocked state;
    if (compare) self->credit = 0;
    if (!host_collect_lent(self->program) || (compare && !links_push(&kept))) return NULL;
    state = host_unlock(&self->took);
    more = type->next(c.cx, self->native, &slot);
    host_relock(state, &self->took);
    error = c.cx->error, c.cx->error = NULL;
    c.earlier = &self->arguments;
    if (host_update_lent(self->program) && (!compare || links_pull(&kept))) {
        if (error)
            c.cx->error = py_retain(error), host_raise(&c);
        else if (more)
            item = host_out(&c, py_view(type->item, slot));
    }
    if (compare) {
        self->work = 0;
        for (int64_t i = 0; i < self->arguments.count; i++) self->work += self->arguments.all[i]->size + 1;
    }
    if (more && !error) py_release_slot(c.cx, type->item, slot);
    py_release(c.cx, error);
    links_free(self->program, &own);
    if (!item) end(self);
    return item;
}

static bool enter(Generator *self) {
    if (!self->running) return host_enter(self->program);
    return PyErr_Format(PyExc_ValueError, "generator already executing");
}

static PyObject *generator_next(Generator *self) {
    PyObject *item = NULL;
    if (!enter(self)) return NULL;
    self->running = true;
    if (self->native) item = step(self);
    self->running = false;
    host_leave(self->program);
    return item;
}

static PyObject *generator_close(Generator *self, PyObject *Py_UNUSED(nothing)) {
    bool done;
    if (!enter(self)) return NULL;
    done = host_collect_lent(self->program) && end(self);
    host_leave(self->program);
    return done ? Py_NewRef(Py_None) : NULL;
}

static int generator_traverse(Generator *self, visitproc visit, void *arg) {
    Py_VISIT(self->program);
    return links_traverse(&self->arguments, visit, arg);
}

/* Waiting for the turn here could deadlock, since this runs wherever the last reference goes. */
static void generator_finalize(Generator *self) {
    PyObject *class, *error, *traceback;
    if (!self->native || !host_try_enter(self->program)) return;
    PyErr_Fetch(&class, &error, &traceback);
    if (self->program->depth == 1 && !(host_collect_lent(self->program) && end(self)))
        PyErr_WriteUnraisable(NULL);
    host_leave(self->program);
    PyErr_Restore(class, error, traceback);
}

static void generator_free(Generator *self) {
    if (PyObject_CallFinalizerFromDealloc((PyObject *)self)) return;
    PyObject_GC_UnTrack(self);
    host_drop(self->program, self->native);
    links_free(self->program, &self->arguments);
    Py_DECREF(self->program);
    Py_TYPE(self)->tp_free(self);
}

static PyMethodDef generator_methods[] = {{"close", (PyCFunction)generator_close, METH_NOARGS, NULL}, {0}};

PyTypeObject GeneratorType = {
    .ob_base = {PyObject_HEAD_INIT(NULL) 0},
    .tp_name = "bindgen.generator",
    .tp_basicsize = sizeof(Generator),
    .tp_flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_HAVE_GC,
    .tp_traverse = (traverseproc)generator_traverse,
    .tp_finalize = (destructor)generator_finalize,
    .tp_dealloc = (destructor)generator_free,
    .tp_iter = PyObject_SelfIter,
    .tp_iternext = (iternextfunc)generator_next,
    .tp_methods = generator_methods,
};

typedef struct source {
    py_object head;
    Program *program; /* Borrowed. */
    PyObject *iterator;
} source;

/* Raises Python's error in compiled code, as the nearest class that it knows. If it comes out again, it is
 * the original that the caller sees. */
static void pass_error(crossing *c) {
    Program *program = c->program;
    PyObject *class, *error, *traceback, *place = NULL, *bases;
    const py_type *type;
    py_ref native;
    PyErr_Fetch(&class, &error, &traceback);
    PyErr_NormalizeException(&class, &error, &traceback);
    if (traceback) PyException_SetTraceback(error, traceback);
    bases = Py_TYPE(error)->tp_mro;
    for (Py_ssize_t i = 0; !place && i < PyTuple_GET_SIZE(bases); i++)
        place = PyDict_GetItem(program->classes, PyTuple_GET_ITEM(bases, i));
    type = place ? py_main.types[PyLong_AsLong(place)] : &py_BaseException;
    if ((native = host_error_in(c, error, type)))
        host_fill_native(c, error, native);
    else
        native = py_record_new(c->cx, type);
    PyErr_Clear();
    if (native) py_replace(c->cx, &c->cx->error, native);
    py_replace(c->cx, &program->passing, py_retain(native));
    Py_XSETREF(program->passing_python, error);
    Py_DECREF(class), Py_XDECREF(traceback);
}

static bool source_next(py_context *cx, py_ref object, py_slot *slot) {
    source *self = (source *)object;
    PyGILState_STATE lock = PyGILState_Ensure();
    links own = {0};
    crossing c = host_crossing(self->program, &own);
    PyObject *item = host_update_lent(self->program) ? PyIter_Next(self->iterator) : NULL;
    bool more = item && host_in(&c, item, object->type->item, slot);
    (void)cx;
    if (c.path) {
        PyObject *subject = PyUnicode_FromString("an iterator's"), *name = PyUnicode_FromString("item");
        if (subject && name) host_blame(&c, subject, name);
        Py_XDECREF(subject), Py_XDECREF(name);
    }
    if (PyErr_Occurred()) pass_error(&c);
    Py_XDECREF(item), Py_XDECREF(c.path);
    links_free(self->program, &own);
    PyGILState_Release(lock);
    return more;
}

static void source_clear(py_context *Py_UNUSED(cx), py_ref object) {
    PyGILState_STATE lock = PyGILState_Ensure();
    Py_CLEAR(((source *)object)->iterator);
    PyGILState_Release(lock);
}

py_type host_source_type(const py_type *generator) {
    return (py_type){.kind = PY_OPAQUE,
                     .name = "iterator",
                     .item = generator->item,
                     .next = source_next,
                     .clear = source_clear};
}

py_ref host_source_in(crossing *c, PyObject *value, const py_type *type) {
    PyObject *iterator = PyObject_GetIter(value);
    source *self;
    if (!iterator) return NULL;
    if (!(self = (source *)py_new(c->cx, &host_shape(c->program, type)->source, sizeof(source))))
        return Py_DECREF(iterator), host_raise(c), NULL;
    self->program = c->program, self->iterator = iterator;
    return (py_ref)self;
}
