/* The module, and a program with its state. Threads take turns at it, and a turn may be taken again within
 * itself, since converting a value can run any Python. */
#include "host_bridge.h"
#include "state.h"

#include <time.h>

enum { LONG_CALL = 20000 /* nanoseconds */ };

static bool has_turn(const Program *self) {
    return self->depth && self->owner == (unsigned long)pthread_self();
}

static bool begin_turn(Program *self) {
    if (!self->world || !(self->cx = py_enter(self->world))) return pthread_mutex_unlock(&self->turn), false;
    self->owner = (unsigned long)pthread_self(), self->depth = 1;
    return true;
}

bool host_try_enter(Program *self) {
    if (has_turn(self)) return self->depth++, true;
    return !pthread_mutex_trylock(&self->turn) && begin_turn(self);
}

bool host_enter(Program *self) {
    PyThreadState *thread;
    if (host_try_enter(self)) return true;
    thread = PyEval_SaveThread();
    pthread_mutex_lock(&self->turn);
    PyEval_RestoreThread(thread);
    if (begin_turn(self)) return true;
    return self->world ? PyErr_NoMemory() : PyErr_Format(PyExc_ValueError, "the compiled program is closed");
}

void host_leave(Program *self) {
    if (self->depth > 1) {
        self->depth--;
        return;
    }
    while (self->dropped_count || self->passing) {
        py_replace(self->cx, &self->passing, NULL);
        Py_CLEAR(self->passing_python);
        if (self->dropped_count) py_release(self->cx, self->dropped[--self->dropped_count]);
    }
    py_leave(self->cx);
    self->cx = NULL, self->depth = 0;
    pthread_mutex_unlock(&self->turn);
}

void host_drop(Program *self, py_ref object) {
    if (!object || !self->world) return;
    if (has_turn(self)) return py_release(self->cx, object);
    if (!(self->dropped_count & (self->dropped_count - 1))) {
        py_ref *more = PyMem_Realloc(self->dropped, 2 * (size_t)(self->dropped_count + 1) * sizeof *more);
        if (!more) return;
        self->dropped = more;
    }
    self->dropped[self->dropped_count++] = object;
}

static int64_t now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * INT64_C(1000000000) + time.tv_nsec;
}

/* Taking the lock back from a busy thread costs milliseconds, which short calls cannot afford. */
unlocked host_unlock(const int64_t *took) {
    unlocked state = {0};
    if (!PyThreadState_Next(PyInterpreterState_ThreadHead(PyInterpreterState_Main()))) return state;
    if (!*took || *took > LONG_CALL) state.thread = PyEval_SaveThread();
    state.start = now();
    return state;
}

void host_relock(unlocked state, int64_t *took) {
    int64_t end = state.start ? now() : 0;
    if (state.thread) PyEval_RestoreThread(state.thread);
    if (state.start) *took = *took / 2 + (end - state.start) / 2 + 1;
}

const shape *host_shape(const Program *self, const py_type *type) {
    static const shape unknown;
    if (type->number) return &self->shapes[type->number - 1];
    for (int i = 0; i < py_main.type_count; i++)
        if (py_main.types[i] == type) return &self->shapes[i];
    return type->base ? host_shape(self, type->base) : &unknown;
}

static bool describe(shape *known, const py_type *type, PyObject *row) {
    int resident, function;
    if (!PyArg_ParseTuple(row, "UOOpp", &known->text, &known->python, &known->make, &resident, &function))
        return false;
    if (known->python == Py_None) known->python = NULL;
    if (known->make == Py_None) known->make = NULL;
    known->resident = resident, known->sealed = function && type->kind == PY_DICT;
    if (type->kind == PY_GENERATOR) known->source = host_source_type(type);
    if (function && type->count) known->python = NULL; /* A closure is more than its function. */
    if (type->kind != PY_RECORD || function) return true;
    if (!(known->names = PyTuple_New(type->count))) return false;
    for (int i = 0; i < type->count; i++) {
        PyObject *name = PyUnicode_InternFromString(type->fields[i].name ? type->fields[i].name : "");
        if (!name) return false;
        PyTuple_SET_ITEM(known->names, i, name);
    }
    return true;
}

static void note_member(void *state, py_ref object) {
    crossing *c = state;
    PyObject *member;
    if (!(object->type->flags & PY_ENUM) || PyErr_Occurred()) return;
    if ((member = host_out(c, py_of(object)))) links_add(&c->program->singles, member, object);
    Py_XDECREF(member);
}

static bool load(Program *self, const char *state, Py_ssize_t size, PyObject *ops, const char *folder,
                 int threads) {
    links own = {0};
    crossing c = host_crossing(self, &own);
    PyObject *slot, *op;
    py_ref globals = py_load_objects(c.cx, &py_main, (const uint8_t *)state, size, note_member, &c);
    if (globals) py_set_globals(c.cx, globals, false), host_open_ops(c.cx, folder, threads);
    if (c.cx->error) host_raise(&c);
    for (Py_ssize_t at = 0; !PyErr_Occurred() && PyDict_Next(ops, &at, &slot, &op);)
        links_add(&self->singles, op, PY_FIELD(globals, PyLong_AsLong(slot)).o);
    links_free(self, &own);
    return !PyErr_Occurred();
}

