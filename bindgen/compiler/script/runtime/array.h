/* NumPy's arrays. A view shares the elements of its owner. */
#ifndef PY_ARRAY_H
#define PY_ARRAY_H

#include "errors.h"

enum { PY_MOST_AXES = 16 };

/* An array's `item`. `letter` is NumPy's kind: b, i, u or f. */
typedef struct py_dtype {
    py_type type;
    char letter;
    int size;
} py_dtype;

extern const py_dtype py_bool_dtype, py_float16_dtype, py_float32_dtype, py_float64_dtype;
extern const py_dtype py_int8_dtype, py_int16_dtype, py_int32_dtype, py_int64_dtype;
extern const py_dtype py_uint8_dtype, py_uint16_dtype, py_uint32_dtype, py_uint64_dtype;

typedef struct py_array {
    py_object head;
    char *data;
    py_ref owner; /* Itself, and then not counted, unless it is a view. */
    const py_dtype *dtype;
    void (*release)(void *); /* Given `memory`, where the elements are not within the object. */
    void *memory;
    int rank;
    bool read_only;
    int64_t axes[]; /* The sizes, and then the strides in bytes. */
} py_array;

#define PY_ARRAY_OF(ref) ((py_array *)(ref))
#define PY_DATA(ref) (PY_ARRAY_OF(ref)->data)
#define PY_DTYPE(ref) (PY_ARRAY_OF(ref)->dtype)
#define PY_RANK(ref) (PY_ARRAY_OF(ref)->rank)
#define PY_SHAPE(ref) (PY_ARRAY_OF(ref)->axes)
#define PY_STRIDES(ref) (PY_ARRAY_OF(ref)->axes + PY_RANK(ref))

void py_array_clear(py_context *cx, py_ref array);
void py_array_visit(py_ref array, void (*action)(py_ref, void *), void *state);
py_ref py_array_load(py_context *cx, const py_type *type, const uint8_t *data, int64_t size);
py_ref py_array_repr(py_context *cx, py_ref array);
bool py_array_equal(py_context *cx, py_ref array, py_value other);
bool py_array_truth(py_context *cx, py_ref array);
int64_t py_array_length(py_context *cx, py_ref array);

#define PY_ARRAY_TYPE(element, axes, place)                                                                  \
    {                                                                                                        \
        .kind = PY_ARRAY, .name = "ndarray", .item = &py_##element##_dtype.type, .count = axes,              \
        .number = place, .repr = py_array_repr, .equal = py_array_equal, .truth = py_array_truth,            \
        .length = py_array_length, .clear = py_array_clear, .visit = py_array_visit, .load = py_array_load   \
    }

/* A dense array whose elements are not filled in. */
py_ref py_array_new(py_context *cx, const py_type *type, const int64_t *shape);
/* Likewise, for one that compiled code never sees. */
py_ref py_array_scratch(py_context *cx, const py_dtype *dtype, int rank, const int64_t *shape);
/* A dense array of elements that lie elsewhere. It takes over `memory`, even if it fails. */
py_ref py_array_adopt(py_context *cx, const py_type *type, const int64_t *shape, void *data,
                      void (*release)(void *), void *memory);
/* A view whose axes are not filled in. With no `type`, compiled code must never see it. */
py_ref py_array_view(py_context *cx, const py_type *type, py_ref array, int rank);
py_ref py_array_copy(py_context *cx, py_ref array);
/* The array if it is dense, in C's order, and otherwise a copy. */
py_ref py_array_dense(py_context *cx, py_ref array);
bool py_array_is_dense(py_ref array);
/* Gives it the strides of a dense array. */
void py_array_pack(py_ref array);
/* Writes its elements in C's order. */
void py_array_export(py_ref array, void *to);
/* Writes an axis from 0, or raises. */
bool py_array_axis(py_context *cx, int64_t *axis, int rank);

typedef struct py_shape_text {
    char text[PY_MOST_AXES * 22 + 4];
} py_shape_text;

/* As `(2,3)`. */
py_shape_text py_shape_shown(int rank, const int64_t *shape);

PY_HOT int64_t py_array_size(py_ref array) {
    int64_t size = 1;
    for (int axis = 0; axis < PY_RANK(array); axis++) size *= PY_SHAPE(array)[axis];
    return size;
}

/* Call this before writing to its elements. */
PY_HOT bool py_array_will_change(py_context *cx, py_ref array) {
    if (PY_UNLIKELY(PY_ARRAY_OF(array)->read_only))
        return py_raise(cx, &py_ValueError, "assignment destination is read-only"), false;
    py_will_change(cx, PY_ARRAY_OF(array)->owner);
    return true;
}

void py_array_out_of_bounds(py_context *cx, py_ref array, int axis, int64_t index) PY_COLD;

/* Writes the position that an index stands for, or raises. */
PY_HOT bool py_array_index(py_context *cx, py_ref array, int axis, int64_t index, int64_t *at) {
    int64_t size = PY_SHAPE(array)[axis];
    *at = index;
    if (!PY_UNLIKELY((uint64_t)index >= (uint64_t)size) || (index < 0 && (*at += size) >= 0)) return true;
    return py_array_out_of_bounds(cx, array, axis, index), false;
}

float py_from_half(uint16_t bits);
uint16_t py_to_half(double value);

/* An element as an int, a bool or a float. A uint64 keeps its bits. */
py_slot py_element(const py_dtype *dtype, const void *from);
/* Casts what `py_element` gives for an array of kind `letter`. */
void py_set_element(const py_dtype *dtype, void *to, char letter, py_slot value);

/* C's cast, with a result for every value. */
PY_HOT int64_t py_float_as_int(double value) {
    return value >= -0x1p63 && value < 0x1p63 ? (int64_t)value : INT64_MIN;
}

PY_HOT uint64_t py_float_as_uint(double value) {
    return value >= 0x1p63 && value < 0x1p64 ? (uint64_t)value : (uint64_t)py_float_as_int(value);
}

#endif
