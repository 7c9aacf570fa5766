#define EACH_A NDK_UNROLL for (int i = 0; i < height; i++)
#define EACH_B NDK_UNROLL for (int j = 0; j < DOTS_WIDTH; j++)

#define DOTS_STEP(count)                                                                                     \
    do {                                                                                                     \
        vfloat left[DOTS_HEIGHT];                                                                            \
        EACH_A left[i] = v_load_some(a + i * d->lda + p, count);                                             \
        EACH_B {                                                                                             \
            const vfloat right = v_load_some(b[j] + p, count);                                               \
            EACH_A sums[i][j] = v_accumulate(sums[i][j], left[i], right);                                    \
        }                                                                                                    \
    } while (0)

/* A tile of `height` rows, a constant. Beyond the last column it repeats that column's work. */
NDK_INLINE void V(dots_tile)(const int height, const dots *d, int64_t row, int64_t column) {
    const float *a = d->a + row * d->lda, *b[DOTS_WIDTH];
    vfloat sums[DOTS_HEIGHT][DOTS_WIDTH];
    EACH_B b[j] = d->b + ndk_min(column + j, d->n - 1) * d->ldb;
    EACH_A EACH_B sums[i][j] = v_splat(0.0f);
    int64_t p = 0;
    for (; p + NDK_LANES <= d->k; p += NDK_LANES) DOTS_STEP(NDK_LANES);
    if (p < d->k) DOTS_STEP(d->k - p);
    float totals[DOTS_HEIGHT][DOTS_WIDTH];
    EACH_A EACH_B totals[i][j] = v_sum(sums[i][j]);
    for (int i = 0; i < height; i++)
        for (int j = 0; j < DOTS_WIDTH && column + j < d->n; j++)
            d->c[(row + i) * d->ldc + column + j] += d->alpha * totals[i][j];
}

NDK_FUNCTION void V(add_dots)(const dots *d) {
    for (int64_t column = 0; column < d->n; column += DOTS_WIDTH) {
        int64_t row = 0;
        for (; row + DOTS_HEIGHT <= d->m; row += DOTS_HEIGHT) V(dots_tile)(DOTS_HEIGHT, d, row, column);
        for (; row < d->m; row++) V(dots_tile)(1, d, row, column);
    }
}
