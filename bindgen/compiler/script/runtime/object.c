#include "containers.h"

#include <stdlib.h>

/* A sanitizer must see every block come and go. */
#if defined(__SANITIZE_ADDRESS__)
#define PY_KEEPS_BLOCKS 0
#elif defined(__has_feature)
#define PY_KEEPS_BLOCKS !__has_feature(address_sanitizer)
#else
#define PY_KEEPS_BLOCKS 1
#endif

enum { DEEPEST_FREEING = 64, FEWEST_BETWEEN_COLLECTIONS = 2000 };

const py_type py_bool_type = {.kind = PY_BOOL, .name = "bool"};
const py_type py_int_type = {.kind = PY_INT, .name = "int"};
const py_type py_float_type = {.kind = PY_FLOAT, .name = "float"};
const py_type py_none_type = {.kind = PY_NONE, .name = "NoneType"};
const py_type py_str_type = {.kind = PY_STR, .name = "str"};
const py_type py_bytes_type = {.kind = PY_BYTES, .name = "bytes"};
const py_type py_any_type = {.kind = PY_ANY, .name = "Any"};
const py_type py_strs_type = {.kind = PY_LIST, .name = "list", .item = &py_str_type};
const py_type py_bytess_type = {.kind = PY_LIST, .name = "list", .item = &py_bytes_type};
const py_type py_ints_type = {.kind = PY_LIST, .name = "list", .item = &py_int_type};
const py_type py_list_type = {.kind = PY_LIST, .flags = PY_CYCLIC, .name = "list", .item = &py_any_type};
const py_type py_sequence_type = {
    .kind = PY_SEQUENCE, .flags = PY_CYCLIC, .name = "tuple", .item = &py_any_type};
const py_type py_json_type = {
    .kind = PY_DICT, .flags = PY_CYCLIC, .name = "dict", .item = &py_any_type, .key = &py_str_type};
const py_type py_dict_type = {
    .kind = PY_DICT, .flags = PY_CYCLIC, .name = "dict", .item = &py_any_type, .key = &py_any_type};
const py_type py_set_type = {.kind = PY_SET, .flags = PY_CYCLIC, .name = "set", .key = &py_any_type};
const py_boxed py_booleans[2] = {{{0, 0, &py_bool_type}, {0}}, {{0, 0, &py_bool_type}, {1}}};

static size_t block_of(size_t bytes) {
    return bytes > PY_GRAIN * (PY_BLOCKS - 1) ? 0 : (bytes + PY_GRAIN - 1) / PY_GRAIN;
}

void *py_allocate(py_context *cx, size_t bytes) {
    size_t block = block_of(bytes);
    void *memory = cx->spare[block];
    if (memory) {
        memcpy(&cx->spare[block], memory, sizeof memory);
        cx->spare_count[block]--;
        return memory;
    }
    memory = bytes >> 40 ? NULL : malloc(block ? block * PY_GRAIN : bytes + !bytes);
    return memory ? memory : py_no_memory(cx);
}

PY_HOT void give_back(py_context *cx, void *memory, size_t block) {
    if (PY_KEEPS_BLOCKS && block && cx->spare_count[block] < PY_SPARE) {
        memcpy(memory, &cx->spare[block], sizeof memory);
        cx->spare[block] = memory;
        cx->spare_count[block]++;
    } else {
        free(memory);
    }
}

void py_free(py_context *cx, void *memory, size_t bytes) {
    if (memory) give_back(cx, memory, block_of(bytes));
}

void py_trim(py_context *cx) {
    for (size_t block = 1; block < PY_BLOCKS; block++)
        while (cx->spare[block]) free(py_allocate(cx, block * PY_GRAIN));
}

py_ref py_new_slowly(py_context *cx, const py_type *type, size_t bytes) {
    size_t before = type->flags & PY_CYCLIC ? sizeof(py_link) : 0;
    char *memory = py_allocate(cx, bytes + before);
    py_ref object;
    if (!memory) return NULL;
    object = (py_ref)(memory + before);
    *object = (py_object){1, (uint32_t)block_of(bytes + before), type};
    if (before) {
        py_link *link = PY_LINK_OF(object);
        *link = (py_link){link, link, -1, 0};
        py_move_link(link, &cx->cyclic);
        cx->until_collection--;
    }
    return object;
}

void py_discard(py_context *cx, py_ref object) {
    void *memory = object;
    if (object->type->flags & PY_CYCLIC) {
        py_move_link(memory = PY_LINK_OF(object), NULL);
        cx->until_collection++;
    }
    give_back(cx, memory, object->block);
}

