/* Pooling with one channel in each lane. In NHWC those are adjacent, and in NCHW a plane apart. */

#define EACH_TAP(at)                                                                                         \
    for (int64_t p = (at).rows.begin; p < (at).rows.end; p++)                                                \
        for (int64_t q = (at).columns.begin; q < (at).columns.end; q++)
#define TAP_OFFSET(at) ((at).corner + p * w.dilation_h * w.in_w + q * w.dilation_w)

NDK_INLINE vfloat V(max_or_nan)(vfloat most, vfloat x) { return v_select(x != x, x, v_max(x, most)); }

NDK_INLINE vbits V(beats)(vfloat x, vfloat most) { return v_mask((x > most) | (x != x)); }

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
            const int64_t first =
                at.corner + at.rows.begin * w.dilation_h * w.in_w + at.columns.begin * w.dilation_w;
            vbits best = v_to_bits(v_splat(0.0f));
            vfloat most = v_splat(-INFINITY);
            EACH_TAP(at) {
                const vfloat tap = v_gather(x + TAP_OFFSET(at), in_plane, count);
                best ^= V(beats)(tap, most) & (best ^ (uint32_t)(TAP_OFFSET(at) - first));
                most = V(max_or_nan)(most, tap);
            }
            uint32_t offsets[NDK_LANES];
            memcpy(offsets, &best, sizeof offsets);
            for (int64_t lane = 0; lane < count; lane++)
                dx[lane * in_plane + first + offsets[lane]] += dy[lane * out_plane];
        }
}

#if NDK_LANES > 1
/* The gradient for windows of 2 x 2 that tile a plane, each in a pair of lanes. Lines are a vector wide or
 * more. */
NDK_INLINE void V(route_quads)(const ndk_window w, const float *x, const float *dy, float *dx) {
#if NDK_LANES == 8
#define PAIRS(v, i) v_shuffle(v, v, i, i, i + 2, i + 2, i + 4, i + 4, i + 6, i + 6)
#define DOUBLED(from) v_shuffle(NDK_WIDEN(v_load_4(from)), v_splat(0.0f), 0, 0, 1, 1, 2, 2, 3, 3)
    const vbits left = {~0u, 0, ~0u, 0, ~0u, 0, ~0u, 0};
#else
#define PAIRS(v, i) v_shuffle(v, v, i, i, i + 2, i + 2)
#define DOUBLED(from) ((vfloat){(from)[0], (from)[0], (from)[1], (from)[1]})
    const vbits left = {~0u, 0, ~0u, 0};
#endif
    if (w.in_h > 2 * w.out_h || w.in_w > 2 * w.out_w) ndk_zero(dx, w.in_h * w.in_w);
    for (int64_t i = 0; i < w.out_h; i++)
        for (int64_t next = 0; next < w.out_w; next += NDK_LANES / 2) {
            const int64_t j = ndk_min(next, w.out_w - NDK_LANES / 2), at = 2 * (i * w.in_w + j);
            const vfloat upper = v_load(x + at), lower = v_load(x + at + w.in_w);
            const vfloat a = PAIRS(upper, 0), b = PAIRS(upper, 1), c = PAIRS(lower, 0), d = PAIRS(lower, 1);
            const vbits goes_down = V(beats)(V(max_or_nan)(c, d), V(max_or_nan)(a, b));
            const vbits gradient = v_to_bits(DOUBLED(dy + i * w.out_w + j));
            v_store(dx + at, v_from_bits(gradient & ~goes_down & (left ^ V(beats)(b, a))));
            v_store(dx + at + w.in_w, v_from_bits(gradient & goes_down & (left ^ V(beats)(d, c))));
        }
#undef PAIRS
#undef DOUBLED
}

NDK_INLINE int V(is_quads)(const ndk_window *w) {
    return w->kernel_h == 2 && w->kernel_w == 2 && w->stride_h == 2 && w->stride_w == 2 &&
           w->dilation_h == 1 && w->dilation_w == 1 && w->pad_top == 0 && w->pad_left == 0 &&
           2 * w->out_h <= w->in_h && 2 * w->out_w <= w->in_w && 2 * w->out_w >= NDK_LANES;
}
#endif

NDK_FUNCTION void V(max_backward)(const void *argument, int64_t begin, int64_t end) {
#if NDK_LANES > 1
    const pool_job *job = argument;
    const ndk_window w = job->shape->window;
    if (V(is_quads)(&w)) {
        for (int64_t plane = begin; plane < end; plane++) V(route_quads)
        (w, job->x + plane * w.in_h * w.in_w, job->dy + plane * w.out_h * w.out_w,
         job->out + plane * w.in_h * w.in_w);
        return;
    }
#endif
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
