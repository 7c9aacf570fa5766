/* What `unicodedata` says of one character. */
#ifndef PY_PROPERTIES_H
#define PY_PROPERTIES_H

#include "text.h"
#include "trie.h"

typedef struct py_properties {
    uint8_t category, bidirectional, east_asian_width; /* Places in `py_property_words`. */
    uint8_t combining, mirrored;
    int8_t decimal, digit; /* -1 if it has none. */
    double numeric;        /* NaN if it has none. */
} py_properties;

extern const uint16_t py_properties_blocks[], py_properties_numbers[];
extern const py_properties py_properties_records[];
extern const py_str py_property_words[];

#define PY_PROPERTY(type, name, value)                                                                       \
    PY_HOT type py_unicode_##name(py_context *cx, py_ref text) {                                             \
        uint32_t code;                                                                                       \
        if (!py_only_char(cx, text, #name, &code)) return 0;                                                 \
        return value(PY_LOOK_UP(py_properties, code)->name);                                                 \
    }
#define PY_WORD(place) (py_ref)(py_property_words + (place))
PY_PROPERTY(py_ref, category, PY_WORD)
PY_PROPERTY(py_ref, bidirectional, PY_WORD)
PY_PROPERTY(py_ref, east_asian_width, PY_WORD)
PY_PROPERTY(int64_t, combining, )
PY_PROPERTY(int64_t, mirrored, )
PY_PROPERTY(int64_t, decimal, )
PY_PROPERTY(int64_t, digit, )
PY_PROPERTY(double, numeric, )
#undef PY_WORD
#undef PY_PROPERTY

#endif
