// The singular value decomposition, and what follows from it: the rank and the pseudo-inverse.
#include <algorithm>
#include <cfloat>

#include "linalg/algebra.h"
#include "linalg/lapack.h"

namespace nd {
namespace {

// The vectors beyond the shorter side are arbitrary, so they have no part in the gradient.
Arrays svd_gradient(const Backward &b) {
    const Array s = b.output(1);
    const int64_t k = s.length(-1);
    auto left = [&](const Array &x) { return slice(x, -1, 0, k); };
    const Array u = left(b.output(0)), v = left(transposed(b.output(2)));
    // What turning one side's vectors, p, adds. The other side's are q.
    auto turning = [&](const Array &p, const Array &for_p, const Array &q) {
        Array inside = matmul(transposed(p), for_p), squares = square(s);
        Array gaps = as_rows(squares) - as_columns(squares) + identities(inside, s.dtype());
        Array part = matmul(p, (inside - transposed(inside)) * as_rows(s) / gaps);
        if (p.length(-2) > k) part = part + (for_p - matmul(p, inside)) / as_rows(s);
        return matmul(part, transposed(q));
    };
    Array total = matmul(u * as_rows(b.grad(1)), transposed(v));
    if (b.has_grad(0)) total = total + turning(u, left(b.grad(0)), v);
    if (b.has_grad(2)) total = total + transposed(turning(v, left(transposed(b.grad(2))), u));
    return {total};
}

Arrays values_gradient(const Backward &b) {
    const Arrays usv = lapack::svd(b.input(0), false);
    return {matmul(usv[0] * as_rows(b.grad()), usv[2])};
}

// Which singular values `s` of in[0] count, given the relative tolerance in[1], if any.
Array significant(const Array &s, const Arrays &in) {
    const double epsilon = s.dtype() == ND_DTYPE_FLOAT32 ? FLT_EPSILON : DBL_EPSILON;
    Array rtol = scalar(epsilon * std::max(in[0].length(-1), in[0].length(-2)));
    if (in.size() > 1 && in[1]) {
        require_kind(in[1].dtype(), REAL);
        rtol = as_columns(cast(in[1], ND_DTYPE_FLOAT64));
    }
    return greater(s, slice(s, -1, 0, 1) * rtol);
}

Arrays rank(const Arrays &in, const Attrs &) {
    return {count_nonzero(significant(lapack::singular_values(in[0]), in), Dims{-1})};
}

Arrays pseudo_inverse(const Arrays &in, const Attrs &) {
    const Arrays usv = lapack::svd(in[0], false);
    Array inverted = where(significant(usv[1], in), reciprocal(usv[1]), scalar(0));
    return {conjugated(matmul(transposed(usv[2]) * as_rows(inverted), transposed(usv[0])))};
}

// By Golub and Pereyra's formula, which holds where singular values repeat too. No matrix that it makes is
// larger than A.
Arrays pseudo_inverse_gradient(const Backward &b) {
    Array a = b.input(0), p = b.output(), g = b.grad();
    const bool wide = a.length(-1) > a.length(-2);
    if (wide) a = transposed(a), p = transposed(p), g = transposed(g);
    const Array pt = transposed(p), gt = transposed(g);
    Array rows = matmul(gt, matmul(p, pt)), columns = matmul(pt, matmul(p, gt));
    Array total = rows - matmul(a, matmul(p, rows)) + columns - matmul(columns, matmul(p, a)) -
                  matmul(pt, matmul(g, pt));
    return {wide ? transposed(total) : total};
}

const Op SVD(
    "SVD",
    [](const Arrays &in, const Attrs &attrs) { return lapack::svd(in[0], attrs.flag("full_matrices")); },
    svd_gradient, SAVES_OUTPUTS);
const Op SINGULAR_VALUES(
    "SingularValues", [](const Arrays &in, const Attrs &) { return Arrays{lapack::singular_values(in[0])}; },
    values_gradient, SAVES_INPUTS);
const Op RANK("MatrixRank", rank, zero_gradient);
const Op PSEUDO_INVERSE("PseudoInverse", pseudo_inverse, pseudo_inverse_gradient, SAVES_BOTH);

} // namespace

Array singular_values(const Array &x) { return apply(SINGULAR_VALUES, {x}); }

} // namespace nd

using namespace nd;

nd_status nd_linalg_svd(const nd_array *x, bool full_matrices, nd_array **U, nd_array **S, nd_array **Vh) {
    return give_each(__func__, {x}, {U, S, Vh}, [&] {
        return apply_all(SVD, {x}, {{"full_matrices", full_matrices}});
    });
}

nd_status nd_linalg_svdvals(const nd_array *x, nd_array **out) {
    return give(__func__, {x}, out, [&] { return singular_values(x); });
}

nd_status nd_linalg_matrix_rank(const nd_array *x, const nd_array *rtol, nd_array **out) {
    return give(__func__, {x, rtol}, out, [&] { return apply(RANK, rtol ? Arrays{x, rtol} : Arrays{x}); });
}

nd_status nd_linalg_pinv(const nd_array *x, const nd_array *rtol, nd_array **out) {
    return give(__func__, {x, rtol}, out, [&] {
        return apply(PSEUDO_INVERSE, rtol ? Arrays{x, rtol} : Arrays{x});
    });
}
