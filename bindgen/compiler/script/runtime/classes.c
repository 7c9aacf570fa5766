#include "classes.h"

#include "builder.h"

static const char *name_of(py_ref cls) {
    const py_type *type = cls->type->qualified ? cls->type : py_of(PY_FIELD(cls, 0).o).type;
    return type->qualified ? type->qualified : type->kind == PY_ARRAY ? "numpy.ndarray" : type->name;
}

py_ref py_class_repr(py_context *cx, py_ref cls) {
    py_builder out;
    py_build(cx, &out);
    py_put_ascii(&out, "<class '"), py_put_utf8(&out, name_of(cls)), py_put_ascii(&out, "'>");
    return py_built(&out);
}

bool py_class_equal(py_context *cx, py_ref cls, py_value other) {
    (void)cx;
    return other.type->equal == py_class_equal && !strcmp(name_of(cls), name_of(other.slot.o));
}

int64_t py_class_hash(py_context *cx, py_ref cls) {
    uint64_t hash = 0;
    (void)cx;
    for (const char *at = name_of(cls); *at; at++) hash = hash * 31 + (uint8_t)*at;
    return (int64_t)hash;
}
