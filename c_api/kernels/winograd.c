/* A task transforms the input of a block of tiles, and then, for a few output channels at a time, makes one
 * product for each point of the transform and transforms those back. */
#include "winograd.h"
#include "product.h"
#include "simd.h"
#include "transpose.h"

enum { WINOGRAD_TILES = 30, WINOGRAD_CHANNELS = 64 };

typedef struct winograd_job {
    const ndk_conv_shape *shape;
    int tile;
    int64_t down, across, tiles; /* Tiles in an image's column, in its row, and in the batch. */
    int64_t blocks, parts;       /* Blocks of tiles, and parts of the output channels. */
    /* In a worker's scratch, the floats between the inputs of two products, between their outputs, and in
     * all. */
    int64_t in_stride, out_stride, worker_floats;
    const float *x, *packed;
    float *y, *scratch;
    ndk_finish finish;
} winograd_job;

/* The first output of a tile. */
typedef struct winograd_place {
    int64_t image, top, left;
} winograd_place;

#include "winograd.inc"
#if NDK_AVX2
#include "simd_avx2.h"

#include "winograd.inc"
#endif

typedef struct winograd_weights {
    int tile;
    int64_t out_channels, in_channels;
    const float *weights;
    float *packed;
} winograd_weights;

static void transform_panels(const void *argument, int64_t begin, int64_t end) {
    const winograd_weights *job = argument;
    const int64_t inputs = job->in_channels;
    float kernels[NDK_PANEL * 9 * NDK_PANEL];
    for (int64_t o = begin * NDK_PANEL; o < end * NDK_PANEL; o += NDK_PANEL)
        for (int64_t i = 0; i < inputs; i += NDK_PANEL) {
            ndk_transpose_block(NDK_PANEL, NDK_PANEL * 9, job->weights + (o * inputs + i) * 9, inputs * 9,
                                kernels, NDK_PANEL);
            NDK_CHOOSE(transform_weights)
            (job->tile, NDK_PANEL, kernels, job->packed + o * inputs + i * NDK_PANEL,
             inputs * job->out_channels);
        }
}

void ndk_winograd_pack(const ndk_context *context, int tile, int64_t out_channels, int64_t in_channels,
                       const float *weights, float *packed) {
    const winograd_weights job = {tile, out_channels, in_channels, weights, packed};
    ndk_run_ranges(context, out_channels / NDK_PANEL, NDK_PANEL * in_channels * 16, transform_panels, &job);
}

static winograd_job plan_winograd(int threads, const ndk_conv_shape *s, int tile) {
    winograd_job job = {.shape = s, .tile = tile, .parts = 1};
    job.down = ndk_ceil_div(s->window.out_h, tile);
    job.across = ndk_ceil_div(s->window.out_w, tile);
    job.tiles = s->batch * job.down * job.across;
    if (job.tiles == 0 || s->out_channels == 0) return job;
    job.blocks = ndk_ceil_div(job.tiles, WINOGRAD_TILES);
    if (job.tiles >= 16 * (int64_t)threads)
        job.blocks = ndk_round_up(job.blocks, threads);
    else
        job.parts = ndk_min(ndk_ceil_div(threads, job.blocks), s->out_channels / NDK_PANEL);
    /* One more cache line keeps the matrices out of each other's cache sets. */
    const int64_t rows = ndk_ceil_div(job.tiles, job.blocks);
    job.in_stride = rows * s->in_channels | NDK_PANEL;
    job.out_stride = rows * ndk_min(s->out_channels, WINOGRAD_CHANNELS) | NDK_PANEL;
    job.worker_floats = (tile + 2) * (tile + 2) * (job.in_stride + job.out_stride);
    return job;
}

static winograd_place place_of(const winograd_job *job, int64_t index) {
    const int64_t line = index / job->across;
    const winograd_place place = {line / job->down, line % job->down * job->tile,
                                  index % job->across * job->tile};
    return place;
}

static void winograd_block(void *argument, int64_t index, int worker) {
    const winograd_job *job = argument;
    const int64_t inputs = job->shape->in_channels, outputs = job->shape->out_channels;
    const int64_t block = index / job->parts, part = index % job->parts,
                  points = (job->tile + 2) * (job->tile + 2);
    const int64_t first = ndk_cut(job->tiles, job->blocks, block);
    const int64_t rows = ndk_cut(job->tiles, job->blocks, block + 1) - first;
    const int64_t end = ndk_cut_panels(outputs, job->parts, part + 1);
    float *in = job->scratch + worker * job->worker_floats, *out = in + points * job->in_stride;
    for (int64_t row = 0; row < rows; row++)
        NDK_CHOOSE(transform_input)(job, place_of(job, first + row), in + row * inputs, job->in_stride);
    for (int64_t c = ndk_cut_panels(outputs, job->parts, part); c < end; c += WINOGRAD_CHANNELS) {
        const ndk_span span = {c, ndk_min(c + WINOGRAD_CHANNELS, end)};
        const int64_t width = span.end - c;
        ndk_product product = ndk_product_of(rows, width, inputs, in, inputs, NULL, out, width);
        product.streams_b = 1;
        for (int64_t point = 0; point < points; point++) {
            product.a = in + point * job->in_stride;
            product.b = job->packed + (point * outputs + c) * inputs;
            product.c = out + point * job->out_stride;
            product.upcoming =
                job->packed + (point + 1 < points ? (point + 1) * outputs + c : span.end) * inputs;
            ndk_multiply(&product);
        }
        for (int64_t row = 0; row < rows; row++) NDK_CHOOSE(transform_output)
        (job, place_of(job, first + row), span, out + row * width, job->out_stride);
    }
}

int64_t ndk_winograd_scratch(const ndk_context *context, const ndk_conv_shape *shape, int tile) {
    return ndk_threads(context) * plan_winograd(ndk_threads(context), shape, tile).worker_floats;
}

void ndk_winograd(const ndk_context *context, const ndk_conv_shape *shape, int tile, const float *x,
                  const float *packed, float *y, const ndk_epilogue *epilogue, float *scratch) {
    winograd_job job = plan_winograd(ndk_threads(context), shape, tile);
    job.x = x;
    job.packed = packed;
    job.y = y;
    job.scratch = scratch;
    job.finish = ndk_finish_of(epilogue);
    ndk_run(context, job.blocks * job.parts, winograd_block, &job);
}
