#include "op.h"

static void op_clear(py_context *cx, py_ref object) {
    py_op *op = (py_op *)object;
    (void)cx;
    if (op->close) op->close(op->state);
    op->close = NULL;
}

static py_ref op_load(py_context *cx, const py_type *type, const uint8_t *data, int64_t size) {
    py_op *op = (py_op *)py_new(cx, type, sizeof(py_op));
    (void)data, (void)size;
    if (op) op->state = NULL, op->call = NULL, op->close = NULL;
    return (py_ref)op;
}

const py_type py_op_type = {.kind = PY_OPAQUE, .name = "op", .clear = op_clear, .load = op_load};
