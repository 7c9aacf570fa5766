#include "codecs.h"

#include "builder.h"
#include "digits.h"
#include "splitting.h"

typedef enum family { ASCII, LATIN_1, CP1252, UTF_8, UTF_16, UTF_32 } family;

typedef struct codec {
    const char *alias, *name;
    family family;
    bool marked, big; /* It begins with a byte order mark; its most significant byte comes first. */
} codec;

#include "codecs_table.h"

typedef enum handler {
    STRICT,
    IGNORE,
    REPLACE,
    BACKSLASH,
    XML,
    SURROGATE_ESCAPE,
    SURROGATE_PASS,
    UNKNOWN
} handler;

enum { BYTE_ORDER_MARK = 0xFEFF, REPLACEMENT = 0xFFFD };

static const codec *find_codec(py_context *cx, py_ref name) {
    char key[32];
    size_t size = 0;
    py_builder message;
    for (int64_t i = 0; i < PY_LENGTH(name) && size < sizeof key - 1; i++) {
        uint32_t code = py_char(name, i);
        if (py_digit_value(code) < 36 || code == '.')
            key[size++] = (char)(code | 32);
        else if (size && key[size - 1] != '_')
            key[size++] = '_';
    }
    key[size - (size && key[size - 1] == '_')] = 0;
    for (size_t i = 0; i < sizeof codecs / sizeof *codecs; i++)
        if (!strcmp(key, codecs[i].alias)) return &codecs[i];
    py_build(cx, &message);
    py_put_ascii(&message, "unknown encoding: "), py_put_text(&message, name);
    return py_raise_text(cx, &py_LookupError, py_built(&message)), NULL;
}

/* Raises LookupError if it is unknown. */
static handler find_handler(py_context *cx, py_ref name) {
    static const char *const names[] = {
        "strict",          "ignore",       "replace", "backslashreplace", "xmlcharrefreplace",
        "surrogateescape", "surrogatepass"};
    for (handler each = STRICT; each < UNKNOWN; each++)
        if (py_str_is(name, names[each])) return each;
    return py_raise_about(cx, &py_LookupError, "unknown error handler name ", py_of_object(name), ""),
           UNKNOWN;
}

static void put_unit(py_builder *out, uint32_t unit, int size, bool big) {
    for (int i = 0; i < size; i++) py_put(out, unit >> 8 * (big ? size - 1 - i : i) & 255);
}

/* -1 if it has none. */
static int cp1252_byte(uint32_t code) {
    if (code < 0x80 || code - 0xA0 < 0x60) return (int)code;
    for (int i = 0; i < 32; i++)
        if (cp1252[i] == code) return 0x80 + i;
    return -1;
}

PY_HOT bool can_encode(const codec *codec, uint32_t code) {
    if (codec->family >= UTF_8) return !py_is_surrogate(code);
    return codec->family == CP1252 ? cp1252_byte(code) >= 0 : code < (codec->family == ASCII ? 128 : 256);
}

static void put_encoded(py_builder *out, const codec *codec, uint32_t code) {
    uint8_t bytes[4];
    switch (codec->family) {
    case UTF_8: py_put_bytes(out, bytes, py_utf8_write(bytes, code) - bytes); break;
    case UTF_16:
        if (code > 0xFFFF)
            put_unit(out, 0xD7C0 + (code >> 10), 2, codec->big), code = 0xDC00 | (code & 0x3FF);
        put_unit(out, code, 2, codec->big);
        break;
    case UTF_32: put_unit(out, code, 4, codec->big); break;
    case CP1252: py_put(out, (uint32_t)cp1252_byte(code)); break;
    default: py_put(out, code);
    }
}

/* Whether the handler has something to put in the character's place. */
static bool put_substitute(py_builder *out, const codec *codec, uint32_t code, handler handler) {
    py_builder ascii;
    if (handler == SURROGATE_PASS && codec->family >= UTF_8) return put_encoded(out, codec, code), true;
    if (handler == SURROGATE_ESCAPE && codec->family <= UTF_8 && code - 0xDC80 < 128)
        return py_put(out, code & 255), true;
    if (handler == STRICT || handler > XML) return false;
    py_build(out->cx, &ascii);
    if (handler == REPLACE) py_put(&ascii, '?');
    if (handler == BACKSLASH) py_put_escape(&ascii, code);
    if (handler == XML) py_put_ascii(&ascii, "&#"), py_put_repr(&ascii, py_of_int(code)), py_put(&ascii, ';');
    for (int64_t i = 0; i < ascii.size; i++) put_encoded(out, codec, ((uint8_t *)ascii.data)[i]);
    return py_abandon(&ascii), true;
}

