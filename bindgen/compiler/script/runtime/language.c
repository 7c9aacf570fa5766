#include "language.h"

bool py_step(py_context *cx, py_ref source, int64_t *at, py_ref *item) {
    const py_pair *pair;
    py_slot slot;
    switch (py_kind_of(source)) {
    case PY_STR:
    case PY_BYTES:
        if (*at >= PY_STR_OF(source)->size) return false;
        slot.i = py_char(source, (*at)++);
        *item = source->type->kind == PY_STR ? py_str_of_char(cx, (uint32_t)slot.i)
                                             : py_box(cx, py_of_int(slot.i));
        break;
    case PY_LIST:
    case PY_SEQUENCE:
    case PY_TUPLE:
        if (*at >= py_size(source)) return false;
        *item = py_box(cx, py_item(source, (*at)++));
        break;
    case PY_DICT:
    case PY_SET:
        if (!(pair = py_dict_next(source, at))) return false;
        *item = py_box(cx, py_key(source, pair));
        break;
    case PY_GENERATOR:
        if (!source->type->next(cx, source, &slot)) return false;
        *item = py_box_slot(cx, source->type->item, slot);
        break;
    default: py_raise(cx, &py_TypeError, "'%s' object is not iterable", py_type_name(source));
    }
    return !cx->error;
}

void py_wrong_count(py_context *cx, int64_t got, int wanted, bool starred) {
    if (got > wanted)
        py_raise(cx, &py_ValueError, "too many values to unpack (expected %d)", wanted);
    else
        py_raise(cx, &py_ValueError, "not enough values to unpack (expected %s%d, got %d)",
                 starred ? "at least " : "", wanted, (int)got);
}

void py_finish(py_context *cx, py_ref generator) {
    PY_FIELD(generator, 0).i = PY_FINISHED;
    py_empty(cx, generator);
    if (py_is_instance(cx->error, &py_StopIteration))
        py_raise(cx, &py_RuntimeError, "generator raised StopIteration");
}

py_ref py_record_copy(py_context *cx, py_ref record) {
    const py_type *type = record->type;
    py_ref copy = py_record_new(cx, type);
    if (!copy) return NULL;
    PY_RECORD_OF(copy)->assigned = PY_RECORD_OF(record)->assigned;
    for (const py_field *field = type->fields; field < type->fields + type->count; field++)
        PY_FIELD(copy, field->slot) = py_retain_slot(field->type, PY_FIELD(record, field->slot));
    return copy;
}
