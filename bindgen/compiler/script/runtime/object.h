/* The values of compiled Python, and their memory.
 *
 * Every value fits a slot. An int, float or bool of a known type is held as such. Anything else is a
 * counted reference, and None is the null one. Arguments are borrowed and results are owned, unless a
 * function says otherwise. A function that fails sets `cx->error` and returns zero or null. */
#ifndef PY_OBJECT_H
#define PY_OBJECT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define PY_INLINE static inline __attribute__((unused))
#define PY_HOT static inline __attribute__((always_inline, unused))
#define PY_COLD __attribute__((cold))
#define PY_UNLIKELY(condition) __builtin_expect(!!(condition), 0)

typedef struct py_context py_context;
typedef struct py_type py_type;

typedef struct py_object {
    uint32_t count; /* Zero for one that is never freed or changed: a literal, or state that threads share. */
    uint32_t block; /* Its size in units of PY_GRAIN, or zero for a large one. */
    const py_type *type;
} py_object;

typedef py_object *py_ref;

typedef union py_slot {
    int64_t i; /* A bool is 0 or 1. */
    double f;
    py_ref o;
} py_slot;

/* A borrowed value of any type. `type` is what it really is, so never PY_ANY or PY_UNION, and a number is
 * never boxed. */
typedef struct py_value {
    const py_type *type;
    py_slot slot;
} py_value;

typedef enum py_kind {
    PY_BOOL,
    PY_INT,
    PY_FLOAT, /* The kinds that follow are references. */
    PY_NONE,
    PY_STR,
    PY_BYTES,
    PY_LIST,     /* A py_list: a list or a deque. */
    PY_SEQUENCE, /* A py_list: tuple[T, ...]. */
    PY_TUPLE,    /* A py_record: a tuple of fixed length, perhaps named. */
    PY_DICT,
    PY_SET,
    PY_RECORD,    /* A py_record: an instance, an exception or a closure. */
    PY_GENERATOR, /* A py_record, which holds its variables. */
    PY_ARRAY,     /* These two are whatever their hooks make of them. */
    PY_OPAQUE,
    PY_ANY, /* These two describe slots, and never objects. */
    PY_UNION
} py_kind;

enum {
    PY_CYCLIC = 1,  /* It can refer to itself, so the collector knows of it. */
    PY_EQUATED = 2, /* A record that equals another of its class if their `compared` fields do. */
    PY_ORDERED = 4, /* Those fields order it. */
    PY_HASHED = 8,  /* They give its hash. Also marks a frozenset. */
    PY_SHOWN = 16,  /* Its repr lists its `shown` fields, as a dataclass's or a named tuple's does. */
    PY_ENUM = 32,   /* Its first fields are its name and its value. */
    PY_UNHASHABLE = 64,
    PY_VALUED = 128,        /* An enum whose members serve as their values, which are ints or strs. */
    PY_SHOWN_AS_VALUE = 256 /* Also for `str` and `format`. */
};

typedef struct py_field {
    const char *name;
    const py_type *type;
    int slot;
    bool compared, shown;
} py_field;

struct py_type {
    py_kind kind;
    int flags;
    const char *name;       /* As `type(x).__name__`. */
    const py_type *item;    /* Of a list, sequence or generator; a dict's value; an array's element. */
    const py_type *key;     /* Of a dict or set. */
    const py_type *base;    /* Of an exception. */
    const py_field *fields; /* Of a record or tuple; a union's members. */
    int count;              /* Of fields; an array's rank. */
    int slots;              /* Of a record, which may leave some unused. */
    int number;             /* Its place in the program's `types`, from 1. Zero for the runtime's own. */

    const char *qualified; /* With its module, unless that is `builtins`. For a class, the name of that. */

    /* Hooks, any of which may be null. */
    py_ref (*repr)(py_context *, py_ref);
    py_ref (*str)(py_context *, py_ref);
    bool (*equal)(py_context *, py_ref, py_value);
    bool (*less)(py_context *, py_ref, py_value);
    int64_t (*hash)(py_context *, py_ref);
    bool (*truth)(py_context *, py_ref);
    int64_t (*length)(py_context *, py_ref);
    bool (*next)(py_context *, py_ref, py_slot *); /* Gives an owned item, or false at the end. */
    /* For arrays and opaque objects: releases what it holds; visits the references that it holds; makes one
     * from saved state. */
    void (*clear)(py_context *, py_ref);
    void (*visit)(py_ref, void (*)(py_ref, void *), void *);
    py_ref (*load)(py_context *, const py_type *, const uint8_t *, int64_t);
};

/* A number where a reference is wanted. */
typedef struct py_boxed {
    py_object head;
    py_slot slot;
} py_boxed;

