#include "fields.h"

#include "builder.h"

typedef struct filler {
    py_context *cx;
    py_ref text, positional;
    py_value named;
    int64_t next; /* The number of the next field that has none. -1 once one has had its own. */
} filler;

/* A part of the text. */
typedef struct piece {
    int64_t at, stop;
} piece;

#define FAIL(type, ...) (py_raise(self->cx, &py_##type, __VA_ARGS__), false)

static bool fill(filler *self, py_builder *out, piece rest, int depth);

static uint32_t peek(filler *self, piece rest) {
    return rest.at < rest.stop ? py_char(self->text, rest.at) : 0;
}

/* Takes what comes before either character. */
static piece until(filler *self, piece *rest, uint32_t one, uint32_t other) {
    int64_t start = rest->at;
    while (rest->at < rest->stop && peek(self, *rest) != one && peek(self, *rest) != other) rest->at++;
    return (piece){start, rest->at};
}

/* Gives -1 unless it is all digits. */
static bool read_number(filler *self, piece name, int64_t *number) {
    for (*number = name.at < name.stop ? 0 : -1; name.at < name.stop; name.at++) {
        uint32_t digit = peek(self, name) - '0';
        if (digit > 9) return *number = -1, true;
        if (*number > (INT64_MAX - digit) / 10)
            return FAIL(ValueError, "Too many decimal digits in format string");
        *number = *number * 10 + digit;
    }
    return true;
}

static bool subscript(filler *self, py_value *value, py_value key) {
    py_kind kind = value->type->kind;
    py_ref object = value->slot.o;
    bool text = kind == PY_STR || kind == PY_BYTES;
    if (kind == PY_DICT) {
        py_pair *pair = py_dict_find(self->cx, object, key);
        if (pair) return *value = py_held(object, pair), true;
        if (self->cx->error) return false;
        if (!strcmp(value->type->name, "Counter")) return *value = py_of_int(0), true;
        return py_raise_with(self->cx, &py_KeyError, key), false;
    }
    if (!text && kind != PY_LIST && kind != PY_SEQUENCE && kind != PY_TUPLE)
        return FAIL(TypeError, "'%s' object is not subscriptable", value->type->name);
    if (key.type != &py_int_type)
        return FAIL(TypeError, "%s indices must be integers or slices, not str", value->type->name);
    if (key.slot.i >= (text ? PY_LENGTH(object) : py_size(object)))
        return FAIL(IndexError, "%s index out of range", kind == PY_STR ? "string" : value->type->name);
    if (kind == PY_STR) {
        py_ref character = py_str_of_char(self->cx, py_char(object, key.slot.i));
        return *value = py_of(character), character != NULL;
    }
    return *value = text ? py_of_int(py_char(object, key.slot.i)) : py_item(object, key.slot.i), true;
}

static bool attribute(filler *self, py_value *value, py_ref name) {
    const py_type *type = value->type;
    py_ref utf8 = py_str_to_utf8(self->cx, name);
    const py_field *found = NULL;
    if (!utf8) return false;
    for (int i = 0; (type->kind == PY_RECORD || type->kind == PY_TUPLE) && i < type->count; i++)
        if (type->fields[i].name && py_str_is(utf8, type->fields[i].name)) found = &type->fields[i];
    if (found && type->kind == PY_RECORD && !(PY_RECORD_OF(value->slot.o)->assigned >> found->slot % 64 & 1))
        found = NULL;
    if (found)
        *value = py_view(found->type, PY_FIELD(value->slot.o, found->slot));
    else
        py_raise(self->cx, &py_AttributeError, "'%s' object has no attribute '%s'", type->name,
                 PY_NARROW_DATA(utf8));
    return py_release(self->cx, utf8), found != NULL;
}

/* Replaces an owned value by its attribute or item. */
static bool descend(filler *self, py_value *value, piece name, bool item) {
    py_value inner = *value;
    int64_t number = -1;
    py_ref key;
    bool found;
    if (item && !read_number(self, name, &number)) return false;
    if (name.at == name.stop) return FAIL(ValueError, "Empty attribute in format string");
    if (!(key = py_str_part(self->cx, self->text, name.at, name.stop))) return false;
    found = item ? subscript(self, &inner, number < 0 ? py_of_object(key) : py_of_int(number))
                 : attribute(self, &inner, key);
    py_release(self->cx, key);
    if (!found) return false;
    if (value->type != &py_str_type) py_retain_slot(inner.type, inner.slot); /* A character is new. */
    py_release_slot(self->cx, value->type, value->slot);
    return *value = inner, true;
}

static bool argument(filler *self, piece name, py_value *value) {
    int64_t number;
    if (!read_number(self, name, &number)) return false;
    if (name.at == name.stop) {
        if (self->next < 0)
            return FAIL(ValueError,
                        "cannot switch from manual field specification to automatic field numbering");
        number = self->next++;
    } else if (number >= 0) {
        if (self->next > 0)
            return FAIL(ValueError,
                        "cannot switch from automatic field numbering to manual field specification");
        self->next = -1;
    } else {
        *value = self->named, py_retain_slot(value->type, value->slot);
        return descend(self, value, name, true);
    }
    if (!self->positional) return FAIL(ValueError, "Format string contains positional fields");
    if (number >= py_size(self->positional))
        return FAIL(IndexError, "Replacement index %lld out of range for positional args tuple",
                    (long long)number);
    *value = py_item(self->positional, number), py_retain_slot(value->type, value->slot);
    return true;
}

