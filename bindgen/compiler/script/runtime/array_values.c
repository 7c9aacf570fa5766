#include "array_values.h"

#include "builder.h"
#include "digits.h"
#include "lists.h"
#include "numbers.h"
#include "repr.h"

#include <stdlib.h>

static bool holds(const py_dtype *dtype, int64_t value) {
    int bits = 8 * dtype->size - (dtype->letter == 'i');
    return value < 0 ? dtype->letter == 'i' && !(~value >> bits) : bits == 64 || !(value >> bits);
}

int64_t py_fitted_slowly(py_context *cx, const py_dtype *dtype, py_value number) {
    int64_t value = number.type->kind == PY_FLOAT ? py_truncate(cx, number.slot.f) : number.slot.i;
    if (!cx->error && !holds(dtype, value))
        py_raise(cx, &py_OverflowError, "Python integer %lld out of bounds for %s", (long long)value,
                 dtype->type.name);
    return value;
}

static bool is_sequence(py_value value) {
    return value.type->kind == PY_LIST || value.type->kind == PY_SEQUENCE || value.type->kind == PY_TUPLE;
}

static char *ragged(py_context *cx) {
    py_raise(cx, &py_ValueError,
             "setting an array element with a sequence. The requested array has an inhomogeneous shape");
    return NULL;
}

static char *not_a_number(py_context *cx, py_value item) {
    if (is_sequence(item))
        py_raise(cx, &py_ValueError,
                 "setting an array element with a sequence; if all are, annotate their type");
    else
        py_raise(cx, &py_TypeError, "an array's element must be a number, not '%s'", item.type->name);
    return NULL;
}

int64_t py_nesting(py_value value) {
    int depth = 0;
    while (depth < PY_MOST_AXES && is_sequence(value) && (depth++, py_size(value.slot.o)))
        value = py_item(value.slot.o, 0);
    return depth + (value.type->kind == PY_ARRAY ? PY_RANK(value.slot.o) : 0);
}

static char *put_array(py_context *cx, const py_dtype *dtype, py_ref array, char *to) {
    const py_dtype *own = PY_DTYPE(array);
    int64_t size = py_array_size(array);
    py_ref dense;
    if (own == dtype) return py_array_export(array, to), to + size * dtype->size;
    if (!(dense = py_array_dense(cx, array))) return NULL;
    for (int64_t at = 0; at < size; at++, to += dtype->size)
        py_set_element(dtype, to, own->letter, py_element(own, PY_DATA(dense) + at * own->size));
    py_release(cx, dense);
    return to;
}

/* Writes the elements from `axis` on, and gives the place of the next, or null. */
static char *put(py_context *cx, py_ref result, int axis, py_value source, bool wrap, char *to) {
    const py_dtype *dtype = PY_DTYPE(result);
    int left = PY_RANK(result) - axis;
    py_ref object = source.slot.o;
    source = py_underlying(source);
    if (source.type->kind == PY_ARRAY) {
        bool fits = PY_RANK(object) == left &&
                    !memcmp(PY_SHAPE(object), PY_SHAPE(result) + axis, (size_t)left * sizeof(int64_t));
        return fits ? put_array(cx, dtype, object, to) : ragged(cx);
    }
    if (source.type->kind == PY_NONE && dtype->letter == 'f') source = py_of_float(NAN);
    if (!left && !py_is_ref(source.type)) {
        bool real = source.type->kind == PY_FLOAT;
        if (!wrap && dtype->type.kind == PY_INT && (real || !holds(dtype, source.slot.i)))
            py_fitted_slowly(cx, dtype, source);
        py_set_element(dtype, to, real ? 'f' : 'i', source.slot);
        return cx->error ? NULL : to + dtype->size;
    }
    if (!left) return not_a_number(cx, source);
    if (!is_sequence(source) || py_size(object) != PY_SHAPE(result)[axis]) return ragged(cx);
    if (left == 1 && source.type->item && source.type->item->kind == dtype->type.kind &&
        (size_t)dtype->size == py_bytes_of_items(object, 1) && dtype->letter != 'u') {
        size_t bytes = py_bytes_of_items(object, py_size(object));
        if (bytes) memcpy(to, PY_LIST_OF(object)->items, bytes);
        return to + bytes;
    }
    for (int64_t at = 0; to && at < py_size(object); at++)
        to = put(cx, result, axis + 1, py_item(object, at), wrap, to);
    return to;
}

