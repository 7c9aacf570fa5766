#include "text.h"

#define LONGEST (INT64_C(1) << 36)

static char *place_of(py_ref list, int64_t at) {
    return (char *)PY_LIST_OF(list)->items + at * (int64_t)py_bytes_of_items(list, 1);
}

static void move_items(py_ref list, int64_t to, int64_t from, int64_t count) {
    if (count) memmove(place_of(list, to), place_of(list, from), py_bytes_of_items(list, count));
}

/* Has the items begin that many places later. */
static void shift(py_list *self, int64_t places) {
    self->items = place_of(&self->head, places), self->front += places, self->room -= places;
}

static void free_items(py_context *cx, py_list *self) {
    if (self->items)
        py_free(cx, place_of(&self->head, -self->front),
                py_bytes_of_items(&self->head, self->front + self->room));
}

static bool rehouse(py_context *cx, py_list *self, int64_t front, int64_t room) {
    py_ref list = &self->head;
    char *items =
        room > LONGEST ? (void *)py_no_memory(cx) : py_allocate(cx, py_bytes_of_items(list, front + room));
    if (!items) return false;
    items += py_bytes_of_items(list, front);
    if (self->size) memcpy(items, self->items, py_bytes_of_items(list, self->size));
    free_items(cx, self);
    self->items = items, self->front = front, self->room = room;
    return true;
}

py_ref py_list_new(py_context *cx, const py_type *type, int64_t room) {
    py_ref list = py_new(cx, type, sizeof(py_list));
    py_list *self = PY_LIST_OF(list);
    if (!list) return NULL;
    self->size = self->room = self->front = 0, self->items = NULL;
    if (room > 0 && !rehouse(cx, self, 0, room)) PY_CLEAR(list);
    return list;
}

bool py_list_reserve(py_context *cx, py_ref list, int64_t more) {
    py_list *self = PY_LIST_OF(list);
    if (more <= self->room - self->size) return true;
    return more > LONGEST ? py_no_memory(cx) != NULL
                          : rehouse(cx, self, 0, self->size + (more > self->size ? more : self->size) + 3);
}

void py_list_empty(py_context *cx, py_ref list) {
    py_list *self = PY_LIST_OF(list), old = *self;
    self->size = self->room = self->front = 0, self->items = NULL;
    if (py_is_ref(list->type->item))
        for (int64_t at = 0; at < old.size; at++) py_release(cx, PY_SLOTS(&old)[at].o);
    free_items(cx, &old);
}

void py_list_clear(py_context *cx, py_ref list) {
    py_will_change(cx, list);
    py_list_empty(cx, list);
}

void py_list_append(py_context *cx, py_ref list, py_value item) {
    py_slot slot = py_convert(cx, item, list->type->item);
    if (!cx->error) py_list_push(cx, list, slot);
}

void py_list_insert(py_context *cx, py_ref list, int64_t at, py_value item) {
    py_list *self = PY_LIST_OF(list);
    py_slot slot = py_convert(cx, item, list->type->item);
    py_will_change(cx, list);
    at = py_bound(at, self->size, 0);
    if (cx->error ||
        !(at ? py_list_reserve(cx, list, 1)
             : self->front || rehouse(cx, self, self->size + 2, self->size + self->size / 2 + 2)))
        return py_release_slot(cx, list->type->item, slot);
    if (at)
        move_items(list, at + 1, at, self->size - at);
    else
        shift(self, -1);
    py_list_store(list, at, slot);
    self->size++;
}

void py_list_set(py_context *cx, py_ref list, int64_t at, py_value item) {
    py_list *self = PY_LIST_OF(list);
    py_slot slot, old;
    py_will_change(cx, list);
    if (!py_index(&at, self->size))
        return (void)py_raise(cx, &py_IndexError, "list assignment index out of range");
    slot = py_convert(cx, item, list->type->item);
    if (cx->error) return;
    old = slot;
    if (at < self->size) old = py_list_load(list, at), py_list_store(list, at, slot);
    py_release_slot(cx, list->type->item, old);
}

py_slot py_list_pop(py_context *cx, py_ref list, int64_t at) {
    py_list *self = PY_LIST_OF(list);
    py_slot slot;
    py_will_change(cx, list);
    if (!py_index(&at, self->size))
        return PY_O(
            py_raise(cx, &py_IndexError, self->size ? "pop index out of range" : "pop from empty list"));
    slot = py_list_load(list, at);
    self->size--;
    if (at || !self->size)
        move_items(list, at, at + 1, self->size - at);
    else
        shift(self, 1);
    return slot;
}

void py_list_delete(py_context *cx, py_ref list, py_span span) {
    py_list *self = PY_LIST_OF(list);
    if (!span.count) return;
    if (span.step < 0) span.start += (span.count - 1) * span.step, span.step = -span.step;
    for (int64_t k = 0; k < span.count; k++) {
        int64_t at = span.start + k * span.step,
                kept = k + 1 < span.count ? span.step - 1 : self->size - at - 1;
        py_release_slot(cx, list->type->item, py_list_load(list, at));
        move_items(list, at - k, at + 1, kept);
    }
    self->size -= span.count;
}

