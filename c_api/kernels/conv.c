/* The convolution is one product whose A is read straight from the padded input: a table gives each output
 * pixel's corner, and another each tap's distance from it. */
#include "conv.h"
#include "gemm.h"
#include "product.h"

typedef struct conv_job {
    const ndk_conv_shape *shape;
    int64_t height, width; /* Of the input that the product reads. */
    const float *x;
    float *padded;
    ndk_product group;
    ndk_blocks blocks;
} conv_job;

static int64_t reach_h(const ndk_window *w) {
    return (w->out_h - 1) * w->stride_h + (w->kernel_h - 1) * w->dilation_h + 1;
}

static int64_t reach_w(const ndk_window *w) {
    return (w->out_w - 1) * w->stride_w + (w->kernel_w - 1) * w->dilation_w + 1;
}

static int reads_padding(const ndk_window *w) {
    return w->pad_top > 0 || w->pad_left > 0 || reach_h(w) > w->in_h || reach_w(w) > w->in_w;
}

/* The floats that the table of taps takes, at the start of the scratch. */
static int64_t table_floats(const ndk_conv_shape *s) {
    const int64_t taps = s->window.kernel_h * s->window.kernel_w;
    return taps == 1 ? 0 : ndk_round_up(2 * taps * (s->in_channels / s->groups), NDK_PANEL);
}

int64_t ndk_conv_scratch(const ndk_context *context, const ndk_conv_shape *shape) {
    const ndk_window *w = &shape->window;
    (void)context;
    if (w->out_h == 0 || w->out_w == 0) return 0;
    return table_floats(shape) +
           (reads_padding(w) ? shape->batch * reach_h(w) * reach_w(w) * shape->in_channels : 0);
}

static void pad_lines(const void *argument, int64_t begin, int64_t end) {
    const conv_job *job = argument;
    const ndk_window *w = &job->shape->window;
    const int64_t channels = job->shape->in_channels;
    const ndk_span inside = ndk_inside(-w->pad_left, 1, job->width, w->in_w);
    for (int64_t line = begin; line < end; line++) {
        const int64_t image = line / job->height, i = line % job->height - w->pad_top;
        float *to = job->padded + line * job->width * channels;
        if (i < 0 || i >= w->in_h) {
            ndk_zero(to, job->width * channels);
            continue;
        }
        ndk_zero(to, inside.begin * channels);
        ndk_copy(to + inside.begin * channels, job->x + (image * w->in_h + i) * w->in_w * channels,
                 (inside.end - inside.begin) * channels);
        ndk_zero(to + inside.end * channels, (job->width - inside.end) * channels);
    }
}

static void list_taps(const conv_job *job, int64_t *taps) {
    const ndk_conv_shape *s = job->shape;
    const ndk_window *w = &s->window;
    const int64_t channels = s->in_channels / s->groups;
    for (int64_t p = 0; p < w->kernel_h; p++)
        for (int64_t q = 0; q < w->kernel_w; q++) {
            const int64_t pixel = (p * w->dilation_h * job->width + q * w->dilation_w) * s->in_channels;
            for (int64_t channel = 0; channel < channels; channel++) *taps++ = pixel + channel;
        }
}

static void list_corners(const conv_job *job, int64_t first, int64_t count, int64_t *corners) {
    const ndk_window *w = &job->shape->window;
    int64_t j = first % w->out_w, i = first / w->out_w % w->out_h, image = first / w->out_w / w->out_h;
    for (int64_t pixel = 0; pixel < count; pixel++) {
        corners[pixel] = ((image * job->height + i * w->stride_h) * job->width + j * w->stride_w) *
                         job->shape->in_channels;
        if (++j < w->out_w) continue;
        j = 0;
        if (++i < w->out_h) continue;
        i = 0;
        image++;
    }
}

static void conv_block(void *argument, int64_t index, int worker) {
    const conv_job *job = argument;
    const ndk_conv_shape *s = job->shape;
    const int64_t outputs = job->group.n;
    int64_t first, corners[NDK_BLOCK_ROWS];
    ndk_product block = ndk_block_of(&job->group, &job->blocks, index, &first);
    (void)worker;
    list_corners(job, first, block.m, corners);
    block.rows = corners;
    for (int64_t group = 0; group < s->groups; group++) {
        ndk_product part = block;
        part.a += group * (s->in_channels / s->groups);
        part.b += group * NDK_PACKED_SIZE(part.k, outputs);
        part.c += group * outputs;
        part.finish.bias = ndk_at(block.finish.bias, group * outputs);
        part.finish.residual = ndk_at(block.finish.residual, group * outputs);
        ndk_multiply(&part);
    }
}

void ndk_conv(const ndk_context *context, const ndk_conv_shape *shape, const float *x, const float *packed,
              float *y, const ndk_epilogue *epilogue, float *scratch) {
    const ndk_window *w = &shape->window;
    const int64_t m = shape->batch * w->out_h * w->out_w, n = shape->out_channels / shape->groups;
    const int64_t k = w->kernel_h * w->kernel_w * (shape->in_channels / shape->groups);
    if (m == 0 || n == 0) return;
    context = ndk_for_work(context, (double)m * (double)shape->out_channels * (double)k);
    const int64_t fresh =
        ndk_min(w->stride_h, w->kernel_h) * ndk_min(w->stride_w, w->kernel_w) * shape->in_channels;
    conv_job job = {.shape = shape,
                    .height = w->in_h,
                    .width = w->in_w,
                    .x = x,
                    .group = ndk_product_of(m, n, k, x, 0, packed, y, shape->out_channels),
                    .blocks = ndk_plan_blocks(ndk_threads(context), m, n, k, fresh)};
    job.group.finish = ndk_finish_of(epilogue);
    if (reads_padding(w)) {
        job.height = reach_h(w);
        job.width = reach_w(w);
        job.group.a = job.padded = scratch + table_floats(shape);
        ndk_run_ranges(context, shape->batch * job.height, job.width * shape->in_channels, pad_lines, &job);
    }
    if (table_floats(shape) > 0) {
        int64_t *taps = (int64_t *)(void *)scratch;
        list_taps(&job, taps);
        job.group.taps = taps;
    }
    ndk_run(context, job.blocks.down * job.blocks.across, conv_block, &job);
}