static PyObject *program_new(PyTypeObject *class, PyObject *arguments, PyObject *Py_UNUSED(keywords)) {
    PyObject *described, *classes, *functions, *errors, *stand_ins, *tracers, *ops;
    const char *state, *folder;
    Py_ssize_t size;
    int threads;
    bool done = true;
    Program *self;
    if (!PyArg_ParseTuple(arguments, "O!O!O!OOO!y#O!yi", &PyTuple_Type, &described, &PyDict_Type, &classes,
                          &PyDict_Type, &functions, &errors, &stand_ins, &PyList_Type, &tracers, &state,
                          &size, &PyDict_Type, &ops, &folder, &threads))
        return NULL;
    if (PyTuple_GET_SIZE(described) != py_main.type_count)
        return PyErr_Format(PyExc_ValueError, "the types are those of another program");
    if (!(self = (Program *)class->tp_alloc(class, 0))) return NULL;
    pthread_mutex_init(&self->turn, NULL);
    self->described = Py_NewRef(described), self->classes = Py_NewRef(classes),
    self->functions = Py_NewRef(functions);
    self->errors = Py_NewRef(errors), self->stand_ins = Py_NewRef(stand_ins),
    self->tracers = Py_NewRef(tracers);
    self->residents = PyDict_New();
    self->shapes = PyMem_Calloc((size_t)py_main.type_count + 1, sizeof(shape));
    self->world = py_world_new();
    if (!self->residents || !self->shapes || !self->world) done = PyErr_NoMemory();
    for (int i = 0; done && i < py_main.type_count; i++)
        done = describe(&self->shapes[i], py_main.types[i], PyTuple_GET_ITEM(described, i));
    if (done && (done = host_enter(self))) {
        done = load(self, state, size, ops, folder, threads);
        host_leave(self);
    }
    if (!done) Py_CLEAR(self);
    return (PyObject *)self;
}

static int program_traverse(Program *self, visitproc visit, void *arg) {
    int stop = links_traverse(&self->singles, visit, arg);
    Py_VISIT(self->described);
    Py_VISIT(self->classes);
    Py_VISIT(self->functions);
    Py_VISIT(self->errors);
    Py_VISIT(self->stand_ins);
    return stop ? stop : links_traverse(&self->lent, visit, arg);
}

static PyObject *program_close(Program *self, PyObject *Py_UNUSED(nothing)) {
    if (!self->depth && host_try_enter(self)) {
        links_free(self, &self->lent), links_free(self, &self->singles);
        host_leave(self);
        py_world_free(self->world);
        self->world = NULL;
    }
    Py_RETURN_NONE;
}

/* Its handles, generators and functions each keep it alive, so nothing native outlasts it. */
static void program_free(Program *self) {
    PyObject_GC_UnTrack(self);
    Py_DECREF(program_close(self, NULL));
    for (int i = 0; self->shapes && i < py_main.type_count; i++) Py_XDECREF(self->shapes[i].names);
    PyMem_Free(self->shapes), PyMem_Free(self->dropped);
    Py_XDECREF(self->described), Py_XDECREF(self->classes), Py_XDECREF(self->residents);
    Py_XDECREF(self->functions), Py_XDECREF(self->errors), Py_XDECREF(self->stand_ins),
        Py_XDECREF(self->tracers);
    pthread_mutex_destroy(&self->turn);
    Py_TYPE(self)->tp_free(self);
}

static PyMethodDef program_methods[] = {
    {"close", (PyCFunction)program_close, METH_NOARGS, "Frees its state, unless a call is under way."},
    {"get", (PyCFunction)host_get, METH_VARARGS, "get(name, resident)"},
    {"set", (PyCFunction)host_set, METH_VARARGS,
     "set(name, resident[, value]): deletes if there is no value"},
    {0},
};

PyTypeObject ProgramType = {
    .ob_base = {PyObject_HEAD_INIT(NULL) 0},
    .tp_name = "bindgen.Program",
    .tp_basicsize = sizeof(Program),
    .tp_flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_HAVE_GC,
    .tp_new = program_new,
    .tp_traverse = (traverseproc)program_traverse,
    .tp_dealloc = (destructor)program_free,
    .tp_methods = program_methods,
};

static int fill_module(PyObject *module) {
    if (!host_handle_name && !(host_handle_name = PyUnicode_InternFromString("__bindgen_handle__")))
        return -1;
    return -(PyType_Ready(&HandleType) || PyType_Ready(&GeneratorType) ||
             PyModule_AddType(module, &ProgramType) || PyModule_AddType(module, &FunctionType));
}

static PyModuleDef_Slot module_slots[] = {{Py_mod_exec, fill_module}, {0}};
static PyModuleDef module = {PyModuleDef_HEAD_INIT, .m_name = "program", .m_slots = module_slots};

PyMODINIT_FUNC PyInit_program(void) { return PyModuleDef_Init(&module); }
