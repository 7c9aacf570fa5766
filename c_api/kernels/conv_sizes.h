/* The sizes that the three training convolutions derive from a shape. */
#ifndef NDK_CONV_SIZES_H
#define NDK_CONV_SIZES_H

#include "common.h"
#include "conv_shape.h"

/* The depth of one product: as many rows of an unfolded block as stay in the second-level cache. */
#define NDK_CONV_DEPTH 256

typedef struct ndk_conv_sizes {
    int64_t inputs, outputs; /* Channels in a group. */
    int64_t taps, in_plane, out_plane, in_image, out_image;
    double work; /* Multiply-adds, and so 0 if any size is. */
} ndk_conv_sizes;

static inline ndk_conv_sizes ndk_conv_sizes_of(const ndk_conv_shape *s) {
    const ndk_window *w = &s->window;
    ndk_conv_sizes sizes = {.inputs = s->in_channels / s->groups,
                            .outputs = s->out_channels / s->groups,
                            .taps = w->kernel_h * w->kernel_w,
                            .in_plane = w->in_h * w->in_w,
                            .out_plane = w->out_h * w->out_w};
    sizes.in_image = s->in_channels * sizes.in_plane;
    sizes.out_image = s->out_channels * sizes.out_plane;
    sizes.work = (double)(s->batch * sizes.out_image) * (double)(sizes.inputs * sizes.taps);
    return sizes;
}

/* The size of equal chunks of channels that make at most `rows` rows, or else one channel. */
static inline int64_t ndk_channel_chunk(int64_t channels, int64_t taps, int64_t rows) {
    return ndk_ceil_div(channels, ndk_ceil_div(channels, ndk_max(1, rows / taps)));
}

/* Into how many parts, `most` at most, to cut each of `tasks` tasks to keep the threads evenly busy. */
static inline int64_t ndk_parts_for(int threads, int64_t tasks, int64_t most) {
    if (tasks % threads == 0 || tasks >= 6 * (int64_t)threads) return 1;
    return ndk_max(1, ndk_min(most, tasks < threads && threads % tasks == 0 ? threads / tasks : threads));
}

#endif
