/* Transposes, which also convert between the two layouts of images. */
#ifndef NDK_TRANSPOSE_H
#define NDK_TRANSPOSE_H

#include "ndk.h"

/* x is [batch][rows][columns] and y is [batch][columns][rows].
 * From NCHW to NHWC, rows = C and columns = H * W. The other way, rows = H * W and columns = C. */
NDK_API void ndk_transpose(const ndk_context *context, int64_t batch, int64_t rows, int64_t columns,
                           const float *x, float *y);

/* y[j * ldy + i] = x[i * ldx + j] for i < rows and j < columns, on this thread. */
NDK_API void ndk_transpose_block(int64_t rows, int64_t columns, const float *x, int64_t ldx, float *y,
                                 int64_t ldy);

#endif
