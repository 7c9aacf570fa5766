#include "unfold.h"
#include "simd.h"

enum { BLOCK_PIXELS = 256 };

/* A rectangle of output pixels for which one tap is inside the input, in each of some channels. */
typedef struct patch {
    int64_t channels, lines, width;
    int64_t plane, line_step, step; /* The input's strides for those three. */
    int64_t row_stride, out_w;      /* The matrix's strides for the first two. */
} patch;

#include "unfold.inc"
#if NDK_AVX2
#include "simd_avx2.h"

#include "unfold.inc"
#endif

ndk_pixel_blocks ndk_cut_pixels(int64_t batch, const ndk_window *window, int64_t rows) {
    const int64_t plane = window->out_h * window->out_w, most = rows <= 32 ? 4 * BLOCK_PIXELS : BLOCK_PIXELS;
    /* Whole lines unfold fastest, if a few of them also make whole panels. */
    int64_t unit = window->out_w;
    while (unit % NDK_PANEL) unit *= 2;
    if (unit > most / 2 || plane < 4 * most || window->kernel_h * window->kernel_w * window->stride_w == 1)
        unit = NDK_PANEL;
    const int64_t units = ndk_ceil_div(plane, unit);
    ndk_pixel_blocks blocks = {
        batch, plane, ndk_ceil_div(batch, ndk_max(1, BLOCK_PIXELS / plane)), ndk_ceil_div(units, most / unit),
        unit,  0};
    const int64_t widest =
        ndk_ceil_div(batch, blocks.bundles) * ndk_min(plane, ndk_ceil_div(units, blocks.pieces) * unit);
    /* An odd number of cache lines spreads a panel's rows over the cache's sets. */
    blocks.stride = ndk_round_up(widest, NDK_PANEL) | NDK_PANEL;
    return blocks;
}

ndk_pixels ndk_pixel_block(const ndk_pixel_blocks *blocks, int64_t index) {
    const int64_t bundle = index / blocks->pieces, piece = index % blocks->pieces;
    const int64_t image = ndk_cut(blocks->batch, blocks->bundles, bundle);
    const int64_t images = ndk_cut(blocks->batch, blocks->bundles, bundle + 1) - image;
    const int64_t units = ndk_ceil_div(blocks->plane, blocks->unit);
    const int64_t begin = ndk_cut(units, blocks->pieces, piece) * blocks->unit;
    const int64_t end = ndk_min(blocks->plane, ndk_cut(units, blocks->pieces, piece + 1) * blocks->unit);
    const ndk_pixels pixels = {image * blocks->plane + begin, images * (end - begin), blocks->stride};
    return pixels;
}

/* A 1 x 1 window that moves one pixel at a time sees a plane as one long line. */
static ndk_window simplified(const ndk_window *w) {
    const int plain = w->kernel_h * w->kernel_w * w->stride_h * w->stride_w == 1 && w->pad_top == 0 &&
                      w->pad_left == 0 && w->in_h == w->out_h && w->in_w == w->out_w;
    return plain ? ndk_identity_window(w->in_h * w->in_w) : *w;
}

/* Unfolding reads the images and writes the matrix. Folding does the opposite. */
typedef struct transfer {
    int folds;
    const float *from;
    float *to;
    ndk_window window;
    ndk_pixels pixels;
    int64_t channels, image_stride;
} transfer;

/* Moves the rows of tap (p, q). The block starts at pixel (i, j) of `image`, and is walked in rectangles:
 * part of a line, or whole lines of one image. */
static void move_tap(const transfer *t, int64_t p, int64_t q, int64_t image, int64_t i, int64_t j) {
    const ndk_window *w = &t->window;
    const int64_t top = p * w->dilation_h - w->pad_top, left = q * w->dilation_w - w->pad_left;
    const int64_t count = t->pixels.count, row = (p * w->kernel_w + q) * t->pixels.stride;
    const ndk_span down = ndk_inside(top, w->stride_h, w->out_h, w->in_h);
    const ndk_span across = ndk_inside(left, w->stride_w, w->out_w, w->in_w);
    patch part = {.channels = t->channels,
                  .plane = w->in_h * w->in_w,
                  .line_step = w->stride_h * w->in_w,
                  .step = w->stride_w,
                  .row_stride = w->kernel_h * w->kernel_w * t->pixels.stride,
                  .out_w = w->out_w};
    if (!t->folds) {
        const int covered = down.end - down.begin == w->out_h && across.end - across.begin == w->out_w;
        const ndk_span blank = {covered ? count - count % NDK_PANEL : 0, ndk_round_up(count, NDK_PANEL)};
        NDK_CHOOSE(clear_columns)(t->to + row, t->channels, part.row_stride, blank);
    }
    for (int64_t done = 0; done < count; j = 0) {
        const int64_t width = ndk_min(w->out_w - j, count - done);
        const int64_t lines = width < w->out_w ? 1 : ndk_min(w->out_h - i, (count - done) / width);
        const int64_t first_i = ndk_max(i, down.begin), first_j = ndk_max(j, across.begin);
        part.lines = ndk_min(i + lines, down.end) - first_i;
        part.width = ndk_min(j + width, across.end) - first_j;
        if (part.lines > 0 && part.width > 0) {
            const int64_t column = row + done + (first_i - i) * w->out_w + first_j - j;
            const int64_t place = image * t->image_stride + (top + first_i * w->stride_h) * w->in_w + left +
                                  first_j * w->stride_w;
            if (t->folds)
                NDK_CHOOSE(add_patch)(&part, t->from + column, t->to + place);
            else
                NDK_CHOOSE(copy_patch)(&part, t->from + place, t->to + column);
        }
        done += lines * width;
        i += lines;
        if (i < w->out_h) continue;
        i = 0;
        image++;
    }
}

static void move_taps(const transfer *t) {
    const ndk_window *w = &t->window;
    const int64_t line = t->pixels.first / w->out_w, image = line / w->out_h;
    for (int64_t p = 0; p < w->kernel_h; p++)
        for (int64_t q = 0; q < w->kernel_w; q++)
            move_tap(t, p, q, image, line - image * w->out_h, t->pixels.first - line * w->out_w);
}

void ndk_unfold(const ndk_window *window, ndk_pixels pixels, int64_t channels, const float *x,
                int64_t image_stride, float *matrix) {
    const transfer t = {0, x, matrix, simplified(window), pixels, channels, image_stride};
    move_taps(&t);
}

void ndk_fold(const ndk_window *window, ndk_pixels pixels, int64_t channels, const float *matrix, float *x,
              int64_t image_stride) {
    const transfer t = {1, matrix, x, simplified(window), pixels, channels, image_stride};
    move_taps(&t);
}
