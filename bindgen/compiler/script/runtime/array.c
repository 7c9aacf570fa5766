#include "array.h"

#include <math.h>
#include <stdio.h>

#define DTYPE(title, held, letter, size)                                                                     \
    const py_dtype py_##title##_dtype = {{.kind = held, .name = #title}, letter, size}
DTYPE(bool, PY_BOOL, 'b', 1);
DTYPE(int8, PY_INT, 'i', 1);
DTYPE(int16, PY_INT, 'i', 2);
DTYPE(int32, PY_INT, 'i', 4);
DTYPE(int64, PY_INT, 'i', 8);
DTYPE(uint8, PY_INT, 'u', 1);
DTYPE(uint16, PY_INT, 'u', 2);
DTYPE(uint32, PY_INT, 'u', 4);
DTYPE(uint64, PY_INT, 'u', 8);
DTYPE(float16, PY_FLOAT, 'f', 2);
DTYPE(float32, PY_FLOAT, 'f', 4);
DTYPE(float64, PY_FLOAT, 'f', 8);

static const py_type scratch_type = {.kind = PY_OPAQUE, .name = "ndarray", .clear = py_array_clear};

static py_ref allocate(py_context *cx, const py_type *type, const py_dtype *dtype, int rank, int64_t bytes) {
    size_t head = (sizeof(py_array) + 2 * (size_t)rank * sizeof(int64_t) + 15) / 16 * 16;
    py_array *self = (py_array *)py_new(cx, type, head + (size_t)bytes);
    if (!self) return NULL;
    self->data = (char *)self + head, self->owner = &self->head, self->dtype = dtype;
    self->release = NULL, self->memory = NULL, self->rank = rank, self->read_only = false;
    return &self->head;
}

/* Negative if it raises. Even an empty array's strides must be countable. */
static int64_t bytes_for(py_context *cx, const py_dtype *dtype, int rank, const int64_t *shape) {
    int64_t bytes = dtype->size;
    bool empty = false;
    for (int axis = 0; axis < rank; axis++) {
        if (shape[axis] < 0) return py_raise(cx, &py_ValueError, "negative dimensions are not allowed"), -1;
        empty |= !shape[axis];
        if (shape[axis] && __builtin_mul_overflow(bytes, shape[axis], &bytes))
            return py_raise(cx, &py_ValueError, "array is too big"), -1;
    }
    return empty ? 0 : bytes;
}

static py_ref make(py_context *cx, const py_type *type, const py_dtype *dtype, int rank, const int64_t *shape,
                   bool within) {
    int64_t bytes = bytes_for(cx, dtype, rank, shape);
    py_ref array = bytes < 0 ? NULL : allocate(cx, type, dtype, rank, within ? bytes : 0);
    if (!array) return NULL;
    for (int axis = 0; axis < rank; axis++) PY_SHAPE(array)[axis] = shape[axis];
    py_array_pack(array);
    return array;
}

void py_array_pack(py_ref array) {
    int64_t stride = PY_DTYPE(array)->size;
    for (int axis = PY_RANK(array); axis--;) {
        PY_STRIDES(array)[axis] = stride;
        if (PY_SHAPE(array)[axis]) stride *= PY_SHAPE(array)[axis];
    }
}

py_ref py_array_new(py_context *cx, const py_type *type, const int64_t *shape) {
    return make(cx, type, (const py_dtype *)type->item, type->count, shape, true);
}

py_ref py_array_scratch(py_context *cx, const py_dtype *dtype, int rank, const int64_t *shape) {
    return make(cx, &scratch_type, dtype, rank, shape, true);
}

py_ref py_array_adopt(py_context *cx, const py_type *type, const int64_t *shape, void *data,
                      void (*release)(void *), void *memory) {
    py_array *self = (py_array *)make(cx, type, (const py_dtype *)type->item, type->count, shape, false);
    if (!self) return release(memory), NULL;
    self->data = data ? data : self->data, self->release = release, self->memory = memory;
    return &self->head;
}

py_ref py_array_view(py_context *cx, const py_type *type, py_ref array, int rank) {
    py_array *self = (py_array *)allocate(cx, type ? type : &scratch_type, PY_DTYPE(array), rank, 0);
    if (!self) return NULL;
    self->data = PY_DATA(array), self->owner = py_retain(PY_ARRAY_OF(array)->owner);
    self->read_only = PY_ARRAY_OF(array)->read_only;
    return &self->head;
}

