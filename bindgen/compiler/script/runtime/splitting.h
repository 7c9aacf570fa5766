/* The methods that take a str or bytes apart, and `join`. A null separator or set means white space. */
#ifndef PY_SPLITTING_H
#define PY_SPLITTING_H

#include "text.h"

PY_HOT bool py_is_ascii_space(uint32_t code) { return code == ' ' || code - '\t' < 5; }

PY_HOT bool py_is_space(uint32_t code) {
    if (code < 0x85) return code <= ' ' && (code >= 0x1C || code - '\t' < 5);
    if (code < 0x2000) return code == 0x85 || code == 0xA0 || code == 0x1680;
    return code <= 0x200A || code - 0x2028 < 2 || code == 0x202F || code == 0x205F || code == 0x3000;
}

PY_HOT bool py_space_at(py_ref text, int64_t at) {
    return text->type == &py_bytes_type ? py_is_ascii_space(py_char(text, at))
                                        : py_is_space(py_char(text, at));
}

PY_HOT bool py_text_isspace(py_ref text) {
    for (int64_t i = 0; i < PY_LENGTH(text); i++)
        if (!py_space_at(text, i)) return false;
    return PY_LENGTH(text) > 0;
}

PY_HOT bool py_text_isascii(py_ref text) { return py_str_is_ascii(text); }

py_ref py_text_split(py_context *cx, py_ref text, py_ref separator, int64_t most);
py_ref py_text_rsplit(py_context *cx, py_ref text, py_ref separator, int64_t most);
py_ref py_text_splitlines(py_context *cx, py_ref text, int64_t keep_ends);
py_ref py_text_strip(py_context *cx, py_ref text, py_ref set);
py_ref py_text_lstrip(py_context *cx, py_ref text, py_ref set);
py_ref py_text_rstrip(py_context *cx, py_ref text, py_ref set);
/* Where `partition` or `rpartition` cuts, or -1. */
int64_t py_text_cut(py_context *cx, py_value text, py_value separator, bool last);
/* Of a list. */
py_ref py_text_join(py_context *cx, py_ref separator, py_value items);

#endif
