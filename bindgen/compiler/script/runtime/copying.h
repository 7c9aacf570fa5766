#ifndef PY_COPYING_H
#define PY_COPYING_H

#include "text.h"

/* `copy.deepcopy`. Each copy has the type of its original. */
py_ref py_deep_copy(py_context *cx, py_ref object);

#endif
