#include "text.h"

#define MIXED(code) (((uint64_t)(code) + 1) * UINT64_C(0xD6E8FEB86659FD93))
#define HASH_OF_BYTE(code) ((MIXED(code) ^ MIXED(code) >> 32) | UINT64_C(1) << 63)

#define FOUR(X, n) X(n), X(n + 1), X(n + 2), X(n + 3)
#define SIXTEEN(X, n) FOUR(X, n), FOUR(X, n + 4), FOUR(X, n + 8), FOUR(X, n + 12)
#define SIXTY_FOUR(X, n) SIXTEEN(X, n), SIXTEEN(X, n + 16), SIXTEEN(X, n + 32), SIXTEEN(X, n + 48)
#define EVERY_BYTE(X) SIXTY_FOUR(X, 0), SIXTY_FOUR(X, 64), SIXTY_FOUR(X, 128), SIXTY_FOUR(X, 192)
#define BYTE(n) n
#define CHARACTER(n)                                                                                         \
    { {0, 0, &py_str_type}, 1, HASH_OF_BYTE(n), &every_byte[n], 0, false }

static const uint8_t every_byte[256] = {EVERY_BYTE(BYTE)};
const py_str py_latin1[256] = {EVERY_BYTE(CHARACTER)};
const py_str py_empty_str = PY_ASCII(""), py_empty_bytes = PY_LITERAL(py_bytes_type, 0, "", false);

PY_HOT py_ref from_narrow(py_context *cx, const py_type *type, const uint8_t *data, int64_t size) {
    py_ref text;
    if (!size) return py_str_empty(type);
    if (size == 1 && type == &py_str_type) return (py_ref)&py_latin1[*data];
    text = py_str_new(cx, type, size, false);
    if (text) py_copy(PY_NARROW_DATA(text), data, (size_t)size);
    return text;
}

static py_ref from_wide(py_context *cx, const uint32_t *codes, int64_t size) {
    int64_t narrow = 0;
    py_ref text;
    if (size < 2) return size ? py_str_of_char(cx, *codes) : (py_ref)&py_empty_str;
    while (narrow < size && codes[narrow] < 256) narrow++;
    if (!(text = py_str_new(cx, &py_str_type, size, narrow < size))) return NULL;
    if (narrow < size) return py_copy(PY_WIDE_DATA(text), codes, (size_t)size * 4), text;
    for (int64_t i = 0; i < size; i++) PY_NARROW_DATA(text)[i] = (uint8_t)codes[i];
    return text;
}

py_ref py_str_from_codes(py_context *cx, const void *codes, int64_t size, int width) {
    const uint16_t *units = codes;
    unsigned bits = 0;
    py_ref text;
    if (width == 1) return from_narrow(cx, &py_str_type, codes, size);
    if (width == 4) return from_wide(cx, codes, size);
    for (int64_t i = 0; i < size; i++) bits |= units[i];
    if (!(text = py_str_new(cx, &py_str_type, size, bits > 255))) return NULL;
    if (bits > 255)
        for (int64_t i = 0; i < size; i++) PY_WIDE_DATA(text)[i] = units[i];
    else
        for (int64_t i = 0; i < size; i++) PY_NARROW_DATA(text)[i] = (uint8_t)units[i];
    return text;
}

py_ref py_bytes_new(py_context *cx, const void *data, int64_t size) {
    return from_narrow(cx, &py_bytes_type, data, size);
}

py_ref py_str_part(py_context *cx, py_ref text, int64_t start, int64_t stop) {
    if (stop - start == PY_LENGTH(text)) return py_retain(text);
    if (PY_WIDE(text)) return from_wide(cx, PY_WIDE_DATA(text) + start, stop - start);
    return from_narrow(cx, text->type, PY_NARROW_DATA(text) + start, stop - start);
}

py_ref py_str_stride(py_context *cx, py_ref text, py_span span) {
    bool wide = false;
    py_ref result;
    for (int64_t i = 0; PY_WIDE(text) && !wide && i < span.count; i++)
        wide = py_char(text, span.start + i * span.step) > 255;
    if (!(result = py_str_new(cx, text->type, span.count, wide))) return NULL;
    for (int64_t i = 0; i < span.count; i++) {
        uint32_t code = py_char(text, span.start + i * span.step);
        if (wide)
            PY_WIDE_DATA(result)[i] = code;
        else
            PY_NARROW_DATA(result)[i] = (uint8_t)code;
    }
    return result;
}

