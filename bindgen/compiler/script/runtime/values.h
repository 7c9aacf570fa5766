/* What can be asked of a value of any type. */
#ifndef PY_VALUES_H
#define PY_VALUES_H

#include "errors.h"

/* An owned slot of `type`. An int becomes a float where one is wanted, a container of other items is copied,
 * and anything else that does not fit raises TypeError. */
py_slot py_convert_slowly(py_context *cx, py_value value, const py_type *type);
PY_HOT py_slot py_convert(py_context *cx, py_value value, const py_type *type) {
    return value.type == type ? py_retain_slot(type, value.slot) : py_convert_slowly(cx, value, type);
}

bool py_same_type(const py_type *a, const py_type *b);

/* Whether an object of type `real` may be in a slot of type `wanted` as it is. */
bool py_fits(const py_type *real, const py_type *wanted);

typedef enum py_order { PY_LT, PY_LE, PY_GT, PY_GE } py_order;

bool py_equal(py_context *cx, py_value a, py_value b);
/* As containers compare their items: an object matches itself. */
bool py_matches(py_context *cx, py_value a, py_value b);
bool py_compare(py_context *cx, py_value a, py_value b, py_order order);
/* Never zero, unless it fails. Equal numbers of any type have one hash. */
uint64_t py_hash(py_context *cx, py_value value);
bool py_truth(py_context *cx, py_value value);

PY_HOT uint64_t py_hash_int(int64_t value) {
    uint64_t mixed = (uint64_t)value * UINT64_C(0x9E3779B97F4A7C15);
    return (mixed ^ mixed >> 32) | UINT64_C(1) << 63;
}

#endif
