#include "builder.h"
#include "digits.h"
#include "printable_table.h"
#include "python_table.h"
#include "sorting.h"

/* A container whose repr is being written. */
typedef struct showing {
    py_ref object;
    struct showing *outer;
} showing;

bool py_is_printable(uint32_t code) {
    size_t low = 0, high = sizeof printable_edges / sizeof *printable_edges;
    if (code < 128) return code >= ' ' && code < 127;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (printable_edges[middle] <= code)
            low = middle + 1;
        else
            high = middle;
    }
    return low & 1;
}

static void put_quoted(py_builder *out, py_ref text) {
    bool bytes = text->type == &py_bytes_type;
    bool has_single = py_str_contains(text, (py_ref)&py_latin1['\'']);
    uint32_t quote = has_single && !py_str_contains(text, (py_ref)&py_latin1['"']) ? '"' : '\'';
    if (bytes) py_put(out, 'b');
    py_put(out, quote);
    for (int64_t i = 0; i < PY_LENGTH(text); i++) {
        uint32_t code = py_char(text, i);
        if (code == quote || code == '\\')
            py_put(out, '\\'), py_put(out, code);
        else if (code == '\n' || code == '\r' || code == '\t')
            py_put_ascii(out, code == '\n' ? "\\n" : code == '\r' ? "\\r" : "\\t");
        else if ((bytes && code > 127) || !py_is_printable(code))
            py_put_escape(out, code);
        else
            py_put(out, code);
    }
    py_put(out, quote);
}

static bool is_named(py_ref object, const char *name) { return !strcmp(object->type->name, name); }

static void put_call(py_builder *out, py_ref object) {
    py_put_utf8(out, object->type->name), py_put(out, '(');
}

/* A user's `__repr__` may change the container, so whatever is shown is held meanwhile. */
static void put_held(py_builder *out, py_value value) {
    py_retain_slot(value.type, value.slot);
    py_put_repr(out, value);
    py_release_slot(out->cx, value.type, value.slot);
}

static void put_items(py_builder *out, py_ref sequence) {
    for (int64_t i = 0; i < py_size(sequence) && !out->failed; i++) {
        if (i) py_put_ascii(out, ", ");
        put_held(out, py_item(sequence, i));
    }
}

static void put_pair(py_builder *out, py_ref dict, const py_pair *pair, const char *between) {
    py_value value = py_held(dict, pair);
    py_retain_slot(value.type, value.slot);
    put_held(out, py_key(dict, pair)), py_put_ascii(out, between), py_put_repr(out, value);
    py_release_slot(out->cx, value.type, value.slot);
}

static void put_pairs(py_builder *out, py_ref dict, bool as_tuples) {
    const py_pair *pair;
    py_put(out, as_tuples ? '[' : '{');
    for (int64_t at = 0, count = 0; !out->failed && (pair = py_dict_next(dict, &at));) {
        if (count++) py_put_ascii(out, ", ");
        if (dict->type->kind == PY_SET)
            put_held(out, py_key(dict, pair));
        else if (as_tuples)
            py_put(out, '('), put_pair(out, dict, pair, ", "), py_put(out, ')');
        else
            put_pair(out, dict, pair, ": ");
    }
    py_put(out, as_tuples ? ']' : '}');
}

/* A Counter's pairs, the most common first. */
static void put_counts(py_builder *out, py_ref counter) {
    py_context *cx = out->cx;
    py_ref places = py_list_new(cx, &py_ints_type, 0), counts = py_list_new(cx, &py_list_type, 0);
    py_ref copy = py_dict_copy(cx, counter->type, counter);
    const py_pair *pair;
    for (int64_t at = 0; !cx->error && (pair = py_dict_next(copy, &at));)
        py_list_append(cx, places, py_of_int(at - 1)), py_list_append(cx, counts, py_held(copy, pair));
    if (!cx->error) py_list_sort(cx, places, counts, true);
    out->failed |= cx->error != NULL;
    py_put(out, '{');
    for (int64_t i = 0; !out->failed && i < py_size(places); i++) {
        if (i) py_put_ascii(out, ", ");
        put_pair(out, copy, &PY_DICT_OF(copy)->pairs[py_item(places, i).slot.i], ": ");
    }
    py_put(out, '}');
    py_release(cx, places), py_release(cx, counts), py_release(cx, copy);
}

static void put_dict(py_builder *out, py_ref dict) {
    bool filled = PY_DICT_OF(dict)->size > 0;
    bool bare = is_named(dict, "dict") || (filled && is_named(dict, "set"));
    if (!bare) put_call(out, dict);
    if (is_named(dict, "defaultdict")) {
        /* The factory is not kept. It is nearly always the class of the values. */
        py_put_ascii(out, "<class '"), py_put_utf8(out, dict->type->item->name), py_put_ascii(out, "'>, ");
        put_pairs(out, dict, false);
    } else if (filled && is_named(dict, "Counter")) {
        put_counts(out, dict);
    } else if (filled || bare) {
        put_pairs(out, dict, PYTHON_MINOR < 12 && is_named(dict, "OrderedDict"));
    }
    if (!bare) py_put(out, ')');
}

static void put_fields(py_builder *out, py_ref record) {
    const py_type *type = record->type;
    put_call(out, record);
    for (int i = 0, count = 0; i < type->count && !out->failed; i++) {
        const py_field *field = &type->fields[i];
        if (type->kind == PY_RECORD && !field->shown) continue;
        if (type->kind == PY_RECORD && !(PY_RECORD_OF(record)->assigned >> field->slot % 64 & 1)) {
            py_raise(out->cx, &py_AttributeError, "'%s' object has no attribute '%s'", type->name,
                     field->name);
            out->failed = true;
            return;
        }
        if (count++) py_put_ascii(out, ", ");
        py_put_utf8(out, field->name), py_put(out, '=');
        put_held(out, py_view(field->type, PY_FIELD(record, field->slot)));
    }
    py_put(out, ')');
}

