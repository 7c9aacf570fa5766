/* UTF-8, and the errors of every encoding. */
#ifndef PY_UTF8_H
#define PY_UTF8_H

#include "object.h"

/* Raises UnicodeDecodeError unless it is UTF-8. */
py_ref py_str_from_utf8(py_context *cx, const char *data, int64_t size);
/* As bytes, whose data is followed by a zero. Raises UnicodeEncodeError for a surrogate. */
py_ref py_str_to_utf8(py_context *cx, py_ref text);

/* How many of the first bytes are ASCII. */
int64_t py_ascii_prefix(const uint8_t *data, int64_t size);

/* One character, or else the bytes that are at fault and why. */
typedef struct py_decoded {
    uint32_t code;
    int size;
    const char *fault;
} py_decoded;

/* `size` is at least one. */
py_decoded py_utf8_read(const uint8_t *data, int64_t size);
/* Gives the end of the one to four bytes. */
uint8_t *py_utf8_write(uint8_t *to, uint32_t code);

/* These return null. */
py_ref py_cannot_decode(py_context *cx, const char *encoding, const uint8_t *data, int64_t at,
                        py_decoded bad) PY_COLD;
py_ref py_cannot_encode(py_context *cx, const char *encoding, py_ref text, int64_t start, int64_t stop,
                        const char *fault) PY_COLD;

#endif
