/* Adjacent output pixels with the same taps, for some vectors of channels. `pixels` and `vectors` are
 * constants, and the last vector has `count` channels or more. */
NDK_INLINE void V(depthwise_tile)(const int pixels, const int vectors, const depthwise_job *job,
                                  const depthwise_pixel *first, int64_t channel, int64_t count) {
#define EACH_CHANNEL NDK_UNROLL for (int v = 0; v < vectors; v++)
#define EACH_PIXEL NDK_UNROLL for (int i = 0; i < pixels; i++)
#define OUTPUT (first->out + i * channels + channel + v * NDK_LANES)
    const ndk_window *w = &job->shape->window;
    const ndk_finish finish = job->finish;
    const int64_t channels = job->shape->in_channels, step = w->dilation_w * channels,
                  next = w->stride_w * channels;
    const ndk_span rows = first->rows, columns = first->columns;
    const float *x = job->x;
    vfloat sums[DEPTHWISE_PIXELS][4];
    EACH_CHANNEL {
        const vfloat bias =
            finish.bias ? v_load_some(finish.bias + channel + v * NDK_LANES, count) : v_splat(0.0f);
        EACH_PIXEL sums[i][v] = bias;
    }
    for (int64_t p = rows.begin; p < rows.end; p++) {
        int64_t at = first->corner + p * w->dilation_h * w->in_w * channels + columns.begin * step + channel;
        int64_t tap = (p * w->kernel_w + columns.begin) * channels + channel;
        for (int64_t q = columns.begin; q < columns.end; q++, at += step, tap += channels) EACH_CHANNEL {
                const vfloat weight = v_load_some(job->weights + tap + v * NDK_LANES, count);
                EACH_PIXEL sums[i][v] =
                    v_fma(v_load_some(x + at + i * next + v * NDK_LANES, count), weight, sums[i][v]);
            }
    }
    if (finish.residual) EACH_PIXEL EACH_CHANNEL sums[i][v] += v_load_some(finish.residual + OUTPUT, count);
    if (finish.clamps)
        EACH_PIXEL EACH_CHANNEL sums[i][v] =
            v_min(v_splat(finish.high), v_max(v_splat(finish.low), sums[i][v]));
    EACH_PIXEL EACH_CHANNEL v_store_some(job->y + OUTPUT, sums[i][v], count);
}

NDK_INLINE void V(depthwise_pixels)(const int pixels, const int vectors, const depthwise_job *job,
                                    const depthwise_pixel *first) {
    const int64_t channels = job->shape->in_channels;
    int64_t c = 0;
    for (; c + vectors * NDK_LANES <= channels; c += vectors * NDK_LANES)
        V(depthwise_tile)(pixels, vectors, job, first, c, NDK_LANES);
    for (; c < channels; c += NDK_LANES) V(depthwise_tile)(pixels, 1, job, first, c, channels - c);
}

NDK_FUNCTION void V(depthwise_lines)(const void *argument, int64_t begin, int64_t end) {
    const depthwise_job *job = argument;
    const ndk_window *w = &job->shape->window;
    const int64_t channels = job->shape->in_channels, line_floats = w->out_w * channels;
    const int64_t reach = (DEPTHWISE_PIXELS - 1) * w->stride_w + (w->kernel_w - 1) * w->dilation_w;
    for (int64_t line = begin; line < end; line++) {
        const int64_t image = line / w->out_h, top = line % w->out_h * w->stride_h - w->pad_top;
        const ndk_span rows = ndk_inside(top, w->dilation_h, w->kernel_h, w->in_h);
        for (int64_t j = 0; j < w->out_w;) {
            const int64_t left = j * w->stride_w - w->pad_left;
            const depthwise_pixel first = {rows, ndk_inside(left, w->dilation_w, w->kernel_w, w->in_w),
                                           ((image * w->in_h + top) * w->in_w + left) * channels,
                                           line * line_floats + j * channels};
            if (left >= 0 && left + reach < w->in_w && j + DEPTHWISE_PIXELS <= w->out_w) {
                V(depthwise_pixels)(DEPTHWISE_PIXELS, 2, job, &first);
                j += DEPTHWISE_PIXELS;
            } else {
                V(depthwise_pixels)(1, 4, job, &first);
                j++;
            }
        }
        if (job->finish.afterwards)
            ndk_activate_rows(job->finish.afterwards, 1, line_floats, job->y + line * line_floats, 0);
    }
}
