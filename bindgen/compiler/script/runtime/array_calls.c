#include "array_calls.h"

py_wide py_wide_apply(py_context *cx, char operation, py_wide a, py_wide b) {
    const py_wide limit = (py_wide)1 << 64;
    if (operation == '<' && b >= 0 && b < 64) operation = '*', b = (py_wide)1 << b;
    switch (operation) {
    case '+': a += b; break;
    case '-': a -= b; break;
    case '*':
        a = a > -limit && a < limit && b > -limit && b < limit && (a >> 63 == a >> 127 || b >> 63 == b >> 127)
                ? a * b
                : limit;
        break;
    case '/': a = b ? a / b : limit; break;
    case '%': a = b ? a % b : limit; break;
    case '>': a = b < 0 ? limit : a >> (b < 64 ? b : 64); break;
    default: a = limit;
    }
    if (a > -limit && a < limit) return a;
    if (!cx->error)
        py_raise(cx, &py_ValueError, "a size that follows from the arguments cannot be worked out");
    return 0;
}

py_ref py_lend_buffer(py_context *cx, py_ref given, bool writable, const char *name) {
    if (py_kind_of(given) != PY_ARRAY) return py_retain(given);
    if (writable && !py_array_is_dense(given))
        return py_raise(cx, &py_ValueError, "%s is written to, so it must be contiguous", name);
    return !writable || py_array_will_change(cx, given) ? py_array_dense(cx, given) : NULL;
}

py_ref py_lend_text(py_context *cx, py_ref given, bool counted, const char *name) {
    py_ref bytes = given ? py_str_to_utf8(cx, given) : NULL, lent = NULL;
    if (!bytes) return NULL;
    if (!counted && memchr(PY_STR_OF(bytes)->data, 0, (size_t)PY_LENGTH(bytes)))
        py_raise(cx, &py_ValueError, "%s holds a null character", name);
    else if ((lent = py_array_scratch(cx, &py_uint8_dtype, 1, &(int64_t){PY_LENGTH(bytes) + 1}))) {
        memcpy(PY_DATA(lent), PY_STR_OF(bytes)->data, (size_t)PY_LENGTH(bytes));
        PY_DATA(lent)[--PY_SHAPE(lent)[0]] = 0;
    }
    py_release(cx, bytes);
    return lent;
}

void *py_lent_data(py_ref lent) {
    return !lent ? NULL : lent->type->kind == PY_BYTES ? (void *)PY_STR_OF(lent)->data : PY_DATA(lent);
}

int64_t py_lent_length(py_ref lent) {
    return !lent ? 0 : lent->type->kind == PY_BYTES ? PY_LENGTH(lent) : py_array_size(lent);
}

py_ref py_copy_back(py_context *cx, const py_type *type, const void *data, const int64_t *shape) {
    py_ref array = NULL;
    int64_t size;
    if (type->kind == PY_UNION) {
        if (!data) return NULL;
        type = type->fields[type->fields[0].type->kind == PY_NONE].type;
    }
    if (type->kind == PY_ARRAY && !(array = py_array_new(cx, type, shape))) return NULL;
    size = array   ? py_array_size(array) * PY_DTYPE(array)->size
           : shape ? *shape
           : data  ? (int64_t)strlen(data)
                   : -1;
    if (size < 0 || (size && !data)) {
        py_release(cx, array);
        return py_raise(cx, &py_RuntimeError, "C gave a null pointer or a negative length");
    }
    if (!size) data = "";
    if (!array) return type->kind == PY_STR ? py_str_from_utf8(cx, data, size) : py_bytes_new(cx, data, size);
    memcpy(PY_DATA(array), data, (size_t)size);
    return array;
}
