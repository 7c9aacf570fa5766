/* Compiled patterns, which threads share, and PCRE2's matching.
 *
 * A narrow subject goes to the 8-bit library and a wide one to the 32-bit library. Neither reads UTF, so an
 * offset is a position in the str. */
#ifndef PY_REGEX_ENGINE_H
#define PY_REGEX_ENGINE_H

#include "regex_syntax.h"

/* As `library/patterns.py` numbers them. The last is added after an empty match. */
enum { PY_RE_SEARCH, PY_RE_MATCH, PY_RE_FULLMATCH, PY_RE_MODES, PY_RE_ADVANCE = 4 };

typedef struct py_regex {
    int64_t users, given_flags;
    py_re_syntax syntax;
    bool large;                     /* Too much so for the 8-bit library, so subjects are widened. */
    void *codes[2][2][PY_RE_MODES]; /* By `wide` and `marked`. Each is made when it is first needed. */
    py_str source;
} py_regex;

/* It has one user. */
py_regex *py_regex_new(py_context *cx, py_ref source, int64_t flags);
void py_regex_drop(py_regex *regex);

/* What the matches of one pattern in one subject need. */
typedef struct py_scanner {
    py_context *cx;
    py_regex *regex;
    py_ref subject;
    int64_t end;
    void *code, *data, *stack, *context;
    size_t stack_size;
    bool jit;
    const int64_t *spans; /* Of the last match: two for each group, which are -1 if it took no part. */
} py_scanner;

/* What to match in place of `text`. It may be wide without need, so only a scanner may read it. */
py_ref py_regex_subject_of(py_context *cx, py_regex *regex, py_ref text);
/* `py_scan_end` must follow, even if this fails. */
void py_scan_begin(py_context *cx, py_scanner *scanner, py_regex *regex, py_ref subject, int64_t end,
                   int mode, bool marked);
/* Whether there is a match. If `advance`, it is not an empty one at `start`. */
bool py_scan(py_scanner *scanner, int64_t start, bool advance);
/* The group that closed last in a marked match, or zero. */
int64_t py_scan_mark(py_scanner *scanner);
void py_scan_end(py_scanner *scanner);

#endif