void py_visit(py_ref object, void (*action)(py_ref, void *), void *state) {
    const py_type *type = object->type;
    const py_pair *pair;
    int64_t at = 0;
    switch (type->kind) {
    case PY_LIST:
    case PY_SEQUENCE:
        for (; py_is_ref(type->item) && at < PY_LIST_OF(object)->size; at++)
            action(PY_SLOTS(object)[at].o, state);
        break;
    case PY_DICT:
    case PY_SET:
        action(PY_DICT_OF(object)->factory, state);
        while ((pair = py_dict_next(object, &at))) {
            if (py_is_ref(type->key)) action(pair->key.o, state);
            if (type->item && py_is_ref(type->item)) action(pair->value.o, state);
        }
        break;
    case PY_TUPLE:
    case PY_RECORD:
    case PY_GENERATOR:
        for (; at < type->count; at++)
            if (py_is_ref(type->fields[at].type)) action(PY_FIELD(object, type->fields[at].slot).o, state);
        break;
    default:
        if (type->visit) type->visit(object, action, state);
    }
}

void py_empty(py_context *cx, py_ref object) {
    const py_type *type = object->type;
    switch (type->kind) {
    case PY_LIST:
    case PY_SEQUENCE: py_list_empty(cx, object); break;
    case PY_DICT:
    case PY_SET:
        py_dict_empty(cx, object);
        PY_CLEAR(PY_DICT_OF(object)->factory);
        break;
    case PY_TUPLE:
    case PY_RECORD:
    case PY_GENERATOR:
        for (int at = 0; at < type->count; at++)
            if (py_is_ref(type->fields[at].type)) PY_CLEAR(PY_FIELD(object, type->fields[at].slot).o);
        break;
    default:
        if (type->clear) type->clear(cx, object);
    }
}

/* An object whose freeing is put off, so that a long chain does not fill the stack. */
struct py_doomed {
    struct py_doomed *next;
    py_ref object;
};

static __attribute__((noinline)) void destroy_holder(py_context *cx, py_ref object) {
    struct py_doomed *doomed;
    if (cx->freeing >= DEEPEST_FREEING && (doomed = malloc(sizeof *doomed))) {
        *doomed = (struct py_doomed){cx->doomed, object};
        cx->doomed = doomed;
        return;
    }
    cx->freeing++;
    for (;;) {
        py_empty(cx, object);
        py_discard(cx, object);
        if (cx->freeing > 1 || !(doomed = cx->doomed)) break;
        cx->doomed = doomed->next, object = doomed->object;
        free(doomed);
    }
    cx->freeing--;
}

void py_destroy(py_context *cx, py_ref object) {
    if (object->type->kind <= PY_BYTES)
        give_back(cx, object, object->block);
    else
        destroy_holder(cx, object);
}

/* While collecting, `outside` counts the references that do not come from the objects being looked at. */
static py_link *collected(py_ref object) {
    bool known = object && object->count && (object->type->flags & PY_CYCLIC);
    return known && PY_LINK_OF(object)->outside >= 0 ? PY_LINK_OF(object) : NULL;
}

static void discount(py_ref object, void *unused) {
    (void)unused;
    if (collected(object)) PY_LINK_OF(object)->outside--;
}

static void rescue(py_ref object, void *living) {
    if (!collected(object)) return;
    PY_LINK_OF(object)->outside = -1;
    py_move_link(PY_LINK_OF(object), living);
}

#define EACH(link, ring) for (link = (ring)->next; link != (ring); link = link->next)

void py_collect(py_context *cx) {
    py_link suspects = {&suspects, &suspects, 0, 0}, *link, *next;
    int64_t work = FEWEST_BETWEEN_COLLECTIONS;
    while ((link = cx->cyclic.next) != &cx->cyclic) {
        link->outside = ((py_ref)(link + 1))->count;
        py_move_link(link, &suspects);
    }
    EACH(link, &suspects) py_visit((py_ref)(link + 1), discount, NULL);
    for (link = suspects.next; link != &suspects; link = next) {
        next = link->next;
        if (link->outside) rescue((py_ref)(link + 1), &cx->cyclic);
    }
    EACH(link, &cx->cyclic) {
        py_ref object = (py_ref)(link + 1);
        py_kind kind = object->type->kind;
        py_visit(object, rescue, &cx->cyclic);
        work += 1 + (kind == PY_LIST   ? PY_LIST_OF(object)->size
                     : kind == PY_DICT ? PY_DICT_OF(object)->size
                                       : 0) /
                        8;
    }
    EACH(link, &suspects) py_retain((py_ref)(link + 1));
    EACH(link, &suspects) py_empty(cx, (py_ref)(link + 1));
    while ((link = suspects.next) != &suspects) {
        link->outside = -1;
        py_move_link(link, &cx->cyclic);
        py_release(cx, (py_ref)(link + 1));
    }
    cx->until_collection = work;
}
