/* Functions of each element. Operands broadcast together, and their data types are promoted. */
#ifndef NDCORE_ELEMENTWISE_H
#define NDCORE_ELEMENTWISE_H

#include "types.h"

/** The magnitude of each element. */
ND_API nd_status nd_abs(const nd_array *x, nd_array **out);

/** The inverse cosine of each element. */
ND_API nd_status nd_acos(const nd_array *x, nd_array **out);

/** The inverse hyperbolic cosine of each element. */
ND_API nd_status nd_acosh(const nd_array *x, nd_array **out);

/** The inverse sine of each element. */
ND_API nd_status nd_asin(const nd_array *x, nd_array **out);

/** The inverse hyperbolic sine of each element. */
ND_API nd_status nd_asinh(const nd_array *x, nd_array **out);

/** The inverse tangent of each element. */
ND_API nd_status nd_atan(const nd_array *x, nd_array **out);

/** The inverse hyperbolic tangent of each element. */
ND_API nd_status nd_atanh(const nd_array *x, nd_array **out);

/** Each element with its bits inverted. */
ND_API nd_status nd_bitwise_invert(const nd_array *x, nd_array **out);

/** Each element rounded up. */
ND_API nd_status nd_ceil(const nd_array *x, nd_array **out);

/** The complex conjugate of each element. */
ND_API nd_status nd_conj(const nd_array *x, nd_array **out);

/** The cosine of each element. */
ND_API nd_status nd_cos(const nd_array *x, nd_array **out);

/** The hyperbolic cosine of each element. */
ND_API nd_status nd_cosh(const nd_array *x, nd_array **out);

/** The error function of each element. */
ND_API nd_status nd_erf(const nd_array *x, nd_array **out);

/** The exponential of each element. */
ND_API nd_status nd_exp(const nd_array *x, nd_array **out);

/** The exponential of each element less one, accurate near zero. */
ND_API nd_status nd_expm1(const nd_array *x, nd_array **out);

/** Each element rounded down. */
ND_API nd_status nd_floor(const nd_array *x, nd_array **out);

/** The imaginary part of each element. */
ND_API nd_status nd_imag(const nd_array *x, nd_array **out);

/** Whether each element is finite. */
ND_API nd_status nd_isfinite(const nd_array *x, nd_array **out);

/** Whether each element is infinite. */
ND_API nd_status nd_isinf(const nd_array *x, nd_array **out);

/** Whether each element is NaN. */
ND_API nd_status nd_isnan(const nd_array *x, nd_array **out);

/** The natural logarithm of each element. */
ND_API nd_status nd_log(const nd_array *x, nd_array **out);

/** The logarithm to base 10 of each element. */
ND_API nd_status nd_log10(const nd_array *x, nd_array **out);

/** The natural logarithm of one plus each element, accurate near zero. */
ND_API nd_status nd_log1p(const nd_array *x, nd_array **out);

/** The logarithm to base 2 of each element. */
ND_API nd_status nd_log2(const nd_array *x, nd_array **out);

/** The logical negation of each element. */
ND_API nd_status nd_logical_not(const nd_array *x, nd_array **out);

/** The negation of each element. */
ND_API nd_status nd_negative(const nd_array *x, nd_array **out);

/** A copy of each element. */
ND_API nd_status nd_positive(const nd_array *x, nd_array **out);

/** The real part of each element. */
ND_API nd_status nd_real(const nd_array *x, nd_array **out);

/** The reciprocal of each element. */
ND_API nd_status nd_reciprocal(const nd_array *x, nd_array **out);

/** Each element rounded to the nearest integer, or to the even one of two. */
ND_API nd_status nd_round(const nd_array *x, nd_array **out);

/** The sign (-1, 0, 1, or a complex number of magnitude 1) of each element. */
ND_API nd_status nd_sign(const nd_array *x, nd_array **out);

/** Whether each element's sign bit is set. */
ND_API nd_status nd_signbit(const nd_array *x, nd_array **out);

/** The sine of each element. */
ND_API nd_status nd_sin(const nd_array *x, nd_array **out);

/** The hyperbolic sine of each element. */
ND_API nd_status nd_sinh(const nd_array *x, nd_array **out);

/** The square root of each element. */
ND_API nd_status nd_sqrt(const nd_array *x, nd_array **out);

/** The square of each element. */
ND_API nd_status nd_square(const nd_array *x, nd_array **out);

/** The tangent of each element. */
ND_API nd_status nd_tan(const nd_array *x, nd_array **out);

/** The hyperbolic tangent of each element. */
ND_API nd_status nd_tanh(const nd_array *x, nd_array **out);

/** Each element rounded towards zero. */
ND_API nd_status nd_trunc(const nd_array *x, nd_array **out);

/** The sums. */
ND_API nd_status nd_add(const nd_array *x1, const nd_array *x2, nd_array **out);

/** The differences. */
ND_API nd_status nd_subtract(const nd_array *x1, const nd_array *x2, nd_array **out);

/** The products. */
ND_API nd_status nd_multiply(const nd_array *x1, const nd_array *x2, nd_array **out);

/** The quotients, as floating-point numbers. */
ND_API nd_status nd_divide(const nd_array *x1, const nd_array *x2, nd_array **out);

/** The quotients, rounded down. */
ND_API nd_status nd_floor_divide(const nd_array *x1, const nd_array *x2, nd_array **out);

/** The remainders of floor_divide, which have the sign of `x2`. */
ND_API nd_status nd_remainder(const nd_array *x1, const nd_array *x2, nd_array **out);

