/* A task packs one head's keys and values, and takes its queries a block at a time, so that the scores stay
 * in the cache. */
#include "attention.h"
#include "gemm.h"
#include "product.h"
#include "softmax.h"

enum { QUERIES_AT_ONCE = 36 };

typedef struct attention_job {
    const ndk_attention_shape *shape;
    float scale;
    int64_t blocks, parts; /* Blocks of queries in a head, and the tasks that share them. */
    const float *q, *k, *v, *mask;
    float *out, *scratch;
} attention_job;

static int64_t head_floats(const ndk_attention_shape *s) {
    return NDK_PACKED_SIZE(s->key_size, s->keys) + NDK_PACKED_SIZE(s->keys, s->value_size) +
           NDK_PACKED_SIZE(QUERIES_AT_ONCE, s->keys);
}

static int64_t offset_of(ndk_strides strides, int64_t item, int64_t head, int64_t row) {
    return item * strides.batch + head * strides.head + row * strides.row;
}

/* How many keys a query sees. */
static int64_t visible_keys(const ndk_attention_shape *s, int64_t query) {
    return s->causal ? ndk_max(0, ndk_min(s->keys, query + s->causal_offset + 1)) : s->keys;
}

static void attend(void *argument, int64_t index, int worker) {
    const attention_job *job = argument;
    const ndk_attention_shape *s = job->shape;
    const int64_t head = index / job->parts % s->heads, item = index / job->parts / s->heads;
    float *keys = job->scratch + worker * head_floats(s),
          *values = keys + NDK_PACKED_SIZE(s->key_size, s->keys);
    float *scores = values + NDK_PACKED_SIZE(s->keys, s->value_size);
    ndk_pack_panels(1, s->key_size, s->keys, job->k + offset_of(s->k, item, head, 0), s->k.row, keys);
    ndk_pack_panels(0, s->keys, s->value_size, job->v + offset_of(s->v, item, head, 0), s->v.row, values);
    for (int64_t block = index % job->parts; block < job->blocks; block += job->parts) {
        const int64_t first = ndk_cut(s->queries, job->blocks, block);
        const int64_t rows = ndk_cut(s->queries, job->blocks, block + 1) - first;
        const int64_t width = ndk_min(s->keys, ndk_max(1, visible_keys(s, first + rows - 1)));
        ndk_product product =
            ndk_product_of(rows, width, s->key_size, job->q + offset_of(s->q, item, head, first), s->q.row,
                           keys, scores, width);
        product.alpha = job->scale;
        product.finish.residual = ndk_at(job->mask, offset_of(s->mask, item, head, first));
        product.ld_residual = s->mask.row;
        ndk_multiply(&product);
        for (int64_t row = 0; s->causal && row < rows; row++)
            for (int64_t key = visible_keys(s, first + row); key < width; key++)
                scores[row * width + key] = -INFINITY;
        ndk_softmax(NULL, rows, width, 1, scores, scores);
        product = ndk_product_of(rows, s->value_size, width, scores, width, values,
                                 job->out + offset_of(s->out, item, head, first), s->out.row);
        product.panel_stride = s->keys * NDK_PANEL;
        ndk_multiply(&product);
    }
}

int64_t ndk_attention_scratch(const ndk_context *context, const ndk_attention_shape *shape) {
    return ndk_threads(context) * head_floats(shape);
}

void ndk_attention(const ndk_context *context, const ndk_attention_shape *shape, float scale, const float *q,
                   const float *k, const float *v, const float *mask, float *out, float *scratch) {
    const int64_t heads = shape->batch * shape->heads, blocks = ndk_ceil_div(shape->queries, QUERIES_AT_ONCE);
    if (heads == 0 || blocks == 0) return;
    /* Packing costs as much as 8 more queries, and softmax as much as 32 more columns. */
    context = ndk_for_work(context, (double)(heads * (shape->queries + 8)) * (double)shape->keys *
                                        (double)(shape->key_size + shape->value_size + 32));
    const int64_t parts = ndk_min(blocks, ndk_ceil_div(ndk_threads(context), heads));
    attention_job job = {shape, scale, blocks, parts, q, k, v, mask, out, scratch};
    ndk_run(context, heads * parts, attend, &job);
}
