/* Values as a bundle's C interface shows them, and their conversion to and from those of compiled Python. */
#ifndef PY_FORMS_H
#define PY_FORMS_H

#include "world.h"

/* The memory of one result. Its first allocation stands for all of it. */
typedef union py_chunk {
    struct {
        union py_chunk *next;
        bool permanent;
    } head;
    long double alignment;
} py_chunk;

typedef struct py_arena {
    py_chunk *first;
    char *free;
    size_t left, total;
} py_arena;

/* Null if there is no memory. */
void *py_arena_take(py_arena *arena, size_t bytes);
void py_arena_free(const void *first);

typedef struct py_form py_form;

/* A field: its place in the C struct, in the Python record, and among the constructor's arguments (or -1). */
typedef struct py_part {
    const py_form *form;
    size_t offset;
    int slot, argument;
} py_part;

/* Reads the C value at `from`, and gives an owned slot of `type`. */
typedef py_slot py_taker(py_context *cx, const py_form *form, const py_type *type, const void *from);
/* Writes the C value at `to`. */
typedef void py_giver(py_context *cx, const py_form *form, py_value value, py_arena *arena, void *to);

struct py_form {
    py_taker *take;
    py_giver *give;
    size_t size;
    const py_form *item; /* Of a pointer, list or set; a dict's entry. */
    const py_part *parts;
    int count; /* Of parts, or of an enum's values; an array's rank. */
    /* Entries of the program: a record's constructor, the list of an enum's members, or JSON's parser; and
     * JSON's printer. */
    int maker, printer;
    const int *values;
};

typedef struct py_slice {
    const void *data;
    size_t size;
} py_slice;

extern const py_program py_main;

/* Calls an entry that takes nothing, and converts its result. */
py_slot py_supplied(py_context *cx, int entry, const py_type *type);
/* Takes over an owned slot, and gives one of another type. */
py_slot py_recast(py_context *cx, const py_type *own, py_slot slot, const py_type *type);
/* Calls an entry, unless there is an error, and releases its arguments, of which the last may be zero. */
py_slot py_spend(py_context *cx, const py_entry *entry, const py_slot *arguments);
/* Memory in a result. It raises MemoryError. */
void *py_room(py_context *cx, py_arena *arena, size_t count, size_t size);

/* Each is a pair of functions. A `pointer` is never null, and a `maybe` is null for None. */
#define PY_FORM(name)                                                                                        \
    py_taker py_take_##name;                                                                                 \
    py_giver py_give_##name
PY_FORM(bool);
PY_FORM(int);
PY_FORM(float);
PY_FORM(str);
PY_FORM(bytes);
PY_FORM(json);
PY_FORM(enum);
PY_FORM(pointer);
PY_FORM(maybe);
PY_FORM(list);
PY_FORM(set);
PY_FORM(dict);
PY_FORM(tuple);
PY_FORM(record);

#endif
