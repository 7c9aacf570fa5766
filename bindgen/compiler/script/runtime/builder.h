/* Text that is put together a piece at a time.
 *
 * A builder lives on the stack and must not be copied. Once it has failed, what is written to it is lost and
 * its result is null, so only that needs to be checked. Each `py_build` needs one `py_built`,
 * `py_built_as` or `py_abandon`. */
#ifndef PY_BUILDER_H
#define PY_BUILDER_H

#include "text.h"

typedef struct py_builder {
    py_context *cx;
    void *data;
    int64_t size, room; /* In characters. */
    bool wide, failed;  /* Set `failed` on raising an error. */
    uint32_t first[64];
} py_builder;

PY_HOT void py_build(py_context *cx, py_builder *out) {
    out->cx = cx, out->data = out->first, out->size = 0, out->room = sizeof out->first;
    out->wide = out->failed = false;
}

/* Makes room for more characters, which are wide or not. */
bool py_builder_grow(py_builder *out, int64_t more, bool wide);
PY_HOT bool py_builder_reserve(py_builder *out, int64_t more, bool wide) {
    return !PY_UNLIKELY(more > out->room - out->size || wide > out->wide) || py_builder_grow(out, more, wide);
}

PY_HOT void py_put(py_builder *out, uint32_t code) {
    if (!py_builder_reserve(out, 1, code > 255)) return;
    if (out->wide)
        ((uint32_t *)out->data)[out->size++] = code;
    else
        ((uint8_t *)out->data)[out->size++] = (uint8_t)code;
}

/* Nothing if `count` is negative. */
void py_put_many(py_builder *out, uint32_t code, int64_t count);
/* Each byte is a character. */
void py_put_bytes(py_builder *out, const void *data, int64_t size);
PY_INLINE void py_put_ascii(py_builder *out, const char *text) {
    py_put_bytes(out, text, (int64_t)strlen(text));
}
void py_put_utf8(py_builder *out, const char *text);
/* `text[start:stop]` of a str or bytes, for bounds that are in range and in order. */
void py_put_part(py_builder *out, py_ref text, int64_t start, int64_t stop);
PY_INLINE void py_put_text(py_builder *out, py_ref text) { py_put_part(out, text, 0, PY_LENGTH(text)); }
/* Takes over `text`, and fails if that is null. */
void py_put_result(py_builder *out, py_ref text);
/* In lower case, with zeros in front to make `digits`. */
void py_put_hex(py_builder *out, uint64_t value, int digits);
/* As `\xe9`, `\u20ac` or `\U0001f600`. */
void py_put_escape(py_builder *out, uint32_t code);

/* The str, or the str or bytes. */
py_ref py_built_as(py_builder *out, const py_type *type);
PY_INLINE py_ref py_built(py_builder *out) { return py_built_as(out, &py_str_type); }
/* Returns null. */
py_ref py_abandon(py_builder *out);

/* Raises an error whose message is `before`, the repr of `value` and `after`. Returns null. */
py_ref py_raise_about(py_context *cx, const py_type *type, const char *before, py_value value,
                      const char *after) PY_COLD;

#endif
