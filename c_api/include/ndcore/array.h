/* An array's life, its properties and its data type. */
#ifndef NDCORE_ARRAY_H
#define NDCORE_ARRAY_H

#include "types.h"

/** Drops one reference to an array. Null is ignored. */
ND_API void nd_array_free(nd_array *x);

/** Adds a reference to an array. Null is ignored. */
ND_API void nd_array_retain(nd_array *x);

/** The type of the elements. */
ND_API nd_status nd_get_dtype(const nd_array *x, nd_dtype *out);

/** Where the elements are. */
ND_API nd_status nd_get_device(const nd_array *x, nd_device *out);

/** The number of axes. */
ND_API nd_status nd_get_ndim(const nd_array *x, int64_t *out);

/** The number of elements. */
ND_API nd_status nd_get_size(const nd_array *x, int64_t *out);

/** The length of each axis. */
ND_API nd_status nd_get_shape(const nd_array *x, const int64_t **out, size_t *out_count);

/** The step along each axis, in elements. */
ND_API nd_status nd_get_strides(const nd_array *x, const int64_t **out, size_t *out_count);

/** Whether the elements lie in row-major order with no gaps. */
ND_API nd_status nd_is_contiguous(const nd_array *x, bool *out);

/** Whether writing to the elements is refused. */
ND_API nd_status nd_is_readonly(const nd_array *x, bool *out);

/* A scalar is a 0-d array that stands for a plain number. As an operand it takes the other operand's data
 * type, if that is of its own kind or a wider one. */

/** A boolean as an operand. */
ND_API nd_status nd_scalar_bool(bool value, nd_array **out);

/** An integer as an operand. */
ND_API nd_status nd_scalar_int(int64_t value, nd_array **out);

/** An integer as an operand, which may be above the range of int64. */
ND_API nd_status nd_scalar_uint(uint64_t value, nd_array **out);

/** A real number as an operand. */
ND_API nd_status nd_scalar_float(double value, nd_array **out);

/** A complex number as an operand. */
ND_API nd_status nd_scalar_complex(double real, double imag, nd_array **out);

/** Whether the only element is not zero. */
ND_API nd_status nd_to_bool(const nd_array *x, bool *out);

/** The only element as an integer, rounded towards zero. */
ND_API nd_status nd_to_int(const nd_array *x, int64_t *out);

/** The only element as a real number. */
ND_API nd_status nd_to_float(const nd_array *x, double *out);

/** A contiguous copy. */
ND_API nd_status nd_copy(const nd_array *x, nd_array **out);

/** The elements as another data type. Without `copy`, an array that has that type is returned as it is. */
ND_API nd_status nd_astype(const nd_array *x, nd_dtype dtype, bool copy, nd_device device, nd_array **out);

/** The data type of a result whose operands have these two. */
ND_API nd_status nd_promote_types(nd_dtype a, nd_dtype b, nd_dtype *out);

/** The data type of a result whose operands are these arrays and scalars. */
ND_API nd_status nd_promote_operands(const nd_array *const *arrays, size_t arrays_count, nd_dtype *out);

/** Whether `from` promotes to `to`. */
ND_API nd_status nd_can_cast(nd_dtype from, nd_dtype to, bool *out);

/** The bytes in one element. */
ND_API nd_status nd_dtype_size(nd_dtype dtype, int64_t *out);

/** Whether a data type is of a kind: "bool", "signed integer", "unsigned integer", "integral", "real
 * floating", "complex floating" or "numeric". */
ND_API nd_status nd_dtype_is(nd_dtype dtype, const char *kind, bool *out);

/** The limits of a floating-point type, or of the parts of a complex one. */
ND_API nd_status nd_float_info(nd_dtype of, int64_t *bits, double *eps, double *max, double *min,
                               double *smallest_normal, nd_dtype *dtype);

/** The limits of an integer type. */
ND_API nd_status nd_int_info(nd_dtype of, int64_t *bits, uint64_t *max, int64_t *min, nd_dtype *dtype);

#endif
