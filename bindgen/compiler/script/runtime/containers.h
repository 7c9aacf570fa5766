/* Each container knows its own types, and converts what it is given as `py_convert` does. */
#ifndef PY_CONTAINERS_H
#define PY_CONTAINERS_H

#include "dicts.h"
#include "lists.h"

#endif