/* The first of the last axes that together are dense. */
static int dense_from(py_ref array, int64_t *bytes) {
    int axis = PY_RANK(array);
    for (*bytes = PY_DTYPE(array)->size; axis; *bytes *= PY_SHAPE(array)[--axis])
        if (PY_SHAPE(array)[axis - 1] != 1 && PY_STRIDES(array)[axis - 1] != *bytes) break;
    return axis;
}

bool py_array_is_dense(py_ref array) {
    int64_t bytes;
    return !dense_from(array, &bytes) || !py_array_size(array);
}

PY_HOT char *copy_runs(char *to, const char *from, int64_t count, int64_t stride, size_t bytes) {
    for (int64_t at = 0; at < count; at++, to += bytes) memcpy(to, from + at * stride, bytes);
    return to;
}

static char *export(py_ref array, int axis, int last, size_t bytes, const char *from, char *to) {
    int64_t count = PY_SHAPE(array)[axis], stride = PY_STRIDES(array)[axis];
    if (axis < last) {
        for (int64_t at = 0; at < count; at++)
            to = export(array, axis + 1, last, bytes, from + at * stride, to);
        return to;
    }
    switch (bytes) {
    case 1: return copy_runs(to, from, count, stride, 1);
    case 4: return copy_runs(to, from, count, stride, 4);
    case 8: return copy_runs(to, from, count, stride, 8);
    default: return copy_runs(to, from, count, stride, bytes);
    }
}

void py_array_export(py_ref array, void *to) {
    int64_t bytes;
    int outer = dense_from(array, &bytes);
    if (!py_array_size(array)) return;
    if (outer)
        export(array, 0, outer - 1, (size_t)bytes, PY_DATA(array), to);
    else
        memcpy(to, PY_DATA(array), (size_t)bytes);
}

py_ref py_array_copy(py_context *cx, py_ref array) {
    py_ref copy = make(cx, array->type, PY_DTYPE(array), PY_RANK(array), PY_SHAPE(array), true);
    if (copy) py_array_export(array, PY_DATA(copy));
    return copy;
}

py_ref py_array_dense(py_context *cx, py_ref array) {
    return py_array_is_dense(array) ? py_retain(array) : py_array_copy(cx, array);
}

bool py_array_axis(py_context *cx, int64_t *axis, int rank) {
    if (*axis >= -rank && *axis < rank) return *axis += *axis < 0 ? rank : 0, true;
    py_raise(cx, &py_ValueError, "axis %lld is out of bounds for array of dimension %d", (long long)*axis,
             rank);
    return false;
}

void py_array_out_of_bounds(py_context *cx, py_ref array, int axis, int64_t index) {
    py_raise(cx, &py_IndexError, "index %lld is out of bounds for axis %d with size %lld", (long long)index,
             axis, (long long)PY_SHAPE(array)[axis]);
}

py_shape_text py_shape_shown(int rank, const int64_t *shape) {
    py_shape_text shown = {"("};
    size_t used = 1;
    for (int axis = 0; axis < rank; axis++)
        used += (size_t)snprintf(shown.text + used, 22, "%lld,", (long long)shape[axis]);
    strcpy(shown.text + used - (rank > 1), ")");
    return shown;
}

void py_array_clear(py_context *cx, py_ref array) {
    py_array *self = PY_ARRAY_OF(array);
    if (self->owner != array) py_replace(cx, &self->owner, array);
    if (self->release) self->release(self->memory);
    self->release = NULL;
}

void py_array_visit(py_ref array, void (*action)(py_ref, void *), void *state) {
    if (PY_ARRAY_OF(array)->owner != array) action(PY_ARRAY_OF(array)->owner, state);
}

py_ref py_array_load(py_context *cx, const py_type *type, const uint8_t *data, int64_t size) {
    int64_t shape[PY_MOST_AXES], head = type->count * (int64_t)sizeof *shape;
    py_ref array;
    if (size >= head) memcpy(shape, data, (size_t)head);
    if (size < head || bytes_for(cx, (const py_dtype *)type->item, type->count, shape) != size - head)
        return py_raise(cx, &py_ValueError, "a saved array is damaged");
    if ((array = py_array_new(cx, type, shape))) memcpy(PY_DATA(array), data + head, (size_t)(size - head));
    return array;
}

