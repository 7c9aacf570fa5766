/* The classes and cases of characters. In bytes, only ASCII has any. */
#ifndef PY_CHARACTERS_H
#define PY_CHARACTERS_H

#include "splitting.h"
#include "trie.h"

enum {
    PY_ALPHA = 1,
    PY_DECIMAL = 2,
    PY_DIGIT = 4,
    PY_NUMERIC = 8,
    PY_LOWER = 16,
    PY_UPPER = 32,
    PY_TITLE = 64,
    PY_CASE_IGNORABLE = 128,
    PY_NAME_START = 256,
    PY_NAME_PART = 512,
    PY_EXPANDS = 1024,
    PY_ALNUM = PY_ALPHA | PY_DECIMAL | PY_DIGIT | PY_NUMERIC,
    PY_CASED = PY_LOWER | PY_UPPER | PY_TITLE
};

typedef enum py_case { PY_TO_LOWER, PY_TO_UPPER, PY_TO_TITLE, PY_TO_FOLDED } py_case;

typedef struct py_character {
    int32_t cases[4]; /* What to add for each py_case. If it expands, places in `py_expansions`. */
    uint16_t flags;
    uint8_t decimal;
} py_character;

extern const uint16_t py_character_blocks[], py_character_numbers[];
extern const py_character py_character_records[];

PY_HOT const py_character *py_character_of(uint32_t code) { return PY_LOOK_UP(py_character, code); }

PY_HOT const py_character *py_character_at(py_ref text, int64_t at) {
    uint32_t code = py_char(text, at);
    return py_character_of(code > 127 && text->type == &py_bytes_type ? 0 : code);
}

PY_HOT bool py_all_are(py_ref text, int flags) {
    for (int64_t i = 0; i < PY_LENGTH(text); i++)
        if (!(py_character_at(text, i)->flags & flags)) return false;
    return PY_LENGTH(text) > 0;
}

PY_HOT bool py_only_case_is(py_ref text, int flag) {
    int seen = 0;
    for (int64_t i = 0; i < PY_LENGTH(text) && !(seen & ~flag); i++)
        seen |= py_character_at(text, i)->flags & PY_CASED;
    return seen == flag;
}

PY_HOT bool py_text_isalpha(py_ref text) { return py_all_are(text, PY_ALPHA); }
PY_HOT bool py_text_isalnum(py_ref text) { return py_all_are(text, PY_ALNUM); }
PY_HOT bool py_text_isdecimal(py_ref text) { return py_all_are(text, PY_DECIMAL); }
PY_HOT bool py_text_isdigit(py_ref text) { return py_all_are(text, PY_DIGIT); }
PY_HOT bool py_text_isnumeric(py_ref text) { return py_all_are(text, PY_NUMERIC); }
PY_HOT bool py_text_islower(py_ref text) { return py_only_case_is(text, PY_LOWER); }
PY_HOT bool py_text_isupper(py_ref text) { return py_only_case_is(text, PY_UPPER); }
bool py_text_istitle(py_ref text);
bool py_text_isidentifier(py_ref text);
bool py_text_isprintable(py_ref text);

py_ref py_text_lower(py_context *cx, py_ref text);
py_ref py_text_upper(py_context *cx, py_ref text);
py_ref py_text_casefold(py_context *cx, py_ref text);
py_ref py_text_title(py_context *cx, py_ref text);
py_ref py_text_capitalize(py_context *cx, py_ref text);
py_ref py_text_swapcase(py_context *cx, py_ref text);

#endif
