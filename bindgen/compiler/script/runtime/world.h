/* A compiled program, and the state that its calls share.
 *
 * State is frozen once it is loaded, so any number of calls may read it. The first call that changes it
 * waits for the others, and from then on calls take turns. */
#ifndef PY_WORLD_H
#define PY_WORLD_H

#include "errors.h"

typedef struct py_entry {
    const char *name;
    py_slot (*call)(py_context *, const py_slot *arguments);
    const py_type *result;
    const py_field *parameters;
    int count;
} py_entry;

typedef struct py_program {
    const py_entry *entries;
    int entry_count;
    const py_type *const *types;
    int type_count;
    const py_type *globals; /* A record with a field for each constant. */
} py_program;

typedef struct py_world py_world;

/* Null if there is no memory. */
py_world *py_world_new(void);
/* No call may be under way. */
void py_world_free(py_world *world);
/* Begins a call on this thread. Null if there is no memory. */
py_context *py_enter(py_world *world);
/* Ends it, and drops any error. */
void py_leave(py_context *cx);
/* Takes over the record of the globals, in the first call. Unless they are frozen, calls take turns, and may
 * keep objects from one to the next. */
void py_set_globals(py_context *cx, py_ref globals, bool freeze);

/* Other calls may run between these two, so no object may be touched. */
void py_pause(py_context *cx);
void py_resume(py_context *cx);

#endif