py_ref py_array_repr(py_context *cx, py_ref array) {
    (void)array;
    return py_raise(cx, &py_NotImplementedError, "compiled code cannot show an array; show its tolist()");
}

bool py_array_equal(py_context *cx, py_ref array, py_value other) {
    py_ref second = other.type->kind == PY_ARRAY ? other.slot.o : NULL;
    py_slot a, b = other.slot;
    bool real = other.type->kind == PY_FLOAT;
    if (py_array_size(array) != 1) return py_array_truth(cx, array);
    if (second && py_array_size(second) != 1) return py_array_truth(cx, second);
    if (!second && py_is_ref(other.type)) return false;
    if (second) b = py_element(PY_DTYPE(second), PY_DATA(second)), real = PY_DTYPE(second)->letter == 'f';
    a = py_element(PY_DTYPE(array), PY_DATA(array));
    if (PY_DTYPE(array)->letter == 'f') return a.f == (real ? b.f : (double)b.i);
    return real ? (double)a.i == b.f : a.i == b.i;
}

bool py_array_truth(py_context *cx, py_ref array) {
    py_slot only;
    if (py_array_size(array) != 1)
        return py_raise(cx, &py_ValueError,
                        "The truth value of an array with %s is ambiguous. Use a.any() or a.all()",
                        py_array_size(array) ? "more than one element" : "no elements"),
               false;
    only = py_element(PY_DTYPE(array), PY_DATA(array));
    return PY_DTYPE(array)->letter == 'f' ? only.f != 0 : only.i != 0;
}

int64_t py_array_length(py_context *cx, py_ref array) {
    return PY_RANK(array) ? PY_SHAPE(array)[0] : (py_raise(cx, &py_TypeError, "len() of unsized object"), 0);
}

float py_from_half(uint16_t bits) {
    int exponent = bits >> 10 & 31, fraction = bits & 1023;
    float size = exponent == 31 ? (fraction ? NAN : INFINITY)
                 : exponent     ? (float)(fraction + 1024) * (float)(1 << exponent) * 0x1p-25f
                                : (float)fraction * 0x1p-24f;
    return bits >> 15 ? -size : size;
}

uint16_t py_to_half(double value) {
    int sign = signbit(value) ? 0x8000 : 0, exponent = -13;
    if (!(fabs(value) < 65520)) return (uint16_t)(sign | (isnan(value) ? 0x7e00 : 0x7c00));
    if (fabs(value) >= 0x1p-14) frexp(value, &exponent);
    return (uint16_t)(sign | (((exponent + 13) << 10) + (int)rint(ldexp(fabs(value), 11 - exponent))));
}

py_slot py_element(const py_dtype *dtype, const void *from) {
    bool sign = dtype->letter == 'i';
    if (dtype->letter == 'f')
        return PY_F(dtype->size == 8   ? *(const double *)from
                    : dtype->size == 4 ? *(const float *)from
                                       : py_from_half(*(const uint16_t *)from));
    if (dtype->letter == 'b') return PY_I(*(const uint8_t *)from != 0);
    switch (dtype->size) {
    case 1: return PY_I(sign ? *(const int8_t *)from : *(const uint8_t *)from);
    case 2: return PY_I(sign ? *(const int16_t *)from : *(const uint16_t *)from);
    case 4: return PY_I(sign ? *(const int32_t *)from : (int64_t) * (const uint32_t *)from);
    default: return PY_I(*(const int64_t *)from);
    }
}

void py_set_element(const py_dtype *dtype, void *to, char letter, py_slot value) {
    double real = letter == 'f' ? value.f : letter == 'u' ? (double)(uint64_t)value.i : (double)value.i;
    uint64_t whole = letter != 'f'          ? (uint64_t)value.i
                     : dtype->letter == 'u' ? py_float_as_uint(real)
                                            : (uint64_t)py_float_as_int(real);
    if (dtype->letter == 'b') whole = real != 0;
    if (dtype == &py_float16_dtype) whole = py_to_half(real);
    if (dtype == &py_float64_dtype)
        *(double *)to = real;
    else if (dtype == &py_float32_dtype)
        *(float *)to = (float)real;
    else if (dtype->size == 8)
        *(uint64_t *)to = whole;
    else if (dtype->size == 4)
        *(uint32_t *)to = (uint32_t)whole;
    else if (dtype->size == 2)
        *(uint16_t *)to = (uint16_t)whole;
    else
        *(uint8_t *)to = (uint8_t)whole;
}
