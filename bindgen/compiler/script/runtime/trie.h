/* Looking characters up in the tables that unicode.py makes. */
#ifndef PY_TRIE_H
#define PY_TRIE_H

#include "text.h"

#define PY_LOOK_UP(table, code)                                                                              \
    (&table##_records[table##_numbers[(uint32_t)table##_blocks[(code) >> 7] << 7 | ((code)&127)]])

/* Raises TypeError, which names the function, unless the text is one character. */
PY_HOT bool py_only_char(py_context *cx, py_ref text, const char *function, uint32_t *code) {
    if (!PY_UNLIKELY(PY_LENGTH(text) != 1)) return *code = py_char(text, 0), true;
    return py_raise(cx, &py_TypeError, "%s() argument must be a unicode character, not str", function), false;
}

#endif
