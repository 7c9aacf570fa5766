#include "forms.h"

#include "text.h"

#include <stdlib.h>

enum { FIRST_CHUNK = 480, LARGEST_CHUNK = 1 << 20 };

void *py_arena_take(py_arena *arena, size_t bytes) {
    void *taken;
    if (bytes > SIZE_MAX / 2) return NULL;
    bytes = (bytes + 7) / 8 * 8;
    if (!arena->first || bytes > arena->left) {
        size_t usual = arena->total < LARGEST_CHUNK ? arena->total + FIRST_CHUNK : LARGEST_CHUNK;
        size_t room = bytes > usual ? bytes : usual;
        py_chunk *chunk = malloc(sizeof *chunk + room);
        if (!chunk) return NULL;
        chunk->head.permanent = false;
        chunk->head.next = arena->first ? arena->first->head.next : NULL;
        *(arena->first ? &arena->first->head.next : &arena->first) = chunk;
        arena->free = (char *)(chunk + 1), arena->left = room, arena->total += room;
    }
    taken = arena->free;
    arena->free += bytes, arena->left -= bytes;
    return taken;
}

void py_arena_free(const void *first) {
    py_chunk *chunk = first ? (py_chunk *)first - 1 : NULL;
    while (chunk && !chunk->head.permanent) {
        py_chunk *next = chunk->head.next;
        free(chunk);
        chunk = next;
    }
}

void *py_room(py_context *cx, py_arena *arena, size_t count, size_t size) {
    void *memory = count > SIZE_MAX / size ? NULL : py_arena_take(arena, count * size);
    return memory ? memory : (void *)py_no_memory(cx);
}

py_slot py_recast(py_context *cx, const py_type *own, py_slot slot, const py_type *type) {
    py_slot made = PY_O(NULL);
    if (own == type && !cx->error) return slot;
    if (!cx->error) made = py_convert(cx, py_view(own, slot), type);
    py_release_slot(cx, own, slot);
    return made;
}

py_slot py_spend(py_context *cx, const py_entry *entry, const py_slot *arguments) {
    py_slot result = cx->error ? PY_O(NULL) : entry->call(cx, arguments);
    for (int at = 0; at < entry->count; at++) py_release_slot(cx, entry->parameters[at].type, arguments[at]);
    return result;
}

py_slot py_supplied(py_context *cx, int entry, const py_type *type) {
    return py_recast(cx, py_main.entries[entry].result, py_main.entries[entry].call(cx, NULL), type);
}

/* The one member of an optional type that is not None. */
static const py_type *present(const py_type *type) {
    if (type->kind != PY_UNION) return type;
    return type->fields[type->fields[0].type->kind == PY_NONE].type;
}

static py_slice slice_at(py_context *cx, const void *from) {
    py_slice slice;
    memcpy(&slice, from, sizeof slice);
    if (slice.size && !slice.data)
        py_raise(cx, &py_ValueError, "a null pointer has the size %zu", slice.size);
    if (slice.size > (size_t)PTRDIFF_MAX / 16) py_no_memory(cx);
    return slice.size && !cx->error ? slice : (py_slice){"", 0};
}

static void put_slice(void *to, const void *data, size_t size) {
    memcpy(to, &(py_slice){data, size}, sizeof(py_slice));
}

/* A generator may run any code, so a value is held while it is written. */
static void give(py_context *cx, const py_form *form, py_value value, py_arena *arena, void *to) {
    if (value.type->kind == PY_NONE && form->give != py_give_maybe && form->give != py_give_json) {
        py_raise(cx, &py_TypeError, "a part of the result is None, or was never assigned");
        return;
    }
    py_retain_slot(value.type, value.slot);
    form->give(cx, form, value, arena, to);
    py_release_slot(cx, value.type, value.slot);
}

#define TAKE(name)                                                                                           \
    py_slot py_take_##name(__attribute__((unused)) py_context *cx,                                           \
                           __attribute__((unused)) const py_form *form,                                      \
                           __attribute__((unused)) const py_type *type, const void *from)
#define GIVE(name)                                                                                           \
    void py_give_##name(__attribute__((unused)) py_context *cx, __attribute__((unused)) const py_form *form, \
                        py_value value, __attribute__((unused)) py_arena *arena, void *to)

TAKE(bool) { return PY_I(*(const unsigned char *)from != 0); }
TAKE(int) { return PY_I(*(const int64_t *)from); }
TAKE(float) { return PY_F(*(const double *)from); }
GIVE(bool) { *(bool *)to = value.slot.i != 0; }
GIVE(int) { *(int64_t *)to = value.slot.i; }
GIVE(float) { *(double *)to = value.type->kind == PY_FLOAT ? value.slot.f : (double)value.slot.i; }

