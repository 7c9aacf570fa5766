/* Transposes a square of NDK_LANES x NDK_LANES floats in registers. */
NDK_INLINE void V(transpose_square)(const float *x, int64_t ldx, float *y, int64_t ldy) {
#if NDK_LANES == 1
    (void)ldx, (void)ldy;
    *y = *x;
#else
    NDK_UNROLL
    for (int j = 0; j < NDK_LANES; j += 4) {
        vfloat r[4];
        NDK_UNROLL
        for (int i = 0; i < 4; i++) {
#if NDK_LANES == 8
            /* Rows i and i + 4 share a vector, so that no shuffle crosses its halves. */
            const vfloat_4 low = v_load_4(x + i * ldx + j);
            r[i] = __builtin_ia32_vinsertf128_ps256(NDK_WIDEN(low), v_load_4(x + (i + 4) * ldx + j), 1);
#else
            r[i] = v_load(x + i * ldx);
#endif
        }
#if NDK_LANES == 8
#define NDK_MIX(a, b, i, j, k, l)                                                                            \
    v_shuffle(a, b, i + i / 4 * 4, j + j / 4 * 4, k + k / 4 * 4, l + l / 4 * 4, i + i / 4 * 4 + 4,           \
              j + j / 4 * 4 + 4, k + k / 4 * 4 + 4, l + l / 4 * 4 + 4)
#else
#define NDK_MIX v_shuffle
#endif
        const vfloat a = NDK_MIX(r[0], r[1], 0, 4, 1, 5), b = NDK_MIX(r[0], r[1], 2, 6, 3, 7);
        const vfloat c = NDK_MIX(r[2], r[3], 0, 4, 1, 5), d = NDK_MIX(r[2], r[3], 2, 6, 3, 7);
        v_store(y + j * ldy, NDK_MIX(a, c, 0, 1, 4, 5));
        v_store(y + (j + 1) * ldy, NDK_MIX(a, c, 2, 3, 6, 7));
        v_store(y + (j + 2) * ldy, NDK_MIX(b, d, 0, 1, 4, 5));
        v_store(y + (j + 3) * ldy, NDK_MIX(b, d, 2, 3, 6, 7));
#undef NDK_MIX
    }
#endif
}

NDK_FUNCTION void V(transpose_block)(int64_t rows, int64_t columns, const float *x, int64_t ldx, float *y,
                                     int64_t ldy) {
    if (rows < NDK_LANES) {
        for (int64_t j = 0; j < columns; j += 64)
            for (int64_t i = 0; i < rows; i++)
                for (int64_t at = j; at < ndk_min(j + 64, columns); at++) y[at * ldy + i] = x[i * ldx + at];
        return;
    }
    if (columns < NDK_LANES) {
        for (int64_t i = 0; i < rows; i += 64)
            for (int64_t j = 0; j < columns; j++)
                for (int64_t at = i; at < ndk_min(i + 64, rows); at++) y[j * ldy + at] = x[at * ldx + j];
        return;
    }
    /* Squares of 16 use whole cache lines. They advance along the rows that are further apart, which makes 16
     * streams of those, and the last each way overlaps the one before it. */
    const int along_y = ldy > ldx;
    const int64_t strips = along_y ? columns : rows, length = along_y ? rows : columns;
    for (int64_t strip = 0; strip < strips; strip += 16)
        for (int64_t step = 0; step < length; step += 16) {
            const int64_t top = along_y ? step : strip, left = along_y ? strip : step;
            for (int64_t column = left; column < ndk_min(left + 16, columns); column += NDK_LANES)
                for (int64_t row = top; row < ndk_min(top + 16, rows); row += NDK_LANES) {
                    const int64_t i = ndk_min(row, rows - NDK_LANES),
                                  j = ndk_min(column, columns - NDK_LANES);
                    V(transpose_square)(x + i * ldx + j, ldx, y + j * ldy + i, ldy);
                }
        }
}