py_ref py_str_concat(py_context *cx, int count, const py_ref *parts) {
    int64_t size = 0, at = 0;
    bool wide = false;
    py_ref text;
    if (!count) return (py_ref)&py_empty_str;
    for (int i = 0; i < count; i++) size += PY_LENGTH(parts[i]), wide |= PY_WIDE(parts[i]);
    if (size == PY_LENGTH(parts[count - 1])) return py_retain(parts[count - 1]);
    if (!(text = py_str_new(cx, parts[0]->type, size, wide))) return NULL;
    for (int i = 0; i < count; i++) at = py_str_place(text, at, parts[i]);
    return text;
}

void py_str_append_slowly(py_context *cx, py_ref *place, py_ref more) {
    int64_t size = PY_LENGTH(*place) + PY_LENGTH(more), room = 0;
    py_ref text;
    if (!PY_LENGTH(more)) return;
    if (!PY_LENGTH(*place)) {
        py_replace(cx, place, py_retain(more));
        return;
    }
    /* One that is shared will be copied next time too, so room would be wasted on it. */
    if ((*place)->count <= 1) room = size / 2 < INT32_MAX ? size / 2 + 14 : INT32_MAX;
    if (!(text = py_str_new(cx, more->type, size + room, PY_WIDE(*place) || PY_WIDE(more)))) return;
    PY_LENGTH(text) = py_str_place(text, py_str_place(text, 0, *place), more);
    PY_STR_OF(text)->room = (uint32_t)room;
    py_replace(cx, place, text);
}

py_ref py_str_repeat(py_context *cx, py_ref text, int64_t times) {
    int64_t size;
    size_t done, bytes;
    py_ref result;
    if (times <= 0 || !PY_LENGTH(text)) return py_str_empty(text->type);
    if (__builtin_mul_overflow(PY_LENGTH(text), times, &size))
        return py_raise(cx, &py_OverflowError, "repeated string is too long");
    if (!(result = py_str_new(cx, text->type, size, PY_WIDE(text)))) return NULL;
    bytes = (size_t)size << 2 * PY_WIDE(text);
    for (done = (size_t)py_str_place(result, 0, text) << 2 * PY_WIDE(text); done < bytes; done *= 2)
        memcpy(PY_NARROW_DATA(result) + done, PY_NARROW_DATA(result),
               done < bytes - done ? done : bytes - done);
    return result;
}

int py_str_compare(py_ref a, py_ref b) {
    int64_t common = PY_LENGTH(a) < PY_LENGTH(b) ? PY_LENGTH(a) : PY_LENGTH(b);
    if (common > 8 && !PY_WIDE(a) && !PY_WIDE(b)) {
        int order = memcmp(PY_NARROW_DATA(a), PY_NARROW_DATA(b), (size_t)common);
        if (order) return order;
    } else {
        for (int64_t i = 0; i < common; i++)
            if (py_char(a, i) != py_char(b, i)) return py_char(a, i) < py_char(b, i) ? -1 : 1;
    }
    return (PY_LENGTH(a) > common) - (PY_LENGTH(b) > common);
}

bool py_str_is_ascii(py_ref text) {
    return !PY_WIDE(text) && py_ascii_prefix(PY_NARROW_DATA(text), PY_LENGTH(text)) == PY_LENGTH(text);
}

PY_HOT uint64_t folded(uint64_t state, uint64_t word) {
    unsigned __int128 product = (unsigned __int128)(state ^ word) * UINT64_C(0x9E3779B97F4A7C15);
    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

uint64_t py_str_hash_slowly(py_ref text) {
    const uint8_t *data = PY_NARROW_DATA(text);
    size_t bytes = (size_t)PY_LENGTH(text) << 2 * PY_WIDE(text);
    uint64_t hash = MIXED(bytes), last = 0;
    if (bytes >= 8) {
        for (size_t at = 0; at + 8 < bytes; at += 8) hash = folded(hash, py_load(data + at, 8));
        last = py_load(data + bytes - 8, 8);
    } else if (bytes >= 4) {
        last = py_load(data, 4) | py_load(data + bytes - 4, 4) << 32;
    } else if (bytes) {
        last = (uint64_t)(data[0] | data[bytes / 2] << 8 | data[bytes - 1] << 16);
    }
    hash = bytes == 1 ? py_latin1[*data].hash : folded(hash, last) | UINT64_C(1) << 63;
    if (text->count) PY_STR_OF(text)->hash = hash;
    return hash;
}
