#include "normal.h"

#include <stdlib.h>

#include "builder.h"

/* A form is a sum of the first two. A character's flags have the bit of each form that changes it. */
enum { COMPATIBLE = 1, COMPOSED = 2, JOINS_PREVIOUS = 16 };

typedef struct normal {
    uint16_t parts[2]; /* Places in `decomposed`, or zero: canonical, then compatible. */
    uint8_t combining, flags;
} normal;

#include "normal_table.h"

enum { SYLLABLE = 0xAC00, LEAD = 0x1100, VOWEL = 0x1161, TAIL = 0x11A7, LEADS = 19, VOWELS = 21, TAILS = 28 };

PY_HOT const normal *normal_of(uint32_t code) { return PY_LOOK_UP(py_normal, code); }
PY_HOT int class_of(uint32_t code) { return normal_of(code)->combining; }
PY_HOT bool is_syllable(uint32_t code) { return code - SYLLABLE < LEADS * VOWELS * TAILS; }

/* Whether it is sure to be in that form already. */
static bool is_settled(py_ref text, int form) {
    int doubtful = 1 << form | (form & COMPOSED ? JOINS_PREVIOUS : 0), previous = 0;
    for (int64_t i = 0; i < PY_LENGTH(text); i++) {
        const normal *record = normal_of(py_char(text, i));
        if (record->flags & doubtful || (record->combining && record->combining < previous)) return false;
        previous = record->combining;
    }
    return true;
}

PY_HOT void put_decomposed(py_builder *out, uint32_t code, int form) {
    const uint32_t *parts = code < 128 ? decomposed : decomposed + normal_of(code)->parts[form & COMPATIBLE];
    if (*parts) {
        for (uint32_t i = 1; i <= *parts; i++) py_put(out, parts[i]);
    } else if (is_syllable(code)) {
        code -= SYLLABLE;
        py_put(out, LEAD + code / (VOWELS * TAILS)), py_put(out, VOWEL + code / TAILS % VOWELS);
        if (code % TAILS) py_put(out, TAIL + code % TAILS);
    } else {
        py_put(out, code);
    }
}

/* A stable counting sort by combining class, since a run of marks may be of any length. */
static bool sort_marks(py_context *cx, uint32_t *marks, int64_t count) {
    uint32_t *copy = malloc((size_t)count * sizeof *copy);
    int64_t places[257] = {0};
    if (!copy) return py_no_memory(cx), false;
    for (int64_t i = 0; i < count; i++) places[class_of(copy[i] = marks[i]) + 1]++;
    for (int i = 1; i < 256; i++) places[i] += places[i - 1];
    for (int64_t i = 0; i < count; i++) marks[places[class_of(copy[i])]++] = copy[i];
    return free(copy), true;
}

static bool order_marks(py_context *cx, uint32_t *codes, int64_t size) {
    for (int64_t at = 0; at < size; at++) {
        int64_t start = at;
        bool sorted = true;
        for (int previous = 0, next; at < size && codes[at] > 255 && (next = class_of(codes[at])); at++)
            sorted &= previous <= next, previous = next;
        if (!sorted && !sort_marks(cx, codes + start, at - start)) return false;
    }
    return true;
}

/* Zero if they make nothing. */
static uint32_t composite(uint32_t first, uint32_t second) {
    uint64_t pair = (uint64_t)first << 21 | second;
    size_t low = 0, high = sizeof compositions / sizeof *compositions;
    if (first - LEAD < LEADS && second - VOWEL < VOWELS)
        return SYLLABLE + ((first - LEAD) * VOWELS + second - VOWEL) * TAILS;
    if (is_syllable(first) && (first - SYLLABLE) % TAILS == 0 && second - TAIL - 1 < TAILS - 1)
        return first + second - TAIL;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (compositions[middle] >> 21 == pair) return compositions[middle] & 0x1FFFFF;
        if (compositions[middle] >> 21 < pair)
            low = middle + 1;
        else
            high = middle;
    }
    return 0;
}

/* Gives the new size. */
static int64_t compose(uint32_t *codes, int64_t size) {
    int64_t kept = 0, starter = -1;
    for (int64_t at = 0; at < size; at++) {
        const normal *record = normal_of(codes[at]);
        uint32_t joined = 0;
        if (record->flags & JOINS_PREVIOUS && starter >= 0 &&
            (starter == kept - 1 || class_of(codes[kept - 1]) < record->combining))
            joined = composite(codes[starter], codes[at]);
        if (joined) {
            codes[starter] = joined;
        } else {
            if (!record->combining) starter = kept;
            codes[kept++] = codes[at];
        }
    }
    return kept;
}

py_ref py_unicode_normalize(py_context *cx, py_ref name, py_ref text) {
    int form = py_str_is(name, "NFD")    ? 0
               : py_str_is(name, "NFC")  ? COMPOSED
               : py_str_is(name, "NFKD") ? COMPATIBLE
               : py_str_is(name, "NFKC") ? COMPATIBLE | COMPOSED
                                         : -1;
    py_builder out;
    if (form < 0 && PY_LENGTH(text)) return py_raise(cx, &py_ValueError, "invalid normalization form");
    if (py_str_is_ascii(text) || is_settled(text, form)) return py_retain(text);
    py_build(cx, &out);
    py_builder_reserve(&out, PY_LENGTH(text), true);
    for (int64_t i = 0; i < PY_LENGTH(text); i++) put_decomposed(&out, py_char(text, i), form);
    if (out.failed || !order_marks(cx, out.data, out.size)) return py_abandon(&out);
    if (form & COMPOSED) out.size = compose(out.data, out.size);
    return py_built(&out);
}
