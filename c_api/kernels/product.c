#include "product.h"
#include "simd.h"
#include "transpose.h"

/* The floats of one operand that stay in the second-level cache while the other passes through. */
enum { CACHED_FLOATS = 49152 };
/* The multiply-adds that make a further task worth its cold start, and the most tasks a thread. */
enum { TASK_WORK = 2000000, MOST_ROUNDS = 6 };

/* Memory to prefetch during a tile: a cache line for every two steps of k, `step` bytes apart. */
typedef struct fetch {
    uintptr_t address, step;
} fetch;

typedef void (*tile_function)(const ndk_product *p, int64_t row, ndk_span span, fetch ahead);

typedef struct tile_set {
    tile_function wide, dense[NDK_TILE_ROWS], gather[NDK_TILE_ROWS];
    /* A strip is the whole panels that a usual tile reads. Both are powers of two. */
    int64_t wide_columns, strip_columns;
} tile_set;

#include "product.inc"
#if NDK_AVX2
#include "simd_avx2.h"

#include "product.inc"
#endif
#if NDK_AVX512
#include "simd_avx512.h"

#include "product.inc"
#endif

static void activate_block(const ndk_product *p, int64_t row, int64_t rows, ndk_span span) {
    if (p->finish.afterwards)
        ndk_activate_rows(p->finish.afterwards, rows, span.end - span.begin, p->c + row * p->ldc + span.begin,
                          p->ldc);
}

/* Computes the columns of `all`, whose panels make whole strips. */
static void multiply(const ndk_product *p, const tile_set *set, ndk_span all) {
    const tile_function *functions = p->taps ? set->gather : set->dense;
    const fetch nothing = {(uintptr_t)p, 0};
    if (all.begin >= all.end) return;
    /* Tiles of nearly equal height, since a low one cannot keep the multipliers busy. */
    const int64_t tiles = ndk_ceil_div(p->m, NDK_TILE_ROWS), low = p->m / tiles, taller = p->m % tiles;
    if (!p->streams_b) {
        for (int64_t tile = 0, row = 0; tile < tiles; tile++) {
            const int64_t height = low + (tile < taller);
            functions[height - 1](p, row, all, nothing);
            activate_block(p, row, height, all);
            row += height;
        }
        return;
    }
    const uintptr_t step = (uintptr_t)ndk_min(64, ndk_ceil_div(128, tiles));
    for (int64_t column = all.begin; column < all.end; column += set->strip_columns) {
        const ndk_span strip = {column, ndk_min(column + set->strip_columns, all.end)};
        const uintptr_t floats = (uintptr_t)((column + set->strip_columns) / NDK_PANEL * p->panel_stride);
        const uintptr_t next = (uintptr_t)p->b + floats * sizeof(float);
        fetch ahead = {strip.end == p->n && p->upcoming ? (uintptr_t)p->upcoming : next, step};
        for (int64_t tile = 0, row = 0; tile < tiles; tile++) {
            const int64_t height = low + (tile < taller);
            functions[height - 1](p, row, strip, ahead);
            ahead.address += step * (uintptr_t)p->k / 2;
            row += height;
        }
        activate_block(p, 0, p->m, strip);
    }
}

/* Computes as many tiles of a lone row as fit from `column`, and gives the column after them. */
static int64_t along_row(const ndk_product *p, tile_function function, int64_t width, int64_t column) {
    const int64_t end = column + ((p->n - column) & -width);
    if (column < end) function(p, 0, (ndk_span){column, end}, (fetch){(uintptr_t)p, 0});
    return end;
}

/* What does not fill the widest tiles goes to narrower ones, which round alike. */
void ndk_multiply(const ndk_product *p) {
    if (p->m <= 0) return;
    const tile_set *widest = NDK_CHOOSE_WIDEST(tile_set), *narrow = NDK_CHOOSE(tile_set);
    if (p->m == 1 && !p->taps) {
        int64_t done = along_row(p, widest->wide, widest->wide_columns, 0);
        done = along_row(p, narrow->wide, narrow->wide_columns, done);
        done = along_row(p, widest->dense[0], widest->strip_columns, done);
        along_row(p, narrow->dense[0], 1, done);
        activate_block(p, 0, 1, (ndk_span){0, p->n});
        return;
    }
    const int64_t middle = ndk_min(p->n, ndk_round_up(p->n, NDK_PANEL) & -widest->strip_columns);
    multiply(p, widest, (ndk_span){0, middle});
    multiply(p, narrow, (ndk_span){middle, p->n});
}

