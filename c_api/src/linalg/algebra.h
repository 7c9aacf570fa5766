// What the operations of linear algebra share.
#pragma once

#include "arrange/arrange.h"
#include "base/boundary.h"
#include "linalg/linalg.h"
#include "linalg/matrices.h"
#include "math/math.h"
#include "ndcore/linalg.h"

namespace nd {

// These are recorded.
Array inverse(const Array &x);
Array singular_values(const Array &x);

// These are not.
inline Array conjugated(const Array &x) { return is(x.dtype(), COMPLEX) ? conj(x) : x; }
inline Array product(const Array &a, const Array &b, const Array &c) { return matmul(matmul(a, b), c); }
// With each number as a matrix.
inline Array as_matrices(const Array &x) { return as_columns(as_columns(x)); }
// Identity matrices in the shape of `x`, as a view of one.
inline Array identities(const Array &x, nd_dtype dtype) {
    const int64_t n = require_square(x);
    return x.size() ? broadcast_to(eye(n, n, dtype), x.shape()) : empty(x.shape(), dtype);
}

} // namespace nd
