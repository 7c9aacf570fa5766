#include "array_shapes.h"

/* Finds strides by which the view has the array's elements in their order, if there are any. */
static bool restride(py_ref view, py_ref array) {
    int64_t left = 1, stride = PY_DTYPE(array)->size;
    for (int axis = PY_RANK(view), old = PY_RANK(array); axis--;) {
        int64_t size = PY_SHAPE(view)[axis];
        while (left % size) {
            if (PY_SHAPE(array)[--old] == 1) continue;
            if (left == 1) stride = PY_STRIDES(array)[old];
            if (PY_STRIDES(array)[old] != stride * left) return false;
            left *= PY_SHAPE(array)[old];
        }
        PY_STRIDES(view)[axis] = stride;
        stride *= size, left /= size;
    }
    return true;
}

py_ref py_array_reshape(py_context *cx, const py_type *type, py_ref array, const int64_t *wanted) {
    int64_t shape[PY_MOST_AXES] = {0}, size = py_array_size(array), known = 1;
    int open = -1;
    bool fits = true;
    py_ref result;
    for (int axis = 0; axis < type->count; axis++)
        if ((shape[axis] = wanted[axis]) < 0)
            fits &= open < 0, open = axis;
        else
            fits &= !__builtin_mul_overflow(known, shape[axis], &known);
    if (!fits || (open < 0 ? known != size : !known || size % known)) {
        py_shape_text shown = py_shape_shown(type->count, wanted);
        return py_raise(cx, &py_ValueError, "cannot reshape array of size %lld into shape %s",
                        (long long)size, shown.text);
    }
    if (open >= 0) shape[open] = size / known;
    if (size) {
        if (!(result = py_array_view(cx, type, array, type->count))) return NULL;
        memcpy(PY_SHAPE(result), shape, (size_t)type->count * sizeof *shape);
        if (restride(result, array)) return result;
        py_release(cx, result);
    }
    if ((result = py_array_new(cx, type, shape))) py_array_export(array, PY_DATA(result));
    return result;
}

static void copy_axis(py_ref view, int to, py_ref array, int64_t from) {
    PY_SHAPE(view)[to] = PY_SHAPE(array)[from], PY_STRIDES(view)[to] = PY_STRIDES(array)[from];
}

py_ref py_array_transpose(py_context *cx, py_ref array, const int64_t *axes) {
    int rank = PY_RANK(array);
    py_ref view =
        py_axes_mask(cx, rank, rank, axes) || !rank ? py_array_view(cx, array->type, array, rank) : NULL;
    for (int axis = 0; view && axis < rank; axis++) copy_axis(view, axis, array, (axes[axis] + rank) % rank);
    return view;
}

py_ref py_array_move_axis(py_context *cx, py_ref array, int64_t from, int64_t to, bool exchange) {
    int64_t axes[PY_MOST_AXES];
    if (!py_array_axis(cx, &from, PY_RANK(array)) || !py_array_axis(cx, &to, PY_RANK(array))) return NULL;
    for (int axis = 0; axis < PY_RANK(array); axis++) {
        int other = axis - (axis > to);
        axes[axis] = axis == to ? from : !exchange ? other + (other >= from) : axis == from ? to : axis;
    }
    return py_array_transpose(cx, array, axes);
}

py_ref py_array_rerank(py_context *cx, const py_type *type, py_ref array, int64_t mask) {
    bool adding = type->count > PY_RANK(array);
    py_ref view;
    if (!adding && py_axes_span(array, mask) != 1)
        return py_raise(cx, &py_ValueError,
                        "cannot select an axis to squeeze out which has size not equal to one");
    view = py_array_view(cx, type, array, type->count);
    for (int axis = 0, old = 0; view && axis < type->count; axis++) {
        while (!adding && mask >> old & 1) old++;
        if (adding && mask >> axis & 1)
            PY_SHAPE(view)[axis] = 1, PY_STRIDES(view)[axis] = 0;
        else
            copy_axis(view, axis, array, old++);
    }
    return view;
}

py_ref py_array_flip(py_context *cx, py_ref array, int64_t mask) {
    py_ref view = py_array_view(cx, array->type, array, PY_RANK(array));
    for (int axis = 0; view && axis < PY_RANK(array); axis++) {
        copy_axis(view, axis, array, axis);
        if (mask >> axis & 1 && py_array_size(array))
            PY_DATA(view) += (PY_SHAPE(view)[axis] - 1) * PY_STRIDES(view)[axis],
                PY_STRIDES(view)[axis] *= -1;
    }
    return view;
}

py_ref py_array_broadcast(py_context *cx, const py_type *type, py_ref array, const int64_t *shape) {
    py_ref view = py_array_view(cx, type, array, type->count);
    int64_t bytes = PY_DTYPE(array)->size;
    bool fits = type->count >= PY_RANK(array);
    if (!view) return NULL;
    PY_ARRAY_OF(view)->read_only = true;
    for (int axis = 0, old = PY_RANK(array) - type->count; axis < type->count; axis++, old++) {
        bool kept = old >= 0 && PY_SHAPE(array)[old] != 1;
        fits &= shape[axis] >= 0 && (!kept || PY_SHAPE(array)[old] == shape[axis]);
        fits &= !shape[axis] || !__builtin_mul_overflow(bytes, shape[axis], &bytes);
        PY_SHAPE(view)[axis] = shape[axis], PY_STRIDES(view)[axis] = kept ? PY_STRIDES(array)[old] : 0;
    }
    if (fits) return view;
    py_release(cx, view);
    return py_raise(cx, &py_ValueError, "the array could not be broadcast to that shape");
}

py_ref py_array_join(py_context *cx, const py_type *type, int64_t count, const py_slot *arrays,
                     int64_t axis) {
    int64_t shape[PY_MOST_AXES] = {0}, outer = 1, done = 0;
    py_ref result;
    bool stacking;
    if (!count) return py_raise(cx, &py_ValueError, "need at least one array to concatenate");
    if (!py_array_axis(cx, &axis, type->count)) return NULL;
    stacking = type->count > PY_RANK(arrays[0].o);
    for (int64_t at = 0; at < count; at++)
        for (int each = 0; each < type->count; each++) {
            int64_t size =
                stacking && each == axis ? 1 : PY_SHAPE(arrays[at].o)[each - (stacking && each > axis)];
            if (each == axis ? __builtin_add_overflow(shape[each], size, &size) : at && size != shape[each])
                return py_raise(cx, &py_ValueError, "the arrays to be joined differ in size along axis %d",
                                each);
            shape[each] = size;
        }
    if (!(result = py_array_new(cx, type, shape)) || !py_array_size(result)) return result;
    for (int each = 0; each < axis; each++) outer *= shape[each];
    for (int64_t at = 0; result && at < count; at++) {
        py_ref dense = py_array_dense(cx, arrays[at].o);
        int64_t bytes = py_array_size(arrays[at].o) / outer * PY_DTYPE(result)->size;
        for (int64_t row = 0; dense && row < outer; row++)
            memcpy(PY_DATA(result) + row * shape[axis] * PY_STRIDES(result)[axis] + done,
                   PY_DATA(dense) + row * bytes, (size_t)bytes);
        done += bytes;
        py_release(cx, dense);
        if (cx->error) PY_CLEAR(result);
    }
    return result;
}
