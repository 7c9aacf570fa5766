/* The gradient for the input. With stride 1 it is a convolution of dY with mirrored weights. Otherwise, or
 * where that would unfold more, blocks of W' dY are folded into dX. */
#include "conv_nhwc.h"
#include "conv_sizes.h"
#include "conv_train.h"
#include "product.h"
#include "transpose.h"
#include "unfold.h"

/* The rows of W' dY that are folded at once. */
enum { FOLD_ROWS = 72 };

typedef struct input_job {
    const ndk_conv_shape *shape;
    ndk_conv_sizes sizes;
    ndk_pixel_blocks blocks;
    int64_t depth, chunk,
        parts; /* Output and input channels in one product, and parts of the input channels. */
    int64_t worker_floats;
    const float *dy, *weights;
    float *turned, *dx, *scratch; /* `turned` is the weights, rearranged for the method. */
} input_job;

static int64_t weights_floats(const ndk_conv_shape *s, const ndk_conv_sizes *z) {
    return ndk_round_up(s->out_channels * z->inputs * z->taps, NDK_PANEL);
}

static ndk_conv_shape mirrored_shape(const ndk_conv_shape *s) {
    const ndk_window *w = &s->window;
    ndk_conv_shape mirrored = {s->batch, s->out_channels, s->in_channels, s->groups, *w};
    mirrored.window.in_h = w->out_h;
    mirrored.window.in_w = w->out_w;
    mirrored.window.out_h = w->in_h;
    mirrored.window.out_w = w->in_w;
    mirrored.window.pad_top = (w->kernel_h - 1) * w->dilation_h - w->pad_top;
    mirrored.window.pad_left = (w->kernel_w - 1) * w->dilation_w - w->pad_left;
    return mirrored;
}

static int mirrors(const ndk_conv_shape *s, const ndk_conv_sizes *z) {
    const ndk_conv_shape mirrored = mirrored_shape(s);
    return s->window.stride_h == 1 && s->window.stride_w == 1 &&
           (z->taps == 1 || z->inputs >= z->outputs || ndk_prefers_nhwc(&mirrored));
}

/* For a range of input channels, swaps the two kinds of channel and reverses the taps. */
static void mirror_weights(const void *argument, int64_t begin, int64_t end) {
    const input_job *job = argument;
    const int64_t inputs = job->sizes.inputs, outputs = job->sizes.outputs, taps = job->sizes.taps;
    for (int64_t strip = 0; strip < outputs; strip += 16)
        for (int64_t channel = begin; channel < end; channel++) {
            const float *from =
                job->weights + (channel / inputs * outputs * inputs + channel % inputs) * taps;
            float *to = job->turned + channel * outputs * taps;
            for (int64_t o = strip; o < ndk_min(strip + 16, outputs); o++)
                for (int64_t tap = 0; tap < taps; tap++)
                    to[o * taps + tap] = from[o * inputs * taps + taps - 1 - tap];
        }
}

static input_job plan_input(const ndk_context *context, const ndk_conv_shape *s) {
    input_job job = {.shape = s, .sizes = ndk_conv_sizes_of(s)};
    const ndk_conv_sizes *z = &job.sizes;
    job.depth = ndk_channel_chunk(z->outputs, 1, NDK_CONV_DEPTH);
    job.chunk = ndk_channel_chunk(z->inputs, z->taps, FOLD_ROWS);
    job.blocks = ndk_cut_pixels(s->batch, &s->window, job.depth + job.chunk * z->taps);
    job.parts = ndk_parts_for(ndk_threads(context), s->groups * job.blocks.bundles, z->inputs);
    job.worker_floats = (job.depth + job.chunk * z->taps) * job.blocks.stride;
    return job;
}

