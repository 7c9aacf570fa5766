/* Arrays in a bundle's C interface: a pointer to the elements, and then the size of each axis. */
#ifndef PY_TENSORS_H
#define PY_TENSORS_H

#include "forms.h"

PY_FORM(array);

#endif
