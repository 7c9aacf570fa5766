/* Winograd's transforms, on a vector of channels at a time. `tile` is a constant in the inline functions.
 * Tile 2 evaluates at 0, 1, -1 and infinity. Tile 4 evaluates at 0, A, -A, B, -B and infinity, which round
 * less than the usual 1 and 2. */

#define POINT_A 0.625f
#define POINT_B 1.5f
#define SQUARE_A (POINT_A * POINT_A)
#define SQUARE_B (POINT_B * POINT_B)
#define UP_TO(i, count) NDK_UNROLL for (int i = 0; i < (count); i++)

NDK_INLINE vfloat V(add_times)(vfloat sum, float factor, vfloat x) { return v_fma(v_splat(factor), x, sum); }

NDK_INLINE void V(input_line)(const int tile, const vfloat *d, vfloat *out) {
    if (tile == 2) {
        out[0] = d[0] - d[2];
        out[1] = d[1] + d[2];
        out[2] = d[2] - d[1];
        out[3] = d[3] - d[1];
        return;
    }
    const vfloat even_a = V(add_times)(d[4], -SQUARE_B, d[2]), odd_a = V(add_times)(d[3], -SQUARE_B, d[1]);
    const vfloat even_b = V(add_times)(d[4], -SQUARE_A, d[2]), odd_b = V(add_times)(d[3], -SQUARE_A, d[1]);
    out[0] = V(add_times)(V(add_times)(d[4], -(SQUARE_A + SQUARE_B), d[2]), SQUARE_A * SQUARE_B, d[0]);
    out[1] = V(add_times)(even_a, POINT_A, odd_a);
    out[2] = V(add_times)(even_a, -POINT_A, odd_a);
    out[3] = V(add_times)(even_b, POINT_B, odd_b);
    out[4] = V(add_times)(even_b, -POINT_B, odd_b);
    out[5] = V(add_times)(V(add_times)(d[5], -(SQUARE_A + SQUARE_B), d[3]), SQUARE_A * SQUARE_B, d[1]);
}

NDK_INLINE void V(output_line)(const int tile, const vfloat *m, vfloat *out) {
    const vfloat even_a = m[1] + m[2], odd_a = m[1] - m[2];
    if (tile == 2) {
        out[0] = m[0] + even_a;
        out[1] = odd_a + m[3];
        return;
    }
    const vfloat even_b = m[3] + m[4], odd_b = m[3] - m[4];
    out[0] = m[0] + even_a + even_b;
    out[1] = V(add_times)(odd_a * POINT_A, POINT_B, odd_b);
    out[2] = V(add_times)(even_a * SQUARE_A, SQUARE_B, even_b);
    out[3] = V(add_times)(V(add_times)(m[5], SQUARE_A * POINT_A, odd_a), SQUARE_B * POINT_B, odd_b);
}

NDK_INLINE void V(weights_line)(const int tile, const vfloat *g, vfloat *out) {
    if (tile == 2) {
        out[0] = g[0];
        out[1] = (g[0] + g[2] + g[1]) * 0.5f;
        out[2] = (g[0] + g[2] - g[1]) * 0.5f;
        out[3] = g[2];
        return;
    }
    const float scale_a = 1.0f / (2.0f * SQUARE_A * (SQUARE_A - SQUARE_B));
    const float scale_b = 1.0f / (2.0f * SQUARE_B * (SQUARE_B - SQUARE_A));
    const vfloat even_a = V(add_times)(g[0], SQUARE_A, g[2]), even_b = V(add_times)(g[0], SQUARE_B, g[2]);
    out[0] = g[0] * (1.0f / (SQUARE_A * SQUARE_B));
    out[1] = V(add_times)(even_a, POINT_A, g[1]) * scale_a;
    out[2] = V(add_times)(even_a, -POINT_A, g[1]) * scale_a;
    out[3] = V(add_times)(even_b, POINT_B, g[1]) * scale_b;
    out[4] = V(add_times)(even_b, -POINT_B, g[1]) * scale_b;
    out[5] = g[2];
}

/* Transforms the input of one tile into a row of each of the matrices, which are `stride` apart. */
NDK_INLINE void V(input_tile)(const int tile, const winograd_job *job, winograd_place at, float *to,
                              int64_t stride) {
    const ndk_window *w = &job->shape->window;
    const int64_t channels = job->shape->in_channels, top = at.top - w->pad_top, left = at.left - w->pad_left;
    const int64_t line = w->in_w * channels, corner = (at.image * w->in_h + top) * line + left * channels;
    const ndk_span rows = ndk_inside(top, 1, tile + 2, w->in_h),
                   columns = ndk_inside(left, 1, tile + 2, w->in_w);
    const float *x = job->x;
    /* Both passes cover a whole cache line before they move on. */
    for (int64_t c = 0; c < channels; c += NDK_PANEL) {
        float half[6][6][NDK_PANEL];
        vfloat d[6], out[6];
        for (int j = 0; j < tile + 2; j++)
            for (int v = 0; v < NDK_PANEL; v += NDK_LANES) {
                const int64_t first = corner + j * channels + c + v;
                if (j < columns.begin || j >= columns.end)
                    UP_TO(i, tile + 2) d[i] = v_splat(0.0f);
                else if (rows.end - rows.begin == tile + 2)
                    UP_TO(i, tile + 2) d[i] = v_load(x + first + i * line);
                else
                    UP_TO(i, tile + 2)
                d[i] = i >= rows.begin && i < rows.end ? v_load(x + (first + i * line)) : v_splat(0.0f);
                V(input_line)(tile, d, out);
                UP_TO(i, tile + 2) v_store(&half[i][j][v], out[i]);
            }
        for (int i = 0; i < tile + 2; i++)
            for (int v = 0; v < NDK_PANEL; v += NDK_LANES) {
                UP_TO(j, tile + 2) d[j] = v_load(&half[i][j][v]);
                V(input_line)(tile, d, out);
                UP_TO(j, tile + 2) v_store(to + (i * (tile + 2) + j) * stride + c + v, out[j]);
            }
    }
}

