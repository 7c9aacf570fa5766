/* dW' = X dY', summed over blocks of unfolded windows X. Small weights have several partial sums, so that
 * threads can share out the pixels. Their number depends only on the shape. */
#include "conv_sizes.h"
#include "conv_train.h"
#include "dots.h"
#include "product.h"
#include "sums.h"
#include "transpose.h"
#include "unfold.h"

enum { UNFOLD_ROWS = 96, OUTPUTS_AT_ONCE = 256, FEW_OUTPUTS = 12, MOST_SUMS = 16, SUMS_FLOATS = 524288 };

typedef struct weights_job {
    const ndk_conv_shape *shape;
    ndk_conv_sizes sizes;
    ndk_pixel_blocks blocks;
    int by_dots;                              /* If so, the sums are of dW rather than dW'. */
    int64_t chunk, sums, in_parts, out_parts; /* `chunk` is the input channels in one product. */
    int64_t sum_floats, matrix_floats, worker_floats;
    const float *x, *dy;
    float *dbias, *scratch;
} weights_job;

static weights_job plan_weights(const ndk_context *context, const ndk_conv_shape *s) {
    weights_job job = {.shape = s, .sizes = ndk_conv_sizes_of(s)};
    const ndk_conv_sizes *z = &job.sizes;
    if (z->work == 0) return job;
    job.by_dots = z->outputs <= FEW_OUTPUTS;
    job.chunk = ndk_channel_chunk(z->inputs, z->taps, UNFOLD_ROWS);
    job.blocks = ndk_cut_pixels(s->batch, &s->window, job.by_dots ? job.chunk * z->taps : NDK_CONV_DEPTH);
    job.sum_floats = ndk_round_up(s->out_channels * z->inputs * z->taps, NDK_PANEL);
    job.sums = 1;
    while (job.sums * s->groups < MOST_SUMS && 2 * job.sums * job.sum_floats <= SUMS_FLOATS &&
           4 * job.sums <= job.blocks.bundles * job.blocks.pieces)
        job.sums *= 2;
    job.out_parts = ndk_ceil_div(z->outputs, OUTPUTS_AT_ONCE);
    job.in_parts = ndk_parts_for(ndk_threads(context), s->groups * job.sums * job.out_parts, z->inputs);
    job.matrix_floats = job.chunk * z->taps * job.blocks.stride;
    job.worker_floats =
        job.matrix_floats + ndk_round_up(ndk_min(z->outputs, OUTPUTS_AT_ONCE), NDK_PANEL) * job.blocks.stride;
    return job;
}

/* Packs dY' for a block of pixels, with `dy` at the first channel wanted of image 0. */
static void pack_gradients(const ndk_conv_sizes *z, ndk_pixels pixels, int64_t outputs, const float *dy,
                           float *packed) {
    const int64_t length = ndk_min(pixels.count, z->out_plane), panel = pixels.count * NDK_PANEL;
    const float *first = dy + pixels.first / z->out_plane * z->out_image + pixels.first % z->out_plane;
    if (outputs % NDK_PANEL) ndk_zero(packed + outputs / NDK_PANEL * panel, panel);
    for (int64_t image = 0; image < pixels.count / length; image++)
        for (int64_t o = 0; o < outputs; o += NDK_PANEL)
            ndk_transpose_block(ndk_min(NDK_PANEL, outputs - o), length,
                                first + image * z->out_image + o * z->out_plane, z->out_plane,
                                packed + o * pixels.count + image * length * NDK_PANEL, NDK_PANEL);
}