py_ref py_array_from(py_context *cx, const py_type *type, py_value source, bool wrap) {
    int64_t shape[PY_MOST_AXES] = {0};
    py_value first = source;
    py_ref result;
    int axis = 0;
    while (axis < type->count && is_sequence(first) && (shape[axis++] = py_size(first.slot.o)))
        first = py_item(first.slot.o, 0);
    for (int own = 0; first.type->kind == PY_ARRAY && own < PY_RANK(first.slot.o) && axis < type->count;
         own++)
        shape[axis++] = PY_SHAPE(first.slot.o)[own];
    result = py_array_new(cx, type, shape);
    if (result && !put(cx, result, 0, source, wrap, PY_DATA(result))) PY_CLEAR(result);
    return result;
}

static py_ref listed(py_context *cx, const py_type *type, py_ref array, int axis, const char *from) {
    bool last = axis + 1 == PY_RANK(array);
    py_ref list = py_list_new(cx, type, PY_SHAPE(array)[axis]);
    for (int64_t at = 0; list && at < PY_SHAPE(array)[axis]; at++, from += PY_STRIDES(array)[axis]) {
        py_slot item =
            last ? py_element(PY_DTYPE(array), from) : PY_O(listed(cx, type->item, array, axis + 1, from));
        if (last && PY_DTYPE(array) == &py_uint64_dtype && item.i < 0) py_overflow(cx);
        if (cx->error || !py_list_push(cx, list, item)) PY_CLEAR(list);
    }
    return list;
}

py_ref py_array_to_list(py_context *cx, const py_type *type, py_ref array) {
    return listed(cx, type, array, 0, PY_DATA(array));
}

py_ref py_array_zeros(py_context *cx, const py_type *type, const int64_t *shape) {
    py_ref result = py_array_new(cx, type, shape);
    if (result) memset(PY_DATA(result), 0, (size_t)(py_array_size(result) * PY_DTYPE(result)->size));
    return result;
}

py_ref py_array_positions(py_context *cx, const py_type *type, int64_t count) {
    py_ref result = py_array_new(cx, type, &count);
    for (int64_t at = 0; result && at < count; at++) ((int64_t *)PY_DATA(result))[at] = at;
    return result;
}

py_ref py_array_from_bytes(py_context *cx, const py_type *type, py_ref bytes, int64_t count, int64_t offset) {
    int64_t size = ((const py_dtype *)type->item)->size, left;
    py_ref result;
    if (offset < 0 || offset > PY_LENGTH(bytes))
        return py_raise(cx, &py_ValueError, "offset must be non-negative and no greater than buffer length");
    left = PY_LENGTH(bytes) - offset;
    if (count < 0 && left % size)
        return py_raise(cx, &py_ValueError, "buffer size must be a multiple of element size");
    if (count > left / size) return py_raise(cx, &py_ValueError, "buffer is smaller than requested size");
    count = count < 0 ? left / size : count;
    if (!(result = py_array_new(cx, type, &count))) return NULL;
    memcpy(PY_DATA(result), (const char *)PY_STR_OF(bytes)->data + offset, (size_t)(count * size));
    PY_ARRAY_OF(result)->read_only = true;
    return result;
}

py_ref py_array_to_bytes(py_context *cx, py_ref array) {
    py_ref dense = py_array_dense(cx, array);
    py_ref bytes =
        dense ? py_bytes_new(cx, PY_DATA(dense), py_array_size(dense) * PY_DTYPE(dense)->size) : NULL;
    py_release(cx, dense);
    return bytes;
}

/* The fewest digits that give the same element. */
static void shortest(const py_dtype *dtype, double size, py_decimal *digits) {
    double element;
    for (int count = 1; count <= 9; count++) {
        py_significant_digits(size, count, digits);
        py_set_element(dtype, &element, 'f', PY_F(py_decimal_value(digits)));
        if (py_element(dtype, &element).f == size) return py_significant_digits(size, count, digits);
    }
}

py_ref py_real_text(py_context *cx, const py_dtype *dtype, double value) {
    py_decimal digits;
    py_builder out;
    if (dtype->size == 8 || !isfinite(value) || value == 0) return py_repr(cx, py_of_float(value));
    shortest(dtype, fabs(value), &digits);
    if (fabs(value) >= 1e-4 && fabs(value) < (dtype->size == 4 ? 1e6 : 1e3))
        return py_repr(cx, py_of_float(copysign(py_decimal_value(&digits), value)));
    py_build(cx, &out);
    py_put_many(&out, '-', value < 0);
    for (int at = 0; at < digits.count; at++)
        py_put_many(&out, '.', at == 1), py_put(&out, (uint32_t)digits.digits[at]);
    py_put_ascii(&out, digits.point < 1 ? "e-" : "e+");
    py_put(&out, (uint32_t)('0' + abs(digits.point - 1) / 10)),
        py_put(&out, (uint32_t)('0' + abs(digits.point - 1) % 10));
    return py_built(&out);
}
