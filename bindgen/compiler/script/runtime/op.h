/* A model, or a C function of the user's, as an object among the globals. */
#ifndef PY_OP_H
#define PY_OP_H

#include "errors.h"

/* Saved state makes one whose members are null, and an opener fills them in. Calls may overlap. */
typedef struct py_op {
    py_object head;
    void *state;
    py_slot (*call)(py_context *cx, void *state, const py_slot *arguments);
    void (*close)(void *state); /* Called as the object is freed, unless it is null. */
} py_op;

/* `folder` holds the op's data files, and `threads` may share the work of one call. It may raise. */
typedef void py_opener(py_context *cx, py_op *op, const char *folder, int threads);

extern const py_type py_op_type;

PY_INLINE py_slot py_op_call(py_context *cx, py_ref op, const py_slot *arguments) {
    return ((py_op *)op)->call(cx, ((py_op *)op)->state, arguments);
}

#endif
