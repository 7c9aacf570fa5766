#include "editing.h"

#include "builder.h"
#include "python_table.h"

typedef struct window {
    int64_t start, stop; /* The start may be beyond the stop, and then not even an empty text is within it. */
} window;

PY_HOT bool is_integer(py_value value) { return value.type == &py_int_type || value.type == &py_bool_type; }

PY_HOT bool read_bound(py_context *cx, py_value bound, int64_t size, int64_t *at) {
    if (bound.type == &py_none_type) return true;
    if (!is_integer(bound))
        return py_raise(cx, &py_TypeError,
                        "slice indices must be integers or None or have an __index__ method");
    *at = bound.slot.i < 0 ? py_bound(bound.slot.i, size, 0) : bound.slot.i;
    return true;
}

PY_HOT bool read_window(py_context *cx, py_ref text, py_value start, py_value stop, window *within) {
    int64_t size = PY_LENGTH(text);
    *within = (window){0, size};
    if (!read_bound(cx, start, size, &within->start) || !read_bound(cx, stop, size, &within->stop))
        return false;
    if (within->stop > size) within->stop = size;
    return true;
}

/* What to look for, borrowed. Bytes may be searched for a number. */
PY_HOT py_ref needle(py_context *cx, py_ref text, py_value part) {
    if (part.type == text->type) return part.slot.o;
    if (text->type == &py_str_type)
        return py_raise(cx, &py_TypeError, "must be str, not %s", part.type->name);
    if (!is_integer(part))
        return py_raise(cx, &py_TypeError, "argument should be integer or bytes-like object, not '%s'",
                        part.type->name);
    if ((uint64_t)part.slot.i > 255) return py_raise(cx, &py_ValueError, "byte must be in range(0, 256)");
    return (py_ref)&py_latin1[part.slot.i];
}

PY_HOT int64_t find(py_context *cx, py_ref text, py_value part, py_value start, py_value stop, bool back) {
    window within;
    py_ref wanted = read_window(cx, text, start, stop, &within) ? needle(cx, text, part) : NULL;
    return wanted ? (back ? py_str_search_back : py_str_search)(text, wanted, within.start, within.stop) : 0;
}

int64_t py_text_find(py_context *cx, py_ref text, py_value part, py_value start, py_value stop) {
    return find(cx, text, part, start, stop, false);
}

int64_t py_text_rfind(py_context *cx, py_ref text, py_value part, py_value start, py_value stop) {
    return find(cx, text, part, start, stop, true);
}

static int64_t required(py_context *cx, py_ref text, int64_t at) {
    if (at >= 0) return at;
    return py_raise(cx, &py_ValueError, "%s not found",
                    text->type == &py_str_type ? "substring" : "subsection"),
           0;
}

int64_t py_text_index(py_context *cx, py_ref text, py_value part, py_value start, py_value stop) {
    return required(cx, text, py_text_find(cx, text, part, start, stop));
}

int64_t py_text_rindex(py_context *cx, py_ref text, py_value part, py_value start, py_value stop) {
    return required(cx, text, py_text_rfind(cx, text, part, start, stop));
}

int64_t py_text_count(py_context *cx, py_ref text, py_value part, py_value start, py_value stop) {
    window within;
    py_ref wanted = read_window(cx, text, start, stop, &within) ? needle(cx, text, part) : NULL;
    int64_t count = 0;
    if (!wanted || within.start > within.stop) return 0;
    if (!PY_LENGTH(wanted)) return within.stop - within.start + 1;
    if (PY_LENGTH(wanted) == 1) {
        for (int64_t at = within.start; at < within.stop; at++)
            count += py_char(text, at) == py_char(wanted, 0);
        return count;
    }
    for (int64_t at = within.start; (at = py_str_search(text, wanted, at, within.stop)) >= 0; count++)
        at += PY_LENGTH(wanted);
    return count;
}

bool py_has_any_affix(py_context *cx, py_ref text, py_value affixes, py_value start, py_value stop,
                      bool at_end) {
    bool several = affixes.type->kind == PY_TUPLE || affixes.type->kind == PY_SEQUENCE;
    const char *method = at_end ? "endswith" : "startswith", *name = text->type->name;
    window within;
    if (!read_window(cx, text, start, stop, &within)) return false;
    for (int64_t i = 0; i < (several ? py_size(affixes.slot.o) : 1); i++) {
        py_value affix = several ? py_item(affixes.slot.o, i) : affixes;
        int64_t last;
        if (affix.type != text->type && several)
            return py_raise(cx, &py_TypeError, "tuple for %s must only contain %s, not %s", method, name,
                            affix.type->name);
        if (affix.type != text->type)
            return py_raise(cx, &py_TypeError, "%s first arg must be %s or a tuple of %s, not %s", method,
                            name, name, affix.type->name);
        last = within.stop - PY_LENGTH(affix.slot.o);
        if (within.start <= last && py_str_has_at(text, affix.slot.o, at_end ? last : within.start))
            return true;
    }
    return false;
}

py_ref py_text_replace(py_context *cx, py_ref text, py_ref old, py_ref replacement, int64_t most) {
    int64_t size = PY_LENGTH(text), done = 0, found = py_str_search(text, old, 0, size);
    py_builder out;
    if (found < 0 || !most) return py_retain(text);
    py_build(cx, &out);
    py_builder_reserve(&out, size, PY_WIDE(text));
    for (uint64_t left = (uint64_t)most; found >= 0 && left && !out.failed; left--) {
        py_put_part(&out, text, done, found), py_put_text(&out, replacement);
        done = found + PY_LENGTH(old);
        found = py_str_search(text, old, done + !PY_LENGTH(old), size);
    }
    py_put_part(&out, text, done, size);
    return py_built_as(&out, text->type);
}

