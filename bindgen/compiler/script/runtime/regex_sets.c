#include "regex_sets.h"

#include "characters.h"
#include "regex_table.h"

static void put_range(py_builder *out, uint32_t first, uint32_t last) {
    py_put_ascii(out, "\\x{"), py_put_hex(out, first, 1), py_put(out, '}');
    if (last > first) py_put(out, '-'), put_range(out, last, last);
}

static void add(py_re_set *set, uint32_t first, uint32_t last) {
    for (; first <= last && first < 256; first++) set->low[first] = true;
    if (first <= last && set->wide) put_range(&set->high, first, last);
}

void py_re_set_begin(py_context *cx, py_re_set *set, int64_t flags, bool wide) {
    set->flags = flags, set->wide = wide, set->not_words = false;
    memset(set->low, 0, sizeof set->low);
    py_build(cx, &set->high);
}

void py_re_set_range(py_re_set *set, uint32_t first, uint32_t last) {
    size_t count = sizeof cases / sizeof *cases, at = 0;
    add(set, first, last);
    if (!(set->flags & PY_RE_IGNORECASE)) return;
    if (!(set->flags & PY_RE_UNICODE)) {
        for (uint32_t code = first; code <= last && code < 128; code++)
            if ((code | 32) - 'a' < 26) set->low[code ^ 32] = true;
        return;
    }
    for (size_t end = count; at < end;)
        if (cases[(at + end) / 2].code < first)
            at = (at + end) / 2 + 1;
        else
            end = (at + end) / 2;
    for (; at < count && cases[at].code <= last; at++)
        for (size_t other = cases[at].next; other != at; other = cases[other].next)
            if (cases[other].code < first || cases[other].code > last)
                add(set, cases[other].code, cases[other].code);
}

static bool in_category(uint32_t kind, uint32_t code, bool unicode) {
    if (!unicode && (code > 127 || code - 0x1C < 4)) return false;
    if (kind == 's') return code - 9 < 5 || code - 0x1C < 5 || code == 0x85 || code == 0xA0;
    return kind == 'd' ? code - '0' < 10 : code == '_' || (py_character_of(code)->flags & PY_ALNUM);
}

void py_re_set_category(py_re_set *set, uint32_t letter) {
    uint32_t kind = letter | 32, next = 256;
    bool negated = letter != kind, unicode = set->flags & PY_RE_UNICODE;
    for (uint32_t code = 0; code < 256; code++) set->low[code] |= in_category(kind, code, unicode) != negated;
    if (!set->wide) return;
    if (unicode && kind != 's') {
        py_put_ascii(&set->high, negated ? "\\P" : "\\p");
        py_put_ascii(&set->high, kind == 'd' ? "{Nd}" : "{Xan}");
        set->not_words |= letter == 'W';
        return;
    }
    for (size_t at = 0; unicode && at < sizeof wide_spaces / sizeof *wide_spaces; at++) {
        add(set, negated ? next : wide_spaces[at][0], negated ? wide_spaces[at][0] - 1 : wide_spaces[at][1]);
        next = wide_spaces[at][1] + 1;
    }
    if (negated) add(set, next, PY_LAST_CODE);
}

void py_re_set_end(py_re_set *set, bool negated, py_builder *out) {
    bool mended = set->not_words && !set->low['_'];
    int members = 0;
    for (int code = 0; code < 256; code++) members += set->low[code];
    if (!members && !set->high.size) negated = !negated, add(set, 0, PY_LAST_CODE);
    if (mended) py_put_ascii(out, negated ? "(?:_|" : "(?:(?!_)");
    py_put_ascii(out, negated ? "[^" : "[");
    for (uint32_t code = 0; code < 256; code++) {
        uint32_t first = code;
        if (!set->low[code]) continue;
        while (code < 255 && set->low[code + 1]) code++;
        put_range(out, first, code);
    }
    py_put_result(out, py_built(&set->high));
    py_put_ascii(out, mended ? "])" : "]");
}
