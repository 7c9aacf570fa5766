/* What the language itself needs of str and bytes. A result has the type of the first operand. */
#ifndef PY_TEXT_H
#define PY_TEXT_H

#include "containers.h"
#include "finding.h"
#include "format.h"
#include "percent.h"
#include "repr.h"
#include "utf8.h"

/* Initialises a `static const py_str`. */
#define PY_LITERAL(type, size, data, wide)                                                                   \
    { {0, 0, &type}, size, 0, data, 0, wide }
#define PY_ASCII(text) PY_LITERAL(py_str_type, sizeof(text) - 1, text, false)

#define PY_LENGTH(text) (PY_STR_OF(text)->size)
#define PY_WIDE(text) (PY_STR_OF(text)->wide)
#define PY_NARROW_DATA(text) ((uint8_t *)PY_STR_OF(text)->data)
#define PY_WIDE_DATA(text) ((uint32_t *)PY_STR_OF(text)->data)

enum { PY_LAST_CODE = 0x10FFFF };
/* No text is longer, so that sums of lengths and sizes in bytes cannot overflow. */
#define PY_LONGEST (INT64_C(1) << 40)

extern const py_str py_latin1[256], py_empty_str, py_empty_bytes;

PY_HOT uint32_t py_char(py_ref text, int64_t at) {
    return PY_WIDE(text) ? PY_WIDE_DATA(text)[at] : PY_NARROW_DATA(text)[at];
}

PY_HOT bool py_is_surrogate(uint32_t code) { return code - 0xD800 < 0x800; }

PY_HOT py_ref py_str_empty(const py_type *type) {
    return (py_ref)(type == &py_str_type ? &py_empty_str : &py_empty_bytes);
}

/* A str or bytes for the caller to fill in. */
PY_HOT py_ref py_str_new(py_context *cx, const py_type *type, int64_t size, bool wide) {
    py_str *self;
    if (PY_UNLIKELY(size > PY_LONGEST)) return py_no_memory(cx);
    self = PY_STR_OF(py_new(cx, type, sizeof(py_str) + ((size_t)size << 2 * wide)));
    if (self) self->size = size, self->hash = 0, self->data = self + 1, self->room = 0, self->wide = wide;
    return (py_ref)self;
}

/* As memcpy, with no call for the few bytes of a word. */
PY_HOT void py_copy(void *target, const void *source, size_t bytes) {
    uint8_t *to = (uint8_t *)target;
    const uint8_t *from = (const uint8_t *)source;
    if (bytes < 4) {
        if (bytes) to[0] = from[0], to[bytes / 2] = from[bytes / 2], to[bytes - 1] = from[bytes - 1];
    } else if (bytes <= 8) {
        memcpy(to, from, 4), memcpy(to + bytes - 4, from + bytes - 4, 4);
    } else if (bytes <= 16) {
        memcpy(to, from, 8), memcpy(to + bytes - 8, from + bytes - 8, 8);
    } else {
        memcpy(to, from, bytes);
    }
}

/* Copies characters to `data` from position `at` on. They must fit its width. */
PY_HOT void py_copy_chars(void *data, bool wide, int64_t at, py_ref text, int64_t start, int64_t count) {
    if (wide == PY_WIDE(text))
        py_copy((uint8_t *)data + (at << 2 * wide), PY_NARROW_DATA(text) + (start << 2 * wide),
                (size_t)count << 2 * wide);
    else if (wide)
        for (int64_t i = 0; i < count; i++) ((uint32_t *)data)[at + i] = PY_NARROW_DATA(text)[start + i];
    else
        for (int64_t i = 0; i < count; i++)
            ((uint8_t *)data)[at + i] = (uint8_t)PY_WIDE_DATA(text)[start + i];
}

/* Copies all of `part` into a new text, and gives the position after it. */
PY_HOT int64_t py_str_place(py_ref text, int64_t at, py_ref part) {
    py_copy_chars(PY_NARROW_DATA(text), PY_WIDE(text), at, part, 0, PY_LENGTH(part));
    return at + PY_LENGTH(part);
}