static void cannot_encode(py_context *cx, const codec *codec, py_ref text, int64_t at) {
    static const char *const faults[] = {"ordinal not in range(128)", "ordinal not in range(256)",
                                         "character maps to <undefined>", "surrogates not allowed"};
    int64_t stop = at + 1;
    while (codec->family <= UTF_8 && stop < PY_LENGTH(text) && !can_encode(codec, py_char(text, stop)))
        stop++;
    py_cannot_encode(cx, codec->name, text, at, stop, faults[codec->family < UTF_8 ? codec->family : UTF_8]);
}

py_ref py_encode(py_context *cx, py_ref text, py_ref encoding, py_ref errors) {
    const codec *codec = find_codec(cx, encoding);
    py_builder out;
    if (!codec) return NULL;
    if (codec->family <= UTF_8 && !codec->marked && py_str_is_ascii(text))
        return py_bytes_new(cx, PY_NARROW_DATA(text), PY_LENGTH(text));
    if (codec->family == UTF_8 && !codec->marked && py_str_is(errors, "strict"))
        return py_str_to_utf8(cx, text);
    py_build(cx, &out);
    if (codec->marked) put_encoded(&out, codec, BYTE_ORDER_MARK);
    for (int64_t at = 0; at < PY_LENGTH(text); at++) {
        uint32_t code = py_char(text, at);
        handler handler;
        if (can_encode(codec, code)) {
            put_encoded(&out, codec, code);
        } else if (!put_substitute(&out, codec, code, handler = find_handler(cx, errors))) {
            if (handler != UNKNOWN) cannot_encode(cx, codec, text, at);
            return py_abandon(&out);
        }
    }
    return py_built_as(&out, &py_bytes_type);
}

static uint32_t read_unit(const uint8_t *data, int size, bool big) {
    uint32_t unit = 0;
    for (int i = 0; i < size; i++) unit = unit << 8 | data[big ? i : size - 1 - i];
    return unit;
}

static py_decoded read_utf16(const uint8_t *data, int64_t size, bool big) {
    uint32_t code, low;
    if (size < 2) return (py_decoded){0, 1, "truncated data"};
    if (!py_is_surrogate(code = read_unit(data, 2, big))) return (py_decoded){code, 2, NULL};
    if (code >= 0xDC00) return (py_decoded){code, 2, "illegal encoding"};
    if (size < 4) return (py_decoded){code, (int)size, "unexpected end of data"};
    if ((low = read_unit(data + 2, 2, big) - 0xDC00) >= 0x400)
        return (py_decoded){code, 2, "illegal UTF-16 surrogate"};
    return (py_decoded){(code - 0xD7C0) << 10 | low, 4, NULL};
}

static py_decoded read_utf32(const uint8_t *data, int64_t size, bool big) {
    uint32_t code;
    if (size < 4) return (py_decoded){0, (int)size, "truncated data"};
    code = read_unit(data, 4, big);
    if (py_is_surrogate(code))
        return (py_decoded){code, 4, "code point in surrogate code point range(0xd800, 0xe000)"};
    return (py_decoded){code, 4, code > PY_LAST_CODE ? "code point not in range(0x110000)" : NULL};
}

PY_HOT py_decoded read_char(const codec *codec, const uint8_t *data, int64_t size) {
    uint32_t code = *data;
    if (codec->family == UTF_16) return read_utf16(data, size, codec->big);
    if (codec->family == UTF_32) return read_utf32(data, size, codec->big);
    if (code < 128 || codec->family == LATIN_1) return (py_decoded){code, 1, NULL};
    if (codec->family == UTF_8) return py_utf8_read(data, size);
    if (codec->family == ASCII) return (py_decoded){0, 1, "ordinal not in range(128)"};
    if (code < 0xA0) code = cp1252[code - 0x80];
    return (py_decoded){code, 1, code ? NULL : "character maps to <undefined>"};
}

/* How many of the bytes the handler has dealt with. */
static int put_undecoded(py_builder *out, const codec *codec, const uint8_t *data, int64_t size,
                         py_decoded bad, handler handler) {
    int done = 0;
    switch (handler) {
    case IGNORE: return bad.size;
    case REPLACE: return py_put(out, REPLACEMENT), bad.size;
    case BACKSLASH:
        while (done < bad.size) py_put_escape(out, data[done++]);
        return done;
    case SURROGATE_ESCAPE:
        while (done < bad.size && data[done] > 127) py_put(out, 0xDC00 + data[done++]);
        return done;
    case SURROGATE_PASS:
        if (py_is_surrogate(bad.code)) return py_put(out, bad.code), codec->family == UTF_16 ? 2 : 4;
        if (codec->family != UTF_8 || size < 3 || data[0] != 0xED || data[1] >> 5 != 5 || data[2] >> 6 != 2)
            return 0;
        return py_put(out, 0xD000u | (data[1] & 0x3Fu) << 6 | (data[2] & 0x3Fu)), 3;
    default: return 0;
    }
}

