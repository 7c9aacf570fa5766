/* Walking over arrays. The compiler writes the innermost loop for each operation and its dtypes. */
#ifndef PY_ARRAY_LOOPS_H
#define PY_ARRAY_LOOPS_H

#include "array.h"

#if defined(__GNUC__) && !defined(__clang__) && !defined(__SANITIZE_ADDRESS__)
#define PY_LOOP                                                                                              \
    static __attribute__((unused, optimize("tree-vectorize", "vect-cost-model=dynamic", "fp-contract=off")))
#else
#define PY_LOOP static __attribute__((unused))
#endif

enum { PY_MOST_OPERANDS = 4 };

/* Works on `count` elements of each operand, which are `steps` bytes apart. The first is the result. */
typedef void py_loop(py_context *cx, char *const *data, const int64_t *steps, int64_t count);

/* An array, or else one element. */
typedef struct py_operand {
    py_ref array;
    const void *element;
} py_operand;

/* Widens a shape so that the array broadcasts to it, if it can. */
bool py_shape_widen(int rank, int64_t *shape, py_ref array);
/* A new array, from operands that are broadcast together. */
py_ref py_array_map(py_context *cx, const py_type *type, py_loop *loop, int count,
                    const py_operand *operands);
/* Writes to `out`, as if the operands had been copied first. */
void py_array_apply(py_context *cx, py_ref out, py_loop *loop, int count, const py_operand *operands);

/* A bit for each of these axes. */
int64_t py_axes_mask(py_context *cx, int rank, int count, const int64_t *axes);
/* How many elements those axes span. */
int64_t py_axes_span(py_ref array, int64_t mask);

/* The loop folds its input into a result that starts as `first`. The axes are kept if `type` has them. */
py_ref py_array_reduce(py_context *cx, const py_type *type, py_loop *loop, py_ref array, int64_t mask,
                       const void *first);
/* The loop is given each whole run along an axis, for which the result has a like run or `one` element. */
py_ref py_array_along(py_context *cx, const py_type *type, py_loop *loop, py_ref array, int64_t axis,
                      bool one);
/* `a @ b`, by a loop that adds products to the result. */
py_ref py_array_product(py_context *cx, const py_type *type, py_loop *loop, py_ref a, py_ref b);

#endif
