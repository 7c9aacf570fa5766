#include "characters.h"

#include "builder.h"
#include "characters_table.h"

enum { CAPITAL_SIGMA = 0x3A3, FINAL_SIGMA = 0x3C2 };

PY_HOT int flags_at(py_ref text, int64_t at) { return py_character_at(text, at)->flags; }

bool py_text_istitle(py_ref text) {
    bool in_word = false, any = false;
    for (int64_t i = 0; i < PY_LENGTH(text); i++) {
        int flags = flags_at(text, i) & PY_CASED;
        if (flags && in_word != (flags == PY_LOWER)) return false;
        any |= in_word = flags;
    }
    return any;
}

bool py_text_isidentifier(py_ref text) {
    return py_all_are(text, PY_NAME_PART) && flags_at(text, 0) & PY_NAME_START;
}

bool py_text_isprintable(py_ref text) {
    for (int64_t i = 0; i < PY_LENGTH(text); i++)
        if (!py_is_printable(py_char(text, i))) return false;
    return true;
}

static bool has_cased_neighbour(py_ref text, int64_t at, int step) {
    for (at += step; at >= 0 && at < PY_LENGTH(text); at += step)
        if (!(flags_at(text, at) & PY_CASE_IGNORABLE)) return flags_at(text, at) & PY_CASED;
    return false;
}

PY_HOT void put_case(py_builder *out, py_ref text, int64_t at, py_case wanted) {
    const py_character *character = py_character_at(text, at);
    uint32_t code = py_char(text, at);
    int32_t change = character->cases[wanted];
    if (character->flags & PY_EXPANDS)
        for (uint32_t i = 1; i <= py_expansions[change]; i++) py_put(out, py_expansions[change + i]);
    else if (code == CAPITAL_SIGMA && wanted == PY_TO_LOWER && has_cased_neighbour(text, at, -1) &&
             !has_cased_neighbour(text, at, 1))
        py_put(out, FINAL_SIGMA);
    else
        py_put(out, code + (uint32_t)change);
}

static py_ref ascii_in_case(py_context *cx, py_ref text, py_case wanted) {
    const uint8_t *restrict from = PY_NARROW_DATA(text);
    uint8_t first = wanted == PY_TO_UPPER ? 'a' : 'A', *restrict to;
    int64_t size = PY_LENGTH(text), same = 0;
    py_ref result;
    while (same < size && (uint8_t)(from[same] - first) >= 26) same++;
    if (same == size) return py_retain(text);
    if (size == 1 && text->type == &py_str_type) return (py_ref)&py_latin1[*from ^ 32];
    if (!(result = py_str_new(cx, text->type, size, false))) return NULL;
    to = PY_NARROW_DATA(result);
    for (int64_t i = 0; i < size; i++) to[i] = from[i] ^ (uint8_t)(((uint8_t)(from[i] - first) < 26) << 5);
    return result;
}

static py_ref in_case(py_context *cx, py_ref text, py_case wanted) {
    py_builder out;
    if (text->type == &py_bytes_type || py_str_is_ascii(text)) return ascii_in_case(cx, text, wanted);
    py_build(cx, &out);
    py_builder_reserve(&out, PY_LENGTH(text), PY_WIDE(text));
    for (int64_t i = 0; i < PY_LENGTH(text); i++) put_case(&out, text, i, wanted);
    return py_built(&out);
}

py_ref py_text_lower(py_context *cx, py_ref text) { return in_case(cx, text, PY_TO_LOWER); }
py_ref py_text_upper(py_context *cx, py_ref text) { return in_case(cx, text, PY_TO_UPPER); }
py_ref py_text_casefold(py_context *cx, py_ref text) { return in_case(cx, text, PY_TO_FOLDED); }

py_ref py_text_title(py_context *cx, py_ref text) {
    py_builder out;
    py_build(cx, &out);
    for (int64_t i = 0; i < PY_LENGTH(text); i++)
        put_case(&out, text, i, i && flags_at(text, i - 1) & PY_CASED ? PY_TO_LOWER : PY_TO_TITLE);
    return py_built_as(&out, text->type);
}

py_ref py_text_capitalize(py_context *cx, py_ref text) {
    py_builder out;
    py_build(cx, &out);
    for (int64_t i = 0; i < PY_LENGTH(text); i++) put_case(&out, text, i, i ? PY_TO_LOWER : PY_TO_TITLE);
    return py_built_as(&out, text->type);
}

py_ref py_text_swapcase(py_context *cx, py_ref text) {
    py_builder out;
    py_build(cx, &out);
    for (int64_t i = 0; i < PY_LENGTH(text); i++) {
        if (flags_at(text, i) & (PY_UPPER | PY_LOWER))
            put_case(&out, text, i, flags_at(text, i) & PY_UPPER ? PY_TO_LOWER : PY_TO_UPPER);
        else
            py_put(&out, py_char(text, i));
    }
    return py_built_as(&out, text->type);
}
