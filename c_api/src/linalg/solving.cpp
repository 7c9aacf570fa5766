// Solving, inverses, powers and determinants.
#include "linalg/algebra.h"
#include "linalg/lapack.h"

namespace nd {
namespace {

Arrays solve(const Arrays &in, const Attrs &) {
    if (in[1].ndim() != 1) return {lapack::solve(in[0], in[1])};
    return {without_axis(lapack::solve(in[0], as_columns(in[1])), 0)};
}

Arrays solve_gradient(const Backward &b) {
    const bool vector = b.shape(1).size() == 1;
    Array right = lapack::solve(transposed(b.input(0)), vector ? as_columns(b.grad()) : b.grad()), left;
    if (b.needs(0)) left = -matmul(right, vector ? as_rows(b.output()) : transposed(b.output()));
    return {left, vector ? without_axis(right, 0) : right};
}

Arrays invert(const Arrays &in, const Attrs &) {
    return {lapack::solve(in[0], identities(in[0], inexact_of(in[0].dtype())))};
}

Arrays inverse_gradient(const Backward &b) {
    Array turned = transposed(b.output());
    return {-product(turned, b.grad(), turned)};
}

// The matrix of cofactors, by way of the singular values, so that it exists for singular matrices too.
Array cofactors(const Array &x) {
    Arrays usv = lapack::svd(cast(x, ND_DTYPE_FLOAT64), false);
    Array others = empty(usv[1].shape(), ND_DTYPE_FLOAT64);
    for (int64_t first = 0, n = x.length(-1); first < others.size(); first += n) {
        double *s = usv[1].data<double>() + first, *to = others.data<double>() + first, before = 1, after = 1;
        for (int64_t i = 0; i < n; before *= s[i++]) to[i] = before;
        for (int64_t i = n - 1; i >= 0; after *= s[i--]) to[i] *= after;
    }
    return as_matrices(lapack::determinant(usv[0]) * lapack::determinant(usv[2])) *
           matmul(usv[0] * as_rows(others), usv[2]);
}

Arrays determinant_gradient(const Backward &b) {
    const Array x = b.input(0), det = b.output();
    if (int_of(count_nonzero(det)) < det.size()) return {as_matrices(b.grad()) * cofactors(x)};
    return {as_matrices(b.grad() * det) * transposed(inverse(x))};
}

const Op SOLVE("Solve", solve, solve_gradient, SAVES_BOTH);
const Op INVERSE("Inverse", invert, inverse_gradient, SAVES_OUTPUTS);
const Op DET(
    "Det", [](const Arrays &in, const Attrs &) { return Arrays{lapack::determinant(in[0])}; },
    determinant_gradient, SAVES_BOTH);
const Op SIGN_LOG_DET(
    "SignLogDet", [](const Arrays &in, const Attrs &) { return lapack::log_determinant(in[0]); },
    [](const Backward &b) {
        return b.has_grad(1) ? Arrays{as_matrices(b.grad(1)) * transposed(inverse(b.input(0)))} : Arrays{};
    },
    SAVES_INPUTS);
const Op ZEROTH_POWER(
    "MatrixPowerZero",
    [](const Arrays &in, const Attrs &) { return Arrays{copied(identities(in[0], in[0].dtype()))}; },
    zero_gradient);

// By repeated squaring.
Array matrix_power(const Array &x, int64_t n) {
    require_square(x);
    if (n == 0) return apply(ZEROTH_POWER, {x});
    if (n == 1) return copy(x);
    Array base = n < 0 ? inverse(x) : x, power;
    for (uint64_t rest = n < 0 ? -uint64_t(n) : n;; base = matmul(base, base)) {
        if (rest & 1) power = power ? matmul(power, base) : base;
        if (!(rest >>= 1)) return power;
    }
}

} // namespace

Array inverse(const Array &x) { return apply(INVERSE, {x}); }

} // namespace nd

using namespace nd;

nd_status nd_linalg_solve(const nd_array *x1, const nd_array *x2, nd_array **out) {
    return give(__func__, {x1, x2}, out, [&] { return apply(SOLVE, {x1, x2}); });
}

nd_status nd_linalg_inv(const nd_array *x, nd_array **out) {
    return give(__func__, {x}, out, [&] { return inverse(x); });
}

nd_status nd_linalg_det(const nd_array *x, nd_array **out) {
    return give(__func__, {x}, out, [&] { return apply(DET, {x}); });
}

nd_status nd_linalg_slogdet(const nd_array *x, nd_array **sign, nd_array **logabsdet) {
    return give_each(__func__, {x}, {sign, logabsdet}, [&] { return apply_all(SIGN_LOG_DET, {x}); });
}

nd_status nd_linalg_matrix_power(const nd_array *x, int64_t n, nd_array **out) {
    return give(__func__, {x}, out, [&] { return matrix_power(x, n); });
}
