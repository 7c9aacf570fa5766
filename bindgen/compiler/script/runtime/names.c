#include "names.h"

#include <stdio.h>

#include "names_table.h"

enum { LONGEST = 256 };

/* How many of the codes are at most this one. */
static size_t rank(const uint32_t *codes, size_t count, uint32_t code) {
    size_t low = 0;
    while (low < count) {
        size_t middle = (low + count) / 2;
        if (codes[middle] <= code)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

/* Each entry of a group is the length that it shares with the one before, the rest, and a newline. */
static int spell(const char *const *groups, size_t number, char *text) {
    const char *from = groups[number / GROUP];
    int size = 0;
    for (size_t i = 0; i <= number % GROUP; i++, from++)
        for (size = *from++; *from != '\n';) text[size++] = *from++;
    return size;
}

py_ref py_unicode_name(py_context *cx, py_ref character) {
    char text[LONGEST];
    uint32_t code;
    size_t count;
    int size;
    if (!py_only_char(cx, character, "name", &code)) return NULL;
    count = rank(name_codes, sizeof name_codes / sizeof *name_codes, code);
    size = count ? spell(name_groups, count - 1, text) : 0;
    if (size && text[size - 1] == '-') size += snprintf(text + size, 9, "%04X", (unsigned)code);
    return py_str_from_codes(cx, text, size, 1);
}

py_ref py_unicode_decomposition(py_context *cx, py_ref character) {
    char text[LONGEST];
    uint32_t code;
    size_t count;
    if (!py_only_char(cx, character, "decomposition", &code)) return NULL;
    count = rank(decomposition_codes, sizeof decomposition_codes / sizeof *decomposition_codes, code);
    if (!count || decomposition_codes[count - 1] != code) return (py_ref)&py_empty_str;
    return py_str_from_codes(cx, text, spell(decomposition_groups, count - 1, text), 1);
}
