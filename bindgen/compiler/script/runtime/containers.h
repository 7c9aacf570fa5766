/* Lists, dicts and sets. Each knows its own types, and converts what it is given as `py_convert` does. */
#ifndef PY_CONTAINERS_H
#define PY_CONTAINERS_H

#include "errors.h"

/* An owned slot of `type`. An int becomes a float where one is wanted, a container of other items is copied,
 * and anything else that does not fit raises TypeError. */
py_slot py_convert_slowly(py_context *cx, py_value value, const py_type *type);
PY_HOT py_slot py_convert(py_context *cx, py_value value, const py_type *type) {
    return value.type == type ? py_retain_slot(type, value.slot) : py_convert_slowly(cx, value, type);
}

bool py_same_type(const py_type *a, const py_type *b);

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

/* Appends an owned slot of the list's item type, which it takes over even if it fails. */
PY_HOT bool py_list_push(py_context *cx, py_ref list, py_slot item) {
    py_list *self = PY_LIST_OF(list);
    py_will_change(cx, list);
    if (PY_UNLIKELY(self->size == self->room) && !py_list_reserve(cx, list, 1))
        return py_release_slot(cx, list->type->item, item), false;
    self->items[self->size++] = item;
    return true;
}

/* The length and items of a list, sequence or tuple. */
PY_HOT int64_t py_size(py_ref sequence) {
    return sequence->type->kind == PY_TUPLE ? sequence->type->count : PY_LIST_OF(sequence)->size;
}

PY_HOT py_value py_item(py_ref sequence, int64_t at) {
    const py_type *type = sequence->type;
    if (type->kind == PY_TUPLE) return py_view(type->fields[at].type, PY_FIELD(sequence, at));
    return py_view(type->item, PY_LIST_OF(sequence)->items[at]);
}

void py_list_append(py_context *cx, py_ref list, py_value item);
void py_list_insert(py_context *cx, py_ref list, int64_t at, py_value item);
void py_list_set(py_context *cx, py_ref list, int64_t at, py_value item);
py_slot py_list_pop(py_context *cx, py_ref list, int64_t at);
void py_list_delete(py_context *cx, py_ref list, py_span span);
void py_list_assign(py_context *cx, py_ref list, py_span span, py_ref sequence);
void py_list_extend(py_context *cx, py_ref list, py_ref sequence);
void py_list_clear(py_context *cx, py_ref list);
void py_list_reverse(py_context *cx, py_ref list);
py_ref py_list_slice(py_context *cx, py_ref list, py_span span);
py_ref py_list_repeat(py_context *cx, py_ref list, int64_t times);
/* Either sequence may be null. */
py_ref py_list_join(py_context *cx, const py_type *type, py_ref first, py_ref second);
/* The first position from `start` to `stop` of an equal item of any sequence, or -1. */
int64_t py_find(py_context *cx, py_ref sequence, py_value item, int64_t start, int64_t stop);
/* A stable sort by `keys`, a list of the same length, or by the items if that is null. */
void py_list_sort(py_context *cx, py_ref list, py_ref keys, bool reverse);

/* An empty dict or set. */
py_ref py_dict_new(py_context *cx, const py_type *type);
/* The pair, until the dict next changes. Null if there is none. */
py_pair *py_dict_find(py_context *cx, py_ref dict, py_value key);
py_pair *py_dict_find_str(py_ref dict, py_ref key);
py_pair *py_dict_find_int(py_ref dict, int64_t key);
void py_dict_set(py_context *cx, py_ref dict, py_value key, py_value value);
void py_set_add(py_context *cx, py_ref set, py_value key);
void py_dict_remove(py_context *cx, py_ref dict, py_pair *pair);
/* Whether the key was there. */
bool py_dict_discard(py_context *cx, py_ref dict, py_value key);
void py_dict_update(py_context *cx, py_ref dict, py_ref other);
py_ref py_dict_copy(py_context *cx, const py_type *type, py_ref dict);
void py_dict_clear(py_context *cx, py_ref dict);

/* The next pair at or after `*at`, which starts at zero. Null at the end. */
PY_HOT py_pair *py_dict_next(py_ref dict, int64_t *at) {
    py_dict *self = PY_DICT_OF(dict);
    if (*at < self->first) *at = self->first;
    while (*at < self->used)
        if (self->pairs[(*at)++].hash) return &self->pairs[*at - 1];
    return NULL;
}

/* Likewise backwards, from `used`. */
PY_HOT py_pair *py_dict_previous(py_ref dict, int64_t *at) {
    py_dict *self = PY_DICT_OF(dict);
    if (*at > self->used) *at = self->used;
    while (*at > self->first)
        if (self->pairs[--*at].hash) return &self->pairs[*at];
    return NULL;
}

PY_HOT py_value py_key(py_ref dict, const py_pair *pair) { return py_view(dict->type->key, pair->key); }
PY_HOT py_value py_held(py_ref dict, const py_pair *pair) { return py_view(dict->type->item, pair->value); }

typedef enum py_order { PY_LT, PY_LE, PY_GT, PY_GE } py_order;

bool py_equal(py_context *cx, py_value a, py_value b);
bool py_compare(py_context *cx, py_value a, py_value b, py_order order);
/* Never zero, unless it fails. Equal numbers of any type have one hash. */
uint64_t py_hash(py_context *cx, py_value value);
bool py_truth(py_context *cx, py_value value);

PY_HOT uint64_t py_hash_int(int64_t value) {
    uint64_t mixed = (uint64_t)value * UINT64_C(0x9E3779B97F4A7C15);
    return (mixed ^ mixed >> 32) | UINT64_C(1) << 63;
}

#endif