void py_list_assign(py_context *cx, py_ref list, py_span span, py_ref sequence) {
    py_list *self = PY_LIST_OF(list), *given = PY_LIST_OF(py_list_join(cx, list->type, sequence, NULL));
    if (!given) return;
    if (span.step != 1 && given->size != span.count) {
        py_raise(cx, &py_ValueError, "attempt to assign sequence of size %lld to extended slice of size %lld",
                 (long long)given->size, (long long)span.count);
    } else if (py_list_reserve(cx, list, given->size - span.count)) {
        for (int64_t k = 0; k < span.count; k++)
            py_release_slot(cx, list->type->item, py_list_load(list, span.start + k * span.step));
        if (given->size != span.count)
            move_items(list, span.start + given->size, span.start + span.count,
                       self->size - span.start - span.count);
        for (int64_t k = 0; k < given->size; k++)
            py_list_store(list, span.start + k * span.step, py_list_load(&given->head, k));
        self->size += given->size - span.count;
        given->size = 0;
    }
    py_release(cx, &given->head);
}

/* There must be room, and the items must be of one type. */
static void append_span(py_ref list, py_ref from, py_span span) {
    bool counted = py_is_ref(list->type->item);
    int64_t size = PY_LIST_OF(list)->size;
    if (py_holds_bools(list))
        for (int64_t k = 0; k < span.count; k++)
            PY_BOOLS(list)[size + k] = PY_BOOLS(from)[span.start + k * span.step];
    else
        for (int64_t k = 0; k < span.count; k++) {
            py_slot slot = PY_SLOTS(list)[size + k] = PY_SLOTS(from)[span.start + k * span.step];
            if (counted) py_retain(slot.o);
        }
    PY_LIST_OF(list)->size += span.count;
}

void py_list_extend(py_context *cx, py_ref list, py_ref sequence) {
    int64_t count;
    py_will_change(cx, list);
    if (!py_list_reserve(cx, list, count = py_size(sequence))) return;
    if (sequence->type->item && py_same_type(sequence->type->item, list->type->item))
        append_span(list, sequence, (py_span){0, 1, count});
    else
        for (int64_t at = 0; at < count && at < py_size(sequence) && !cx->error; at++)
            py_list_append(cx, list, py_item(sequence, at));
}

void py_list_reverse(py_context *cx, py_ref list) {
    py_list *self = PY_LIST_OF(list);
    py_will_change(cx, list);
    for (int64_t low = 0, high = self->size - 1; low < high; low++, high--) {
        py_slot slot = py_list_load(list, low);
        py_list_store(list, low, py_list_load(list, high)), py_list_store(list, high, slot);
    }
}

py_ref py_list_slice(py_context *cx, py_ref list, py_span span) {
    py_ref slice = py_list_new(cx, list->type, span.count);
    if (slice) append_span(slice, list, span);
    return slice;
}

py_ref py_list_repeat(py_context *cx, py_ref list, int64_t times) {
    int64_t size = PY_LIST_OF(list)->size;
    py_ref repeated;
    if (times < 0 || !size) times = 0;
    if (times && times > LONGEST / size) return py_no_memory(cx);
    if (!(repeated = py_list_new(cx, list->type, size * times))) return NULL;
    if (size == 1 && times && py_holds_bools(list)) {
        memset(PY_BOOLS(repeated), PY_BOOLS(list)[0], py_bytes_of_items(list, times));
        PY_LIST_OF(repeated)->size = times;
    } else if (size == 1 && times && !py_is_ref(list->type->item)) {
        py_slot item = PY_SLOTS(list)[0], *items = PY_SLOTS(repeated);
        PY_LIST_OF(repeated)->size = times;
        for (; times >= 4; times -= 4, items += 4) items[0] = items[1] = items[2] = items[3] = item;
        while (times--) items[times] = item;
    } else {
        while (times--) append_span(repeated, list, (py_span){0, 1, size});
    }
    return repeated;
}

py_ref py_list_join(py_context *cx, const py_type *type, py_ref first, py_ref second) {
    py_ref list = py_list_new(cx, type, (first ? py_size(first) : 0) + (second ? py_size(second) : 0));
    if (first && !cx->error) py_list_extend(cx, list, first);
    if (second && !cx->error) py_list_extend(cx, list, second);
    if (cx->error) PY_CLEAR(list);
    return list;
}

int64_t py_find(py_context *cx, py_ref sequence, py_value item, int64_t start, int64_t stop) {
    int64_t at = py_bound(start, py_size(sequence), 0);
    stop = py_bound(stop, py_size(sequence), 0);
    if (item.type == sequence->type->item && (item.type == &py_int_type || item.type == &py_str_type)) {
        const py_slot *items = PY_SLOTS(sequence);
        for (; at < stop; at++)
            if (item.type == &py_int_type ? items[at].i == item.slot.i
                                          : py_str_equal(items[at].o, item.slot.o))
                return at;
    }
    for (; at < stop && at < py_size(sequence) && !cx->error; at++)
        if (py_matches(cx, py_item(sequence, at), item)) return at;
    return -1;
}