TAKE(str) {
    py_slice text = slice_at(cx, from);
    return PY_O(cx->error ? NULL : py_str_from_utf8(cx, text.data, (int64_t)text.size));
}

TAKE(bytes) {
    py_slice bytes = slice_at(cx, from);
    return PY_O(cx->error ? NULL : py_bytes_new(cx, bytes.data, (int64_t)bytes.size));
}

GIVE(bytes) {
    size_t size = (size_t)PY_STR_OF(value.slot.o)->size;
    char *copy = py_room(cx, arena, size + 1, 1);
    if (!copy) return;
    memcpy(copy, PY_STR_OF(value.slot.o)->data, size);
    copy[size] = 0;
    put_slice(to, copy, size);
}

GIVE(str) {
    py_ref bytes = py_str_to_utf8(cx, value.slot.o);
    if (bytes) py_give_bytes(cx, form, py_of(bytes), arena, to);
    py_release(cx, bytes);
}

/* An error in JSON is not at any line of the user's. */
static py_slot call_json(py_context *cx, const py_entry *entry, py_slot argument) {
    py_slot result = py_spend(cx, entry, &argument);
    if (cx->error && cx->error->count) PY_CLEAR(PY_FIELD(cx->error, PY_ERROR_FILE).o);
    return result;
}

TAKE(json) {
    const py_entry *parser = &py_main.entries[form->maker];
    return py_recast(cx, parser->result, call_json(cx, parser, py_take_str(cx, form, &py_str_type, from)),
                     type);
}

GIVE(json) {
    py_ref text = call_json(cx, &py_main.entries[form->printer], PY_O(py_box(cx, value))).o;
    if (text) py_give_str(cx, form, py_of(text), arena, to);
    py_release(cx, text);
}

TAKE(enum) {
    py_ref members, member;
    int at = 0, wanted;
    memcpy(&wanted, from, sizeof wanted);
    while (at < form->count && form->values[at] != wanted) at++;
    if (at == form->count)
        return PY_O(py_raise(cx, &py_ValueError, "%d is not a valid %s", wanted, type->name));
    if (!(members = py_main.entries[form->maker].call(cx, NULL).o)) return PY_O(NULL);
    member = py_retain(py_item(members, at).slot.o);
    py_release(cx, members);
    return PY_O(member);
}

GIVE(enum) {
    py_ref members = py_main.entries[form->maker].call(cx, NULL).o;
    for (int at = 0; members && at < form->count; at++)
        if (py_item(members, at).slot.o == value.slot.o) memcpy(to, &form->values[at], sizeof(int));
    py_release(cx, members);
}

TAKE(pointer) {
    const void *pointer;
    memcpy(&pointer, from, sizeof pointer);
    if (!pointer) return PY_O(py_raise(cx, &py_TypeError, "expected %s, not a null pointer", type->name));
    return form->item->take(cx, form->item, type, pointer);
}

GIVE(pointer) {
    void *pointer = py_room(cx, arena, 1, form->item->size);
    if (pointer) give(cx, form->item, value, arena, pointer);
    memcpy(to, &pointer, sizeof pointer);
}

TAKE(maybe) {
    const void *pointer;
    py_slot slot;
    memcpy(&pointer, from, sizeof pointer);
    if (!pointer) return PY_O(NULL);
    slot = form->item->take(cx, form->item, present(type), pointer);
    return cx->error ? PY_O(NULL) : PY_O(py_box_slot(cx, present(type), slot));
}

GIVE(maybe) {
    if (value.type->kind == PY_NONE)
        memset(to, 0, sizeof(void *));
    else
        py_give_pointer(cx, form, value, arena, to);
}

/* Gives `object`, unless there is an error. */
static py_slot finished(py_context *cx, py_ref object) {
    if (cx->error) PY_CLEAR(object);
    return PY_O(object);
}

TAKE(list) {
    py_slice items = slice_at(cx, from);
    py_ref list = py_list_new(cx, type, (int64_t)items.size);
    for (size_t at = 0; at < items.size && !cx->error; at++) {
        py_slot item =
            form->item->take(cx, form->item, type->item, (const char *)items.data + at * form->item->size);
        if (!cx->error) py_list_push(cx, list, item);
    }
    return finished(cx, list);
}

