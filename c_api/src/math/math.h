// The elementwise functions and reductions that other parts of the core are written with.
#pragma once

#include "base/basics.h"

namespace nd {

Array add(const Array &a, const Array &b);
Array subtract(const Array &a, const Array &b);
Array multiply(const Array &a, const Array &b);
Array divide(const Array &a, const Array &b);
Array pow(const Array &a, const Array &b);
Array maximum(const Array &a, const Array &b);
Array minimum(const Array &a, const Array &b);
Array equal(const Array &a, const Array &b);
Array not_equal(const Array &a, const Array &b);
Array greater(const Array &a, const Array &b);
Array less(const Array &a, const Array &b);
Array greater_equal(const Array &a, const Array &b);
Array less_equal(const Array &a, const Array &b);
Array logical_and(const Array &a, const Array &b);
Array logical_or(const Array &a, const Array &b);
Array floor_divide(const Array &a, const Array &b);
Array hypot(const Array &a, const Array &b);
Array where(const Array &condition, const Array &a, const Array &b);

Array negative(const Array &x);
Array abs(const Array &x);
Array sign(const Array &x);
Array square(const Array &x);
Array sqrt(const Array &x);
Array reciprocal(const Array &x);
Array exp(const Array &x);
Array log(const Array &x);
Array log1p(const Array &x);
Array tanh(const Array &x);
Array erf(const Array &x);
Array sin(const Array &x);
Array cos(const Array &x);
Array sinh(const Array &x);
Array cosh(const Array &x);
Array relu(const Array &x);
Array sigmoid(const Array &x);
Array isnan(const Array &x);
Array conj(const Array &x);
Array real(const Array &x);

inline Array operator+(const Array &a, const Array &b) { return add(a, b); }
inline Array operator-(const Array &a, const Array &b) { return subtract(a, b); }
inline Array operator*(const Array &a, const Array &b) { return multiply(a, b); }
inline Array operator/(const Array &a, const Array &b) { return divide(a, b); }
inline Array operator-(const Array &x) { return negative(x); }

Array sum(const Array &x, const MaybeDims &axes = {}, bool keepdims = false, nd_dtype dtype = ND_DTYPE_AUTO);
Array mean(const Array &x, const MaybeDims &axes = {}, bool keepdims = false);
Array max(const Array &x, const MaybeDims &axes = {}, bool keepdims = false);
Array min(const Array &x, const MaybeDims &axes = {}, bool keepdims = false);
Array count_nonzero(const Array &x, const MaybeDims &axes = {}, bool keepdims = false);
Array argmax(const Array &x, MaybeInt axis = {}, bool keepdims = false);

} // namespace nd
