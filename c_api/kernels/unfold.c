#include "unfold.h"
#include "simd.h"

enum { BLOCK_PIXELS = 256, MOST_RUNS = 64 };

/* Adjacent columns of the matrix that one tap takes from inside one line of the input. */
typedef struct run {
    int64_t column, place, count;
} run;

typedef struct run_list {
    int64_t channels, plane, row_stride, step, count;
    run runs[MOST_RUNS];
} run_list;

#include "unfold.inc"
#if NDK_AVX2
#include "simd_avx2.h"

#include "unfold.inc"
#endif

ndk_pixel_blocks ndk_cut_pixels(int64_t batch, int64_t plane, int64_t rows) {
    const int64_t most = rows <= 32 ? 4 * BLOCK_PIXELS : BLOCK_PIXELS;
    ndk_pixel_blocks blocks = {batch, plane, ndk_ceil_div(batch, ndk_max(1, BLOCK_PIXELS / plane)),
                               ndk_ceil_div(plane, most), 0};
    const int64_t widest = ndk_ceil_div(batch, blocks.bundles) * ndk_ceil_div(plane, blocks.pieces);
    /* An odd number of cache lines spreads a panel's rows over the cache's sets. */
    blocks.stride = ndk_round_up(widest, NDK_PANEL) | NDK_PANEL;
    return blocks;
}

ndk_pixels ndk_pixel_block(const ndk_pixel_blocks *blocks, int64_t index) {
    const int64_t bundle = index / blocks->pieces, piece = index % blocks->pieces;
    const int64_t image = ndk_cut(blocks->batch, blocks->bundles, bundle);
    const int64_t images = ndk_cut(blocks->batch, blocks->bundles, bundle + 1) - image;
    const int64_t begin = ndk_cut_panels(blocks->plane, blocks->pieces, piece);
    const int64_t end = ndk_cut_panels(blocks->plane, blocks->pieces, piece + 1);
    const ndk_pixels pixels = {image * blocks->plane + begin, images * (end - begin), blocks->stride};
    return pixels;
}

/* A walk along the pixels of a block for one tap. */
typedef struct walk {
    int64_t column, image, i, j;
} walk;

/* Lists the next runs of tap (p, q), as many as fit. */
static void list_runs(const ndk_window *w, int64_t p, int64_t q, int64_t columns, int64_t image_stride,
                      walk *from, run_list *list) {
    const int64_t top = p * w->dilation_h - w->pad_top, left = q * w->dilation_w - w->pad_left;
    const ndk_span inside = ndk_inside(left, w->stride_w, w->out_w, w->in_w);
    walk at = *from;
    int64_t count = 0;
    while (at.column < columns && count < MOST_RUNS) {
        const int64_t line = top + at.i * w->stride_h, stop = ndk_min(w->out_w, at.j + columns - at.column);
        const int64_t begin = ndk_max(at.j, inside.begin), end = ndk_min(stop, inside.end);
        if (line >= 0 && line < w->in_h && begin < end) {
            const run next = {at.column + begin - at.j,
                              at.image * image_stride + line * w->in_w + left + begin * w->stride_w,
                              end - begin};
            list->runs[count++] = next;
        }
        at.column += stop - at.j;
        at.j = 0;
        if (++at.i < w->out_h) continue;
        at.i = 0;
        at.image++;
    }
    list->count = count;
    *from = at;
}

/* A 1 x 1 window that moves one pixel at a time sees a plane as one line, whose runs are longer. */
static ndk_window simplified(const ndk_window *w) {
    const int plain = w->kernel_h * w->kernel_w * w->stride_h * w->stride_w == 1 && w->pad_top == 0 &&
                      w->pad_left == 0 && w->in_h == w->out_h && w->in_w == w->out_w;
    return plain ? ndk_identity_window(w->in_h * w->in_w) : *w;
}

static walk start_walk(const ndk_window *w, ndk_pixels pixels, int64_t channels, run_list *list) {
    const int64_t line = pixels.first / w->out_w;
    const walk start = {0, line / w->out_h, line % w->out_h, pixels.first % w->out_w};
    list->channels = channels;
    list->plane = w->in_h * w->in_w;
    list->row_stride = w->kernel_h * w->kernel_w * pixels.stride;
    list->step = w->stride_w;
    return start;
}

static int stays_inside(int64_t origin, int64_t step, int64_t count, int64_t size) {
    return origin >= 0 && origin + (count - 1) * step < size;
}

void ndk_unfold(const ndk_window *window, ndk_pixels pixels, int64_t channels, const float *x,
                int64_t image_stride, float *matrix) {
    const ndk_window w = simplified(window);
    run_list list;
    const walk start = start_walk(&w, pixels, channels, &list);
    for (int64_t p = 0; p < w.kernel_h; p++)
        for (int64_t q = 0; q < w.kernel_w; q++) {
            float *row = matrix + (p * w.kernel_w + q) * pixels.stride;
            const int covered = stays_inside(p * w.dilation_h - w.pad_top, w.stride_h, w.out_h, w.in_h) &&
                                stays_inside(q * w.dilation_w - w.pad_left, w.stride_w, w.out_w, w.in_w);
            const ndk_span blank = {covered ? pixels.count - pixels.count % NDK_PANEL : 0,
                                    ndk_round_up(pixels.count, NDK_PANEL)};
            NDK_CHOOSE(clear_columns)(row, channels, list.row_stride, blank);
            for (walk at = start; at.column < pixels.count;) {
                list_runs(&w, p, q, pixels.count, image_stride, &at, &list);
                NDK_CHOOSE(unfold_runs)(&list, x, row);
            }
        }
}

void ndk_fold(const ndk_window *window, ndk_pixels pixels, int64_t channels, const float *matrix, float *x,
              int64_t image_stride) {
    const ndk_window w = simplified(window);
    run_list list;
    const walk start = start_walk(&w, pixels, channels, &list);
    for (int64_t p = 0; p < w.kernel_h; p++)
        for (int64_t q = 0; q < w.kernel_w; q++)
            for (walk at = start; at.column < pixels.count;) {
                list_runs(&w, p, q, pixels.count, image_stride, &at, &list);
                NDK_CHOOSE(fold_runs)(&list, matrix + (p * w.kernel_w + q) * pixels.stride, x);
            }
}
