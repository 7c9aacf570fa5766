/* Reads a pattern of Python's `re`, and writes one that means the same to PCRE2.
 *
 * Nothing is left to PCRE2's own idea of flags, case or white space: each set of characters is written out.
 */
#ifndef PY_REGEX_SYNTAX_H
#define PY_REGEX_SYNTAX_H

#include "builder.h"

enum {
    PY_RE_IGNORECASE = 2,
    PY_RE_LOCALE = 4,
    PY_RE_MULTILINE = 8,
    PY_RE_DOTALL = 16,
    PY_RE_UNICODE = 32,
    PY_RE_VERBOSE = 64,
    PY_RE_ASCII = 256
};

typedef struct py_re_group {
    int64_t name, name_size; /* A part of the pattern. */
    int64_t least, most;     /* Its length. `least` is -1 until it is closed. */
} py_re_group;

typedef struct py_re_syntax {
    /* What the caller gives. */
    py_ref source;
    int64_t flags; /* The pattern's own are added. */
    bool wide;     /* It is for subjects of 32-bit characters. */
    bool marked;   /* The end of each group sets PCRE2's mark to its number. */
    py_builder *out;
    /* What it is given. The caller frees `groups`, whose first is unused. */
    py_re_group *groups;
    int64_t count;
    bool atomic; /* It has a group that gives nothing back. */
} py_re_syntax;

bool py_re_translate(py_context *cx, py_re_syntax *syntax);

/* The number of the group whose name is `text[start:stop]`, or zero. */
int64_t py_re_named(const py_re_syntax *syntax, py_ref text, int64_t start, int64_t stop);
/* `text[start:stop]` as ASCII digits, or -1. */
int64_t py_re_number(py_ref text, int64_t start, int64_t stop);
/* Raises `re.error`, in whose message `text[start:stop]` takes the place of any `%`. Returns false. */
bool py_re_error(py_context *cx, py_ref text, int64_t at, const char *message, int64_t start,
                 int64_t stop) PY_COLD;
/* Raises NotImplementedError for a pattern that Python has and PCRE2 does not. Returns false. */
bool py_re_refuse(py_context *cx, py_ref source, const char *why) PY_COLD;
/* What `\n` and its like stand for, or zero. */
uint32_t py_re_control(uint32_t letter);

#endif
