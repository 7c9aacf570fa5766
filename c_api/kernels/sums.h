/* Sums on one thread. They add runs of floats in vectors and the runs' totals in double precision, so their
 * error does not grow with their length. Rows are `stride` apart. */
#ifndef NDK_SUMS_H
#define NDK_SUMS_H

#include "ndk.h"

NDK_API double ndk_sum_rows(int64_t rows, int64_t columns, const float *x, int64_t stride);

/* The sum of (x - x_center) * (y - y_center). */
NDK_API double ndk_sum_products(int64_t rows, int64_t columns, const float *x, float x_center, const float *y,
                                float y_center, int64_t stride);

/* to[i] += from[i]. */
NDK_API void ndk_add_to(float *to, const float *from, int64_t count);

#endif
