/* Unicode's normal forms. */
#ifndef PY_NORMAL_H
#define PY_NORMAL_H

#include "trie.h"

py_ref py_unicode_normalize(py_context *cx, py_ref form, py_ref text);

#endif
