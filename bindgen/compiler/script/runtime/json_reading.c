#include "json_reading.h"

#include "builder.h"
#include "digits.h"
#include "python_table.h"
#include "reading.h"

#include <math.h>

enum { END = PY_LAST_CODE + 1, DEEPEST = 1000, KEYS = 64 };

typedef struct reader {
    py_context *cx;
    py_ref text;
    int64_t at;
    int depth;
    bool strict;
    py_ref keys[KEYS]; /* Recent ones, which the objects of a table then share. */
} reader;

PY_HOT uint32_t char_at(reader *r, int64_t at) {
    return at < PY_LENGTH(r->text) ? py_char(r->text, at) : END;
}

/* What follows any white space. */
PY_HOT uint32_t ahead(reader *r) {
    uint32_t code;
    while ((code = char_at(r, r->at)) == ' ' || code == '\n' || code == '\r' || code == '\t') r->at++;
    return code;
}

static PY_COLD py_ref fail(reader *r, const char *message, int64_t at) {
    long long line = 1, column = 1;
    for (int64_t i = 0; i < at; i++) py_char(r->text, i) == '\n' ? line++, column = 1 : column++;
    return py_raise(r->cx, &py_JSONDecodeError, "%s: line %lld column %lld (char %lld)", message, line,
                    column, (long long)at);
}

static bool word(reader *r, const char *text) {
    int64_t size = 0;
    while (text[size] && char_at(r, r->at + size) == (uint8_t)text[size]) size++;
    return !text[size] && (r->at += size);
}

/* The four digits after the `u` at `at`. As in CPython, they may not end the text. */
static uint32_t unit(reader *r, int64_t at) {
    uint32_t code = 0;
    for (int i = 1; i <= 4; i++) {
        uint32_t digit = py_digit_value(char_at(r, at + i));
        if (digit > 15 || at + 5 >= PY_LENGTH(r->text)) return fail(r, "Invalid \\uXXXX escape", at), 0;
        code = code * 16 + digit;
    }
    return r->at = at + 5, code;
}

static uint32_t escaped(reader *r) {
    static const char letters[] = "\"\\/bfnrt", meanings[] = "\"\\/\b\f\n\r\t";
    uint32_t code = char_at(r, r->at++), low;
    const char *found = code && code < 128 ? strchr(letters, (int)code) : NULL;
    if (found) return (uint32_t)meanings[found - letters];
    if (code != 'u') return fail(r, "Invalid \\escape", r->at - 2), 0;
    code = unit(r, r->at - 1);
    if (code - 0xD800 >= 0x400 || r->at + 6 >= PY_LENGTH(r->text) || !word(r, "\\u")) return code;
    if ((low = unit(r, r->at - 1) - 0xDC00) < 0x400) return 0x10000 + ((code - 0xD800) << 10) + low;
    return r->at -= 6, code;
}

static __attribute__((noinline)) py_ref string_with_escapes(reader *r, int64_t start) {
    py_builder out;
    py_build(r->cx, &out);
    py_put_part(&out, r->text, start, r->at);
    while (!r->cx->error) {
        uint32_t code = char_at(r, r->at++);
        if (code == '"') return py_built(&out);
        if (code == END || (code == '\\' && char_at(r, r->at) == END))
            fail(r, "Unterminated string starting at", start - 1);
        else if (code < ' ' && r->strict)
            fail(r, "Invalid control character at", r->at - 1);
        else
            py_put(&out, code == '\\' ? escaped(r) : code);
    }
    return py_abandon(&out);
}

static py_ref string(reader *r) {
    int64_t start = ++r->at, at = start;
    uint32_t code;
    while ((code = char_at(r, at)) >= ' ' && code != '"' && code != '\\' && code != END) at++;
    r->at = at + (code == '"');
    return code == '"' ? py_str_part(r->cx, r->text, start, at) : string_with_escapes(r, start);
}

static py_ref key(reader *r) {
    py_ref text = string(r), *place = text ? &r->keys[py_str_hash(text) % KEYS] : NULL;
    if (!text) return NULL;
    if (*place && py_str_equal(*place, text)) return py_release(r->cx, text), py_retain(*place);
    return py_replace(r->cx, place, py_retain(text)), text;
}

static void digits(reader *r, int64_t from) {
    for (r->at = from; char_at(r, r->at) - '0' < 10;) r->at++;
}

