/* The register tiles of the matrix product. */

/* The vectors in a row of the usual tile, and of the wide one that serves a lone row. */
#undef TILE_VECTORS
#define TILE_VECTORS (NDK_LANES == 1 ? 8 : 2)
#define TILE_COLUMNS (TILE_VECTORS * NDK_LANES)
#define WIDE_VECTORS 8
#define WIDE_COLUMNS (WIDE_VECTORS * NDK_LANES)
#define EACH_ROW NDK_UNROLL for (int i = 0; i < height; i++)
#define EACH_VECTOR NDK_UNROLL for (int j = 0; j < vectors; j++)
#define EACH_SUM EACH_ROW EACH_VECTOR
#define EACH_PANEL NDK_UNROLL for (int j = 0; j * NDK_PANEL < TILE_COLUMNS; j++)

/* Ends a tile that reaches beyond the last column, with the same arithmetic as any other. */
NDK_FUNCTION void V(finish_edge)(const ndk_product *p, int height, int64_t row, int64_t column,
                                 const float *sums) {
    const ndk_finish *finish = &p->finish;
    for (int64_t i = row; i < row + height; i++, sums += TILE_COLUMNS)
        for (int64_t j = column; j < p->n; j += NDK_LANES) {
            vfloat x = v_load(sums + (j - column));
            if (p->row_bias) x += p->row_bias[i];
            if (finish->bias) x += v_load_some(finish->bias + j, p->n - j);
            if (finish->residual) x += v_load_some(finish->residual + i * p->ld_residual + j, p->n - j);
            if (finish->clamps) x = v_min(v_splat(finish->high), v_max(v_splat(finish->low), x));
            v_store_some(p->c + i * p->ldc + j, x, p->n - j);
        }
}

#define TILE_STEP(depth)                                                                                     \
    do {                                                                                                     \
        const int64_t at = gathers ? taps[depth] : (depth);                                                  \
        vfloat factors[WIDE_VECTORS];                                                                        \
        EACH_VECTOR factors[j] =                                                                             \
            v_load(b + j * NDK_LANES / NDK_PANEL * panel_stride + j * NDK_LANES % NDK_PANEL);                \
        EACH_ROW {                                                                                           \
            const vfloat x = v_splat(a[i][at]);                                                              \
            EACH_VECTOR sums[i][j] = v_accumulate(sums[i][j], x, factors[j]);                                \
        }                                                                                                    \
        b += ldb;                                                                                            \
    } while (0)

/* Computes `height` rows from `row`, for the columns of `span`. The first three arguments are constants. */
NDK_INLINE void V(tiles)(const int height, const int vectors, const int gathers, const ndk_product *p,
                         int64_t row, ndk_span span, fetch ahead) {
    const int64_t k = p->k, ldb = gathers ? NDK_PANEL : p->ldb, panel_stride = p->panel_stride;
    const uintptr_t panel_bytes = (uintptr_t)panel_stride * sizeof(float);
    const int64_t *taps = p->taps;
    const float *a[NDK_TILE_ROWS];
    EACH_ROW a[i] = p->a + (p->rows ? p->rows[row + i] : (row + i) * p->lda);
    for (int64_t column = span.begin; column < span.end; column += vectors * NDK_LANES) {
        const float *b = p->b + (uint64_t)column / NDK_PANEL * panel_stride + (uint64_t)column % NDK_PANEL;
        const float *residual = ndk_at(p->finish.residual, row * p->ld_residual + column);
        float *c = p->c + row * p->ldc + column;
        vfloat sums[NDK_TILE_ROWS][WIDE_VECTORS];
        EACH_SUM sums[i][j] = v_splat(0.0f);
        EACH_ROW NDK_PREFETCH(c + i * p->ldc);
        if (residual) EACH_ROW NDK_PREFETCH(residual + i * p->ld_residual);

        int64_t depth = 0;
        for (uintptr_t next = ahead.address; depth < k - 3; depth += 4, next += 2 * ahead.step) {
            EACH_PANEL NDK_PREFETCH(next + j * panel_bytes);
            TILE_STEP(depth);
            TILE_STEP(depth + 1);
            EACH_PANEL NDK_PREFETCH(next + j * panel_bytes + ahead.step);
            TILE_STEP(depth + 2);
            TILE_STEP(depth + 3);
        }
        for (; depth < k; depth++) TILE_STEP(depth);

        if (p->alpha != 1.0f) EACH_SUM sums[i][j] *= p->alpha;
        if (column + vectors * NDK_LANES > p->n) {
            float edge[NDK_TILE_ROWS * TILE_COLUMNS + WIDE_COLUMNS];
            EACH_SUM v_store(edge + i * TILE_COLUMNS + j * NDK_LANES, sums[i][j]);
            V(finish_edge)(p, height, row, column, edge);
            continue;
        }
        if (p->row_bias) EACH_SUM sums[i][j] += p->row_bias[row + i];
        if (p->finish.bias) EACH_SUM sums[i][j] += v_load(p->finish.bias + column + j * NDK_LANES);
        if (residual) EACH_SUM sums[i][j] += v_load(residual + i * p->ld_residual + j * NDK_LANES);
        if (p->finish.clamps)
            EACH_SUM sums[i][j] = v_min(v_splat(p->finish.high), v_max(v_splat(p->finish.low), sums[i][j]));
        const int64_t ldc = p->ldc;
        EACH_SUM v_store(c + i * ldc + j * NDK_LANES, sums[i][j]);
    }
}

#define DEFINE_TILES(name, height, vectors, gathers)                                                         \
    NDK_FUNCTION void V(name)(const ndk_product *p, int64_t row, ndk_span span, fetch ahead) {               \
        V(tiles)(height, vectors, gathers, p, row, span, ahead);                                             \
    }

DEFINE_TILES(wide, 1, WIDE_VECTORS, 0)
DEFINE_TILES(dense1, 1, TILE_VECTORS, 0)
DEFINE_TILES(dense2, 2, TILE_VECTORS, 0)
DEFINE_TILES(dense3, 3, TILE_VECTORS, 0)
DEFINE_TILES(dense4, 4, TILE_VECTORS, 0)
DEFINE_TILES(dense5, 5, TILE_VECTORS, 0)
DEFINE_TILES(dense6, 6, TILE_VECTORS, 0)
DEFINE_TILES(gather1, 1, TILE_VECTORS, 1)
DEFINE_TILES(gather2, 2, TILE_VECTORS, 1)
DEFINE_TILES(gather3, 3, TILE_VECTORS, 1)
DEFINE_TILES(gather4, 4, TILE_VECTORS, 1)
DEFINE_TILES(gather5, 5, TILE_VECTORS, 1)
DEFINE_TILES(gather6, 6, TILE_VECTORS, 1)

static const tile_set V(tile_set)[] = {{
    V(wide),
    {V(dense1), V(dense2), V(dense3), V(dense4), V(dense5), V(dense6)},
    {V(gather1), V(gather2), V(gather3), V(gather4), V(gather5), V(gather6)},
    WIDE_COLUMNS,
    TILE_COLUMNS > NDK_PANEL ? TILE_COLUMNS : NDK_PANEL,
}};
