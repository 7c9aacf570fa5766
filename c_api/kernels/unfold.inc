/* Moving patches between planes and the matrix. The last vector of a line overlaps the one before it, so
 * nothing is read or written beyond the line. */

#define EACH_LINE(patch)                                                                                     \
    for (int64_t channel = 0; channel < (patch).channels; channel++)                                         \
        for (int64_t line = 0, place = channel * (patch).plane, column = channel * (patch).row_stride;       \
             line < (patch).lines; line++, place += (patch).line_step, column += (patch).out_w)

/* from[0], from[2] and so on. */
NDK_INLINE vfloat V(v_load_even)(const float *from) {
#if NDK_LANES == 8
    return v_shuffle(v_load(from), v_load(from + 7), 0, 2, 4, 6, 9, 11, 13, 15);
#elif NDK_LANES == 4
    return v_shuffle(v_load(from), v_load(from + 3), 0, 2, 5, 7);
#else
    return *from;
#endif
}

/* Copies a patch that is at least a vector wide. `step` is a constant, 1 or 2. */
NDK_INLINE void V(copy_wide)(const int step, const patch p, const float *x, float *matrix) {
#define TAKE(i) (step == 1 ? v_load(x + place + (i)) : V(v_load_even)(x + place + 2 * (i)))
    const int64_t last = p.width - NDK_LANES;
    if (last <= NDK_LANES) {
        EACH_LINE(p) {
            v_store(matrix + column, TAKE(0));
            v_store(matrix + column + last, TAKE(last));
        }
        return;
    }
    /* Planes are too far apart for the hardware to see which is next. */
    const uintptr_t ahead = (uintptr_t)(p.lines == 1 ? 4 : 1) * (uintptr_t)p.plane * sizeof(float);
    EACH_LINE(p) {
        int64_t i = 0;
        for (; i + NDK_LANES < last; i += 2 * NDK_LANES) {
            NDK_PREFETCH((uintptr_t)(x + place + step * i) + ahead);
            if (step == 2) NDK_PREFETCH((uintptr_t)(x + place + step * i) + ahead + 64);
            v_store(matrix + column + i, TAKE(i));
            v_store(matrix + column + i + NDK_LANES, TAKE(i + NDK_LANES));
        }
        if (i < last) v_store(matrix + column + i, TAKE(i));
        v_store(matrix + column + last, TAKE(last));
    }
}

NDK_FUNCTION void V(copy_patch)(const patch *given, const float *x, float *matrix) {
    const patch p = *given;
    if (p.width >= NDK_LANES && p.step == 1)
        V(copy_wide)(1, p, x, matrix);
    else if (p.width >= NDK_LANES && p.step == 2)
        V(copy_wide)(2, p, x, matrix);
#if NDK_LANES == 8
    else if (p.width >= 4 && p.step == 1)
        copy_wide_4(1, p, x, matrix);
    else if (p.width >= 4 && p.step == 2)
        copy_wide_4(2, p, x, matrix);
#endif
    else
        for (int64_t i = 0; i < p.width; i++) EACH_LINE(p) matrix[column + i] = x[place + i * p.step];
}

/* Adds a patch of step 1 that is at least a vector wide. */
NDK_INLINE void V(add_wide)(const patch p, const float *matrix, float *x) {
#define SUM(i) (v_load(x + place + (i)) + v_load(matrix + column + (i)))
    const int64_t last = p.width - NDK_LANES;
    if (last <= NDK_LANES) {
        EACH_LINE(p) {
            const vfloat start = SUM(0), end = SUM(last);
            v_store(x + place, start);
            v_store(x + place + last, end);
        }
        return;
    }
    EACH_LINE(p) {
        const vfloat end = SUM(last);
        for (int64_t i = 0; i < last; i += NDK_LANES) v_store(x + place + i, SUM(i));
        v_store(x + place + last, end);
    }
}

#if NDK_LANES > 1
/* Adds a patch of step 2, half a vector of it at a time, with zeros for the floats between. */
NDK_INLINE void V(add_spaced)(const patch p, const float *matrix, float *x) {
    const vfloat zero = v_splat(0.0f);
    EACH_LINE(p) {
        int64_t i = 0;
        for (; i + NDK_LANES / 2 < p.width; i += NDK_LANES / 2) {
#if NDK_LANES == 8
            const vfloat spread =
                v_shuffle(NDK_WIDEN(v_load_4(matrix + column + i)), zero, 0, 9, 1, 11, 2, 13, 3, 15);
#else
            const vfloat spread = v_shuffle(v_load_some(matrix + column + i, 2), zero, 0, 5, 1, 7);
#endif
            v_store(x + place + 2 * i, v_load(x + place + 2 * i) + spread);
        }
        for (; i < p.width; i++) x[place + 2 * i] += matrix[column + i];
    }
}
#endif

NDK_FUNCTION void V(add_patch)(const patch *given, const float *matrix, float *x) {
    const patch p = *given;
    if (p.width >= NDK_LANES && p.step == 1) V(add_wide)(p, matrix, x);
#if NDK_LANES == 8
    else if (p.width >= 4 && p.step == 1)
        add_wide_4(p, matrix, x);
#endif
#if NDK_LANES > 1
    else if (p.step == 2)
        V(add_spaced)(p, matrix, x);
#endif
    else
        for (int64_t i = 0; i < p.width; i++) EACH_LINE(p) x[place + i * p.step] += matrix[column + i];
}

/* Zeros the columns of `span`, which starts and ends between panels, in rows that are `stride` apart. */
NDK_FUNCTION void V(clear_columns)(float *matrix, int64_t rows, int64_t stride, ndk_span span) {
    vfloat zero = v_splat(0.0f);
    NDK_SETTLE(zero);
    for (int64_t row = 0; row < rows; row++)
        for (int64_t column = span.begin; column < span.end; column += NDK_PANEL) {
            NDK_UNROLL
            for (int v = 0; v < NDK_PANEL; v += NDK_LANES) v_store(matrix + row * stride + column + v, zero);
        }
}