static py_value field_of(py_ref record, int index) {
    const py_field *field = &record->type->fields[index];
    return py_view(field->type, PY_FIELD(record, field->slot));
}

static void put_member(py_builder *out, py_ref member) {
    py_put_utf8(out, member->type->name), py_put(out, '.'), py_put_text(out, field_of(member, 0).slot.o);
}

static void put_object(py_builder *out, py_ref object) {
    const py_type *type = object->type;
    if (type->flags & PY_ENUM) {
        py_put(out, '<'), put_member(out, object), py_put_ascii(out, ": ");
        py_put_repr(out, field_of(object, 1)), py_put(out, '>');
    } else if (type->flags & PY_SHOWN) {
        put_fields(out, object);
    } else if (type->kind == PY_LIST) {
        bool bare = is_named(object, "list");
        if (!bare) put_call(out, object);
        py_put(out, '['), put_items(out, object), py_put_ascii(out, bare ? "]" : "])");
    } else if (type->kind == PY_SEQUENCE || type->kind == PY_TUPLE) {
        py_put(out, '('), put_items(out, object), py_put_ascii(out, py_size(object) == 1 ? ",)" : ")");
    } else if (type->kind == PY_DICT || type->kind == PY_SET) {
        put_dict(out, object);
    } else if (py_is_subclass(type, &py_BaseException)) {
        py_ref arguments = py_error_args(out->cx, object);
        out->failed |= !arguments;
        if (arguments) put_call(out, object), put_items(out, arguments), py_put(out, ')');
        py_release(out->cx, arguments);
    } else {
        py_put(out, '<'), py_put_utf8(out, type->name), py_put_ascii(out, " object at 0x");
        py_put_hex(out, (uintptr_t)object, 1), py_put(out, '>');
    }
}

/* What stands for a container within itself. */
static const char *ellipsis(py_ref object) {
    switch (object->type->kind) {
    case PY_LIST: return "[...]";
    case PY_SEQUENCE:
    case PY_TUPLE: return "(...)";
    case PY_DICT: return is_named(object, "OrderedDict") ? "..." : "{...}";
    default: return "...";
    }
}

static void put_guarded(py_builder *out, py_ref object) {
    py_context *cx = out->cx;
    showing self = {object, cx->showing}, *outer = self.outer;
    if (PY_TOO_DEEP(cx)) {
        out->failed = true;
        return;
    }
    if (object->type->repr) {
        py_put_result(out, object->type->repr(cx, object));
        return;
    }
    while (outer && outer->object != object) outer = outer->outer;
    if (outer) {
        py_put_ascii(out, ellipsis(object));
        return;
    }
    cx->showing = &self;
    put_object(out, object);
    cx->showing = self.outer;
}

static char *integer_text(char *end, int64_t value) {
    char *start = py_integer_digits(end, py_magnitude(value), 10, false);
    if (value < 0) *--start = '-';
    return start;
}

void py_put_repr(py_builder *out, py_value value) {
    char buffer[20], *end = buffer + sizeof buffer, *start;
    if (out->failed) return;
    switch (value.type->kind) {
    case PY_NONE: py_put_ascii(out, "None"); break;
    case PY_BOOL: py_put_ascii(out, value.slot.i ? "True" : "False"); break;
    case PY_INT: start = integer_text(end, value.slot.i), py_put_bytes(out, start, end - start); break;
    case PY_FLOAT: py_put_float(out, value.slot.f, &PY_PLAIN_STYLE); break;
    case PY_STR:
    case PY_BYTES: put_quoted(out, value.slot.o); break;
    default: put_guarded(out, value.slot.o);
    }
}

py_ref py_repr(py_context *cx, py_value value) {
    py_builder out;
    py_build(cx, &out);
    py_put_repr(&out, value);
    return py_built(&out);
}

py_ref py_to_str(py_context *cx, py_value value) {
    const py_type *type = value.type;
    if (type->kind == PY_STR) return py_retain(value.slot.o);
    if (type->kind == PY_INT) {
        char buffer[20], *end = buffer + sizeof buffer, *start = integer_text(end, value.slot.i);
        return py_str_from_codes(cx, start, end - start, 1);
    }
    if (type->kind > PY_BYTES && PY_TOO_DEEP(cx)) return NULL;
    if (type->str) return type->str(cx, value.slot.o);
    if (type->flags & PY_SHOWN_AS_VALUE) return py_to_str(cx, py_underlying(value));
    if (type->flags & PY_ENUM) {
        py_builder out;
        py_build(cx, &out);
        put_member(&out, value.slot.o);
        return py_built(&out);
    }
    return py_is_subclass(type, &py_BaseException) ? py_error_text(cx, value.slot.o) : py_repr(cx, value);
}

py_ref py_ascii(py_context *cx, py_value value) {
    py_ref text = py_repr(cx, value);
    py_builder out;
    if (!text || py_str_is_ascii(text)) return text;
    py_build(cx, &out);
    for (int64_t i = 0; i < PY_LENGTH(text); i++) {
        if (py_char(text, i) < 128)
            py_put(&out, py_char(text, i));
        else
            py_put_escape(&out, py_char(text, i));
    }
    py_release(cx, text);
    return py_built(&out);
}
