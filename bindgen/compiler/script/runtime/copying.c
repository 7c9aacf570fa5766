#include "copying.h"

static py_ref copy(py_context *cx, py_ref made, py_ref object);

static py_slot copy_slot(py_context *cx, py_ref made, const py_type *type, py_slot slot) {
    return py_is_ref(type) ? PY_O(copy(cx, made, slot.o)) : slot;
}

static void fill_dict(py_context *cx, py_ref made, py_ref object, py_ref result) {
    const py_type *type = object->type;
    const py_pair *pair;
    PY_DICT_OF(result)->factory = py_retain(PY_DICT_OF(object)->factory);
    for (int64_t at = 0; !cx->error && (pair = py_dict_next(object, &at));) {
        py_slot key = copy_slot(cx, made, type->key, pair->key);
        if (type->kind == PY_DICT) {
            py_slot item = copy_slot(cx, made, type->item, pair->value);
            if (!cx->error) py_dict_set(cx, result, py_view(type->key, key), py_view(type->item, item));
            py_release_slot(cx, type->item, item);
        } else if (!cx->error) {
            py_set_add(cx, result, py_view(type->key, key));
        }
        py_release_slot(cx, type->key, key);
    }
}

static void fill(py_context *cx, py_ref made, py_ref object, py_ref result) {
    const py_type *type = object->type;
    if (type->kind == PY_DICT || type->kind == PY_SET) {
        fill_dict(cx, made, object, result);
    } else if (type->kind == PY_LIST || type->kind == PY_SEQUENCE) {
        for (int64_t at = 0; !cx->error && at < py_size(object); at++)
            py_list_push(cx, result, copy_slot(cx, made, type->item, py_list_load(object, at)));
    } else {
        PY_RECORD_OF(result)->assigned = PY_RECORD_OF(object)->assigned;
        for (const py_field *field = type->fields; field && field < type->fields + type->count; field++)
            PY_FIELD(result, field->slot) = copy_slot(cx, made, field->type, PY_FIELD(object, field->slot));
    }
}

/* `made` has the copies by the addresses of their originals. */
static py_ref copy(py_context *cx, py_ref made, py_ref object) {
    py_kind kind = py_kind_of(object);
    py_value address = py_of_int((int64_t)(intptr_t)object);
    const py_pair *known;
    py_ref result;
    if (cx->error || PY_TOO_DEEP(cx)) return NULL;
    if (kind < PY_LIST || kind == PY_OPAQUE || object->type->flags & PY_ENUM ||
        !strcmp(object->type->name, "function"))
        return py_retain(object);
    if (kind == PY_GENERATOR) return py_raise(cx, &py_TypeError, "cannot pickle 'generator' object");
    if (kind == PY_ARRAY)
        return py_raise(cx, &py_NotImplementedError,
                        "deepcopy meets an array: use the array's `copy` method");
    if ((known = py_dict_find(cx, made, address))) return py_retain(known->value.o);
    result = kind == PY_DICT || kind == PY_SET        ? py_dict_new(cx, object->type)
             : kind == PY_LIST || kind == PY_SEQUENCE ? py_list_new(cx, object->type, py_size(object))
                                                      : py_record_new(cx, object->type);
    if (result) py_dict_set(cx, made, address, py_of(result));
    if (!cx->error) fill(cx, made, object, result);
    return cx->error ? py_release(cx, result), NULL : result;
}

py_ref py_deep_copy(py_context *cx, py_ref object) {
    py_ref made = py_dict_new(cx, &py_dict_type), result = copy(cx, made, object);
    return py_release(cx, made), result;
}
