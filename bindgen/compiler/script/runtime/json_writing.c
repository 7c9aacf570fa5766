#include "json_writing.h"

#include "builder.h"
#include "python_table.h"
#include "sorting.h"

#include <math.h>

enum { DEEPEST = 1000 };

typedef struct writer {
    py_context *cx;
    py_ref indent, comma, colon;
    bool skip_keys, ascii, allow_nan, sort_keys;
    py_builder out;
} writer;

/* A container that is being written, within others. */
typedef struct level {
    py_ref container;
    const struct level *outer;
    int depth;
    int64_t written;
} level;

static void put_unit(py_builder *out, uint32_t code) { py_put_ascii(out, "\\u"), py_put_hex(out, code, 4); }

static void put_string(writer *w, py_ref text) {
    static const char meanings[] = "\"\\\b\f\n\r\t", letters[] = "\"\\bfnrt";
    uint32_t last = w->ascii ? '~' : PY_LAST_CODE;
    int64_t done = 0;
    py_put(&w->out, '"');
    for (int64_t at = 0; at < PY_LENGTH(text); at++) {
        uint32_t code = py_char(text, at);
        const char *found;
        if (code >= ' ' && code <= last && code != '"' && code != '\\') continue;
        py_put_part(&w->out, text, done, at), done = at + 1;
        if (code && code < 128 && (found = strchr(meanings, (int)code)))
            py_put(&w->out, '\\'), py_put(&w->out, (uint32_t)letters[found - meanings]);
        else if (code > 0xFFFF)
            put_unit(&w->out, 0xD800 + ((code - 0x10000) >> 10)), put_unit(&w->out, 0xDC00 + (code & 0x3FF));
        else
            put_unit(&w->out, code);
    }
    py_put_part(&w->out, text, done, PY_LENGTH(text));
    py_put(&w->out, '"');
}

/* None, a bool or a number. */
static void put_simple(writer *w, py_value value) {
    py_kind kind = value.type->kind;
    if (kind == PY_NONE || kind == PY_BOOL)
        py_put_ascii(&w->out, kind == PY_NONE ? "null" : value.slot.i ? "true" : "false");
    else if (kind == PY_INT || isfinite(value.slot.f))
        py_put_repr(&w->out, value);
    else if (w->allow_nan)
        py_put_ascii(&w->out, isnan(value.slot.f) ? "NaN" : value.slot.f > 0 ? "Infinity" : "-Infinity");
    else if (PYTHON_MINOR < 12 && !w->indent)
        py_raise(w->cx, &py_ValueError, "Out of range float values are not JSON compliant");
    else
        py_raise_about(w->cx, &py_ValueError, "Out of range float values are not JSON compliant: ", value,
                       "");
}

static void new_line(writer *w, int depth) {
    if (w->indent) py_put(&w->out, '\n');
    while (w->indent && depth--) py_put_text(&w->out, w->indent);
}

static void begin_item(writer *w, level *here) {
    if (here->written++) py_put_text(&w->out, w->comma);
    new_line(w, here->depth);
}

static void put_value(writer *w, py_value value, const level *outer);

static void put_pair(writer *w, level *here, const py_pair *pair) {
    py_value key = py_underlying(py_key(here->container, pair));
    if (key.type->kind > PY_STR) {
        if (!w->skip_keys)
            py_raise(w->cx, &py_TypeError, "keys must be str, int, float, bool or None, not %s",
                     key.type->name);
        return;
    }
    begin_item(w, here);
    if (key.type->kind == PY_STR)
        put_string(w, key.slot.o);
    else
        py_put(&w->out, '"'), put_simple(w, key), py_put(&w->out, '"');
    py_put_text(&w->out, w->colon);
    if (!w->cx->error) put_value(w, py_held(here->container, pair), here);
}

static void put_sorted_pairs(writer *w, level *here) {
    py_context *cx = w->cx;
    py_ref dict = here->container, keys = py_list_new(cx, &py_list_type, PY_DICT_OF(dict)->size);
    py_ref places = py_list_new(cx, &py_ints_type, PY_DICT_OF(dict)->size);
    const py_pair *pair;
    for (int64_t at = 0; !cx->error && (pair = py_dict_next(dict, &at));)
        py_list_append(cx, keys, py_key(dict, pair)), py_list_push(cx, places, PY_I(at - 1));
    if (!cx->error) py_list_sort(cx, places, keys, false);
    for (int64_t i = 0; !cx->error && i < py_size(places); i++) {
        int64_t at = PY_SLOTS(places)[i].i;
        if ((pair = py_dict_next(dict, &at))) put_pair(w, here, pair);
    }
    py_release(cx, keys), py_release(cx, places);
}

static void put_container(writer *w, py_ref container, const level *outer) {
    level here = {container, outer, outer ? outer->depth + 1 : 1, 0};
    bool is_dict = container->type->kind == PY_DICT;
    const py_pair *pair;
    while (outer && outer->container != container) outer = outer->outer;
    if (outer)
        py_raise(w->cx, &py_ValueError, "Circular reference detected");
    else if (here.depth > DEEPEST || PY_TOO_DEEP(w->cx))
        py_raise(w->cx, &py_RecursionError, "maximum recursion depth exceeded while encoding a JSON object");
    if (w->cx->error) return;
    py_put(&w->out, is_dict ? '{' : '[');
    if (!is_dict)
        for (int64_t at = 0; !w->cx->error && at < py_size(container); at++)
            begin_item(w, &here), put_value(w, py_item(container, at), &here);
    else if (w->sort_keys)
        put_sorted_pairs(w, &here);
    else
        for (int64_t at = 0; !w->cx->error && (pair = py_dict_next(container, &at));)
            put_pair(w, &here, pair);
    if (is_dict && !here.written && PY_DICT_OF(container)->size) new_line(w, here.depth);
    if (is_dict ? PY_DICT_OF(container)->size : here.written) new_line(w, here.depth - 1);
    py_put(&w->out, is_dict ? '}' : ']');
}

static void put_value(writer *w, py_value value, const level *outer) {
    py_kind kind = (value = py_underlying(value)).type->kind;
    if (kind < PY_STR)
        put_simple(w, value);
    else if (kind == PY_STR)
        put_string(w, value.slot.o);
    else if (kind >= PY_LIST && kind <= PY_DICT && (kind != PY_LIST || !strcmp(value.type->name, "list")))
        put_container(w, value.slot.o, outer);
    else
        py_raise(w->cx, &py_TypeError, "Object of type %s is not JSON serializable", value.type->name);
}

py_ref py_json_write(py_context *cx, py_value value, py_ref indent, py_ref comma, py_ref colon,
                     bool skip_keys, bool ascii, bool allow_nan, bool sort_keys) {
    writer w = {cx, indent, comma, colon, skip_keys, ascii, allow_nan, sort_keys, {0}};
    py_build(cx, &w.out);
    put_value(&w, value, NULL);
    return cx->error ? py_abandon(&w.out) : py_built(&w.out);
}