/* A str or bytes. A str is wide only if it has a character above U+00FF, so equal ones have equal data. */
typedef struct py_str {
    py_object head;
    int64_t size;
    uint64_t hash;    /* Zero until it is known. Not to be written while `head.count` is zero. */
    const void *data; /* Bytes, or uint32_t if it is wide. Within the object, unless that is a literal. */
    uint32_t room;    /* Spare characters at the end. */
    bool wide;
} py_str;

typedef struct py_list {
    py_object head;
    int64_t size;
    void *items;         /* Slots, but a bool takes only a byte. */
    int64_t room, front; /* The places from `items` on, and the spare ones before it. */
} py_list;

typedef struct py_record {
    py_object head;
    uint64_t assigned; /* Bit `slot % 64` of each attribute that has a value. A tuple does not use it. */
    py_slot items[];
} py_record;

typedef struct py_pair {
    uint64_t hash; /* Zero once it has been removed. */
    py_slot key, value;
} py_pair;

/* A dict, or a set, whose values are unused. The pairs are in the order of insertion. */
typedef struct py_dict {
    py_object head;
    int64_t size, first, used, mask; /* The pairs that count are among those from `first` to `used`. */
    py_pair *pairs;
    int32_t *index;
    py_ref factory; /* The closure of a defaultdict that has one. */
} py_dict;

#define PY_STR_OF(ref) ((py_str *)(ref))
#define PY_LIST_OF(ref) ((py_list *)(ref))
#define PY_SLOTS(ref) ((py_slot *)PY_LIST_OF(ref)->items)
#define PY_BOOLS(ref) ((bool *)PY_LIST_OF(ref)->items)
#define PY_RECORD_OF(ref) ((py_record *)(ref))
#define PY_DICT_OF(ref) ((py_dict *)(ref))
#define PY_FIELD(ref, slot) (PY_RECORD_OF(ref)->items[slot])

extern const py_type py_bool_type, py_int_type, py_float_type, py_none_type, py_str_type, py_bytes_type;
extern const py_type py_any_type;
/* list[str], list[bytes], list[int], list[Any], tuple[Any, ...], dict[str, Any], dict[Any, Any], set[Any] */
extern const py_type py_strs_type, py_bytess_type, py_ints_type, py_list_type, py_sequence_type;
extern const py_type py_json_type, py_dict_type, py_set_type;
extern const py_boxed py_booleans[2];

enum { PY_GRAIN = 16, PY_BLOCKS = 17, PY_SPARE = 4096 };

/* What comes before an object that is PY_CYCLIC. */
typedef struct py_link {
    struct py_link *previous, *next;
    int64_t outside, unused;
} py_link;

#define PY_LINK_OF(object) ((py_link *)(object)-1)

/* Moves it to the end of a ring, or out of any. */
PY_INLINE void py_move_link(py_link *link, py_link *ring) {
    link->previous->next = link->next, link->next->previous = link->previous;
    link->previous = ring ? ring->previous : link, link->next = ring ? ring : link;
    link->previous->next = link->next->previous = link;
}

/* What one thread needs to run compiled code. */
struct py_context {
    py_ref error;   /* The exception that is being raised. */
    py_ref globals; /* A record of the program's constants and variables. */
    char *stack_limit;
    void *spare[PY_BLOCKS];
    int spare_count[PY_BLOCKS];
    struct py_world *world;
    struct py_context *next;
    bool exclusive, stack_known;
    int freeing;
    struct py_doomed *doomed;
    py_link cyclic;
    int64_t until_collection;
    void *showing; /* The containers whose repr is being written. */
};

/* Memory that is not zeroed. `py_free` is given the same size. */
void *py_allocate(py_context *cx, size_t bytes);
void py_free(py_context *cx, void *memory, size_t bytes);
py_ref py_new_slowly(py_context *cx, const py_type *type, size_t bytes);
void py_destroy(py_context *cx, py_ref object);
/* Frees the cycles that nothing else refers to. */
void py_collect(py_context *cx);
/* Calls `action` on each reference that the object holds. */
void py_visit(py_ref object, void (*action)(py_ref, void *), void *state);
/* Releases those references, and its other memory. */
void py_empty(py_context *cx, py_ref object);
void py_discard(py_context *cx, py_ref object);
/* Frees the spare blocks. */
void py_trim(py_context *cx);

/* An object of which only the head is filled in. */
PY_HOT py_ref py_new(py_context *cx, const py_type *type, size_t bytes) {
    size_t block = (bytes + PY_GRAIN - 1) / PY_GRAIN;
    py_ref object;
    if (block >= PY_BLOCKS || (type->flags & PY_CYCLIC) || !cx->spare[block])
        return py_new_slowly(cx, type, bytes);
    object = (py_ref)cx->spare[block];
    memcpy(&cx->spare[block], object, sizeof(void *));
    cx->spare_count[block]--;
    object->count = 1, object->block = (uint32_t)block, object->type = type;
    return object;
}