static void sum_blocks(void *argument, int64_t index, int worker) {
    const weights_job *job = argument;
    const ndk_conv_sizes *z = &job->sizes;
    const ndk_window identity = ndk_identity_window(z->out_plane);
    const int64_t in_part = index % job->in_parts, out_part = index / job->in_parts % job->out_parts;
    const int64_t whole = index / job->in_parts / job->out_parts, sum = whole % job->sums,
                  group = whole / job->sums;
    const int64_t begin = ndk_cut(z->inputs, job->in_parts, in_part),
                  end = ndk_cut(z->inputs, job->in_parts, in_part + 1);
    const int64_t output = ndk_cut_panels(z->outputs, job->out_parts, out_part);
    const int64_t outputs = ndk_cut_panels(z->outputs, job->out_parts, out_part + 1) - output;
    const int64_t blocks = job->blocks.bundles * job->blocks.pieces, first = ndk_cut(blocks, job->sums, sum);
    const int64_t depth = z->inputs * z->taps;
    const float *dy = job->dy + (group * z->outputs + output) * z->out_plane;
    float *total = job->scratch + sum * job->sum_floats + group * z->outputs * depth;
    float *matrix = job->scratch + job->sums * job->sum_floats + worker * job->worker_floats;
    float *gradients = matrix + job->matrix_floats;
    for (int64_t block = first; block < ndk_cut(blocks, job->sums, sum + 1); block++) {
        const ndk_pixels pixels = ndk_pixel_block(&job->blocks, block);
        if (job->by_dots)
            ndk_unfold(&identity, pixels, outputs, dy, z->out_image, gradients);
        else
            pack_gradients(z, pixels, outputs, dy, gradients);
        for (int64_t channel = begin; channel < end; channel += job->chunk) {
            const int64_t channels = ndk_min(job->chunk, end - channel), row = channel * z->taps;
            ndk_unfold(&job->shape->window, pixels, channels,
                       job->x + (group * z->inputs + channel) * z->in_plane, z->in_image, matrix);
            if (job->by_dots) {
                ndk_add_dots(outputs, channels * z->taps, pixels.count, 1.0f, gradients, pixels.stride,
                             matrix, pixels.stride, total + row, depth);
                continue;
            }
            ndk_product product =
                ndk_product_of(channels * z->taps, outputs, pixels.count, matrix, pixels.stride, gradients,
                               total + row * z->outputs + output, z->outputs);
            if (block > first) product.finish.residual = product.c;
            ndk_multiply(&product);
        }
    }
}

static void add_sums(const void *argument, int64_t begin, int64_t end) {
    const weights_job *job = argument;
    for (int64_t sum = 1; sum < job->sums; sum++)
        ndk_add_to(job->scratch + begin, job->scratch + sum * job->sum_floats + begin, end - begin);
}

static void sum_gradients(const void *argument, int64_t begin, int64_t end) {
    const weights_job *job = argument;
    const ndk_conv_sizes *z = &job->sizes;
    for (int64_t channel = begin; channel < end; channel++)
        job->dbias[channel] = (float)ndk_sum_rows(job->shape->batch, z->out_plane,
                                                  job->dy + channel * z->out_plane, z->out_image);
}

int64_t ndk_conv_backward_weights_scratch(const ndk_context *context, const ndk_conv_shape *shape) {
    context = ndk_for_work(context, ndk_conv_sizes_of(shape).work);
    const weights_job job = plan_weights(context, shape);
    return job.sums * job.sum_floats + ndk_threads(context) * job.worker_floats;
}

void ndk_conv_backward_weights(const ndk_context *context, const ndk_conv_shape *shape, const float *x,
                               const float *dy, float *dweights, float *dbias, float *scratch) {
    context = ndk_for_work(context, ndk_conv_sizes_of(shape).work);
    weights_job job = plan_weights(context, shape);
    const ndk_conv_sizes *z = &job.sizes;
    const int64_t count = shape->out_channels * z->inputs * z->taps;
    job.x = x;
    job.dy = dy;
    job.dbias = dbias;
    job.scratch = scratch;
    if (dbias) ndk_run_ranges(context, shape->out_channels, shape->batch * z->out_plane, sum_gradients, &job);
    if (z->work == 0) {
        ndk_zero(dweights, count);
        return;
    }
    if (job.by_dots) ndk_zero(scratch, job.sums * job.sum_floats);
    ndk_run(context, shape->groups * job.sums * job.out_parts * job.in_parts, sum_blocks, &job);
    ndk_run_ranges(context, count, job.sums - 1, add_sums, &job);
    if (job.by_dots)
        ndk_copy(dweights, scratch, count);
    else
        ndk_transpose(context, shape->groups, z->inputs * z->taps, z->outputs, scratch, dweights);
}
