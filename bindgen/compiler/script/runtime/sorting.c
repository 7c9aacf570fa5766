#include "sorting.h"

#include "text.h"

typedef struct keyed {
    py_slot key, item;
} keyed;

enum { SHORTEST_MERGED = 12 };

/* After an error nothing is less, so the sort ends with every item still there. */
PY_HOT bool is_less(py_context *cx, const py_type *type, py_kind kind, py_slot a, py_slot b) {
    if (kind == PY_INT) return a.i < b.i;
    if (kind == PY_FLOAT) return a.f < b.f;
    if (kind == PY_STR) return py_str_compare(a.o, b.o) < 0;
    return !cx->error && py_compare(cx, py_view(type, a), py_view(type, b), PY_LT);
}

PY_HOT void merge_sort(py_context *cx, const py_type *type, py_kind kind, keyed *rows, keyed *spare,
                       int64_t size) {
    for (int64_t at = 1; at < size; at++) {
        keyed row = rows[at];
        int64_t to = at, first = at - at % SHORTEST_MERGED;
        for (; to > first && is_less(cx, type, kind, row.key, rows[to - 1].key); to--)
            rows[to] = rows[to - 1];
        rows[to] = row;
    }
    for (int64_t width = SHORTEST_MERGED; width < size; width *= 2)
        for (int64_t to, first = 0; (to = first) + width < size; first += 2 * width) {
            int64_t left = 0, right = first + width, end = right + width < size ? right + width : size;
            if (!is_less(cx, type, kind, rows[right].key, rows[right - 1].key)) continue;
            memcpy(spare, rows + first, (size_t)width * sizeof *rows);
            while (left < width && right < end) {
                bool takes_right = is_less(cx, type, kind, rows[right].key, spare[left].key);
                rows[to++] = *(takes_right ? rows + right : spare + left);
                right += takes_right, left += !takes_right;
            }
            while (left < width) rows[to++] = spare[left++];
        }
}

void py_list_sort(py_context *cx, py_ref list, py_ref keys, bool reverse) {
    py_list *self = PY_LIST_OF(list), held;
    const py_type *type = (keys ? keys : list)->type->item;
    size_t bytes;
    keyed *rows;
    py_will_change(cx, list);
    held = *self;
    if (keys && py_size(keys) != held.size)
        return (void)py_raise(cx, &py_ValueError, "list modified during sort");
    if (held.size < 2 || !(rows = py_allocate(cx, bytes = 2 * (size_t)held.size * sizeof *rows))) return;
    for (int64_t at = 0; at < held.size; at++)
        rows[reverse ? held.size - 1 - at : at] =
            (keyed){py_list_load(keys ? keys : list, at), py_list_load(list, at)};
    /* The user's comparisons find the list empty. */
    self->size = self->room = self->front = 0, self->items = NULL;
    switch (type->kind) {
    case PY_INT: merge_sort(cx, type, PY_INT, rows, rows + held.size, held.size); break;
    case PY_FLOAT: merge_sort(cx, type, PY_FLOAT, rows, rows + held.size, held.size); break;
    case PY_STR: merge_sort(cx, type, PY_STR, rows, rows + held.size, held.size); break;
    default: merge_sort(cx, type, PY_ANY, rows, rows + held.size, held.size);
    }
    for (int64_t at = 0; at < held.size; at++)
        py_list_store(&held.head, at, rows[reverse ? held.size - 1 - at : at].item);
    if (self->items && !cx->error) py_raise(cx, &py_ValueError, "list modified during sort");
    py_list_empty(cx, list);
    self->size = held.size, self->room = held.room, self->front = held.front, self->items = held.items;
    py_free(cx, rows, bytes);
}
