/* Pooling with one channel in each lane. In NHWC those are adjacent, and in NCHW a plane apart. */

#define EACH_TAP(at)                                                                                         \
    for (int64_t p = (at).rows.begin; p < (at).rows.end; p++)                                                \
        for (int64_t q = (at).columns.begin; q < (at).columns.end; q++)
#define TAP_OFFSET(at) ((at).corner + p * w.dilation_h * w.in_w + q * w.dilation_w)

NDK_INLINE vfloat V(max_or_nan)(vfloat most, vfloat x) { return v_select(x != x, x, v_max(x, most)); }

/* Pools one window. `maximum` and `nhwc` are constants, and so is `count` for all but the last channels. */
NDK_INLINE vfloat V(pool_window)(const int maximum, const int nhwc, const ndk_window w, pool_window at,
                                 const float *x, int64_t stride, int64_t count) {
    vfloat result = v_splat(maximum ? -INFINITY : 0.0f);
    EACH_TAP(at) {
        const vfloat tap = nhwc ? v_load_some(x + TAP_OFFSET(at) * stride, count)
                                : v_gather(x + TAP_OFFSET(at), stride, count);
        result = maximum ? V(max_or_nan)(result, tap) : result + tap;
    }
    return result;
}

NDK_INLINE void V(pool_lines)(const int maximum, const pool_job *job, int64_t begin, int64_t end) {
    const ndk_window w = job->shape->window;
    const int64_t channels = job->shape->channels;
    for (int64_t line = begin; line < end; line++) {
        const float *x = job->x + line / w.out_h * w.in_h * w.in_w * channels;
        const int64_t i = line % w.out_h;
        for (int64_t j = 0; j < w.out_w; j++) {
            const pool_window at = window_at(&w, i, j);
            const float divisor = maximum ? 1.0f : divisor_at(job->shape, at, i, j);
            float *y = job->out + (line * w.out_w + j) * channels;
            for (int64_t c = 0; c < channels; c += NDK_LANES) {
                const vfloat result = channels - c >= NDK_LANES
                                          ? V(pool_window)(maximum, 1, w, at, x + c, channels, NDK_LANES)
                                          : V(pool_window)(maximum, 1, w, at, x + c, channels, channels - c);
                v_store_some(y + c, maximum ? result : result / divisor, channels - c);
            }
        }
    }
}

NDK_FUNCTION void V(pool_nhwc)(const void *argument, int64_t begin, int64_t end) {
    const pool_job *job = argument;
    if (job->maximum)
        V(pool_lines)(1, job, begin, end);
    else
        V(pool_lines)(0, job, begin, end);
}

NDK_INLINE void V(pool_planes)(const int maximum, const pool_job *job, int64_t plane, int64_t count) {
    const ndk_window w = job->shape->window;
    const int64_t in_plane = w.in_h * w.in_w, out_plane = w.out_h * w.out_w;
    const float *x = job->x + plane * in_plane;
    float *y = job->out + plane * out_plane;
    for (int64_t i = 0; i < w.out_h; i++)
        for (int64_t j = 0; j < w.out_w; j++) {
            const pool_window at = window_at(&w, i, j);
            const vfloat result = V(pool_window)(maximum, 0, w, at, x, in_plane, count);
            v_scatter(y++, out_plane, maximum ? result : result / divisor_at(job->shape, at, i, j), count);
        }
}

NDK_FUNCTION void V(pool_nchw)(const void *argument, int64_t begin, int64_t end) {
    const pool_job *job = argument;
    for (int64_t plane = begin; plane < end; plane += NDK_LANES)
        if (end - plane < NDK_LANES)
            V(pool_planes)(job->maximum, job, plane, end - plane);
        else if (job->maximum)
            V(pool_planes)(1, job, plane, NDK_LANES);
        else
            V(pool_planes)(0, job, plane, NDK_LANES);
}

NDK_INLINE void V(route_gradients)(const pool_job *job, int64_t plane, int64_t count) {
    const ndk_window w = job->shape->window;
    const int64_t in_plane = w.in_h * w.in_w, out_plane = w.out_h * w.out_w;
    const float *x = job->x + plane * in_plane, *dy = job->dy + plane * out_plane;
    float *dx = job->out + plane * in_plane;
    ndk_zero(dx, count * in_plane);
    for (int64_t i = 0; i < w.out_h; i++)
        for (int64_t j = 0; j < w.out_w; j++, dy++) {
            const pool_window at = window_at(&w, i, j);
            if (at.rows.begin == at.rows.end || at.columns.begin == at.columns.end) continue;
            const vbits none = v_to_bits(v_splat(0.0f));
            vbits best_p = none + (uint32_t)at.rows.begin, best_q = none + (uint32_t)at.columns.begin;
            vfloat most = v_splat(-INFINITY);
            EACH_TAP(at) {
                const vfloat tap = v_gather(x + TAP_OFFSET(at), in_plane, count);
                const vbits wins = v_mask((tap > most) | (tap != tap));
                best_p ^= wins & (best_p ^ (uint32_t)p);
                best_q ^= wins & (best_q ^ (uint32_t)q);
                most = V(max_or_nan)(most, tap);
            }
            uint32_t rows[NDK_LANES], columns[NDK_LANES];
            memcpy(rows, &best_p, sizeof rows);
            memcpy(columns, &best_q, sizeof columns);
            for (int64_t lane = 0; lane < count; lane++) {
                const int64_t p = rows[lane], q = columns[lane];
                dx[lane * in_plane + TAP_OFFSET(at)] += dy[lane * out_plane];
            }
        }
}

NDK_FUNCTION void V(max_backward)(const void *argument, int64_t begin, int64_t end) {
    for (int64_t plane = begin; plane < end; plane += NDK_LANES)
        if (end - plane < NDK_LANES)
            V(route_gradients)(argument, plane, end - plane);
        else
            V(route_gradients)(argument, plane, NDK_LANES);
}

/* An item is one panel of the inner axis, which is summed a strip of rows at a time. */
NDK_FUNCTION void V(average_columns)(const void *argument, int64_t begin, int64_t end) {
    const average_job *job = argument;
    const int64_t inner = job->inner, panels = ndk_ceil_div(inner, NDK_PANEL);
    for (int64_t item = begin; item < end; item++) {
        const int64_t outer = item / panels, first = item % panels * NDK_PANEL;
        for (int64_t column = first; column < ndk_min(first + NDK_PANEL, inner); column += NDK_LANES) {
            const float *x = job->x + outer * job->count * inner + column;
            vfloat total = v_splat(0.0f);
            for (int64_t row = 0; row < job->count;) {
                vfloat sum = v_splat(0.0f);
                for (const int64_t stop = ndk_min(row + 256, job->count); row < stop; row++)
                    sum += v_load_some(x + row * inner, inner - column);
                total += sum;
            }
            v_store_some(job->y + outer * inner + column, total / (float)job->count, inner - column);
        }
    }
}
