#include "gemm.h"
#include "dots.h"
#include "product.h"
#include "transpose.h"

/* ndk_gemm packs B in blocks of DEPTH x WIDTH, and transposes A in blocks of HEIGHT x DEPTH. */
enum { GEMM_DEPTH = 256, GEMM_WIDTH = 256, GEMM_HEIGHT = 48 };
/* With no more rows than this, B is read where it lies, in strips of this depth. */
enum { FEW_ROWS = 4, STRIP_DEPTH = 16 };

typedef struct pack_job {
    int transposed;
    int64_t k, n, ldb;
    const float *b;
    float *packed;
} pack_job;

static void pack_panels(const void *argument, int64_t begin, int64_t end) {
    const pack_job *job = argument;
    const int64_t j = begin * NDK_PANEL;
    ndk_pack_panels(job->transposed, job->k, ndk_min(job->n, end * NDK_PANEL) - j,
                    job->b + (job->transposed ? j * job->ldb : j), job->ldb, job->packed + j * job->k);
}

void ndk_gemm_pack(const ndk_context *context, int transpose_b, int64_t k, int64_t n, const float *b,
                   int64_t ldb, float *packed) {
    const pack_job job = {transpose_b, k, n, ldb, b, packed};
    if (k > 0) ndk_run_ranges(context, ndk_ceil_div(n, NDK_PANEL), k * NDK_PANEL, pack_panels, &job);
}

/* Reading B costs as much as a few more rows of A would. */
static const ndk_context *gemm_context(const ndk_context *context, int64_t m, int64_t n, int64_t k) {
    return ndk_for_work(context, (double)(m + 2) * (double)n * (double)k);
}

typedef struct gemm_job {
    ndk_product whole;
    ndk_blocks blocks;
    int transpose_a, transpose_b;
    float *scratch;
    int64_t worker_floats;
} gemm_job;

static void packed_block(void *argument, int64_t index, int worker) {
    const gemm_job *job = argument;
    int64_t row;
    const ndk_product block = ndk_block_of(&job->whole, &job->blocks, index, &row);
    (void)worker;
    ndk_multiply(&block);
}

void ndk_gemm_packed(const ndk_context *context, int64_t m, int64_t n, int64_t k, float alpha, const float *a,
                     int64_t lda, const float *packed, float *c, int64_t ldc, const ndk_epilogue *epilogue) {
    if (m == 0 || n == 0) return;
    context = gemm_context(context, m, n, k);
    ndk_product whole = ndk_product_of(m, n, k, a, lda, packed, c, ldc);
    whole.alpha = alpha;
    whole.finish = ndk_finish_of(epilogue);
    /* For a small model, cutting up a lone row would take as long as multiplying it. */
    if (m == 1 && !context) {
        ndk_multiply(&whole);
        return;
    }
    gemm_job job = {.whole = whole, .blocks = ndk_plan_blocks(ndk_threads(context), m, n, k, k)};
    ndk_run(context, job.blocks.down * job.blocks.across, packed_block, &job);
}

/* The part of `block` for `count` values of k from `first`. Later parts add to what the first left in C. */
static ndk_product depth_part(const ndk_product *block, int64_t first, int64_t count) {
    ndk_product part = *block;
    part.k = count;
    if (first > 0) {
        part.finish.bias = NULL;
        part.finish.residual = part.c;
    }
    if (first + count < block->k) {
        part.finish.clamps = 0;
        part.finish.afterwards = NULL;
    }
    return part;
}

/* Multiplies by a transposed A, of which `part->a` is the first element that is needed. */
static void multiply_transposed(const ndk_product *part, float *room) {
    for (int64_t i = 0; i < part->m; i += GEMM_HEIGHT) {
        ndk_product rows = *part;
        rows.m = ndk_min(GEMM_HEIGHT, part->m - i);
        rows.a = room;
        rows.lda = part->k;
        rows.c += i * part->ldc;
        rows.finish.residual = ndk_at(part->finish.residual, i * part->ldc);
        ndk_transpose_block(part->k, rows.m, part->a + i, part->lda, room, part->k);
        ndk_multiply(&rows);
    }
}

