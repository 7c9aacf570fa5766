/* Moving runs of floats. The last vector of a run overlaps the one before it, so nothing is read or written
 * beyond the run. */

NDK_INLINE void V(copy_run)(float *to, const float *from, int64_t count) {
    if (count >= NDK_LANES) {
        for (int64_t i = 0; i < count - NDK_LANES; i += NDK_LANES) {
            vfloat x = v_load(from + i);
            NDK_SETTLE(x);
            v_store(to + i, x);
        }
        v_store(to + count - NDK_LANES, v_load(from + count - NDK_LANES));
        return;
    }
#if NDK_LANES == 8
    if (count >= 4) {
        v_store_4(to, v_load_4(from));
        v_store_4(to + count - 4, v_load_4(from + count - 4));
        return;
    }
#endif
    to[0] = from[0];
    to[count / 2] = from[count / 2];
    to[count - 1] = from[count - 1];
}

NDK_INLINE void V(add_run)(float *to, const float *from, int64_t count) {
    if (count >= NDK_LANES) {
        const vfloat last = v_load(to + count - NDK_LANES) + v_load(from + count - NDK_LANES);
        for (int64_t i = 0; i < count - NDK_LANES; i += NDK_LANES)
            v_store(to + i, v_load(to + i) + v_load(from + i));
        v_store(to + count - NDK_LANES, last);
        return;
    }
#if NDK_LANES == 8
    if (count >= 4) {
        const vfloat_4 last = v_load_4(to + count - 4) + v_load_4(from + count - 4);
        v_store_4(to, v_load_4(to) + v_load_4(from));
        v_store_4(to + count - 4, last);
        return;
    }
#endif
    for (int64_t i = 0; i < count; i++) to[i] += from[i];
}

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

NDK_INLINE void V(copy_spaced)(float *to, const float *from, int64_t count, int64_t step) {
    if (step == 2 && count >= NDK_LANES) {
        for (int64_t i = 0; i < count - NDK_LANES; i += NDK_LANES)
            v_store(to + i, V(v_load_even)(from + 2 * i));
        v_store(to + count - NDK_LANES, V(v_load_even)(from + 2 * (count - NDK_LANES)));
        return;
    }
#if NDK_LANES == 8
    if (step == 2 && count >= 4) {
        v_store_4(to, v_load_even_4(from));
        v_store_4(to + count - 4, v_load_even_4(from + 2 * (count - 4)));
        return;
    }
#endif
    for (int64_t i = 0; i < count; i++) to[i] = from[i * step];
}

NDK_FUNCTION void V(unfold_runs)(const run_list *list, const float *x, float *row) {
    const run *end = list->runs + list->count;
    const int64_t step = list->step;
    for (int64_t channel = 0; channel < list->channels; channel++) {
        const float *from = x + channel * list->plane;
        float *to = row + channel * list->row_stride;
        if (step == 1)
            for (const run *r = list->runs; r < end; r++)
                V(copy_run)(to + r->column, from + r->place, r->count);
        else
            for (const run *r = list->runs; r < end; r++)
                V(copy_spaced)(to + r->column, from + r->place, r->count, step);
    }
}

NDK_FUNCTION void V(fold_runs)(const run_list *list, const float *row, float *x) {
    const run *end = list->runs + list->count;
    const int64_t step = list->step;
    for (int64_t channel = 0; channel < list->channels; channel++) {
        const float *from = row + channel * list->row_stride;
        float *to = x + channel * list->plane;
        if (step == 1)
            for (const run *r = list->runs; r < end; r++)
                V(add_run)(to + r->place, from + r->column, r->count);
        else
            for (const run *r = list->runs; r < end; r++)
                for (int64_t i = 0; i < r->count; i++) to[r->place + i * step] += from[r->column + i];
    }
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
