// Cholesky, QR and eigendecompositions. The gradient with respect to a symmetric matrix is symmetric.
#include "linalg/algebra.h"
#include "linalg/lapack.h"

namespace nd {
namespace {

// The symmetric matrices with the lower triangle of `x`.
Array mirrored(const Array &x) { return tril(x) + transposed(tril(x, -1)); }

Arrays cholesky(const Arrays &in, const Attrs &attrs) {
    require_square(in[0]);
    if (!attrs.flag("upper")) return {lapack::cholesky(in[0])};
    return {contiguous(transposed(lapack::cholesky(transposed(in[0]))))};
}

Arrays cholesky_gradient(const Backward &b) {
    const bool upper = b.attrs().flag("upper");
    const Array u = upper ? b.output() : transposed(b.output()), g = upper ? transposed(b.grad()) : b.grad();
    Array middle = mirrored(matmul(u, g)) * scalar(0.5);
    return {lapack::solve(u, transposed(lapack::solve(u, middle)))};
}

// Where R is square.
Array tall_qr_gradient(const Array &q, const Array &r, const Array &for_q, const Array &for_r) {
    Array middle = mirrored(matmul(r, transposed(for_r)) - matmul(transposed(for_q), q));
    return transposed(lapack::solve(r, transposed(for_q + matmul(q, middle))));
}

Arrays qr_gradient(const Backward &b) {
    const Array q = b.output(0), r = b.output(1), for_r = b.grad(1);
    const int64_t k = r.length(-2), n = r.length(-1);
    if (k > n) fail(ND_ERROR_STATE, "the complete QR of a tall matrix has no gradient: use the reduced one");
    if (k == n) return {tall_qr_gradient(q, r, b.grad(0), for_r)};
    // The first k columns decide Q, and the others are only turned by it.
    Array for_rest = slice(for_r, -1, k, n);
    Array for_q = b.grad(0) + product(q, slice(r, -1, k, n), transposed(for_rest));
    Array first = tall_qr_gradient(q, slice(r, -1, 0, k), for_q, slice(for_r, -1, 0, k));
    return {concat({first, matmul(q, for_rest)}, -1)};
}

Arrays eigh_gradient(const Backward &b) {
    const Array w = b.output(0), v = b.output(1);
    Array left = v * as_rows(b.grad(0));
    if (b.has_grad(1)) {
        Array turn = matmul(transposed(v), b.grad(1));
        Array gaps = as_rows(w) - as_columns(w) + identities(v, v.dtype());
        left = left + matmul(v, (turn - transposed(turn)) * scalar(0.5) / gaps);
    }
    return {matmul(left, transposed(v))};
}

Arrays eigvalsh_gradient(const Backward &b) {
    const Array v = lapack::eigh(b.input(0), true)[1];
    return {matmul(v * as_rows(b.grad()), transposed(v))};
}

const Op CHOLESKY("Cholesky", cholesky, cholesky_gradient, SAVES_OUTPUTS);
const Op QR(
    "QR", [](const Arrays &in, const Attrs &attrs) { return lapack::qr(in[0], attrs.flag("complete")); },
    qr_gradient, SAVES_OUTPUTS);
const Op EIGH(
    "HermitianEigen", [](const Arrays &in, const Attrs &) { return lapack::eigh(in[0], true); },
    eigh_gradient, SAVES_OUTPUTS);
const Op EIGVALSH(
    "HermitianEigenvalues", [](const Arrays &in, const Attrs &) { return lapack::eigh(in[0], false); },
    eigvalsh_gradient, SAVES_INPUTS);
const Op EIG("Eigen", [](const Arrays &in, const Attrs &) { return lapack::eig(in[0], true); });
const Op EIGVALS("Eigenvalues", [](const Arrays &in, const Attrs &) { return lapack::eig(in[0], false); });

} // namespace
} // namespace nd

using namespace nd;

nd_status nd_linalg_cholesky(const nd_array *x, bool upper, nd_array **out) {
    return give(__func__, {x}, out, [&] { return apply(CHOLESKY, {x}, {{"upper", upper}}); });
}

nd_status nd_linalg_qr(const nd_array *x, nd_qr_mode mode, nd_array **Q, nd_array **R) {
    return give_each(__func__, {x}, {Q, R}, [&] {
        return apply_all(QR, {x}, {{"complete", choice_from(mode, ND_QR_MODE_COMPLETE, "mode")}});
    });
}

nd_status nd_linalg_eigh(const nd_array *x, nd_array **eigenvalues, nd_array **eigenvectors) {
    return give_each(__func__, {x}, {eigenvalues, eigenvectors}, [&] { return apply_all(EIGH, {x}); });
}

nd_status nd_linalg_eigvalsh(const nd_array *x, nd_array **out) {
    return give(__func__, {x}, out, [&] { return apply(EIGVALSH, {x}); });
}

nd_status nd_linalg_eig(const nd_array *x, nd_array **eigenvalues, nd_array **eigenvectors) {
    return give_each(__func__, {x}, {eigenvalues, eigenvectors}, [&] { return apply_all(EIG, {x}); });
}

nd_status nd_linalg_eigvals(const nd_array *x, nd_array **out) {
    return give(__func__, {x}, out, [&] { return apply(EIGVALS, {x}); });
}
