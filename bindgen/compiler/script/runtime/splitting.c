#include "splitting.h"

static py_ref new_list(py_context *cx, py_ref text) {
    return py_list_new(cx, text->type == &py_str_type ? &py_strs_type : &py_bytess_type, 4);
}

/* On failure, releases the list and makes it null. */
PY_HOT void add(py_context *cx, py_ref *list, py_ref text, int64_t start, int64_t stop) {
    py_ref part = py_str_part(cx, text, start, stop);
    if (!part || !py_list_push(cx, *list, PY_O(part))) PY_CLEAR(*list);
}

static bool refuses(py_context *cx, py_ref separator) {
    return separator && !PY_LENGTH(separator) && !py_raise(cx, &py_ValueError, "empty separator");
}

/* The copy lets the compiler see that the text does not change, and which width it has. */
PY_HOT py_ref words(py_context *cx, py_ref text, int64_t most, bool wide) {
    py_str copy = PY_LITERAL(*text->type, PY_LENGTH(text), PY_NARROW_DATA(text), wide);
    py_ref list = new_list(cx, text), view = (py_ref)&copy;
    for (int64_t at = 0, start; list; add(cx, &list, text, start, at)) {
        while (at < copy.size && py_space_at(view, at)) at++;
        if ((start = at) == copy.size) break;
        if (!most--) at = copy.size;
        while (at < copy.size && !py_space_at(view, at)) at++;
    }
    return list;
}

py_ref py_text_split(py_context *cx, py_ref text, py_ref separator, int64_t most) {
    int64_t at = 0, found;
    py_ref list;
    if (most < 0) most = INT64_MAX;
    if (!separator) return PY_WIDE(text) ? words(cx, text, most, true) : words(cx, text, most, false);
    if (refuses(cx, separator)) return NULL;
    list = new_list(cx, text);
    while (list && most-- && (found = py_str_search(text, separator, at, PY_LENGTH(text))) >= 0)
        add(cx, &list, text, at, found), at = found + PY_LENGTH(separator);
    if (list) add(cx, &list, text, at, PY_LENGTH(text));
    return list;
}

py_ref py_text_rsplit(py_context *cx, py_ref text, py_ref separator, int64_t most) {
    int64_t at = PY_LENGTH(text), found;
    py_ref list;
    if (most < 0) most = INT64_MAX;
    if (refuses(cx, separator)) return NULL;
    list = new_list(cx, text);
    if (separator) {
        while (list && most-- && (found = py_str_search_back(text, separator, 0, at)) >= 0)
            add(cx, &list, text, found + PY_LENGTH(separator), at), at = found;
        if (list) add(cx, &list, text, 0, at);
    } else {
        for (int64_t stop; list; add(cx, &list, text, at, stop)) {
            while (at && py_space_at(text, at - 1)) at--;
            if (!(stop = at)) break;
            if (!most--) at = 0;
            while (at && !py_space_at(text, at - 1)) at--;
        }
    }
    if (list) py_list_reverse(cx, list);
    return list;
}

PY_HOT bool ends_line(py_ref text, int64_t at) {
    uint32_t code = py_char(text, at);
    if (code == '\n' || code == '\r') return true;
    return (code - '\v' < 2 || code - 0x1C < 3 || code == 0x85 || code - 0x2028 < 2) &&
           text->type == &py_str_type;
}

py_ref py_text_splitlines(py_context *cx, py_ref text, int64_t keep_ends) {
    py_ref list = new_list(cx, text);
    for (int64_t at = 0, size = PY_LENGTH(text); list && at < size;) {
        int64_t start = at, stop;
        while (at < size && !ends_line(text, at)) at++;
        stop = at;
        if (at < size)
            at += 1 + (at + 1 < size && py_char(text, at) == '\r' && py_char(text, at + 1) == '\n');
        add(cx, &list, text, start, keep_ends ? at : stop);
    }
    return list;
}

PY_HOT bool stripped(py_ref text, int64_t at, py_ref set) {
    if (!set) return py_space_at(text, at);
    for (int64_t i = 0; i < PY_LENGTH(set); i++)
        if (py_char(set, i) == py_char(text, at)) return true;
    return false;
}

static py_ref strip(py_context *cx, py_ref text, py_ref set, bool left, bool right) {
    int64_t start = 0, stop = PY_LENGTH(text);
    while (left && start < stop && stripped(text, start, set)) start++;
    while (right && start < stop && stripped(text, stop - 1, set)) stop--;
    return py_str_part(cx, text, start, stop);
}

py_ref py_text_strip(py_context *cx, py_ref text, py_ref set) { return strip(cx, text, set, true, true); }
py_ref py_text_lstrip(py_context *cx, py_ref text, py_ref set) { return strip(cx, text, set, true, false); }
py_ref py_text_rstrip(py_context *cx, py_ref text, py_ref set) { return strip(cx, text, set, false, true); }

int64_t py_text_cut(py_context *cx, py_value text, py_value separator, bool last) {
    if (separator.type != text.type)
        return py_raise(cx, &py_TypeError, "must be %s, not %s", text.type->name, separator.type->name), 0;
    if (refuses(cx, separator.slot.o)) return 0;
    return (last ? py_str_search_back : py_str_search)(text.slot.o, separator.slot.o, 0,
                                                       PY_LENGTH(text.slot.o));
}

py_ref py_text_join(py_context *cx, py_ref separator, py_value items) {
    py_ref sequence = items.slot.o, text;
    int64_t count = py_size(sequence), size = 0, at = 0;
    bool wide = count > 1 && PY_WIDE(separator);
    const py_slot *parts = PY_SLOTS(sequence);
    bool checked = items.type->item == separator->type;
    if (!count) return py_str_empty(separator->type);
    for (int64_t i = 0; i < count && size <= PY_LONGEST; i++) {
        if (!checked && py_item(sequence, i).type != separator->type)
            return py_raise(cx, &py_TypeError, "sequence item %lld: expected %s, %s found", (long long)i,
                            separator->type == &py_str_type ? "str instance" : "a bytes-like object",
                            py_item(sequence, i).type->name);
        size += PY_LENGTH(parts[i].o) + (i ? PY_LENGTH(separator) : 0), wide |= PY_WIDE(parts[i].o);
    }
    if (count == 1) return py_retain(parts[0].o);
    if (!(text = py_str_new(cx, separator->type, size, wide))) return NULL;
    if (!PY_LENGTH(separator) && !wide) {
        /* Most often a list of characters. */
        uint8_t *to = PY_NARROW_DATA(text);
        for (int64_t i = 0; i < count; i++) {
            const uint8_t *from = PY_NARROW_DATA(parts[i].o);
            int64_t length = PY_LENGTH(parts[i].o);
            if (length == 1)
                *to = *from;
            else
                py_copy(to, from, (size_t)length);
            to += length;
        }
        return text;
    }
    for (int64_t i = 0; i < count; i++) {
        if (i && PY_LENGTH(separator)) at = py_str_place(text, at, separator);
        at = py_str_place(text, at, parts[i].o);
    }
    return text;
}
