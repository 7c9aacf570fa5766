// Attention. The scores are never saved: the gradient computes them again.
#include <cmath>

#include "arrange/arrange.h"
#include "attention.h"
#include "base/boundary.h"
#include "linalg/linalg.h"
#include "math/math.h"
#include "ndcore/nn.h"
#include "nn/operands.h"

namespace nd {
namespace {

double scale_of(const Array &query) { return 1 / std::sqrt(double(query.length(3))); }

Array additive(const Array &mask, nd_dtype dtype) {
    if (!mask) return mask;
    require_kind(mask.dtype(), BOOLEAN | FLOATING);
    return is(mask.dtype(), BOOLEAN) ? where(mask, full({}, 0, dtype), scalar(-INFINITY)) : cast(mask, dtype);
}

Array probabilities(const Array &query, const Array &key, const Array &mask, bool causal) {
    Array scores = matmul(query, matrix_transpose(key)) * scalar(scale_of(query));
    if (mask) scores = scores + additive(mask, scores.dtype());
    if (causal) scores = scores + triu(full({query.length(2), key.length(2)}, -INFINITY, scores.dtype()), 1);
    return softmax(scores, -1);
}

Array with_adjacent_columns(const Array &x) {
    return x.length(3) == 1 || x.strides()[3] == 1 ? x : copied(x);
}

ndk_strides strides_of(const Array &x) {
    return x ? ndk_strides{x.strides()[0], x.strides()[1], x.strides()[2]} : ndk_strides{};
}

Arrays forward(const Arrays &in, const Attrs &attrs) {
    nd_dtype dtype = result_type(in.slice(0, 3));
    require_kind(dtype, FLOATING);
    Array q = cast(in[0], dtype), k = cast(in[1], dtype), v = cast(in[2], dtype),
          mask = additive(in[3], dtype);
    require_rank(q, 4, "query");
    require_rank(k, 4, "key");
    require_rank(v, 4, "value");
    int64_t batch = q.length(0), heads = q.length(1), queries = q.length(2), keys = k.length(2);
    require_shape(k, {batch, heads, keys, q.length(3)}, "key");
    require_shape(v, {batch, heads, keys, v.length(3)}, "value");
    if (!keys || !q.length(3)) fail(ND_ERROR_SHAPE, "the keys ", k.shape(), " are empty");
    if (Dims scores{batch, heads, queries, keys}; mask)
        mask = view(mask, scores, broadcast_strides(mask, scores));
    bool causal = attrs.flag("is_causal");
    if (dtype != ND_DTYPE_FLOAT32) return {matmul(probabilities(q, k, mask, causal), v)};

    Array y = empty({batch, heads, queries, v.length(3)}, dtype);
    if (!y.size()) return {y};
    for (Array *each : {&q, &k, &v, &mask})
        if (*each) *each = with_adjacent_columns(*each);
    ndk_attention_shape shape{batch,
                              heads,
                              queries,
                              keys,
                              q.length(3),
                              v.length(3),
                              strides_of(q),
                              strides_of(k),
                              strides_of(v),
                              strides_of(mask),
                              strides_of(y),
                              causal,
                              0};
    ndk_context context = kernel_context();
    Array room = scratch(ndk_attention_scratch(&context, &shape));
    ndk_attention(&context, &shape, scale_of(q), floats(q), floats(k), floats(v), floats(mask), floats(y),
                  floats(room));
    return {y};
}

Arrays gradient(const Backward &b) {
    Array dy = b.grad(), q = cast(b.input(0), dy.dtype()), k = b.input(1), v = b.input(2);
    Array p = probabilities(q, k, b.input(3), b.attrs().flag("is_causal"));
    Array dp = matmul(dy, matrix_transpose(v));
    Array scores = p * (dp - sum(dp * p, Dims{-1}, true)), products = scores * scalar(scale_of(q));
    return {matmul(products, k), matmul(matrix_transpose(products), q), matmul(matrix_transpose(p), dy),
            scores};
}

const Op ATTENTION("Attention", forward, gradient, SAVES_INPUTS);

} // namespace

Array attention(const Array &query, const Array &key, const Array &value, const Array &mask, bool causal) {
    return apply(ATTENTION, {query, key, value, mask}, {{"is_causal", causal}});
}

} // namespace nd

using namespace nd;

nd_status nd_nn_attention(const nd_array *query, const nd_array *key, const nd_array *value,
                          const nd_array *mask, bool causal, nd_array **out) {
    return give(__func__, {query, key, value}, out,
                [&] { return attention(query, key, value, mask, causal); });
}
