#include "builder.h"

#include <stdlib.h>

bool py_builder_grow(py_builder *out, int64_t more, bool wide) {
    void *heap = out->data == out->first ? NULL : out->data, *data = out->first;
    int64_t room = sizeof out->first / sizeof *out->first;
    if (out->failed) return false;
    wide |= out->wide;
    if (more > PY_LONGEST - out->size) goto no_memory;
    if (heap || out->size + more > room) {
        room = out->size + (more > out->size ? more : out->size);
        if (!(data = realloc(heap, (size_t)room << 2 * wide))) goto no_memory;
        if (!heap) memcpy(data, out->first, (size_t)out->size << 2 * out->wide);
    }
    if (wide > out->wide)
        for (int64_t i = out->size; i--;) ((uint32_t *)data)[i] = ((uint8_t *)data)[i];
    out->data = data, out->room = room, out->wide = wide;
    return true;
no_memory:
    out->failed = true;
    return py_no_memory(out->cx), false;
}

void py_put_many(py_builder *out, uint32_t code, int64_t count) {
    if (count <= 0 || !py_builder_reserve(out, count, code > 255)) return;
    if (out->wide)
        for (int64_t i = 0; i < count; i++) ((uint32_t *)out->data)[out->size + i] = code;
    else
        memset((uint8_t *)out->data + out->size, (int)code, (size_t)count);
    out->size += count;
}

void py_put_bytes(py_builder *out, const void *data, int64_t size) {
    py_str text = PY_LITERAL(py_bytes_type, size, data, false);
    py_put_part(out, (py_ref)&text, 0, size);
}

void py_put_utf8(py_builder *out, const char *text) {
    py_put_result(out, py_str_from_utf8(out->cx, text, (int64_t)strlen(text)));
}

void py_put_part(py_builder *out, py_ref text, int64_t start, int64_t stop) {
    bool wide = out->wide;
    for (int64_t i = start; PY_WIDE(text) && !wide && i < stop; i++) wide = PY_WIDE_DATA(text)[i] > 255;
    if (!py_builder_reserve(out, stop - start, wide)) return;
    py_copy_chars(out->data, wide, out->size, text, start, stop - start);
    out->size += stop - start;
}

void py_put_result(py_builder *out, py_ref text) {
    if (text)
        py_put_text(out, text);
    else
        out->failed = true;
    py_release(out->cx, text);
}

void py_put_hex(py_builder *out, uint64_t value, int digits) {
    while (digits < 16 && value >> 4 * digits) digits++;
    while (digits--) py_put(out, (uint32_t) "0123456789abcdef"[value >> 4 * digits & 15]);
}

void py_put_escape(py_builder *out, uint32_t code) {
    py_put_ascii(out, code < 0x100 ? "\\x" : code < 0x10000 ? "\\u" : "\\U");
    py_put_hex(out, code, code < 0x100 ? 2 : code < 0x10000 ? 4 : 8);
}

py_ref py_built_as(py_builder *out, const py_type *type) {
    py_ref text;
    if (out->failed) return py_abandon(out);
    if (type == &py_bytes_type)
        text = py_bytes_new(out->cx, out->data, out->size);
    else
        text = py_str_from_codes(out->cx, out->data, out->size, out->wide ? 4 : 1);
    return py_abandon(out), text;
}

py_ref py_abandon(py_builder *out) {
    if (out->data != out->first) free(out->data);
    return NULL;
}

py_ref py_raise_about(py_context *cx, const py_type *type, const char *before, py_value value,
                      const char *after) {
    py_builder out;
    py_build(cx, &out);
    py_put_ascii(&out, before), py_put_repr(&out, value), py_put_ascii(&out, after);
    return py_raise_text(cx, type, py_built(&out));
}
