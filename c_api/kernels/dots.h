/* The product of A and a transposed B as dot products, for shapes too narrow to repay packing B. */
#ifndef NDK_DOTS_H
#define NDK_DOTS_H

#include "ndk.h"

/* c[i * ldc + j] += alpha * sum(a[i * lda + p] * b[j * ldb + p] for p < k), on this thread. */
NDK_API void ndk_add_dots(int64_t m, int64_t n, int64_t k, float alpha, const float *a, int64_t lda,
                          const float *b, int64_t ldb, float *c, int64_t ldc);

#endif
