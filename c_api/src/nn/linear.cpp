#include "arrange/arrange.h"
#include "base/boundary.h"
#include "gemm.h"
#include "linalg/linalg.h"
#include "math/math.h"
#include "ndcore/nn.h"
#include "nn/operands.h"

namespace nd {
namespace {

// The product of two contiguous matrices of one type, either of which may be taken transposed.
Array product(const Array &a, bool transpose_a, const Array &b, bool transpose_b, const Array &bias = {}) {
    int64_t m = a.length(transpose_a), k = a.length(!transpose_a), n = b.length(!transpose_b);
    if (a.dtype() != ND_DTYPE_FLOAT32 || !m || !n || !k) {
        Array c = matmul(transpose_a ? matrix_transpose(a) : a, transpose_b ? matrix_transpose(b) : b);
        return contiguous(bias ? c + bias : c);
    }
    ndk_context context = kernel_context();
    Array c = empty({m, n}, a.dtype()), room = scratch(ndk_gemm_scratch(&context, m, n, k));
    ndk_epilogue epilogue{floats(bias), nullptr, {}};
    ndk_gemm(&context, transpose_a, transpose_b, m, n, k, 1, floats(a), a.length(1), floats(b), b.length(1),
             floats(c), n, &epilogue, floats(room));
    return c;
}

Array rows_of(const Array &x, nd_dtype dtype) {
    Lines lines(x, -1);
    return shaped(contiguous(x, dtype), {lines.outer, lines.count});
}

Arrays forward(const Arrays &given, const Attrs &) {
    Arrays in = floating(given);
    const Array &x = in[0], &weight = in[1], &bias = in[2];
    require_rank(weight, 2, "weight");
    require_shape(weight, {weight.length(0), x.length(-1)}, "weight");
    require_shape(bias, {weight.length(0)}, "bias");
    Dims shape = x.shape();
    shape.back() = weight.length(0);
    return {shaped(product(rows_of(x, x.dtype()), false, weight, true, bias), shape)};
}

Arrays gradient(const Backward &b) {
    nd_dtype dtype = b.grad().dtype();
    Array dy = rows_of(b.grad(), dtype);
    return {b.needs(0) ? shaped(product(dy, false, contiguous(b.input(1), dtype), false), b.shape(0))
                       : Array(),
            b.needs(1) ? product(dy, true, rows_of(b.input(0), dtype), false) : Array(), dy};
}

const Op LINEAR("Linear", forward, gradient, SAVES_INPUTS);

// It is an operation only so that a graph checks each batch's indexes.
const Op INDEXES_BELOW("IndexesBelow", [](const Arrays &in, const Attrs &attrs) {
    return Arrays{indexes_below(in[0], attrs.integer("count"), "index")};
});

} // namespace

Array linear(const Array &x, const Array &weight, const Array &bias) {
    return apply(LINEAR, {x, weight, bias});
}

Array embedding(const Array &indices, const Array &weight) {
    require_rank(weight, 2, "weight");
    return take(weight, apply(INDEXES_BELOW, {indices}, {{"count", measured(weight)[0]}}), 0);
}

} // namespace nd

using namespace nd;

nd_status nd_nn_linear(const nd_array *x, const nd_array *weight, const nd_array *bias, nd_array **out) {
    return give(__func__, {x, weight, bias}, out, [&] { return linear(x, weight, bias); });
}

nd_status nd_nn_embedding(const nd_array *indices, const nd_array *weight, nd_array **out) {
    return give(__func__, {indices, weight}, out, [&] { return embedding(indices, weight); });
}
