/* The methods that search a str or bytes, or give a changed one. A bound is an int or None. */
#ifndef PY_EDITING_H
#define PY_EDITING_H

#include "text.h"

int64_t py_text_find(py_context *cx, py_ref text, py_value part, py_value start, py_value stop);
int64_t py_text_rfind(py_context *cx, py_ref text, py_value part, py_value start, py_value stop);
int64_t py_text_index(py_context *cx, py_ref text, py_value part, py_value start, py_value stop);
int64_t py_text_rindex(py_context *cx, py_ref text, py_value part, py_value start, py_value stop);
int64_t py_text_count(py_context *cx, py_ref text, py_value part, py_value start, py_value stop);

PY_HOT bool py_has_affix(py_ref text, py_ref affix, bool at_end) {
    int64_t size = PY_LENGTH(affix), at = at_end ? PY_LENGTH(text) - size : 0;
    if (size > PY_LENGTH(text)) return false;
    if (PY_WIDE(text) || PY_WIDE(affix)) return py_str_has_at(text, affix, at);
    return py_same_bytes(PY_NARROW_DATA(text) + at, PY_NARROW_DATA(affix), (size_t)size);
}

bool py_has_any_affix(py_context *cx, py_ref text, py_value affixes, py_value start, py_value stop,
                      bool at_end);

PY_HOT bool py_text_startswith(py_context *cx, py_ref text, py_value affix, py_value start, py_value stop) {
    if (affix.type == text->type && start.type == &py_none_type && stop.type == &py_none_type)
        return py_has_affix(text, affix.slot.o, false);
    return py_has_any_affix(cx, text, affix, start, stop, false);
}

PY_HOT bool py_text_endswith(py_context *cx, py_ref text, py_value affix, py_value start, py_value stop) {
    if (affix.type == text->type && start.type == &py_none_type && stop.type == &py_none_type)
        return py_has_affix(text, affix.slot.o, true);
    return py_has_any_affix(cx, text, affix, start, stop, true);
}

PY_INLINE py_ref py_text_removeprefix(py_context *cx, py_ref text, py_ref affix) {
    return py_str_part(cx, text, py_has_affix(text, affix, false) * PY_LENGTH(affix), PY_LENGTH(text));
}

PY_INLINE py_ref py_text_removesuffix(py_context *cx, py_ref text, py_ref affix) {
    return py_str_part(cx, text, 0, PY_LENGTH(text) - py_has_affix(text, affix, true) * PY_LENGTH(affix));
}

py_ref py_text_replace(py_context *cx, py_ref text, py_ref old, py_ref replacement, int64_t most);
py_ref py_text_ljust(py_context *cx, py_ref text, int64_t width, py_ref fill);
py_ref py_text_rjust(py_context *cx, py_ref text, int64_t width, py_ref fill);
py_ref py_text_center(py_context *cx, py_ref text, int64_t width, py_ref fill);
py_ref py_text_zfill(py_context *cx, py_ref text, int64_t width);
py_ref py_text_expandtabs(py_context *cx, py_ref text, int64_t size);
py_ref py_str_translate(py_context *cx, py_ref text, py_value table);
/* The table may be null. */
py_ref py_bytes_translate(py_context *cx, py_ref text, py_ref table, py_ref dropped);

PY_HOT int64_t py_ord(py_context *cx, py_ref text) {
    if (!PY_UNLIKELY(PY_LENGTH(text) != 1)) return py_char(text, 0);
    py_raise(cx, &py_TypeError, "ord() expected a character, but string of length %lld found",
             (long long)PY_LENGTH(text));
    return 0;
}

py_ref py_not_a_code(py_context *cx, int64_t code) PY_COLD;
PY_HOT py_ref py_chr(py_context *cx, int64_t code) {
    return (uint64_t)code > PY_LAST_CODE ? py_not_a_code(cx, code) : py_str_of_char(cx, (uint32_t)code);
}

#endif