/** `x1` to the power `x2`. */
ND_API nd_status nd_pow(const nd_array *x1, const nd_array *x2, nd_array **out);

/** The angles of the points (`x2`, `x1`). */
ND_API nd_status nd_atan2(const nd_array *x1, const nd_array *x2, nd_array **out);

/** The lengths of the vectors (`x1`, `x2`). */
ND_API nd_status nd_hypot(const nd_array *x1, const nd_array *x2, nd_array **out);

/** The logarithms of the sums of the exponentials. */
ND_API nd_status nd_logaddexp(const nd_array *x1, const nd_array *x2, nd_array **out);

/** The magnitudes of `x1` with the signs of `x2`. */
ND_API nd_status nd_copysign(const nd_array *x1, const nd_array *x2, nd_array **out);

/** The next numbers after `x1` in the direction of `x2`. */
ND_API nd_status nd_nextafter(const nd_array *x1, const nd_array *x2, nd_array **out);

/** The greater of each pair, or NaN if either is. */
ND_API nd_status nd_maximum(const nd_array *x1, const nd_array *x2, nd_array **out);

/** The lesser of each pair, or NaN if either is. */
ND_API nd_status nd_minimum(const nd_array *x1, const nd_array *x2, nd_array **out);

/** The bits that are set in both. */
ND_API nd_status nd_bitwise_and(const nd_array *x1, const nd_array *x2, nd_array **out);

/** The bits that are set in either. */
ND_API nd_status nd_bitwise_or(const nd_array *x1, const nd_array *x2, nd_array **out);

/** The bits that are set in just one. */
ND_API nd_status nd_bitwise_xor(const nd_array *x1, const nd_array *x2, nd_array **out);

/** `x1` shifted left by `x2` bits. */
ND_API nd_status nd_bitwise_left_shift(const nd_array *x1, const nd_array *x2, nd_array **out);

/** `x1` shifted right by `x2` bits, keeping its sign. */
ND_API nd_status nd_bitwise_right_shift(const nd_array *x1, const nd_array *x2, nd_array **out);

/** Where both are true. */
ND_API nd_status nd_logical_and(const nd_array *x1, const nd_array *x2, nd_array **out);

/** Where either is true. */
ND_API nd_status nd_logical_or(const nd_array *x1, const nd_array *x2, nd_array **out);

/** Where just one is true. */
ND_API nd_status nd_logical_xor(const nd_array *x1, const nd_array *x2, nd_array **out);

/** Where `x1` equals `x2`. */
ND_API nd_status nd_equal(const nd_array *x1, const nd_array *x2, nd_array **out);

/** Where `x1` differs from `x2`. */
ND_API nd_status nd_not_equal(const nd_array *x1, const nd_array *x2, nd_array **out);

/** Where `x1` is less than `x2`. */
ND_API nd_status nd_less(const nd_array *x1, const nd_array *x2, nd_array **out);

/** Where `x1` is at most `x2`. */
ND_API nd_status nd_less_equal(const nd_array *x1, const nd_array *x2, nd_array **out);

/** Where `x1` is greater than `x2`. */
ND_API nd_status nd_greater(const nd_array *x1, const nd_array *x2, nd_array **out);

/** Where `x1` is at least `x2`. */
ND_API nd_status nd_greater_equal(const nd_array *x1, const nd_array *x2, nd_array **out);

/** Each element, brought into the range from `min` to `max`. Either may be null. */
ND_API nd_status nd_clip(const nd_array *x, const nd_array *min, const nd_array *max, nd_array **out);

/** `x1` where `condition` is true, and `x2` elsewhere. */
ND_API nd_status nd_where(const nd_array *condition, const nd_array *x1, const nd_array *x2, nd_array **out);

/* In-place forms. The result must have the shape and data type of `x1`. The operands may overlap. */

/** Stores the result of add in `x1`. */
ND_API nd_status nd_add_inplace(nd_array *x1, const nd_array *x2);

/** Stores the result of subtract in `x1`. */
ND_API nd_status nd_subtract_inplace(nd_array *x1, const nd_array *x2);

/** Stores the result of multiply in `x1`. */
ND_API nd_status nd_multiply_inplace(nd_array *x1, const nd_array *x2);

/** Stores the result of divide in `x1`. */
ND_API nd_status nd_divide_inplace(nd_array *x1, const nd_array *x2);

/** Stores the result of floor_divide in `x1`. */
ND_API nd_status nd_floor_divide_inplace(nd_array *x1, const nd_array *x2);

/** Stores the result of remainder in `x1`. */
ND_API nd_status nd_remainder_inplace(nd_array *x1, const nd_array *x2);

/** Stores the result of pow in `x1`. */
ND_API nd_status nd_pow_inplace(nd_array *x1, const nd_array *x2);

/** Stores the result of bitwise_and in `x1`. */
ND_API nd_status nd_bitwise_and_inplace(nd_array *x1, const nd_array *x2);

/** Stores the result of bitwise_or in `x1`. */
ND_API nd_status nd_bitwise_or_inplace(nd_array *x1, const nd_array *x2);

/** Stores the result of bitwise_xor in `x1`. */
ND_API nd_status nd_bitwise_xor_inplace(nd_array *x1, const nd_array *x2);

/** Stores the result of bitwise_left_shift in `x1`. */
ND_API nd_status nd_bitwise_left_shift_inplace(nd_array *x1, const nd_array *x2);

/** Stores the result of bitwise_right_shift in `x1`. */
ND_API nd_status nd_bitwise_right_shift_inplace(nd_array *x1, const nd_array *x2);

#endif
