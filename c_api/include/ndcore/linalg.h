/* Linear algebra. The last two axes hold the matrices, and any before them are a batch. */
#ifndef NDCORE_LINALG_H
#define NDCORE_LINALG_H

#include "types.h"

/** The matrix product. A vector counts as a row on the left, and as a column on the right. */
ND_API nd_status nd_matmul(const nd_array *x1, const nd_array *x2, nd_array **out);

/** Stores the matrix product in `x1`, whose shape and data type it must have. */
ND_API nd_status nd_matmul_inplace(nd_array *x1, const nd_array *x2);

/** The sums of products over the last `axes` axes of `x1` and the first `axes` of `x2`. */
ND_API nd_status nd_tensordot(const nd_array *x1, const nd_array *x2, int64_t axes, nd_array **out);

/** The sums of products over these pairs of axes. */
ND_API nd_status nd_tensordot_over(const nd_array *x1, const nd_array *x2, const int64_t *axes1,
                                   size_t axes1_count, const int64_t *axes2, size_t axes2_count,
                                   nd_array **out);

/** The dot products of the vectors along an axis. Those of `x1` are conjugated. */
ND_API nd_status nd_vecdot(const nd_array *x1, const nd_array *x2, int64_t axis, nd_array **out);

/** The lower, or `upper`, Cholesky factor of positive definite matrices. */
ND_API nd_status nd_linalg_cholesky(const nd_array *x, bool upper, nd_array **out);

/** The cross products of the 3-element vectors along an axis. */
ND_API nd_status nd_linalg_cross(const nd_array *x1, const nd_array *x2, int64_t axis, nd_array **out);

/** The determinant. */
ND_API nd_status nd_linalg_det(const nd_array *x, nd_array **out);

/** A view of a diagonal: the main one, or that `offset` places above it. */
ND_API nd_status nd_linalg_diagonal(const nd_array *x, int64_t offset, nd_array **out);

/** The complex eigenvalues, and the eigenvectors as columns. */
ND_API nd_status nd_linalg_eig(const nd_array *x, nd_array **eigenvalues, nd_array **eigenvectors);

/** The ascending eigenvalues of Hermitian matrices, and the eigenvectors as columns. Only the lower triangle
 * is read. */
ND_API nd_status nd_linalg_eigh(const nd_array *x, nd_array **eigenvalues, nd_array **eigenvectors);

/** The complex eigenvalues. */
ND_API nd_status nd_linalg_eigvals(const nd_array *x, nd_array **out);

/** The ascending eigenvalues of Hermitian matrices. Only the lower triangle is read. */
ND_API nd_status nd_linalg_eigvalsh(const nd_array *x, nd_array **out);

/** The inverse. */
ND_API nd_status nd_linalg_inv(const nd_array *x, nd_array **out);

/** A norm of matrices. `ord` is "fro", "nuc", "1", "-1", "2", "-2", "inf" or "-inf". */
ND_API nd_status nd_linalg_matrix_norm(const nd_array *x, bool keepdims, const char *ord, nd_array **out);

/** Square matrices to an integer power. */
ND_API nd_status nd_linalg_matrix_power(const nd_array *x, int64_t n, nd_array **out);

/** How many singular values exceed `rtol` times the greatest. Null means epsilon times the longer side. */
ND_API nd_status nd_linalg_matrix_rank(const nd_array *x, const nd_array *rtol, nd_array **out);

/** The outer product of two vectors. */
ND_API nd_status nd_linalg_outer(const nd_array *x1, const nd_array *x2, nd_array **out);

/** The pseudo-inverse, without the singular values that matrix_rank would not count. */
ND_API nd_status nd_linalg_pinv(const nd_array *x, const nd_array *rtol, nd_array **out);

/** How many columns Q has. */
typedef enum nd_qr_mode {
    /** As many as the shorter side. */
    ND_QR_MODE_REDUCED = 0,
    /** As many as it has rows. */
    ND_QR_MODE_COMPLETE = 1
} nd_qr_mode;

/** Orthonormal Q and upper triangular R, whose product is `x`. */
ND_API nd_status nd_linalg_qr(const nd_array *x, nd_qr_mode mode, nd_array **Q, nd_array **R);

/** The sign of the determinant, and the logarithm of its magnitude. */
ND_API nd_status nd_linalg_slogdet(const nd_array *x, nd_array **sign, nd_array **logabsdet);

/** The solution of `x1` times it equals `x2`, where `x2` is one vector or matrices. */
ND_API nd_status nd_linalg_solve(const nd_array *x1, const nd_array *x2, nd_array **out);

/** The singular value decomposition, with S descending. With `full_matrices`, U and Vh are square. */
ND_API nd_status nd_linalg_svd(const nd_array *x, bool full_matrices, nd_array **U, nd_array **S,
                               nd_array **Vh);

/** The singular values, descending. */
ND_API nd_status nd_linalg_svdvals(const nd_array *x, nd_array **out);

/** The sum of a diagonal. */
ND_API nd_status nd_linalg_trace(const nd_array *x, int64_t offset, nd_dtype dtype, nd_array **out);

/** The norm of order `ord` of the vectors along axes. Null `axes` means all of them. */
ND_API nd_status nd_linalg_vector_norm(const nd_array *x, const int64_t *axes, size_t axes_count,
                                       bool keepdims, double ord, nd_array **out);

#endif
