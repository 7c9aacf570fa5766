/* The matrix product on one thread, on which GEMM, convolution and attention are built. */
#ifndef NDK_PRODUCT_H
#define NDK_PRODUCT_H

#include "finish.h"

/* The rows of C that are held in registers at once. */
#define NDK_TILE_ROWS 6
/* The most rows that ndk_plan_blocks gives a block. */
#define NDK_BLOCK_ROWS 240

/* C = finish(alpha * A B + row_bias). Each element is summed in the order of k, however C is cut up. */
typedef struct ndk_product {
    int64_t m, n, k;
    float alpha;
    /* A[i][p] is a[rows[i] + taps[p]]. Null `rows` stand for i * lda, and null `taps` for p. */
    const float *a;
    int64_t lda;
    const int64_t *rows, *taps;
    /* B[p][j] is b[j / 16 * panel_stride + p * ldb + j % 16]. The last panel is read in full. */
    const float *b;
    int64_t ldb, panel_stride;
    /* Whether to pass all of A over each panel of a packed B in turn, while the next is fetched from memory.
     * Otherwise B should fit in the cache. The fetch that follows the last panel is of `upcoming`. */
    int streams_b;
    const float *upcoming;
    float *c;
    int64_t ldc, ld_residual;
    const float *row_bias;
    ndk_finish finish;
} ndk_product;

/* A plain product with a packed B. */
static inline ndk_product ndk_product_of(int64_t m, int64_t n, int64_t k, const float *a, int64_t lda,
                                         const float *packed, float *c, int64_t ldc) {
    const ndk_product product = {.m = m,
                                 .n = n,
                                 .k = k,
                                 .alpha = 1.0f,
                                 .a = a,
                                 .lda = lda,
                                 .b = packed,
                                 .ldb = NDK_PANEL,
                                 .panel_stride = k * NDK_PANEL,
                                 .c = c,
                                 .ldc = ldc,
                                 .ld_residual = ldc};
    return product;
}

NDK_API void ndk_multiply(const ndk_product *product);

/* Packs a k x n block of B as gemm.h describes. */
NDK_API void ndk_pack_panels(int transposed, int64_t k, int64_t n, const float *b, int64_t ldb,
                             float *packed);

/* A cut of C into blocks that suit the cache and the threads, for a packed B. */
typedef struct ndk_blocks {
    int64_t down, across;
    int streams_b;
} ndk_blocks;

/* `row_floats` is the memory that each further row of A brings into the cache. */
NDK_API ndk_blocks ndk_plan_blocks(int threads, int64_t m, int64_t n, int64_t k, int64_t row_floats);

/* The part of `whole` that makes block `index`, whose first row is left in `row`. With `rows` or `row_bias`,
 * the caller must set those for the block. */
NDK_API ndk_product ndk_block_of(const ndk_product *whole, const ndk_blocks *blocks, int64_t index,
                                 int64_t *row);

#endif
