#include "builder.h"

int64_t py_ascii_prefix(const uint8_t *data, int64_t size) {
    int64_t at = 0;
    while (at + 8 <= size && !(py_load(data + at, 8) & UINT64_C(0x8080808080808080))) at += 8;
    while (at < size && data[at] < 128) at++;
    return at;
}

py_decoded py_utf8_read(const uint8_t *data, int64_t size) {
    uint8_t lead = data[0];
    int length = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
    uint32_t code = lead & (0x7Fu >> length);
    /* The second byte's range rules out long forms, surrogates and what is beyond Unicode. */
    uint8_t low = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
    uint8_t high = lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF;
    if (lead < 0x80) return (py_decoded){lead, 1, NULL};
    if (lead < 0xC2 || lead > 0xF4) return (py_decoded){0, 1, "invalid start byte"};
    for (int i = 1; i < length; i++, low = 0x80, high = 0xBF) {
        if (i == size) return (py_decoded){0, i, "unexpected end of data"};
        if (data[i] < low || data[i] > high) return (py_decoded){0, i, "invalid continuation byte"};
        code = code << 6 | (data[i] & 0x3F);
    }
    return (py_decoded){code, length, NULL};
}

PY_HOT int length_of(uint32_t code) { return 1 + (code > 0x7F) + (code > 0x7FF) + (code > 0xFFFF); }

uint8_t *py_utf8_write(uint8_t *to, uint32_t code) {
    int length = length_of(code);
    for (int i = length - 1; i; i--, code >>= 6) to[i] = (uint8_t)(0x80 | (code & 0x3F));
    to[0] = (uint8_t)(length == 1 ? code : 0xF00u >> length | code);
    return to + length;
}

py_ref py_str_from_utf8(py_context *cx, const char *text, int64_t size) {
    const uint8_t *data = (const uint8_t *)text;
    int64_t ascii = py_ascii_prefix(data, size), count = ascii;
    bool wide = false;
    py_ref result;
    if (ascii == size) return py_str_from_codes(cx, data, size, 1);
    for (int64_t at = ascii; at < size; at++) count += (data[at] & 0xC0) != 0x80, wide |= data[at] > 0xC3;
    if (!(result = py_str_new(cx, &py_str_type, count, wide))) return NULL;
    for (int64_t at = 0, i = 0; at < size; i++) {
        py_decoded next =
            data[at] < 128 ? (py_decoded){data[at], 1, NULL} : py_utf8_read(data + at, size - at);
        if (next.fault) return py_release(cx, result), py_cannot_decode(cx, "utf-8", data, at, next);
        if (wide)
            PY_WIDE_DATA(result)[i] = next.code;
        else
            PY_NARROW_DATA(result)[i] = (uint8_t)next.code;
        at += next.size;
    }
    return result;
}

py_ref py_str_to_utf8(py_context *cx, py_ref text) {
    int64_t count = PY_LENGTH(text), ascii = PY_WIDE(text) ? 0 : py_ascii_prefix(PY_NARROW_DATA(text), count);
    int64_t size = ascii;
    uint8_t *to;
    py_ref result;
    for (int64_t at = ascii; at < count; at++) {
        int64_t stop = at;
        while (stop < count && py_is_surrogate(py_char(text, stop))) stop++;
        if (stop > at) return py_cannot_encode(cx, "utf-8", text, at, stop, "surrogates not allowed");
        size += length_of(py_char(text, at));
    }
    if (!(result = py_str_new(cx, &py_bytes_type, size + 1, false))) return NULL;
    py_copy(PY_NARROW_DATA(result), PY_NARROW_DATA(text), (size_t)ascii);
    to = PY_NARROW_DATA(result) + ascii;
    for (int64_t at = ascii; at < count; at++) to = py_utf8_write(to, py_char(text, at));
    *to = 0, PY_LENGTH(result) = size;
    return result;
}

py_ref py_cannot_decode(py_context *cx, const char *encoding, const uint8_t *data, int64_t at,
                        py_decoded bad) {
    if (bad.size == 1)
        return py_raise(cx, &py_UnicodeDecodeError,
                        "'%s' codec can't decode byte 0x%02x in position %lld: %s", encoding, data[at],
                        (long long)at, bad.fault);
    return py_raise(cx, &py_UnicodeDecodeError, "'%s' codec can't decode bytes in position %lld-%lld: %s",
                    encoding, (long long)at, (long long)at + bad.size - 1, bad.fault);
}

py_ref py_cannot_encode(py_context *cx, const char *encoding, py_ref text, int64_t start, int64_t stop,
                        const char *fault) {
    py_builder escape;
    if (stop - start > 1)
        return py_raise(cx, &py_UnicodeEncodeError,
                        "'%s' codec can't encode characters in position %lld-%lld: %s", encoding,
                        (long long)start, (long long)stop - 1, fault);
    py_build(cx, &escape);
    py_put_escape(&escape, py_char(text, start));
    py_raise(cx, &py_UnicodeEncodeError, "'%s' codec can't encode character '%.*s' in position %lld: %s",
             encoding, (int)escape.size, (const char *)escape.data, (long long)start, fault);
    return py_abandon(&escape);
}
