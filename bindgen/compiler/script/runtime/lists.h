/* Lists, deques and tuples. */
#ifndef PY_LISTS_H
#define PY_LISTS_H

#include "values.h"

/* The positions that a slice selects. */
typedef struct py_span {
    int64_t start, step, count;
} py_span;

/* A bound that was left out is PY_OPEN. */
#define PY_OPEN INT64_MIN

PY_HOT int64_t py_bound(int64_t at, int64_t size, int64_t lowest) {
    if (at < 0) return at + size < 0 ? lowest : at + size;
    return at >= size ? size + lowest : at;
}

PY_HOT py_span py_span_of(py_context *cx, int64_t size, int64_t start, int64_t stop, int64_t step) {
    if (step == PY_OPEN) step = 1;
    if (PY_UNLIKELY(!step))
        return py_raise(cx, &py_ValueError, "slice step cannot be zero"), (py_span){0, 1, 0};
    start = start == PY_OPEN ? (step < 0 ? size - 1 : 0) : py_bound(start, size, -(step < 0));
    stop = stop == PY_OPEN ? (step < 0 ? -1 : size) : py_bound(stop, size, -(step < 0));
    if (step < 0) return (py_span){start, step, stop < start ? (start - stop - 1) / -step + 1 : 0};
    return (py_span){start, step, start < stop ? (stop - start - 1) / step + 1 : 0};
}

/* Counts a negative index from the end, and says whether it is in range. */
PY_HOT bool py_index(int64_t *at, int64_t size) {
    if (!PY_UNLIKELY((uint64_t)*at >= (uint64_t)size)) return true;
    return *at < 0 && (*at += size) >= 0;
}

/* An empty list or sequence. */
py_ref py_list_new(py_context *cx, const py_type *type, int64_t room);
bool py_list_reserve(py_context *cx, py_ref list, int64_t more);

PY_HOT bool py_holds_bools(py_ref list) { return list->type->item->kind == PY_BOOL; }
PY_HOT size_t py_bytes_of_items(py_ref list, int64_t count) {
    return (size_t)count * (py_holds_bools(list) ? sizeof(bool) : sizeof(py_slot));
}

/* These two count no references. */
PY_HOT py_slot py_list_load(py_ref list, int64_t at) {
    return py_holds_bools(list) ? PY_I(PY_BOOLS(list)[at]) : PY_SLOTS(list)[at];
}

PY_HOT void py_list_store(py_ref list, int64_t at, py_slot item) {
    if (py_holds_bools(list))
        PY_BOOLS(list)[at] = item.i;
    else
        PY_SLOTS(list)[at] = item;
}

/* Appends an owned slot of the list's item type, which it takes over even if it fails. */
PY_HOT bool py_list_push(py_context *cx, py_ref list, py_slot item) {
    py_list *self = PY_LIST_OF(list);
    py_will_change(cx, list);
    if (PY_UNLIKELY(self->size == self->room) && !py_list_reserve(cx, list, 1))
        return py_release_slot(cx, list->type->item, item), false;
    py_list_store(list, self->size++, item);
    return true;
}

/* The length and items of a list, sequence or tuple. */
PY_HOT int64_t py_size(py_ref sequence) {
    return sequence->type->kind == PY_TUPLE ? sequence->type->count : PY_LIST_OF(sequence)->size;
}

PY_HOT py_value py_item(py_ref sequence, int64_t at) {
    const py_type *type = sequence->type;
    if (type->kind == PY_TUPLE) return py_view(type->fields[at].type, PY_FIELD(sequence, at));
    return py_view(type->item, py_list_load(sequence, at));
}

void py_list_append(py_context *cx, py_ref list, py_value item);
void py_list_insert(py_context *cx, py_ref list, int64_t at, py_value item);
void py_list_set(py_context *cx, py_ref list, int64_t at, py_value item);
py_slot py_list_pop(py_context *cx, py_ref list, int64_t at);
/* For these two, call `py_will_change` before working out the span. */
void py_list_delete(py_context *cx, py_ref list, py_span span);
void py_list_assign(py_context *cx, py_ref list, py_span span, py_ref sequence);
void py_list_extend(py_context *cx, py_ref list, py_ref sequence);
void py_list_clear(py_context *cx, py_ref list);
/* As clearing does, even if it is frozen. */
void py_list_empty(py_context *cx, py_ref list);
void py_list_reverse(py_context *cx, py_ref list);
py_ref py_list_slice(py_context *cx, py_ref list, py_span span);
py_ref py_list_repeat(py_context *cx, py_ref list, int64_t times);
/* Either sequence may be null. */
py_ref py_list_join(py_context *cx, const py_type *type, py_ref first, py_ref second);
/* The first position from `start` to `stop` of an equal item of any sequence, or -1. */
int64_t py_find(py_context *cx, py_ref sequence, py_value item, int64_t start, int64_t stop);

#endif
