/* The functions of ndcore.h as data, and random arguments for them. c_table.py writes the table. */
#pragma once

#include <ndcore.h>

typedef enum {
    INTEGER,
    REAL,
    FLAG,
    ENUM,
    TEXT,
    HANDLE,
    CALLBACK,
    CONTEXT,
    ONE_INTEGER,
    ONE_FLAG,
    /* Each of these is followed by its COUNT. */
    INTEGERS,
    REALS,
    TEXTS,
    HANDLES,
    BYTES,
    COUNT,
    /* OUT_HANDLES is followed by an OUT for its length. */
    OUT,
    OUT_HANDLE,
    OUT_HANDLES
} Kind;

typedef struct {
    const char *name;
    void (*free)(void *);
} HandleType;

typedef struct {
    const char *name;
    Kind kind;
    bool nullable;
    const HandleType *handle;
    int first, last; /* Of an ENUM. */
    void (*callback)(void);
} Parameter;

typedef union {
    int64_t integer;
    double real;
    void *pointer;
    void (*callback)(void);
} Value;

typedef struct {
    const char *name;
    nd_status (*call)(const Value *);
    int count;
    const Parameter *parameters;
} Function;

extern const Function FUNCTIONS[];
extern const int FUNCTION_COUNT;
extern const HandleType nd_array_type;

/* MILD arguments often fit together. WILD ones include extremes. LARGE arrays are cut over threads. */
typedef enum { MILD, WILD, LARGE } Temper;

enum { MOST_PARAMETERS = 24, MOST_ITEMS = 4, UNTOUCHED = 0x5a };

typedef struct {
    const Function *function;
    uint64_t state;
    Temper temper;
    int depth;
    /* What most of its arrays share. */
    nd_dtype dtype;
    int shape;
    bool records;
    Value values[MOST_PARAMETERS];
    /* What the pointers among the values point to. */
    Value cells[MOST_PARAMETERS][MOST_ITEMS];
    /* The handles among the arguments. */
    struct {
        const HandleType *type;
        void *handle;
    } held[MOST_PARAMETERS * MOST_ITEMS];
    int held_count;
} Call;

/* The same seed gives the same arguments. */
void prepare(Call *call, const Function *function, uint64_t seed, Temper temper);
/* Frees the arguments, and after a success the results. */
void finish(Call *call, nd_status status);

uint64_t below(Call *call, uint64_t count);
/* Whether the word is one of these, which have a space before and after each. */
bool among(const char *word, const char *words);
nd_array *any_array(Call *call, const char *name);
int shape_count(Temper temper);
/* Stores the shape that the call's arrays share, and returns its length. */
int shared_shape(const Call *call, int64_t *lengths);
/* Changes with the type, the shape and every bit of the elements. */
uint64_t digest(const nd_array *x);
