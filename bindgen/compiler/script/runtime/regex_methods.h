/* What `re` needs of the runtime. A `code` is an object that holds a compiled pattern, and `spans` is a
 * list[int] with the start and end of each group. Positions are within the text. */
#ifndef PY_REGEX_METHODS_H
#define PY_REGEX_METHODS_H

#include "text.h"

/* A code, and the cache of those that are compiled as the program runs. Both may be frozen. */
extern const py_type py_regex_type, py_regex_cache_type;

py_ref py_regex_compile(py_context *cx, py_ref cache, py_value source, int64_t flags);
int64_t py_regex_flags(py_ref code);
int64_t py_regex_groups(py_ref code);
/* The group of that name, or -1. */
int64_t py_regex_group(py_ref code, py_ref name);
/* Null if it has none. */
py_ref py_regex_name(py_context *cx, py_ref code, int64_t group);

/* What to give `py_regex_match` in place of a text that it will see many times. */
py_ref py_regex_subject(py_context *cx, py_ref code, py_value text);
/* The spans, or null. */
py_ref py_regex_match(py_context *cx, py_ref code, py_value text, int64_t start, int64_t end, int64_t how);
/* Matches again, to find the group that closed last. */
int64_t py_regex_last(py_context *cx, py_ref code, py_value text, int64_t start, int64_t end, int64_t how);

/* These append to a list. With several groups, the first gives a text for each group of each match. */
void py_regex_findall(py_context *cx, py_ref code, py_value text, int64_t start, int64_t end, py_value list);
void py_regex_split(py_context *cx, py_ref code, py_value text, int64_t most, py_value list);
/* `made` is null, or a list[int] to which the number of replacements is appended. */
py_ref py_regex_sub(py_context *cx, py_ref code, py_value template, py_value text, int64_t most, py_ref made);
py_ref py_regex_expand(py_context *cx, py_ref code, py_value template, py_value text, py_ref spans);
py_ref py_regex_escape(py_context *cx, py_ref text);

#endif
