/* Loads the objects that a program refers to, as `state.py` saved them. */
#ifndef PY_STATE_H
#define PY_STATE_H

#include "world.h"

/* The record of the globals, which the caller owns. Raises ValueError if the data is damaged. */
py_ref py_load_state(py_context *cx, const py_program *program, const uint8_t *data, int64_t size);
/* Likewise, and then shows each object to `action`, unless that is null. */
py_ref py_load_objects(py_context *cx, const py_program *program, const uint8_t *data, int64_t size,
                       void (*action)(void *, py_ref), void *state);

#endif