/* Turns a row of each product into the outputs of one tile, for the channels of `span`. */
NDK_INLINE void V(output_tile)(const int tile, const winograd_job *job, winograd_place at, ndk_span span,
                               const float *from, int64_t stride) {
    const ndk_window *w = &job->shape->window;
    const ndk_finish finish = job->finish;
    const int64_t channels = job->shape->out_channels, line = w->out_w * channels;
    const int64_t corner = (at.image * w->out_h + at.top) * line + at.left * channels;
    const int64_t height = ndk_min(tile, w->out_h - at.top), width = ndk_min(tile, w->out_w - at.left);
    float *y = job->y;
    for (int64_t c = span.begin; c < span.end; c += NDK_PANEL, from += NDK_PANEL) {
        float half[4][6][NDK_PANEL];
        vfloat m[6], out[4];
        for (int j = 0; j < tile + 2; j++)
            for (int v = 0; v < NDK_PANEL; v += NDK_LANES) {
                UP_TO(i, tile + 2) m[i] = v_load(from + (i * (tile + 2) + j) * stride + v);
                V(output_line)(tile, m, out);
                UP_TO(i, tile) v_store(&half[i][j][v], out[i]);
            }
        for (int i = 0; i < height; i++)
            for (int v = 0; v < NDK_PANEL; v += NDK_LANES) {
                const vfloat bias = finish.bias ? v_load(finish.bias + c + v) : v_splat(0.0f);
                UP_TO(j, tile + 2) m[j] = v_load(&half[i][j][v]);
                V(output_line)(tile, m, out);
                UP_TO(j, tile) {
                    const int64_t place = corner + i * line + j * channels + c + v;
                    if (j >= width) continue;
                    vfloat sum = out[j] + bias;
                    if (finish.residual) sum += v_load(finish.residual + place);
                    v_store(y + place, v_min(v_splat(finish.high), v_max(v_splat(finish.low), sum)));
                }
            }
    }
    for (int i = 0; finish.afterwards && i < height; i++)
        ndk_activate_rows(finish.afterwards, width, span.end - span.begin, y + corner + i * line + span.begin,
                          channels);
}

/* Transforms `count` kernels, each [9][16], into rows of a panel of each of the matrices. */
NDK_INLINE void V(weights_tile)(const int tile, int64_t count, const float *from, float *to, int64_t stride) {
    for (int64_t kernel = 0; kernel < count; kernel++, from += 9 * NDK_PANEL, to += NDK_PANEL) {
        float half[6][3][NDK_PANEL];
        vfloat g[3], out[6];
        for (int j = 0; j < 3; j++)
            for (int v = 0; v < NDK_PANEL; v += NDK_LANES) {
                UP_TO(i, 3) g[i] = v_load(from + (3 * i + j) * NDK_PANEL + v);
                V(weights_line)(tile, g, out);
                UP_TO(i, tile + 2) v_store(&half[i][j][v], out[i]);
            }
        for (int i = 0; i < tile + 2; i++)
            for (int v = 0; v < NDK_PANEL; v += NDK_LANES) {
                UP_TO(j, 3) g[j] = v_load(&half[i][j][v]);
                V(weights_line)(tile, g, out);
                UP_TO(j, tile + 2) v_store(to + (i * (tile + 2) + j) * stride + v, out[j]);
            }
    }
}

NDK_FUNCTION void V(transform_input)(const winograd_job *job, winograd_place at, float *to, int64_t stride) {
    if (job->tile == 2)
        V(input_tile)(2, job, at, to, stride);
    else
        V(input_tile)(4, job, at, to, stride);
}

NDK_FUNCTION void V(transform_output)(const winograd_job *job, winograd_place at, ndk_span span,
                                      const float *from, int64_t stride) {
    if (job->tile == 2)
        V(output_tile)(2, job, at, span, from, stride);
    else
        V(output_tile)(4, job, at, span, from, stride);
}

NDK_FUNCTION void V(transform_weights)(int tile, int64_t count, const float *from, float *to,
                                       int64_t stride) {
    if (tile == 2)
        V(weights_tile)(2, count, from, to, stride);
    else
        V(weights_tile)(4, count, from, to, stride);
}
