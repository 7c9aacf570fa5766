/* The format specification mini-language. */
#ifndef PY_FORMAT_H
#define PY_FORMAT_H

#include "object.h"

struct py_builder;

/* A specification that has been read. Zero stands for a character that was left out, and -1 for a number. */
typedef struct py_style {
    uint32_t fill, align, sign, grouping, type;
    bool alternate, unsigned_zero;
    int64_t width, precision;
} py_style;

#define PY_PLAIN_STYLE ((py_style){.fill = ' ', .width = -1, .precision = -1})

/* `format(value, specification)` */
py_ref py_format(py_context *cx, py_value value, py_ref specification);

/* These take a style that suits the value. An integer's precision is its least number of digits. */
void py_put_float(struct py_builder *out, double value, const py_style *style);
void py_put_integer(struct py_builder *out, int64_t value, const py_style *style);
void py_put_padded(struct py_builder *out, py_ref text, const py_style *style);

#endif
