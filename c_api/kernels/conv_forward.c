/* Y = W X, where X is a block of unfolded windows. OIHW weights and NCHW outputs are already such matrices.
 */
#include "conv_nhwc.h"
#include "conv_sizes.h"
#include "conv_train.h"
#include "product.h"
#include "unfold.h"

typedef struct forward_job {
    const ndk_conv_shape *shape;
    ndk_conv_sizes sizes;
    ndk_pixel_blocks blocks;
    int64_t chunk, parts; /* Input channels in one product, and parts of the output channels. */
    int64_t matrix_floats, worker_floats;
    const float *x, *weights, *bias;
    float *y, *scratch;
} forward_job;

static forward_job plan_forward(const ndk_context *context, const ndk_conv_shape *s) {
    forward_job job = {.shape = s, .sizes = ndk_conv_sizes_of(s)};
    const ndk_conv_sizes *z = &job.sizes;
    if (z->work == 0) return job;
    job.chunk = ndk_channel_chunk(z->inputs, z->taps, NDK_CONV_DEPTH);
    job.blocks = ndk_cut_pixels(s->batch, &s->window, job.chunk * z->taps);
    job.parts = ndk_parts_for(ndk_threads(context), s->groups * job.blocks.bundles * job.blocks.pieces,
                              z->outputs / NDK_TILE_ROWS);
    job.matrix_floats = job.chunk * z->taps * job.blocks.stride;
    /* The results of a block that spans images are gathered in the scratch. */
    job.worker_floats =
        job.matrix_floats + (job.blocks.bundles < s->batch ? z->outputs * job.blocks.stride : 0);
    return job;
}

static void forward_block(void *argument, int64_t index, int worker) {
    const forward_job *job = argument;
    const ndk_conv_sizes *z = &job->sizes;
    const int64_t blocks = job->blocks.bundles * job->blocks.pieces, part = index % job->parts;
    const int64_t group = index / job->parts / blocks, begin = ndk_cut(z->outputs, job->parts, part);
    const int64_t rows = ndk_cut(z->outputs, job->parts, part + 1) - begin,
                  output = group * z->outputs + begin;
    const ndk_pixels pixels = ndk_pixel_block(&job->blocks, index / job->parts % blocks);
    const int spans = pixels.count > z->out_plane;
    float *matrix = job->scratch + worker * job->worker_floats;
    float *y = job->y + pixels.first / z->out_plane * z->out_image + output * z->out_plane +
               pixels.first % z->out_plane;
    ndk_product product = spans ? ndk_product_of(rows, ndk_round_up(pixels.count, NDK_PANEL), 0, NULL, 0,
                                                 matrix, matrix + job->matrix_floats, pixels.stride)
                                : ndk_product_of(rows, pixels.count, 0, NULL, 0, matrix, y, z->out_plane);
    product.lda = z->inputs * z->taps;
    product.ldb = pixels.stride;
    product.panel_stride = NDK_PANEL;
    product.row_bias = ndk_at(job->bias, output);
    for (int64_t channel = 0; channel < z->inputs; channel += job->chunk) {
        const int64_t channels = ndk_min(job->chunk, z->inputs - channel);
        ndk_unfold(&job->shape->window, pixels, channels,
                   job->x + (group * z->inputs + channel) * z->in_plane, z->in_image, matrix);
        product.k = channels * z->taps;
        product.a = job->weights + output * product.lda + channel * z->taps;
        ndk_multiply(&product);
        product.row_bias = NULL;
        product.finish.residual = product.c;
    }
    for (int64_t image = 0; spans && image < pixels.count / z->out_plane; image++)
        for (int64_t row = 0; row < rows; row++)
            ndk_copy(y + image * z->out_image + row * z->out_plane,
                     product.c + row * pixels.stride + image * z->out_plane, z->out_plane);
}

int64_t ndk_conv_forward_scratch(const ndk_context *context, const ndk_conv_shape *shape) {
    context = ndk_for_work(context, ndk_conv_sizes_of(shape).work);
    if (ndk_prefers_nhwc(shape)) return ndk_forward_nhwc_scratch(context, shape);
    return ndk_threads(context) * plan_forward(context, shape).worker_floats;
}

void ndk_conv_forward(const ndk_context *context, const ndk_conv_shape *shape, const float *x,
                      const float *weights, const float *bias, float *y, float *scratch) {
    context = ndk_for_work(context, ndk_conv_sizes_of(shape).work);
    if (ndk_prefers_nhwc(shape)) {
        ndk_forward_nhwc(context, shape, x, weights, bias, y, scratch);
        return;
    }
    forward_job job = plan_forward(context, shape);
    if (job.sizes.work == 0) {
        for (int64_t i = 0; i < shape->batch * job.sizes.out_image; i++)
            y[i] = bias ? bias[i / job.sizes.out_plane % shape->out_channels] : 0.0f;
        return;
    }
    job.x = x;
    job.weights = weights;
    job.bias = bias;
    job.y = y;
    job.scratch = scratch;
    ndk_run(context, shape->groups * job.blocks.bundles * job.blocks.pieces * job.parts, forward_block, &job);
}
