/* Windows of NCHW images as the columns of a matrix, a block at a time, so that it never leaves the cache. */
#ifndef NDK_UNFOLD_H
#define NDK_UNFOLD_H

#include "common.h"

/* Consecutive output pixels, numbered through the whole batch, and the row stride of their matrix. */
typedef struct ndk_pixels {
    int64_t first, count, stride;
} ndk_pixels;

/* A cut of the output pixels into blocks, each a piece of one image or else some whole images. It depends
 * only on the shape, and so does the order of every sum over blocks. */
typedef struct ndk_pixel_blocks {
    int64_t batch, plane;
    int64_t bundles, pieces; /* Runs of whole images, and the blocks in each. */
    int64_t unit;            /* Pieces start at multiples of this. */
    int64_t stride;          /* A row stride that suits every block. */
} ndk_pixel_blocks;

/* For matrices of about `rows` rows. There is at least one pixel. */
NDK_API ndk_pixel_blocks ndk_cut_pixels(int64_t batch, const ndk_window *window, int64_t rows);

NDK_API ndk_pixels ndk_pixel_block(const ndk_pixel_blocks *blocks, int64_t index);

/* The window that takes each pixel of planes of this size as it is. */
static inline ndk_window ndk_identity_window(int64_t plane) {
    const ndk_window window = {1, plane, 1, plane, 1, 1, 1, 1, 1, 1, 0, 0};
    return window;
}

/* Writes a row for each (channel, tap) and a column for each pixel, and zeros up to a whole panel. `x` is the
 * first channel wanted of image 0, and images are `image_stride` apart. Padding may be negative. */
NDK_API void ndk_unfold(const ndk_window *window, ndk_pixels pixels, int64_t channels, const float *x,
                        int64_t image_stride, float *matrix);

/* Adds each element of the matrix to the place that ndk_unfold takes it from. */
NDK_API void ndk_fold(const ndk_window *window, ndk_pixels pixels, int64_t channels, const float *matrix,
                      float *x, int64_t image_stride);

#endif