static py_ref number(reader *r) {
    int64_t start = r->at, first = start + (char_at(r, start) == '-'), whole, value = 0;
    if (char_at(r, first) - '0' > 9)
        return word(r, "-Infinity") ? py_box(r->cx, py_of_float(-INFINITY))
                                    : fail(r, "Expecting value", start);
    char_at(r, first) == '0' ? (void)(r->at = first + 1) : digits(r, first);
    whole = r->at;
    if (char_at(r, r->at) == '.' && char_at(r, r->at + 1) - '0' < 10) digits(r, r->at + 1);
    if ((char_at(r, r->at) | 32) == 'e') {
        int64_t at = r->at + 1 + (char_at(r, r->at + 1) == '+' || char_at(r, r->at + 1) == '-');
        if (char_at(r, at) - '0' < 10) digits(r, at);
    }
    if (r->at != whole) {
        py_ref part = py_str_part(r->cx, r->text, start, r->at);
        double real = part ? py_float_of_text(r->cx, part) : 0;
        py_release(r->cx, part);
        return r->cx->error ? NULL : py_box(r->cx, py_of_float(real));
    }
    for (int64_t at = first, sign = first > start ? -1 : 1; at < whole; at++)
        if (__builtin_mul_overflow(value, 10, &value) ||
            __builtin_add_overflow(value, sign * (char_at(r, at) - '0'), &value))
            return py_overflow(r->cx);
    return py_box(r->cx, py_of_int(value));
}

static py_ref value(reader *r);

static void member(reader *r, py_ref dict) {
    py_ref name =
        ahead(r) == '"' ? key(r) : fail(r, "Expecting property name enclosed in double quotes", r->at);
    py_ref item = !name ? NULL : ahead(r) == ':' ? r->at++,
           value(r) : fail(r, "Expecting ':' delimiter", r->at);
    if (!r->cx->error) py_dict_set(r->cx, dict, py_of_object(name), py_of(item));
    py_release(r->cx, name), py_release(r->cx, item);
}

static py_ref container(reader *r, uint32_t last) {
    py_context *cx = r->cx;
    py_ref made, item;
    if (++r->depth > DEEPEST || PY_TOO_DEEP(cx))
        return py_raise(cx, &py_RecursionError, "maximum recursion depth exceeded while decoding JSON");
    made = last == '}' ? py_dict_new(cx, &py_json_type) : py_list_new(cx, &py_list_type, 0);
    r->at++;
    for (bool more = ahead(r) != last; more && !cx->error;) {
        if (last == '}')
            member(r, made);
        else if (item = value(r), !cx->error)
            py_list_push(cx, made, PY_O(item));
        if (cx->error || !(more = ahead(r) != last)) break;
        int64_t comma = r->at++;
        if (char_at(r, comma) != ',')
            fail(r, "Expecting ',' delimiter", comma);
        else if (PYTHON_MINOR >= 13 && ahead(r) == last)
            fail(r,
                 last == '}' ? "Illegal trailing comma before end of object"
                             : "Illegal trailing comma before end of array",
                 comma);
    }
    r->at++, r->depth--;
    return cx->error ? py_release(cx, made), NULL : made;
}

static py_ref value(reader *r) {
    uint32_t code = ahead(r);
    if (code == '"') return string(r);
    if (code == '{' || code == '[') return container(r, code == '{' ? '}' : ']');
    if (code < 'A') return number(r);
    if (word(r, "null")) return NULL;
    if (word(r, "true") || word(r, "false")) return py_box(r->cx, py_of_bool(code == 't'));
    if (word(r, "NaN") || word(r, "Infinity"))
        return py_box(r->cx, py_of_float(code == 'N' ? NAN : INFINITY));
    return fail(r, "Expecting value", r->at);
}

py_ref py_json_read(py_context *cx, py_ref text, bool strict) {
    reader r = {.cx = cx, .text = text, .strict = strict};
    py_ref found =
        char_at(&r, 0) == 0xFEFF ? fail(&r, "Unexpected UTF-8 BOM (decode using utf-8-sig)", 0) : value(&r);
    if (!cx->error && ahead(&r) != END) fail(&r, "Extra data", r.at);
    for (int at = 0; at < KEYS; at++) py_release(cx, r.keys[at]);
    return cx->error ? py_release(cx, found), NULL : found;
}
