/* Multi-head attention: out = softmax(scale * Q K' + mask) V, for each item of the batch and each head. */
#ifndef NDK_ATTENTION_H
#define NDK_ATTENTION_H

#include "ndk.h"

/* The strides of a [batch][head][row][column] tensor, whose columns are adjacent. A stride of 0 broadcasts.
 * For [batch][token][head * size], they are {tokens * heads * size, size, heads * size}. */
typedef struct ndk_strides {
    int64_t batch, head, row;
} ndk_strides;

/* For each head, Q is queries x key_size, K is keys x key_size, V is keys x value_size, the mask is
 * queries x keys and the output is queries x value_size. */
typedef struct ndk_attention_shape {
    int64_t batch, heads, queries, keys, key_size, value_size;
    ndk_strides q, k, v, mask, out;
    /* If `causal`, query i sees only the keys j <= i + causal_offset. */
    int64_t causal, causal_offset;
} ndk_attention_shape;

/* At most threads * (keys + 16) * (key_size + value_size + 64). */
NDK_API int64_t ndk_attention_scratch(const ndk_context *context, const ndk_attention_shape *shape);

/* `mask` may be null. A query whose every score is -infinity gives NaN, as softmax does. */
NDK_API void ndk_attention(const ndk_context *context, const ndk_attention_shape *shape, float scale,
                           const float *q, const float *k, const float *v, const float *mask, float *out,
                           float *scratch);

#endif
