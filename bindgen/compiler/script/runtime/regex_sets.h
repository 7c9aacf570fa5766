/* The sets of characters in a pattern, as PCRE2 is to read them. */
#ifndef PY_REGEX_SETS_H
#define PY_REGEX_SETS_H

#include "regex_syntax.h"

typedef struct py_re_set {
    int64_t flags;
    bool wide;
    bool low[256];
    bool not_words;  /* `high` has a property that takes in the underscore, which `low` may not. */
    py_builder high; /* What it has beyond U+00FF. */
} py_re_set;

void py_re_set_begin(py_context *cx, py_re_set *set, int64_t flags, bool wide);
/* With their other cases, if the flags say so. */
void py_re_set_range(py_re_set *set, uint32_t first, uint32_t last);
/* One of `dDsSwW`. */
void py_re_set_category(py_re_set *set, uint32_t letter);
/* Writes one item that may be repeated. */
void py_re_set_end(py_re_set *set, bool negated, py_builder *out);

#endif
