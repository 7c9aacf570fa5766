#include "tensors.h"

#include "array.h"

typedef struct tensor {
    const void *data;
    int64_t shape[];
} tensor;

py_slot py_take_array(py_context *cx, const py_form *form, const py_type *type, const void *from) {
    const tensor *given = from;
    py_ref array = py_array_new(cx, type, given->shape);
    size_t bytes = array ? (size_t)(py_array_size(array) * PY_DTYPE(array)->size) : 0;
    (void)form;
    if (bytes && !given->data)
        py_replace(cx, &array,
                   py_raise(cx, &py_ValueError, "an array has elements, and a null pointer to them"));
    else if (bytes)
        memcpy(PY_DATA(array), given->data, bytes);
    return PY_O(array);
}

void py_give_array(py_context *cx, const py_form *form, py_value value, py_arena *arena, void *to) {
    py_ref array = value.slot.o;
    tensor *result = to;
    void *elements = py_room(cx, arena, (size_t)py_array_size(array), (size_t)PY_DTYPE(array)->size);
    if (!elements) return;
    py_array_export(array, elements);
    result->data = elements;
    for (int axis = 0; axis < form->count; axis++) result->shape[axis] = PY_SHAPE(array)[axis];
}
