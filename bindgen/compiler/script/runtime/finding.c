/* A search compares at each likely place, until that has cost more than a few steps a character. It then
 * turns to Crochemore and Perrin's two-way algorithm, which is linear and needs no memory. */
#include "text.h"

/* Characters, read in either direction. */
typedef struct run {
    py_ref text;
    int64_t origin, step, size;
} run;

PY_HOT uint32_t get(run self, int64_t at) { return py_char(self.text, self.origin + at * self.step); }

static run run_of(py_ref text, int64_t start, int64_t stop, bool back) {
    return (run){text, back ? stop - 1 : start, back ? -1 : 1, stop - start};
}

/* Where the greatest suffix starts, under one order of the alphabet or its reverse. */
static int64_t greatest_suffix(run part, bool reversed, int64_t *period) {
    int64_t best = 0, rival = 1, agreed = 0;
    *period = 1;
    while (rival + agreed < part.size) {
        uint32_t ours = get(part, best + agreed), theirs = get(part, rival + agreed);
        if (ours == theirs) {
            if (++agreed == *period) rival += agreed, agreed = 0;
        } else if ((theirs < ours) != reversed) {
            rival += agreed + 1, agreed = 0, *period = rival - best;
        } else {
            best = rival++, agreed = 0, *period = 1;
        }
    }
    return best;
}

static int64_t two_way(run text, run part) {
    int64_t period, other_period, known = 0;
    int64_t cut = greatest_suffix(part, false, &period), other = greatest_suffix(part, true, &other_period);
    bool periodic = true;
    if (other > cut) cut = other, period = other_period;
    for (int64_t i = 0; periodic && i < cut; i++) periodic = get(part, i) == get(part, i + period);
    if (!periodic) period = (cut > part.size - cut ? cut : part.size - cut) + 1;
    for (int64_t at = 0; at + part.size <= text.size;) {
        int64_t right = cut > known ? cut : known, left = cut;
        while (right < part.size && get(part, right) == get(text, at + right)) right++;
        if (right < part.size) {
            at += right - cut + 1, known = 0;
            continue;
        }
        while (left > known && get(part, left - 1) == get(text, at + left - 1)) left--;
        if (left <= known) return at;
        at += period, known = periodic ? part.size - period : 0;
    }
    return -1;
}

/* How many characters of `part` agree with those from `at` on. */
PY_HOT int64_t agreement(py_ref text, py_ref part, int64_t at) {
    int64_t count = 0;
    while (count < PY_LENGTH(part) && py_char(text, at + count) == py_char(part, count)) count++;
    return count;
}

bool py_str_has_at(py_ref text, py_ref part, int64_t at) {
    int shift = 2 * PY_WIDE(text);
    if (PY_WIDE(text) != PY_WIDE(part)) return agreement(text, part, at) == PY_LENGTH(part);
    return py_same_bytes(PY_NARROW_DATA(text) + (at << shift), PY_NARROW_DATA(part),
                         (size_t)PY_LENGTH(part) << shift);
}

PY_HOT int64_t next_char(py_ref text, uint32_t code, int64_t at, int64_t last) {
    const uint8_t *found;
    if (PY_WIDE(text)) {
        while (at <= last && PY_WIDE_DATA(text)[at] != code) at++;
        return at <= last ? at : -1;
    }
    found = memchr(PY_NARROW_DATA(text) + at, (int)code, (size_t)(last + 1 - at));
    return found ? found - PY_NARROW_DATA(text) : -1;
}

int64_t py_str_search(py_ref text, py_ref part, int64_t start, int64_t stop) {
    int64_t size = PY_LENGTH(part), last = stop - size, cost = 0;
    if (start > last || PY_WIDE(part) > PY_WIDE(text)) return -1;
    if (!size) return start;
    for (int64_t at = start; (at = next_char(text, py_char(part, 0), at, last)) >= 0; at++) {
        int64_t count = agreement(text, part, at), found;
        if (count == size) return at;
        if ((cost += count) <= 2 * (at - start + size)) continue;
        found = two_way(run_of(text, at, stop, false), run_of(part, 0, size, false));
        return found < 0 ? -1 : at + found;
    }
    return -1;
}

int64_t py_str_search_back(py_ref text, py_ref part, int64_t start, int64_t stop) {
    int64_t size = PY_LENGTH(part), cost = 0;
    for (int64_t at = stop - size; at >= start; at--) {
        int64_t count = agreement(text, part, at), found;
        if (count == size) return at;
        if ((cost += count) <= 2 * (stop - at)) continue;
        found = two_way(run_of(text, start, at + size, true), run_of(part, 0, size, true));
        return found < 0 ? -1 : at - found;
    }
    return -1;
}