/* Settles the byte order, and gives the size of the mark. */
static int read_mark(codec *codec, const uint8_t *data, int64_t size) {
    py_decoded first;
    if (codec->family > UTF_8) {
        int width = codec->family == UTF_16 ? 2 : 4;
        codec->big = size >= width && read_unit(data, width, true) == BYTE_ORDER_MARK;
        codec->name =
            width == 2 ? (codec->big ? "utf-16-be" : "utf-16-le") : (codec->big ? "utf-32-be" : "utf-32-le");
    }
    first = read_char(codec, data, size);
    return first.code == BYTE_ORDER_MARK ? first.size : 0;
}

py_ref py_decode(py_context *cx, py_ref bytes, py_ref encoding, py_ref errors) {
    const uint8_t *data = PY_NARROW_DATA(bytes);
    int64_t size = PY_LENGTH(bytes), at = 0;
    const codec *found;
    py_builder out;
    codec codec;
    if (!size) return (py_ref)&py_empty_str;
    if (!(found = find_codec(cx, encoding))) return NULL;
    codec = *found;
    if (codec.marked) at = read_mark(&codec, data, size);
    if (codec.family == UTF_8) data += at, size -= at, at = 0;
    if (codec.family == UTF_8 && py_str_is(errors, "strict"))
        return py_str_from_utf8(cx, (const char *)data, size);
    if (codec.family == LATIN_1 || (codec.family <= UTF_8 && py_ascii_prefix(data, size) == size))
        return py_str_from_codes(cx, data, size, 1);
    py_build(cx, &out);
    for (int done; at < size; at += done) {
        py_decoded next = read_char(&codec, data + at, size - at);
        handler handler;
        if (!next.fault) {
            py_put(&out, next.code), done = next.size;
        } else if (!(done = put_undecoded(&out, &codec, data + at, size - at, next,
                                          handler = find_handler(cx, errors)))) {
            if (handler == XML)
                py_raise(cx, &py_TypeError, "don't know how to handle UnicodeDecodeError in error callback");
            else if (handler != UNKNOWN)
                py_cannot_decode(cx, codec.name, data, at, next);
            return py_abandon(&out);
        }
    }
    return py_built(&out);
}

py_ref py_bytes_hex(py_context *cx, py_ref bytes, py_ref separator, int64_t group) {
    py_builder out;
    if (group != (int32_t)group)
        return py_raise(cx, &py_OverflowError, "Python int too large to convert to C int");
    if (separator && PY_LENGTH(separator) != 1) return py_raise(cx, &py_ValueError, "sep must be length 1.");
    if (separator && py_char(separator, 0) > 127) return py_raise(cx, &py_ValueError, "sep must be ASCII.");
    py_build(cx, &out);
    for (int64_t i = 0; i < PY_LENGTH(bytes); i++) {
        if (i && separator && group && (group < 0 ? i : PY_LENGTH(bytes) - i) % group == 0)
            py_put_text(&out, separator);
        py_put_hex(&out, py_char(bytes, i), 2);
    }
    return py_built(&out);
}

static uint32_t hex_at(py_ref text, int64_t at) {
    return at < PY_LENGTH(text) ? py_digit_value(py_char(text, at)) : 16;
}

py_ref py_bytes_fromhex(py_context *cx, py_ref text) {
    py_builder out;
    py_build(cx, &out);
    for (int64_t at = 0; at < PY_LENGTH(text); at++) {
        uint32_t high = hex_at(text, at);
        if (py_is_ascii_space(py_char(text, at))) continue;
        if (high > 15 || hex_at(text, ++at) > 15) {
            py_raise(cx, &py_ValueError, "non-hexadecimal number found in fromhex() arg at position %lld",
                     (long long)at);
            return py_abandon(&out);
        }
        py_put(&out, high << 4 | hex_at(text, at));
    }
    return py_built_as(&out, &py_bytes_type);
}

py_ref py_bytes_of_ints(py_context *cx, py_ref list) {
    py_ref bytes = py_str_new(cx, &py_bytes_type, py_size(list), false);
    for (int64_t i = 0; bytes && i < py_size(list); i++) {
        int64_t value = PY_SLOTS(list)[i].i;
        if ((uint64_t)value > 255)
            return py_release(cx, bytes), py_raise(cx, &py_ValueError, "bytes must be in range(0, 256)");
        PY_NARROW_DATA(bytes)[i] = (uint8_t)value;
    }
    return bytes;
}