static py_ref collected(py_context *cx, py_ref generator) {
    const py_type *type = generator->type;
    py_ref list = py_list_new(cx, &py_list_type, 0);
    py_slot item;
    while (!cx->error && type->next(cx, generator, &item))
        py_list_push(cx, list, PY_O(py_box_slot(cx, type->item, item)));
    return finished(cx, list).o;
}

static void changed_size(py_context *cx) {
    if (!cx->error) py_raise(cx, &py_RuntimeError, "the result changed size while it was read");
}

GIVE(list) {
    py_ref list = value.type->next ? collected(cx, value.slot.o) : py_retain(value.slot.o);
    int64_t size = list ? py_size(list) : 0;
    char *items = list ? py_room(cx, arena, (size_t)size, form->item->size) : NULL;
    for (int64_t at = 0; at < size && !cx->error; at++) {
        give(cx, form->item, py_item(list, at), arena, items + (size_t)at * form->item->size);
        if (py_size(list) != size) changed_size(cx);
    }
    put_slice(to, items, (size_t)size);
    py_release(cx, list);
}

static py_slot take_part(py_context *cx, const py_part *part, const py_type *type, const void *whole) {
    return cx->error ? PY_O(NULL)
                     : part->form->take(cx, part->form, type, (const char *)whole + part->offset);
}

static void give_part(py_context *cx, const py_part *part, py_value value, py_arena *arena, void *whole) {
    if (!cx->error) give(cx, part->form, value, arena, (char *)whole + part->offset);
}

TAKE(set) {
    py_slice items = slice_at(cx, from);
    py_ref set = py_dict_new(cx, type);
    for (size_t at = 0; at < items.size && !cx->error; at++) {
        py_slot key =
            form->item->take(cx, form->item, type->key, (const char *)items.data + at * form->item->size);
        if (!cx->error) py_set_add(cx, set, py_view(type->key, key));
        py_release_slot(cx, type->key, key);
    }
    return finished(cx, set);
}

TAKE(dict) {
    py_slice items = slice_at(cx, from);
    py_ref dict = py_dict_new(cx, type);
    for (size_t at = 0; at < items.size && !cx->error; at++) {
        const char *entry = (const char *)items.data + at * form->item->size;
        py_slot key = take_part(cx, &form->item->parts[0], type->key, entry);
        py_slot held = take_part(cx, &form->item->parts[1], type->item, entry);
        if (!cx->error) py_dict_set(cx, dict, py_view(type->key, key), py_view(type->item, held));
        py_release_slot(cx, type->key, key), py_release_slot(cx, type->item, held);
    }
    return finished(cx, dict);
}

GIVE(dict) {
    py_ref dict = value.slot.o;
    int64_t size = PY_DICT_OF(dict)->size, done = 0;
    char *items = py_room(cx, arena, (size_t)size, form->item->size);
    const py_pair *pair;
    for (int64_t at = 0; !cx->error && done < size && (pair = py_dict_next(dict, &at)); done++) {
        char *item = items + (size_t)done * form->item->size;
        if (dict->type->kind == PY_SET) {
            give(cx, form->item, py_key(dict, pair), arena, item);
        } else {
            give_part(cx, &form->item->parts[0], py_key(dict, pair), arena, item);
            give_part(cx, &form->item->parts[1], py_held(dict, pair), arena, item);
        }
    }
    if (done < size) changed_size(cx);
    put_slice(to, items, (size_t)size);
}

GIVE(set) { py_give_dict(cx, form, value, arena, to); }

TAKE(tuple) {
    py_ref tuple = py_record_new(cx, type);
    for (int at = 0; tuple && at < form->count; at++)
        PY_FIELD(tuple, at) = take_part(cx, &form->parts[at], type->fields[at].type, from);
    return finished(cx, tuple);
}

GIVE(tuple) {
    for (int at = 0; at < form->count; at++)
        give_part(cx, &form->parts[at], py_item(value.slot.o, at), arena, to);
}

TAKE(record) {
    const py_entry *maker = &py_main.entries[form->maker];
    py_slot arguments[form->count];
    for (const py_part *part = form->parts; part < form->parts + form->count; part++)
        if (part->argument >= 0)
            arguments[part->argument] = take_part(cx, part, maker->parameters[part->argument].type, from);
    return py_spend(cx, maker, arguments);
}

GIVE(record) {
    for (const py_part *part = form->parts; part < form->parts + form->count; part++) {
        const py_field *field = value.type->fields;
        while (field->slot != part->slot) field++;
        give_part(cx, part, py_view(field->type, PY_FIELD(value.slot.o, part->slot)), arena, to);
    }
}
