/* What the language itself needs of str and bytes. A result has the type of the first operand. */
#ifndef PY_TEXT_H
#define PY_TEXT_H

#include "containers.h"

/* Initialises a `static const py_str`. */
#define PY_LITERAL(type, size, data, wide)                                                                   \
    { {0, 0, &type}, size, 0, data, 0, wide }

PY_HOT uint32_t py_char(py_ref text, int64_t at) {
    const py_str *self = PY_STR_OF(text);
    return self->wide ? ((const uint32_t *)self->data)[at] : ((const uint8_t *)self->data)[at];
}

/* The str of one valid code point. */
py_ref py_str_of_char(py_context *cx, uint32_t code);
/* Raises UnicodeDecodeError unless it is UTF-8. */
py_ref py_str_from_utf8(py_context *cx, const char *data, int64_t size);
/* As bytes, whose data is followed by a zero. Raises UnicodeEncodeError for a surrogate. */
py_ref py_str_to_utf8(py_context *cx, py_ref text);
/* From `size` code points of `width` bytes each: 1, 2 or 4. */
py_ref py_str_from_codes(py_context *cx, const void *codes, int64_t size, int width);
py_ref py_bytes_new(py_context *cx, const void *data, int64_t size);

py_ref py_str_concat(py_context *cx, int count, const py_ref *parts);
/* `*place += more`, in amortised constant time a character if nothing else refers to it. */
void py_str_append(py_context *cx, py_ref *place, py_ref more);
py_ref py_str_repeat(py_context *cx, py_ref text, int64_t times);
py_ref py_str_slice(py_context *cx, py_ref text, py_span span);
bool py_str_contains(py_ref text, py_ref part);
bool py_str_equal(py_ref a, py_ref b);
/* Negative, zero or positive. */
int py_str_compare(py_ref a, py_ref b);
/* Never zero. */
uint64_t py_str_hash(py_ref text);

py_ref py_to_str(py_context *cx, py_value value);
py_ref py_repr(py_context *cx, py_value value);
py_ref py_ascii(py_context *cx, py_value value);
py_ref py_format(py_context *cx, py_value value, py_ref specification);
/* `text % values` */
py_ref py_percent(py_context *cx, py_ref text, py_value values);

#endif
