/* One output pixel, for `vectors` (a constant) vectors of channels, of which the last has `count` or more. */
NDK_INLINE void V(depthwise_channels)(const int vectors, const depthwise_job *job,
                                      const depthwise_pixel *pixel, int64_t channel, int64_t count) {
#define EACH_CHANNEL NDK_UNROLL for (int v = 0; v < vectors; v++)
    const ndk_window *w = &job->shape->window;
    const ndk_finish *finish = &job->finish;
    const int64_t channels = job->shape->in_channels, step = w->dilation_w * channels;
    vfloat sums[DEPTHWISE_VECTORS];
    EACH_CHANNEL sums[v] =
        finish->bias ? v_load_some(finish->bias + channel + v * NDK_LANES, count) : v_splat(0.0f);
    for (int64_t p = pixel->rows.begin; p < pixel->rows.end; p++) {
        int64_t at =
            pixel->corner + p * w->dilation_h * w->in_w * channels + pixel->columns.begin * step + channel;
        const float *weights = job->weights + (p * w->kernel_w + pixel->columns.begin) * channels + channel;
        for (int64_t q = pixel->columns.begin; q < pixel->columns.end; q++, at += step, weights += channels)
            EACH_CHANNEL sums[v] = v_fma(v_load_some(job->x + at + v * NDK_LANES, count),
                                         v_load_some(weights + v * NDK_LANES, count), sums[v]);
    }
    const int64_t out = pixel->out + channel;
    if (finish->residual) EACH_CHANNEL sums[v] += v_load_some(finish->residual + out + v * NDK_LANES, count);
    if (finish->clamps)
        EACH_CHANNEL sums[v] = v_min(v_splat(finish->high), v_max(v_splat(finish->low), sums[v]));
    EACH_CHANNEL v_store_some(job->y + out + v * NDK_LANES, sums[v], count);
}

NDK_FUNCTION void V(depthwise_lines)(const void *argument, int64_t begin, int64_t end) {
    const depthwise_job *job = argument;
    const ndk_window *w = &job->shape->window;
    const int64_t channels = job->shape->in_channels, line_floats = w->out_w * channels;
    for (int64_t line = begin; line < end; line++) {
        const int64_t image = line / w->out_h, top = line % w->out_h * w->stride_h - w->pad_top;
        const ndk_span rows = ndk_inside(top, w->dilation_h, w->kernel_h, w->in_h);
        for (int64_t j = 0; j < w->out_w; j++) {
            const int64_t left = j * w->stride_w - w->pad_left;
            const depthwise_pixel pixel = {rows, ndk_inside(left, w->dilation_w, w->kernel_w, w->in_w),
                                           ((image * w->in_h + top) * w->in_w + left) * channels,
                                           line * line_floats + j * channels};
            int64_t c = 0;
            for (; c + DEPTHWISE_VECTORS * NDK_LANES <= channels; c += DEPTHWISE_VECTORS * NDK_LANES)
                V(depthwise_channels)(DEPTHWISE_VECTORS, job, &pixel, c, NDK_LANES);
            for (; c + 4 * NDK_LANES <= channels; c += 4 * NDK_LANES)
                V(depthwise_channels)(4, job, &pixel, c, NDK_LANES);
            for (; c + 2 * NDK_LANES <= channels; c += 2 * NDK_LANES)
                V(depthwise_channels)(2, job, &pixel, c, NDK_LANES);
            for (; c < channels; c += NDK_LANES) V(depthwise_channels)(1, job, &pixel, c, channels - c);
        }
        if (job->finish.afterwards)
            ndk_activate_rows(job->finish.afterwards, 1, line_floats, job->y + line * line_floats, 0);
    }
}