/* Windows overlap, so a task takes whole planes of dX. */
static void fold_images(void *argument, int64_t index, int worker) {
    const input_job *job = argument;
    const ndk_conv_sizes *z = &job->sizes;
    const ndk_pixel_blocks *blocks = &job->blocks;
    const ndk_window identity = ndk_identity_window(z->out_plane);
    const int64_t part = index % job->parts, bundle = index / job->parts % blocks->bundles;
    const int64_t group = index / job->parts / blocks->bundles;
    const int64_t begin = group * z->inputs + ndk_cut(z->inputs, job->parts, part);
    const int64_t end = group * z->inputs + ndk_cut(z->inputs, job->parts, part + 1);
    float *gradients = job->scratch + worker * job->worker_floats,
          *matrix = gradients + job->depth * blocks->stride;
    for (int64_t image = ndk_cut(blocks->batch, blocks->bundles, bundle);
         image < ndk_cut(blocks->batch, blocks->bundles, bundle + 1); image++)
        ndk_zero(job->dx + image * z->in_image + begin * z->in_plane, (end - begin) * z->in_plane);
    for (int64_t piece = 0; piece < blocks->pieces; piece++) {
        const ndk_pixels pixels = ndk_pixel_block(blocks, bundle * blocks->pieces + piece);
        for (int64_t output = 0; output < z->outputs; output += job->depth) {
            ndk_product product = ndk_product_of(0, ndk_round_up(pixels.count, NDK_PANEL),
                                                 ndk_min(job->depth, z->outputs - output), NULL, z->outputs,
                                                 gradients, matrix, pixels.stride);
            product.ldb = pixels.stride;
            product.panel_stride = NDK_PANEL;
            ndk_unfold(&identity, pixels, product.k, job->dy + (group * z->outputs + output) * z->out_plane,
                       z->out_image, gradients);
            for (int64_t channel = begin; channel < end; channel += job->chunk) {
                const int64_t channels = ndk_min(job->chunk, end - channel);
                product.m = channels * z->taps;
                product.a = job->turned + channel * z->taps * z->outputs + output;
                ndk_multiply(&product);
                ndk_fold(&job->shape->window, pixels, channels, matrix, job->dx + channel * z->in_plane,
                         z->in_image);
            }
        }
    }
}

int64_t ndk_conv_backward_input_scratch(const ndk_context *context, const ndk_conv_shape *shape) {
    const ndk_conv_sizes z = ndk_conv_sizes_of(shape);
    const ndk_conv_shape mirrored = mirrored_shape(shape);
    if (z.work == 0) return 0;
    context = ndk_for_work(context, z.work);
    return weights_floats(shape, &z) +
           (mirrors(shape, &z) ? ndk_conv_forward_scratch(context, &mirrored)
                               : ndk_threads(context) * plan_input(context, shape).worker_floats);
}

void ndk_conv_backward_input(const ndk_context *context, const ndk_conv_shape *shape, const float *dy,
                             const float *weights, float *dx, float *scratch) {
    const ndk_conv_sizes z = ndk_conv_sizes_of(shape);
    const ndk_conv_shape mirrored = mirrored_shape(shape);
    if (z.work == 0) {
        ndk_zero(dx, shape->batch * z.in_image);
        return;
    }
    context = ndk_for_work(context, z.work);
    input_job job = plan_input(context, shape);
    job.dy = dy;
    job.weights = weights;
    job.turned = scratch;
    job.dx = dx;
    job.scratch = scratch + weights_floats(shape, &z);
    if (mirrors(shape, &z) && z.taps > 1)
        ndk_run_ranges(context, shape->in_channels, z.outputs * z.taps, mirror_weights, &job);
    else
        ndk_transpose(context, shape->groups, z.outputs, z.inputs * z.taps, weights, job.turned);
    if (mirrors(shape, &z))
        ndk_conv_forward(context, &mirrored, dy, job.turned, NULL, dx, job.scratch);
    else
        ndk_run(context, shape->groups * job.blocks.bundles * job.parts, fold_images, &job);
}