/* The str of one valid code point. */
PY_HOT py_ref py_str_of_char(py_context *cx, uint32_t code) {
    py_ref text;
    if (code < 256) return (py_ref)&py_latin1[code];
    text = py_str_new(cx, &py_str_type, 1, true);
    if (text) PY_WIDE_DATA(text)[0] = code;
    return text;
}

/* From `size` code points of `width` bytes each: 1, 2 or 4. */
py_ref py_str_from_codes(py_context *cx, const void *codes, int64_t size, int width);
py_ref py_bytes_new(py_context *cx, const void *data, int64_t size);

/* `text[start:stop]`, for bounds that are in range and in order. */
py_ref py_str_part(py_context *cx, py_ref text, int64_t start, int64_t stop);
py_ref py_str_stride(py_context *cx, py_ref text, py_span span);
PY_HOT py_ref py_str_slice(py_context *cx, py_ref text, py_span span) {
    if (span.step != 1) return py_str_stride(cx, text, span);
    return py_str_part(cx, text, span.start, span.start + span.count);
}

py_ref py_str_concat(py_context *cx, int count, const py_ref *parts);
py_ref py_str_repeat(py_context *cx, py_ref text, int64_t times);

/* `*place += more`, in amortised constant time a character if nothing else refers to it. */
void py_str_append_slowly(py_context *cx, py_ref *place, py_ref more);
PY_HOT void py_str_append(py_context *cx, py_ref *place, py_ref more) {
    py_str *self = PY_STR_OF(*place);
    int64_t added = PY_LENGTH(more);
    if (self->head.count != 1 || added > self->room || PY_WIDE(more) > self->wide) {
        py_str_append_slowly(cx, place, more);
        return;
    }
    self->size = py_str_place(*place, self->size, more);
    self->room -= (uint32_t)added, self->hash = 0;
}

PY_HOT bool py_str_contains(py_ref text, py_ref part) {
    if (PY_LENGTH(part) == 1 && !PY_WIDE(text) && PY_LENGTH(text) <= 8) {
        uint32_t code = py_char(part, 0);
        bool found = false;
        for (int64_t i = 0; i < PY_LENGTH(text); i++) found |= PY_NARROW_DATA(text)[i] == code;
        return found;
    }
    return py_str_search(text, part, 0, PY_LENGTH(text)) >= 0;
}

PY_HOT uint64_t py_load(const uint8_t *data, size_t bytes) {
    uint64_t word = 0;
    memcpy(&word, data, bytes);
    return word;
}

PY_HOT bool py_same_bytes(const uint8_t *a, const uint8_t *b, size_t n) {
    if (n < 4) return !n || (a[0] == b[0] && a[n / 2] == b[n / 2] && a[n - 1] == b[n - 1]);
    if (n <= 8) return py_load(a, 4) == py_load(b, 4) && py_load(a + n - 4, 4) == py_load(b + n - 4, 4);
    return !memcmp(a, b, n);
}

PY_HOT bool py_str_equal(py_ref a, py_ref b) {
    /* The size is taken from `b` because that is where a literal usually is. */
    return PY_LENGTH(a) == PY_LENGTH(b) && PY_WIDE(a) == PY_WIDE(b) &&
           py_same_bytes(PY_NARROW_DATA(a), PY_NARROW_DATA(b), (size_t)PY_LENGTH(b) << 2 * PY_WIDE(b));
}

/* Whether it is this ASCII text. */
PY_INLINE bool py_str_is(py_ref text, const char *ascii) {
    return !PY_WIDE(text) && (size_t)PY_LENGTH(text) == strlen(ascii) &&
           !memcmp(PY_NARROW_DATA(text), ascii, strlen(ascii));
}

/* Negative, zero or positive. */
int py_str_compare(py_ref a, py_ref b);
bool py_str_is_ascii(py_ref text);

/* Never zero. */
uint64_t py_str_hash_slowly(py_ref text);
PY_HOT uint64_t py_str_hash(py_ref text) {
    return PY_STR_OF(text)->hash ? PY_STR_OF(text)->hash : py_str_hash_slowly(text);
}

#endif
