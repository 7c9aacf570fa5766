#include "pool.h"
#include "simd.h"
#include "sums.h"

typedef struct pool_job {
    const ndk_pool_shape *shape;
    int maximum;
    const float *x, *dy;
    float *out;
} pool_job;

typedef struct average_job {
    int64_t count, inner;
    const float *x;
    float *y;
} average_job;

typedef struct pool_window {
    ndk_span rows, columns; /* The taps that are inside the input. */
    int64_t corner;         /* The pixel of the first tap, wherever it is. */
} pool_window;

static inline pool_window window_at(const ndk_window *w, int64_t i, int64_t j) {
    const int64_t top = i * w->stride_h - w->pad_top, left = j * w->stride_w - w->pad_left;
    const pool_window at = {ndk_inside(top, w->dilation_h, w->kernel_h, w->in_h),
                            ndk_inside(left, w->dilation_w, w->kernel_w, w->in_w), top * w->in_w + left};
    return at;
}

static inline float divisor_at(const ndk_pool_shape *s, pool_window at, int64_t i, int64_t j) {
    const ndk_window *w = &s->window;
    if (s->count_padding) {
        at.rows =
            ndk_inside(i * w->stride_h, w->dilation_h, w->kernel_h, w->pad_top + w->in_h + s->pad_bottom);
        at.columns =
            ndk_inside(j * w->stride_w, w->dilation_w, w->kernel_w, w->pad_left + w->in_w + s->pad_right);
    }
    return (float)ndk_max(1, (at.rows.end - at.rows.begin) * (at.columns.end - at.columns.begin));
}

#include "pool.inc"
#if NDK_AVX2
#include "simd_avx2.h"

#include "pool.inc"
#endif

static void pool_by_lines(const ndk_context *context, const pool_job *job) {
    const ndk_pool_shape *s = job->shape;
    const ndk_window *w = &s->window;
    ndk_run_ranges(context, s->batch * w->out_h, w->out_w * s->channels * w->kernel_h, NDK_CHOOSE(pool_nhwc),
                   job);
}

static void pool_by_planes(const ndk_context *context, const pool_job *job, ndk_range_task task) {
    const ndk_pool_shape *s = job->shape;
    const ndk_window *w = &s->window;
    ndk_run_ranges(context, s->batch * s->channels, 2 * w->out_h * w->out_w * w->kernel_h * w->kernel_w, task,
                   job);
}

void ndk_max_pool_nhwc(const ndk_context *context, const ndk_pool_shape *shape, const float *x, float *y) {
    const pool_job job = {shape, 1, x, NULL, y};
    pool_by_lines(context, &job);
}

void ndk_average_pool_nhwc(const ndk_context *context, const ndk_pool_shape *shape, const float *x,
                           float *y) {
    const pool_job job = {shape, 0, x, NULL, y};
    pool_by_lines(context, &job);
}

void ndk_max_pool_nchw(const ndk_context *context, const ndk_pool_shape *shape, const float *x, float *y) {
    const pool_job job = {shape, 1, x, NULL, y};
    pool_by_planes(context, &job, NDK_CHOOSE(pool_nchw));
}

void ndk_average_pool_nchw(const ndk_context *context, const ndk_pool_shape *shape, const float *x,
                           float *y) {
    const pool_job job = {shape, 0, x, NULL, y};
    pool_by_planes(context, &job, NDK_CHOOSE(pool_nchw));
}

void ndk_max_pool_backward(const ndk_context *context, const ndk_pool_shape *shape, const float *x,
                           const float *dy, float *dx) {
    const pool_job job = {shape, 1, x, dy, dx};
    pool_by_planes(context, &job, NDK_CHOOSE(max_backward));
}

/* A few planes at a time share the work of placing each window. */
static void average_backward(const void *argument, int64_t begin, int64_t end) {
    const pool_job *job = argument;
    const ndk_window w = job->shape->window;
    const int64_t in_plane = w.in_h * w.in_w, out_plane = w.out_h * w.out_w;
    for (int64_t plane = begin; plane < end; plane += 4) {
        const int64_t count = ndk_min(4, end - plane);
        const float *dy = job->dy + plane * out_plane;
        float *dx = job->out + plane * in_plane;
        ndk_zero(dx, count * in_plane);
        for (int64_t i = 0; i < w.out_h; i++)
            for (int64_t j = 0; j < w.out_w; j++, dy++) {
                const pool_window at = window_at(&w, i, j);
                const float divisor = divisor_at(job->shape, at, i, j);
                for (int64_t lane = 0; lane < count; lane++) {
                    const float share = dy[lane * out_plane] / divisor;
                    EACH_TAP(at) dx[lane * in_plane + TAP_OFFSET(at)] += share;
                }
            }
    }
}

void ndk_average_pool_backward(const ndk_context *context, const ndk_pool_shape *shape, const float *dy,
                               float *dx) {
    const pool_job job = {shape, 0, NULL, dy, dx};
    pool_by_planes(context, &job, average_backward);
}

static void average_rows(const void *argument, int64_t begin, int64_t end) {
    const average_job *job = argument;
    for (int64_t row = begin; row < end; row++)
        job->y[row] = (float)(ndk_sum_rows(1, job->count, job->x + row * job->count, 0) / (double)job->count);
}

void ndk_global_average(const ndk_context *context, int64_t outer, int64_t count, int64_t inner,
                        const float *x, float *y) {
    const average_job job = {count, inner, x, y};
    if (inner == 1)
        ndk_run_ranges(context, outer, count, average_rows, &job);
    else
        ndk_run_ranges(context, outer * ndk_ceil_div(inner, NDK_PANEL), count * NDK_PANEL,
                       NDK_CHOOSE(average_columns), &job);
}
