#include "conv_nhwc.h"
#include "conv_sizes.h"
#include "depthwise.h"
#include "transpose.h"
#include "winograd.h"

/* The most transformed weights, and the size of the images that a thread transposes at once. */
enum { MOST_WEIGHTS = 4194304, BUNDLE_FLOATS = 131072 };

typedef struct nhwc_job {
    const ndk_conv_shape *shape;
    ndk_conv_sizes sizes;
    int tile; /* Winograd's, or 0 for a depthwise convolution. */
    /* Either threads take whole bundles of images, or they all work on each with the `inner` context. */
    const ndk_context *outer, *inner;
    int64_t bundles, weights_floats, x_floats, y_floats, worker_floats;
    const float *x, *bias;
    float *y, *scratch;
} nhwc_job;

static int is_depthwise(const ndk_conv_shape *s) {
    return s->groups >= 8 && s->in_channels == s->groups && s->out_channels == s->groups;
}

/* The cheapest of tile 4, tile 2 and no Winograd (0). Costs are in multiply-adds for a pair of channels. */
static int winograd_tile(const ndk_conv_shape *s) {
    const ndk_window *w = &s->window;
    if (w->kernel_h != 3 || w->kernel_w != 3 ||
        w->stride_h * w->stride_w * w->dilation_h * w->dilation_w != 1)
        return 0;
    if (s->groups != 1 || s->in_channels % NDK_PANEL || s->out_channels % NDK_PANEL) return 0;
    const double moves = 24.0 / (double)s->in_channels + 24.0 / (double)s->out_channels;
    double least = 10.0 * (double)(s->batch * w->out_h * w->out_w);
    int best = 0;
    for (int tile = 2; tile <= 4; tile += 2) {
        const int64_t points = (tile + 2) * (tile + 2);
        const int64_t tiles = s->batch * ndk_ceil_div(w->out_h, tile) * ndk_ceil_div(w->out_w, tile);
        const double cost = (double)points * ((double)tiles * (1.1 + moves) + 20.0);
        if (cost >= least || points * s->in_channels * s->out_channels > MOST_WEIGHTS) continue;
        least = cost;
        best = tile;
    }
    return best;
}

int ndk_prefers_nhwc(const ndk_conv_shape *shape) {
    const ndk_window *w = &shape->window;
    return ndk_conv_sizes_of(shape).work > 0 && w->pad_top >= 0 && w->pad_left >= 0 &&
           (is_depthwise(shape) || winograd_tile(shape));
}

static nhwc_job plan_nhwc(const ndk_context *context, const ndk_conv_shape *s) {
    nhwc_job job = {.shape = s, .sizes = ndk_conv_sizes_of(s), .tile = winograd_tile(s)};
    const ndk_conv_sizes *z = &job.sizes;
    const int threads = ndk_threads(context);
    const int by_threads = s->batch % threads == 0 || s->batch >= 4 * (int64_t)threads;
    job.outer = by_threads ? context : NULL;
    job.inner = by_threads ? NULL : context;
    job.bundles = ndk_ceil_div(s->batch, ndk_max(1, BUNDLE_FLOATS / (z->in_image + z->out_image)));
    /* Winograd's weights should serve a few dozen tiles each time they are read. */
    if (job.tile)
        job.bundles = ndk_min(job.bundles, ndk_ceil_div(s->batch * z->out_plane, 48 * job.tile * job.tile));
    job.bundles = ndk_min(s->batch, ndk_round_up(job.bundles, ndk_threads(job.outer)));
    const int64_t images = ndk_ceil_div(s->batch, job.bundles),
                  points = job.tile ? (job.tile + 2) * (job.tile + 2) : z->taps;
    job.weights_floats = ndk_round_up(points * z->inputs * s->out_channels, NDK_PANEL);
    job.x_floats = ndk_round_up(images * z->in_image, NDK_PANEL);
    job.y_floats = ndk_round_up(images * z->out_image, NDK_PANEL);
    /* A bundle with one image less may be cut into larger blocks. */
    int64_t room = 0;
    ndk_conv_shape bundle = *s;
    for (bundle.batch = images - 1; job.tile && bundle.batch <= images; bundle.batch++)
        room = ndk_max(room, ndk_winograd_scratch(job.inner, &bundle, job.tile));
    job.worker_floats = job.x_floats + job.y_floats + room;
    return job;
}

static void forward_bundle(void *argument, int64_t index, int worker) {
    const nhwc_job *job = argument;
    const ndk_conv_sizes *z = &job->sizes;
    const ndk_epilogue epilogue = {.bias = job->bias};
    const int64_t first = ndk_cut(job->shape->batch, job->bundles, index);
    float *x = job->scratch + job->weights_floats + worker * job->worker_floats, *y = x + job->x_floats;
    ndk_conv_shape s = *job->shape;
    s.batch = ndk_cut(s.batch, job->bundles, index + 1) - first;
    ndk_transpose(job->inner, s.batch, s.in_channels, z->in_plane, job->x + first * z->in_image, x);
    if (job->tile)
        ndk_winograd(job->inner, &s, job->tile, x, job->scratch, y, &epilogue, y + job->y_floats);
    else
        ndk_depthwise(job->inner, &s, x, job->scratch, y, &epilogue);
    ndk_transpose(job->inner, s.batch, z->out_plane, s.out_channels, y, job->y + first * z->out_image);
}

int64_t ndk_forward_nhwc_scratch(const ndk_context *context, const ndk_conv_shape *shape) {
    const nhwc_job job = plan_nhwc(context, shape);
    return job.weights_floats + ndk_threads(job.outer) * job.worker_floats;
}

void ndk_forward_nhwc(const ndk_context *context, const ndk_conv_shape *shape, const float *x,
                      const float *weights, const float *bias, float *y, float *scratch) {
    nhwc_job job = plan_nhwc(context, shape);
    job.x = x;
    job.bias = bias;
    job.y = y;
    job.scratch = scratch;
    if (job.tile)
        ndk_winograd_pack(context, job.tile, shape->out_channels, shape->in_channels, weights, scratch);
    else
        ndk_transpose(NULL, 1, shape->groups, job.sizes.taps, weights, scratch);
    ndk_run(job.outer, job.bundles, forward_bundle, &job);
}