static py_ref padded(py_context *cx, py_ref text, int64_t width, py_ref fill, char align) {
    int64_t padding = width > PY_LENGTH(text) ? width - PY_LENGTH(text) : 0;
    int64_t before = align == '<' ? 0 : align == '>' ? padding : padding / 2 + (padding & width & 1);
    py_builder out;
    if (PY_LENGTH(fill) != 1)
        return py_raise(cx, &py_TypeError, "The fill character must be exactly one character long");
    py_build(cx, &out);
    py_put_many(&out, py_char(fill, 0), before), py_put_text(&out, text);
    py_put_many(&out, py_char(fill, 0), padding - before);
    return py_built_as(&out, text->type);
}

py_ref py_text_ljust(py_context *cx, py_ref text, int64_t width, py_ref fill) {
    return padded(cx, text, width, fill, '<');
}

py_ref py_text_rjust(py_context *cx, py_ref text, int64_t width, py_ref fill) {
    return padded(cx, text, width, fill, '>');
}

py_ref py_text_center(py_context *cx, py_ref text, int64_t width, py_ref fill) {
    return padded(cx, text, width, fill, '^');
}

py_ref py_text_zfill(py_context *cx, py_ref text, int64_t width) {
    int64_t size = PY_LENGTH(text), sign = size && (py_char(text, 0) == '+' || py_char(text, 0) == '-');
    py_builder out;
    if (width <= size) return py_retain(text);
    py_build(cx, &out);
    py_put_part(&out, text, 0, sign), py_put_many(&out, '0', width - size),
        py_put_part(&out, text, sign, size);
    return py_built_as(&out, text->type);
}

static py_ref beyond_c_int(py_context *cx) {
    return py_raise(cx, &py_OverflowError, "Python int too large to convert to C int");
}

py_ref py_text_expandtabs(py_context *cx, py_ref text, int64_t size) {
    py_builder out;
    if (size != (int32_t)size) return beyond_c_int(cx);
    py_build(cx, &out);
    for (int64_t i = 0, line = 0; i < PY_LENGTH(text); i++) {
        uint32_t code = py_char(text, i);
        if (code != '\t')
            py_put(&out, code);
        else if (size > 0)
            py_put_many(&out, ' ', size - (out.size - line) % size);
        if (code == '\n' || code == '\r') line = out.size;
    }
    return py_built_as(&out, text->type);
}

/* What the table holds for a character, or else the character. */
static py_value translation(py_context *cx, py_value table, uint32_t code) {
    py_ref object = table.slot.o;
    py_pair *pair;
    switch (table.type->kind) {
    case PY_DICT:
        pair = table.type->key == &py_int_type ? py_dict_find_int(object, code)
                                               : py_dict_find(cx, object, py_of_int(code));
        return pair ? py_held(object, pair) : py_of_int(code);
    case PY_STR:
    case PY_BYTES: return py_of_int(code < PY_LENGTH(object) ? py_char(object, code) : code);
    case PY_LIST:
    case PY_SEQUENCE:
    case PY_TUPLE: return code < py_size(object) ? py_item(object, code) : py_of_int(code);
    default:
        return py_raise(cx, &py_TypeError, "'%s' object is not subscriptable", table.type->name), py_of(NULL);
    }
}

py_ref py_str_translate(py_context *cx, py_ref text, py_value table) {
    uint8_t known[128] = {0}; /* What ASCII has turned into, if that is Latin-1. */
    py_builder out;
    py_build(cx, &out);
    for (int64_t i = 0; i < PY_LENGTH(text); i++) {
        uint32_t code = py_char(text, i);
        py_value value;
        if (code < 128 && known[code]) {
            py_put(&out, known[code]);
            continue;
        }
        value = translation(cx, table, code);
        if (is_integer(value) && (uint64_t)value.slot.i <= PY_LAST_CODE) {
            py_put(&out, (uint32_t)value.slot.i);
            if (code < 128 && value.slot.i < 256) known[code] = (uint8_t)value.slot.i;
        } else if (is_integer(value)) {
            py_raise(cx, &py_ValueError, "character mapping must be in range(0x110000)");
        } else if (value.type == &py_str_type) {
            py_put_text(&out, value.slot.o);
        } else if (value.type != &py_none_type) {
            py_raise(cx, &py_TypeError, "character mapping must return integer, None or str");
        }
        if (cx->error) return py_abandon(&out);
    }
    return py_built(&out);
}

py_ref py_bytes_translate(py_context *cx, py_ref text, py_ref table, py_ref dropped) {
    bool drop[256] = {false};
    py_builder out;
    if (table && PY_LENGTH(table) != 256)
        return py_raise(cx, &py_ValueError, "translation table must be 256 characters long");
    for (int64_t i = 0; i < PY_LENGTH(dropped); i++) drop[py_char(dropped, i)] = true;
    py_build(cx, &out);
    for (int64_t i = 0; i < PY_LENGTH(text); i++)
        if (!drop[py_char(text, i)])
            py_put(&out, table ? py_char(table, py_char(text, i)) : py_char(text, i));
    return py_built_as(&out, &py_bytes_type);
}

py_ref py_not_a_code(py_context *cx, int64_t code) {
    if (PYTHON_MINOR < 13 && code != (int32_t)code) return beyond_c_int(cx);
    return py_raise(cx, &py_ValueError, "chr() arg not in range(0x110000)");
}
