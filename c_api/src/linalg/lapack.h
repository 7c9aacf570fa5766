// What LAPACK computes, for whole batches. Nothing here is recorded. Integers give float64.
#pragma once

#include "base/array.h"

namespace nd::lapack {

// `b` holds matrices.
Array solve(const Array &a, const Array &b);
Array determinant(const Array &x);
// The sign, and the logarithm of the magnitude.
Arrays log_determinant(const Array &x);
// The lower factor, from the lower triangle.
Array cholesky(const Array &x);
Arrays qr(const Array &x, bool complete);

// Each gives the eigenvalues, and then the eigenvectors if they are asked for.
Arrays eigh(const Array &x, bool vectors);
Arrays eig(const Array &x, bool vectors);
// U, S and Vh.
Arrays svd(const Array &x, bool full);
Array singular_values(const Array &x);

} // namespace nd::lapack
