#ifndef RESIZE_H
#define RESIZE_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Scales an image to `size` by `size` pixels, with a bilinear filter that widens as the image shrinks. */
int resize_rgb(const uint8_t *image, int64_t height, int64_t width, int64_t size, float *resized);

/** What a status other than zero means. */
const char *resize_explain(int status);

#ifdef __cplusplus
}
#endif

#endif
