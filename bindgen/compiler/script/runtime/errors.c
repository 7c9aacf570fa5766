#include "text.h"

#include <stdarg.h>
#include <stdio.h>

static const py_field fields[PY_ERROR_SLOTS] = {{"<message>", &py_any_type, PY_ERROR_MESSAGE, false, false},
                                                {"<args>", &py_any_type, PY_ERROR_ARGS, false, false},
                                                {"<file>", &py_any_type, PY_ERROR_FILE, false, false},
                                                {"<line>", &py_int_type, PY_ERROR_LINE, false, false},
                                                {"<cause>", &py_any_type, PY_ERROR_CAUSE, false, false}};

#define DESCRIBE(own, parent)                                                                                \
    {                                                                                                        \
        .kind = PY_RECORD, .flags = PY_CYCLIC, .name = own, .base = parent, .fields = fields,                \
        .count = PY_ERROR_SLOTS, .slots = PY_ERROR_SLOTS                                                     \
    }
#define DEFINE(own, parent) const py_type py_##own = DESCRIBE(#own, &py_##parent);

const py_type py_BaseException = DESCRIBE("BaseException", NULL);
PY_EXCEPTIONS(DEFINE)

static const py_str nothing = PY_LITERAL(py_str_type, 0, "", false);

py_ref py_no_memory(py_context *cx) {
    static const struct {
        py_object head;
        uint64_t assigned;
        py_slot items[PY_ERROR_SLOTS];
    } error = {{0, 0, &py_MemoryError}, 0, {{0}}};
    py_replace(cx, &cx->error, (py_ref)&error);
    return NULL;
}

static py_ref raise_holding(py_context *cx, const py_type *type, int slot, py_ref object) {
    size_t bytes = sizeof(py_record) + (size_t)type->slots * sizeof(py_slot);
    py_ref error = object ? py_new(cx, type, bytes) : NULL;
    if (!error) return py_release(cx, object), NULL;
    memset(&PY_RECORD_OF(error)->assigned, 0, bytes - sizeof(py_object));
    PY_FIELD(error, slot).o = object;
    py_replace(cx, &cx->error, error);
    return NULL;
}

py_ref py_raise_text(py_context *cx, const py_type *type, py_ref message) {
    return raise_holding(cx, type, PY_ERROR_MESSAGE, message);
}

py_ref py_raise(py_context *cx, const py_type *type, const char *format, ...) {
    char text[1024];
    va_list values;
    int size;
    va_start(values, format);
    size = vsnprintf(text, sizeof text, format, values);
    va_end(values);
    if (size >= (int)sizeof text) /* It is cut between two characters. */
        for (size = sizeof text - 2; (text[size] & 0xC0) == 0x80;) size--;
    PY_CLEAR(cx->error);
    return py_raise_text(cx, type, py_str_from_utf8(cx, text, size));
}

py_ref py_raise_with(py_context *cx, const py_type *type, py_value argument) {
    py_ref arguments = py_list_new(cx, &py_sequence_type, 1);
    if (arguments) py_list_append(cx, arguments, argument);
    return raise_holding(cx, type, PY_ERROR_ARGS, arguments);
}

py_ref py_raise_bare(py_context *cx, const py_type *type) {
    return raise_holding(cx, type, PY_ERROR_ARGS, py_list_new(cx, &py_sequence_type, 0));
}

py_ref py_overflow(py_context *cx) {
    return py_raise(cx, &py_OverflowError, "an int does not fit in 64 bits");
}

void py_locate(py_context *cx, py_ref file, int line) {
    py_ref error = cx->error;
    if (!error->count || PY_FIELD(error, PY_ERROR_FILE).o) return;
    PY_FIELD(error, PY_ERROR_FILE).o = py_retain(file);
    PY_FIELD(error, PY_ERROR_LINE).i = line;
}

py_ref py_error_text(py_context *cx, py_ref error) {
    py_ref message = PY_FIELD(error, PY_ERROR_MESSAGE).o, arguments = PY_FIELD(error, PY_ERROR_ARGS).o;
    if (message) return py_retain(message);
    if (!arguments || !py_size(arguments)) return (py_ref)&nothing;
    if (py_size(arguments) > 1) return py_repr(cx, py_of(arguments));
    return (py_is_subclass(error->type, &py_KeyError) ? py_repr : py_to_str)(cx, py_item(arguments, 0));
}

py_ref py_error_args(py_context *cx, py_ref error) {
    py_ref message = PY_FIELD(error, PY_ERROR_MESSAGE).o, arguments = PY_FIELD(error, PY_ERROR_ARGS).o;
    if (arguments) return py_retain(arguments);
    arguments = py_list_new(cx, &py_sequence_type, 1);
    if (arguments && message) py_list_append(cx, arguments, py_of(message));
    return arguments;
}