PY_HOT py_ref py_retain(py_ref object) {
    if (object && object->count) object->count++;
    return object;
}

PY_HOT void py_release(py_context *cx, py_ref object) {
    if (object && object->count && !--object->count) py_destroy(cx, object);
}

/* Takes over `object`. */
PY_HOT void py_replace(py_context *cx, py_ref *place, py_ref object) {
    py_ref old = *place;
    *place = object;
    py_release(cx, old);
}

#define PY_CLEAR(place) py_replace(cx, &(place), NULL)

/* Call this before changing an object, and before reading anything that the change depends on. */
void py_claim_state(py_context *cx) PY_COLD;
PY_HOT void py_will_change(py_context *cx, py_ref object) {
    if (PY_UNLIKELY(!object->count)) py_claim_state(cx);
}

/* Call this in whatever recurses. It raises RecursionError if the stack is nearly full. */
bool py_stack_is_full(py_context *cx) PY_COLD;
#define PY_TOO_DEEP(cx)                                                                                      \
    (PY_UNLIKELY((char *)__builtin_frame_address(0) < (cx)->stack_limit) && py_stack_is_full(cx))

PY_HOT bool py_is_ref(const py_type *type) { return type->kind > PY_FLOAT; }

#define PY_I(value) ((py_slot){.i = (value)})
#define PY_F(value) ((py_slot){.f = (value)})
#define PY_O(value) ((py_slot){.o = (value)})

PY_HOT py_value py_of_bool(bool value) { return (py_value){&py_bool_type, {.i = value}}; }
PY_HOT py_value py_of_int(int64_t value) { return (py_value){&py_int_type, {.i = value}}; }
PY_HOT py_value py_of_float(double value) { return (py_value){&py_float_type, {.f = value}}; }
/* For a reference that is neither None nor a boxed number. */
PY_HOT py_value py_of_object(py_ref object) { return (py_value){object->type, {.o = object}}; }

PY_HOT py_value py_of(py_ref object) {
    if (!object) return (py_value){&py_none_type, {.o = NULL}};
    if (py_is_ref(object->type)) return py_of_object(object);
    return (py_value){object->type, ((py_boxed *)object)->slot};
}

/* What a slot of this type holds. */
PY_HOT py_value py_view(const py_type *type, py_slot slot) {
    return py_is_ref(type) ? py_of(slot.o) : (py_value){type, slot};
}

/* The value of a member that is PY_VALUED. Anything else is itself. */
PY_HOT py_value py_underlying(py_value value) {
    if (!PY_UNLIKELY(value.type->flags & PY_VALUED)) return value;
    return py_view(value.type->fields[1].type, PY_FIELD(value.slot.o, 1));
}

PY_HOT py_kind py_kind_of(py_ref object) { return object ? object->type->kind : PY_NONE; }

PY_HOT py_ref py_box(py_context *cx, py_value value) {
    py_ref box;
    if (value.type == &py_bool_type) return (py_ref)&py_booleans[value.slot.i];
    if (py_is_ref(value.type)) return py_retain(value.slot.o);
    box = py_new(cx, value.type, sizeof(py_boxed));
    if (box) ((py_boxed *)box)->slot = value.slot;
    return box;
}

PY_HOT py_slot py_retain_slot(const py_type *type, py_slot slot) {
    if (py_is_ref(type)) py_retain(slot.o);
    return slot;
}

PY_HOT void py_release_slot(py_context *cx, const py_type *type, py_slot slot) {
    if (py_is_ref(type)) py_release(cx, slot.o);
}

/* A reference for an owned slot, which it takes over. */
PY_HOT py_ref py_box_slot(py_context *cx, const py_type *type, py_slot slot) {
    return py_is_ref(type) ? slot.o : py_box(cx, (py_value){type, slot});
}

/* A record, tuple or generator whose slots are zero. */
PY_HOT py_ref py_record_new(py_context *cx, const py_type *type) {
    size_t bytes = sizeof(uint64_t) + (size_t)type->slots * sizeof(py_slot);
    py_ref record;
    if ((type->flags & PY_CYCLIC) && PY_UNLIKELY(cx->until_collection < 0)) py_collect(cx);
    record = py_new(cx, type, sizeof(py_object) + bytes);
    if (record) memset(&PY_RECORD_OF(record)->assigned, 0, bytes);
    return record;
}

PY_INLINE bool py_is_subclass(const py_type *type, const py_type *base) {
    while (type && type != base) type = type->base;
    return type != NULL;
}

#endif
