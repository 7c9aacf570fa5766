// Norms of vectors and of matrices.
#include <cmath>

#include "linalg/algebra.h"

namespace nd {
namespace {

Arrays norm(const Arrays &in, const Attrs &attrs) {
    const MaybeDims axes = attrs.maybe_dims("axes");
    const bool keep = attrs.flag("keepdims");
    const double ord = attrs.real("ord");
    if (std::isnan(ord)) fail(ND_ERROR_VALUE, "the order is NaN");
    const Array x = cast(in[0], inexact_of(in[0].dtype()));
    if (ord == 0) return {cast(count_nonzero(x, axes, keep), real_of(x.dtype()))};
    if (ord == 2) return {sqrt(sum(is(x.dtype(), COMPLEX) ? real(x * conj(x)) : square(x), axes, keep))};
    const Array sizes = abs(x);
    if (ord == 1 || (ord == INFINITY && !x.size())) return {sum(sizes, axes, keep)};
    if (std::isinf(ord)) return {ord > 0 ? max(sizes, axes, keep) : min(sizes, axes, keep)};
    return {pow(sum(pow(sizes, scalar(ord)), axes, keep), scalar(1 / ord))};
}

// It is zero at a kink, and is shared evenly among ties.
Arrays norm_gradient(const Backward &b) {
    const double ord = b.attrs().real("ord");
    if (ord == 0) return {};
    const Array x = b.input(0), zero = scalar(0);
    const Dims axes = axes_in(b.attrs().maybe_dims("axes"), x.ndim());
    Dims kept = x.shape();
    for (int64_t axis : axes) kept[axis] = 1;
    const Array g = reshape(b.grad(), kept), norms = reshape(b.output(), kept);
    if (ord == 1) return {sign(x) * g};
    if (ord == 2) return {x * where(equal(norms, zero), zero, g / norms)};
    if (std::isinf(ord)) {
        Array chosen = cast(equal(abs(x), norms), x.dtype());
        return {sign(x) * chosen * (g / sum(chosen, axes, true))};
    }
    return {where(equal(x, zero), zero, sign(x) * pow(abs(x) / norms, scalar(ord - 1)) * g)};
}

const Op NORM("VectorNorm", norm, norm_gradient, SAVES_BOTH);

Array vector_norm(const Array &x, const MaybeDims &axes, double ord, bool keepdims = false) {
    return apply(NORM, {x}, {{"axes", axes}, {"keepdims", keepdims}, {"ord", ord}});
}

Array matrix_norm(const Array &x, const std::string &ord) {
    require_matrices(x);
    if (ord == "fro") return vector_norm(x, Dims{-2, -1}, 2);
    if (ord == "nuc") return vector_norm(singular_values(x), Dims{-1}, 1);
    const bool least = ord[0] == '-';
    const std::string kind = ord.substr(least);
    if (kind != "1" && kind != "2" && kind != "inf")
        fail(ND_ERROR_VALUE, "the order must be fro, nuc, 1, -1, 2, -2, inf or -inf, not \"", ord, "\"");
    Array choices = kind == "2" ? singular_values(x) : vector_norm(x, Dims{kind == "1" ? -2 : -1}, 1);
    return vector_norm(choices, Dims{-1}, least ? -INFINITY : INFINITY);
}

} // namespace
} // namespace nd

using namespace nd;

nd_status nd_linalg_vector_norm(const nd_array *x, const int64_t *axes, size_t axes_count, bool keepdims,
                                double ord, nd_array **out) {
    return give(__func__, {x}, out,
                [&] { return vector_norm(x, maybe_dims(axes, axes_count), ord, keepdims); });
}

nd_status nd_linalg_matrix_norm(const nd_array *x, bool keepdims, const char *ord, nd_array **out) {
    return give(__func__, {x}, out, [&] {
        Array norms = matrix_norm(x, required(ord, "ord"));
        return keepdims ? expand_dims(norms, {-2, -1}) : norms;
    });
}
