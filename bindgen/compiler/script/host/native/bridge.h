/* Between CPython and one compiled program, whose descriptors say how each value crosses.
 *
 * Values are copied. A link pairs a Python object with its copy, which keeps identity and cycles, and lets a
 * change to either reach the other. A function that fails sets Python's error. */
#ifndef HOST_BRIDGE_H
#define HOST_BRIDGE_H

#define PY_SSIZE_T_CLEAN
#include <Python.h>
#include <pthread.h>

#include "text.h"
#include "world.h"

enum { DEEPEST = 10000, LONG_TEXT = 256 };

extern const py_program py_main;

/* What Python knows of a descriptor. The first three are borrowed from `Program.described`. */
typedef struct shape {
    PyObject *text;   /* The type, as it is written. */
    PyObject *python; /* Its class, or the function that it stands for. Null for a builtin one. */
    PyObject *make;   /* Makes an empty container if `python()` cannot, or revives a stand-in. */
    PyObject *names;  /* Of the descriptor's fields. */
    bool resident;    /* Its instances live here, and Python holds handles. */
    bool sealed;      /* It holds a closure, so only compiled code can make one. */
    py_type source;   /* Of a Python iterator that stands for this type of generator. */
} shape;

typedef struct host_link {
    PyObject *python;
    py_ref native;
    PyObject *held; /* What `python` held when the two last agreed. Null unless the link outlasts a call. */
    py_slot *seen;  /* Likewise for `native`. */
    int64_t size;   /* Of `seen`. */
    int64_t mark;
    bool changes; /* It is of a mutable type, and both sides have been filled. */
} host_link;

typedef struct links {
    host_link **all;
    int64_t count, room;
    struct {
        host_link **table;
        int64_t mask, count;
    } index[2]; /* By each side, once there are many and one has been looked for. */
} links;

typedef struct Program {
    PyObject ob_base;
    py_world *world;
    py_context *cx; /* While a thread has its turn. */
    pthread_mutex_t turn;
    unsigned long owner;
    int depth;
    shape *shapes;
    PyObject *described;
    PyObject *classes;        /* The place in `py_main.types` of each class, */
    PyObject *functions;      /* and of each function or class that is used as a value. */
    PyTypeObject *last_class; /* The last that was found among `classes`, */
    const py_type *last_type; /* and its descriptor. */
    PyObject *residents;      /* A weak reference to each resident's Python object, by its address. */
    PyObject *errors;         /* Makes an exception: see `host/errors.py`. */
    PyObject *stand_ins;      /* Lists what may stand for a value: see `host/stand_ins.py`. */
    PyObject *tracers;        /* A list, which is empty unless some thread is tracing. */
    links singles;            /* Enum members, functions and ops. */
    links lent;               /* Attributes of residents that Python may still hold. */
    int64_t lent_limit;
    py_ref *dropped; /* To be released in the next turn. */
    int64_t dropped_count;
    py_ref passing;           /* An error that a Python iterator raised, */
    PyObject *passing_python; /* and the original. */
} Program;

/* One conversion, or several that share their links. */
typedef struct crossing {
    Program *program;
    py_context *cx;
    links *own;     /* Takes the new links. */
    links *earlier; /* A generator's arguments, or null. */
    bool lasting;   /* The new links outlast the call. */
    bool lenient;   /* Any iterable will do for a list or set, and any mapping for a dict. */
    int depth;
    PyObject *path; /* After a misfit, the way to it from the value, such as `[3].name`. */
} crossing;

/* program.c */
extern PyTypeObject ProgramType;
bool host_enter(Program *program);
bool host_try_enter(Program *program);
void host_leave(Program *program);
/* Releases it now if this thread has the turn, and otherwise in the next. */
void host_drop(Program *program, py_ref object);
const shape *host_shape(const Program *program, const py_type *type);
/* Lets other Python threads run if the last call that was timed in `*took` was long. */
typedef struct unlocked {
    PyThreadState *thread;
    int64_t start;
} unlocked;
unlocked host_unlock(const int64_t *took);
void host_relock(unlocked state, int64_t *took);
void host_open_ops(py_context *cx, const char *folder, int threads);

static inline crossing host_crossing(Program *program, links *own) {
    return (crossing){.program = program, .cx = program->cx, .own = own, .lasting = own == &program->lent};
}

static inline bool host_is_error(const py_type *type) { return py_is_subclass(type, &py_BaseException); }

static inline bool host_assigned(py_ref record, int slot) {
    return PY_RECORD_OF(record)->assigned >> slot % 64 & 1;
}

/* inward.c. The slot is owned. */
bool host_in(crossing *c, PyObject *value, const py_type *type, py_slot *slot);
/* Fills an empty container or record. */
bool host_fill_native(crossing *c, PyObject *value, py_ref object);
py_ref host_error_in(crossing *c, PyObject *error, const py_type *type);
/* These return false. `host_blame` rewrites a misfit's message to start with `subject 'name[3]'`. */
bool host_misfit(crossing *c, PyObject *value, const py_type *type);
bool host_refuse(crossing *c, PyObject *class, const char *format, ...);
bool host_blame(crossing *c, PyObject *subject, PyObject *name);
bool host_descend(crossing *c);

/* outward.c. The value is borrowed. */
PyObject *host_out(crossing *c, py_value value);
/* Replaces the contents of `python` with those of `object`. */
bool host_fill_python(crossing *c, py_ref object, PyObject *python);
/* Moves the context's error to Python, and returns false. */
bool host_raise(crossing *c);

/* links.c */
host_link *links_find(links *self, const void *object, bool native);
host_link *links_add(links *self, PyObject *python, py_ref native);
/* Records that the two sides of a mutable object agree. */
bool links_settle(crossing *c, host_link *link);
void links_truncate(Program *program, links *self, int64_t count);
void links_free(Program *program, links *self);
int links_traverse(links *self, visitproc visit, void *arg);
/* Makes a call's links fit to outlast it, and gives the work of comparing them all, or -1. */
int64_t links_keep(crossing *c);
/* Carry changes among `c->own` to compiled code, and from it. */
bool links_push(crossing *c);
bool links_pull(crossing *c);
bool links_pull_one(crossing *c, host_link *link);
/* Pushes what has been lent, and forgets what Python no longer holds. */
bool host_collect_lent(Program *program);
bool host_update_lent(Program *program);

/* residents.c */
extern PyTypeObject HandleType;
extern PyObject *host_handle_name;
/* Borrowed. An object that has no record yet is given an empty one. */
py_ref host_resident_in(crossing *c, PyObject *value, const py_type *type);
PyObject *host_resident_out(crossing *c, py_ref record);
PyObject *host_get(Program *program, PyObject *arguments);
PyObject *host_set(Program *program, PyObject *arguments);

/* iterators.c */
extern PyTypeObject GeneratorType;
PyObject *host_generator_out(crossing *c, py_ref generator);
/* Gives it the links of the call that made it. */
bool host_generator_keep(crossing *c, PyObject *generator);
py_type host_source_type(const py_type *generator);
py_ref host_source_in(crossing *c, PyObject *value, const py_type *type);

/* function.c */
extern PyTypeObject FunctionType;

/* arrays.c if the program includes array.h, and otherwise no_arrays.c. `type` may be `py_any_type`. */
bool host_is_array(PyObject *value);
py_ref host_array_in(crossing *c, PyObject *value, const py_type *type);
PyObject *host_array_out(crossing *c, py_ref array);
/* Called after each call for the links to arrays that those two have added. */
bool host_array_pull(crossing *c, host_link *link);

#endif