static void unpacked_block(void *argument, int64_t index, int worker) {
    const gemm_job *job = argument;
    int64_t row, first = 0;
    ndk_product block = ndk_block_of(&job->whole, &job->blocks, index, &row);
    const int64_t k = block.k, ldb = block.ldb;
    const int in_place = job->whole.m <= FEW_ROWS && !job->transpose_b && block.n % NDK_PANEL == 0;
    const int64_t depth = job->whole.m <= FEW_ROWS && !job->transpose_b ? STRIP_DEPTH : GEMM_DEPTH;
    const int64_t parts = ndk_max(1, ndk_ceil_div(k, depth));
    float *room = job->scratch + worker * job->worker_floats;
    if (job->transpose_a) block.a = job->whole.a + row;
    for (int64_t i = 0; i < parts; i++) {
        ndk_product part = depth_part(&block, first, ndk_cut(k, parts, i + 1) - first);
        part.a += job->transpose_a ? first * part.lda : first;
        part.b += job->transpose_b ? first : first * ldb;
        if (!in_place) {
            ndk_pack_panels(job->transpose_b, part.k, part.n, part.b, ldb, room);
            part.b = room;
            part.ldb = NDK_PANEL;
            part.panel_stride = part.k * NDK_PANEL;
        }
        if (job->transpose_a)
            multiply_transposed(&part, room + NDK_PACKED_SIZE(part.k, part.n));
        else
            ndk_multiply(&part);
        first += part.k;
    }
}

static void dots_block(void *argument, int64_t index, int worker) {
    const gemm_job *job = argument;
    int64_t row;
    const ndk_product p = ndk_block_of(&job->whole, &job->blocks, index, &row);
    const ndk_activation clamp = {NDK_CLIP, p.finish.low, p.finish.high};
    (void)worker;
    for (int64_t i = 0; i < p.m; i++)
        for (int64_t j = 0; j < p.n; j++)
            p.c[i * p.ldc + j] = (p.finish.bias ? p.finish.bias[j] : 0.0f) +
                                 (p.finish.residual ? p.finish.residual[i * p.ldc + j] : 0.0f);
    if (p.n == 1 && p.ldc == 1) /* Swapped, the long side fills the tiles' width. */
        ndk_add_dots(1, p.m, p.k, p.alpha, p.b, p.ldb, p.a, p.lda, p.c, 1);
    else
        ndk_add_dots(p.m, p.n, p.k, p.alpha, p.a, p.lda, p.b, p.ldb, p.c, p.ldc);
    if (p.finish.clamps || p.finish.afterwards)
        ndk_activate_rows(p.finish.clamps ? &clamp : p.finish.afterwards, p.m, p.n, p.c, p.ldc);
}

static int64_t worker_floats(int64_t m, int64_t n, int64_t k) {
    const int64_t depth = ndk_min(k, GEMM_DEPTH);
    return NDK_PACKED_SIZE(depth, ndk_min(n, GEMM_WIDTH)) + NDK_PACKED_SIZE(depth, ndk_min(m, GEMM_HEIGHT));
}

int64_t ndk_gemm_scratch(const ndk_context *context, int64_t m, int64_t n, int64_t k) {
    return ndk_threads(gemm_context(context, m, n, k)) * worker_floats(m, n, k);
}

void ndk_gemm(const ndk_context *context, int transpose_a, int transpose_b, int64_t m, int64_t n, int64_t k,
              float alpha, const float *a, int64_t lda, const float *b, int64_t ldb, float *c, int64_t ldc,
              const ndk_epilogue *epilogue, float *scratch) {
    if (m == 0 || n == 0) return;
    context = gemm_context(context, m, n, k);
    const int threads = ndk_threads(context);
    gemm_job job = {.whole = ndk_product_of(m, n, k, a, lda, b, c, ldc),
                    .blocks = {1, ndk_ceil_div(n, GEMM_WIDTH), 0},
                    .transpose_a = transpose_a,
                    .transpose_b = transpose_b,
                    .scratch = scratch,
                    .worker_floats = worker_floats(m, n, k)};
    job.whole.alpha = alpha;
    job.whole.finish = ndk_finish_of(epilogue);
    job.whole.ldb = ldb;
    job.whole.panel_stride = transpose_b ? NDK_PANEL * ldb : NDK_PANEL;
    /* Threads that share out rows each pack the same B. */
    if (m > 2 * n || n < NDK_PANEL * threads)
        job.blocks.down = ndk_min(threads, m);
    else
        job.blocks.across = ndk_min(ndk_round_up(job.blocks.across, threads), ndk_ceil_div(n, NDK_PANEL));
    const int by_dots = !transpose_a && (transpose_b ? ndk_min(m, n) <= FEW_ROWS : n == 1 && ldb == 1);
    ndk_run(context, job.blocks.down * job.blocks.across, by_dots ? dots_block : unpacked_block, &job);
}