/* The value is owned, even on failure. */
static bool resolve(filler *self, piece path, py_value *value) {
    if (!argument(self, until(self, &path, '.', '['), value)) return false;
    while (path.at < path.stop) {
        uint32_t mark = py_char(self->text, path.at++);
        piece name = mark == '[' ? until(self, &path, ']', ']') : until(self, &path, '.', '[');
        if (mark != '.' && mark != '[')
            return FAIL(ValueError, "Only '.' or '[' may follow ']' in format field specifier");
        if (mark == '[' && path.at++ == path.stop) return FAIL(ValueError, "Missing ']' in format string");
        if (!descend(self, value, name, mark == '[')) return false;
    }
    return true;
}

static bool convert(filler *self, py_value *value, uint32_t conversion) {
    py_ref text;
    if (!conversion) return true;
    if (conversion != 'r' && conversion != 's' && conversion != 'a')
        return conversion > 32 && conversion < 127
                   ? FAIL(ValueError, "Unknown conversion specifier %c", (int)conversion)
                   : FAIL(ValueError, "Unknown conversion specifier \\x%x", (unsigned)conversion);
    text = (conversion == 'r' ? py_repr : conversion == 's' ? py_to_str : py_ascii)(self->cx, *value);
    py_release_slot(self->cx, value->type, value->slot);
    return *value = py_of(text), text != NULL;
}

typedef struct field {
    piece path, specification;
    uint32_t conversion;
    bool nested;
} field;

/* Reads from after the opening brace to after the closing one. */
static bool read_field(filler *self, piece *rest, field *result) {
    uint32_t mark = 0;
    *result = (field){.path.at = rest->at};
    while (mark != '}' && mark != ':' && mark != '!') {
        if (rest->at == rest->stop) return FAIL(ValueError, "expected '}' before end of string");
        result->path.stop = rest->at, mark = py_char(self->text, rest->at++);
        if (mark == '{') return FAIL(ValueError, "unexpected '{' in field name");
        if (mark == '[') until(self, rest, ']', ']');
    }
    if (mark == '!') {
        if (rest->at == rest->stop)
            return FAIL(ValueError, "end of string while looking for conversion specifier");
        result->conversion = py_char(self->text, rest->at++);
        mark = rest->at < rest->stop ? py_char(self->text, rest->at++) : ':';
        if (mark != ':' && mark != '}') return FAIL(ValueError, "expected ':' after conversion specifier");
    }
    result->specification = (piece){rest->at, rest->at};
    for (int64_t open = mark == ':'; open; result->nested |= mark == '{') {
        if (rest->at == rest->stop) return FAIL(ValueError, "unmatched '{' in format spec");
        result->specification.stop = rest->at, mark = py_char(self->text, rest->at++);
        open += (mark == '{') - (mark == '}');
    }
    return true;
}

static py_ref filled(filler *self, piece part, int depth) {
    py_builder out;
    py_build(self->cx, &out);
    return fill(self, &out, part, depth) ? py_built(&out) : py_abandon(&out);
}

static py_ref field_text(filler *self, piece *rest, int depth) {
    py_ref specification = NULL, text = NULL;
    py_value value = py_of(NULL);
    field found;
    if (read_field(self, rest, &found) && resolve(self, found.path, &value) &&
        convert(self, &value, found.conversion))
        specification = found.nested ? filled(self, found.specification, depth + 1)
                                     : py_str_part(self->cx, self->text, found.specification.at,
                                                   found.specification.stop);
    if (specification) text = py_format(self->cx, value, specification);
    py_release(self->cx, specification), py_release_slot(self->cx, value.type, value.slot);
    return text;
}

static bool fill(filler *self, py_builder *out, piece rest, int depth) {
    if (depth > 1) return FAIL(ValueError, "Max string recursion exceeded");
    while (!out->failed) {
        piece literal = until(self, &rest, '{', '}');
        uint32_t brace = peek(self, rest);
        py_put_part(out, self->text, literal.at, literal.stop);
        if (rest.at++ == rest.stop) break;
        if (peek(self, rest) == brace)
            py_put(out, brace), rest.at++;
        else if (brace == '}' || rest.at == rest.stop)
            return FAIL(ValueError, "Single '%c' encountered in format string", (int)brace);
        else
            py_put_result(out, field_text(self, &rest, depth));
    }
    return true;
}

py_ref py_str_format(py_context *cx, py_ref text, py_ref positional, py_ref named) {
    return filled(&(filler){cx, text, positional, py_of(named), 0}, (piece){0, PY_LENGTH(text)}, 0);
}

py_ref py_str_format_map(py_context *cx, py_ref text, py_value named) {
    return filled(&(filler){cx, text, NULL, named, 0}, (piece){0, PY_LENGTH(text)}, 0);
}
