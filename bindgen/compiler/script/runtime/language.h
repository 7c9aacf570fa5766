/* What compiled statements and expressions need, whatever they work on. */
#ifndef PY_LANGUAGE_H
#define PY_LANGUAGE_H

#include "numbers.h"
#include "text.h"
#include "world.h"

#define PY_CONSTANT static const __attribute__((unused))
#define PY_FUNCTION static __attribute__((unused))
/* A C compiler unfolds a recursion a few times only if it is told that it may. */
#define PY_SMALL_FUNCTION PY_FUNCTION inline
#define PY_UNBOXED(ref) (((py_boxed *)(ref))->slot)

/* A generator's first slot is zero, the number of the yield that it waits at, or one of these. */
enum { PY_RUNNING = -1, PY_FINISHED = -2 };

PY_HOT py_ref py_take(py_ref *place) {
    py_ref object = *place;
    *place = NULL;
    return object;
}

/* A slice's bound that was written out. */
PY_HOT int64_t py_given(int64_t bound) { return bound + (bound == PY_OPEN); }

PY_HOT bool py_is_instance(py_ref object, const py_type *base) {
    return object && py_is_subclass(object->type, base);
}

PY_INLINE bool py_is(py_value a, py_value b) { return a.type == b.type && a.slot.i == b.slot.i; }

PY_INLINE const char *py_type_name(py_ref object) { return py_of(object).type->name; }

/* The next item of a str, container or generator, boxed. `*at` starts at zero. */
bool py_step(py_context *cx, py_ref source, int64_t *at, py_ref *item);
/* Raises ValueError about unpacking. */
void py_wrong_count(py_context *cx, int64_t got, int wanted, bool starred) PY_COLD;
py_ref py_record_copy(py_context *cx, py_ref record);
/* Ends a generator, after its last item or an error. */
void py_finish(py_context *cx, py_ref generator);

#endif
