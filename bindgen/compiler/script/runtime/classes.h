/* The hooks of a class that is a value. It is either named by its type's `qualified`, or is a record that
 * holds one of its instances. */
#ifndef PY_CLASSES_H
#define PY_CLASSES_H

#include "object.h"

py_ref py_class_repr(py_context *cx, py_ref cls);
bool py_class_equal(py_context *cx, py_ref cls, py_value other);
int64_t py_class_hash(py_context *cx, py_ref cls);

#endif
