/* The names and decompositions of characters, whose tables are large. Each is empty if there is none. */
#ifndef PY_NAMES_H
#define PY_NAMES_H

#include "trie.h"

py_ref py_unicode_name(py_context *cx, py_ref text);
py_ref py_unicode_decomposition(py_context *cx, py_ref text);

#endif