void ndk_pack_panels(int transposed, int64_t k, int64_t n, const float *b, int64_t ldb, float *packed) {
    const int64_t whole = n - n % NDK_PANEL;
    if (whole < n) ndk_zero(packed + whole * k, k * NDK_PANEL);
    if (transposed) {
        for (int64_t j = 0; j < n; j += NDK_PANEL)
            ndk_transpose_block(ndk_min(NDK_PANEL, n - j), k, b + j * ldb, ldb, packed + j * k, NDK_PANEL);
        return;
    }
    /* A few rows at a time, so that both sides move in runs. */
    for (int64_t first = 0; first < k; first += 8)
        for (int64_t j = 0; j < whole; j += NDK_PANEL)
            for (int64_t p = first; p < ndk_min(first + 8, k); p++)
                memcpy(packed + j * k + p * NDK_PANEL, b + p * ldb + j, NDK_PANEL * sizeof(float));
    for (int64_t p = 0; whole < n && p < k; p++)
        ndk_copy(packed + whole * k + p * NDK_PANEL, b + p * ldb + whole, n - whole);
}

ndk_blocks ndk_plan_blocks(int threads, int64_t m, int64_t n, int64_t k, int64_t row_floats) {
    const int64_t panels = ndk_ceil_div(n, NDK_PANEL);
    ndk_blocks blocks = {1, 1, k * n > CACHED_FLOATS || m <= 4 * NDK_TILE_ROWS};
    int64_t rows = NDK_BLOCK_ROWS;
    if (blocks.streams_b) rows = ndk_min(rows, ndk_max(66, CACHED_FLOATS / ndk_max(row_floats, 1)));
    blocks.down = ndk_ceil_div(m, rows);
    if (threads == 1) return blocks;
    /* A few tasks for each thread, if they are long enough, let a fast core make up for a slow one. */
    const double rounds = (double)m * (double)n * (double)k / TASK_WORK / threads;
    const int64_t tasks = threads * (rounds < 1 ? 1 : rounds > MOST_ROUNDS ? MOST_ROUNDS : (int64_t)rounds);
    /* Threads that share out rows all read the whole of B, and those that share out columns all of A. */
    const int64_t most_down = m / (blocks.streams_b ? 8 * NDK_TILE_ROWS : 2 * NDK_TILE_ROWS);
    if (most_down >= (m >= n ? 1 : 2) * (int64_t)threads)
        blocks.down =
            ndk_round_up(ndk_max(blocks.down, ndk_min(tasks, most_down / threads * threads)), threads);
    else if (panels >= threads)
        blocks.across =
            ndk_min(ndk_round_up(ndk_ceil_div(tasks, blocks.down), threads), panels / threads * threads);
    else
        blocks.down = ndk_max(blocks.down, ndk_min(threads, ndk_ceil_div(m, NDK_TILE_ROWS)));
    return blocks;
}

/* Between pairs of panels, which the widest tiles take together, if that is nearly as even. */
static int64_t cut_columns(int64_t total, int64_t parts, int64_t index) {
    enum { PAIR = 2 * NDK_PANEL };
    if (total < 4 * PAIR * parts) return ndk_cut_panels(total, parts, index);
    return ndk_min(total, PAIR * ndk_cut(ndk_ceil_div(total, PAIR), parts, index));
}

ndk_product ndk_block_of(const ndk_product *whole, const ndk_blocks *blocks, int64_t index, int64_t *row) {
    const int64_t down = index / blocks->across, across = index % blocks->across;
    const int64_t i = ndk_cut(whole->m, blocks->down, down),
                  j = cut_columns(whole->n, blocks->across, across);
    ndk_product block = *whole;
    block.m = ndk_cut(whole->m, blocks->down, down + 1) - i;
    block.n = cut_columns(whole->n, blocks->across, across + 1) - j;
    block.a += i * whole->lda;
    block.b += j / NDK_PANEL * whole->panel_stride;
    block.c += i * whole->ldc + j;
    block.streams_b = blocks->streams_b;
    block.finish.bias = ndk_at(whole->finish.bias, j);
    block.finish.residual = ndk_at(whole->finish.residual, i * whole->ld_residual + j);
    *row = i;
    return block;
}
