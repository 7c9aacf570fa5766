/* Matrix products: C = epilogue(alpha * A B), where A is m x k, B is k x n and C is m x n.
 *
 * To add to C, make it the epilogue's residual.
 */
#ifndef NDK_GEMM_H
#define NDK_GEMM_H

#include "activation.h"

/* The floats in a packed k x n matrix. Its layout is [ceil(n / 16)][k][16], with zeros beyond column n:
 *
 *     np.pad(b, ((0, 0), (0, -n % 16))).reshape(k, -1, 16).transpose(1, 0, 2)
 */
#define NDK_PACKED_SIZE(k, n) (((n) + NDK_PANEL - 1) / NDK_PANEL * NDK_PANEL * (k))

/* Packs B, which is stored as k x n or, if transposed, as n x k, with rows `ldb` apart. */
NDK_API void ndk_gemm_pack(const ndk_context *context, int transpose_b, int64_t k, int64_t n, const float *b,
                           int64_t ldb, float *packed);

/* The product with a packed B. The rows of A and C are `lda` and `ldc` apart. */
NDK_API void ndk_gemm_packed(const ndk_context *context, int64_t m, int64_t n, int64_t k, float alpha,
                             const float *a, int64_t lda, const float *packed, float *c, int64_t ldc,
                             const ndk_epilogue *epilogue);

/* ndk_gemm_scratch never reports more than this for each thread. */
#define NDK_GEMM_SCRATCH 131072

NDK_API int64_t ndk_gemm_scratch(const ndk_context *context, int64_t m, int64_t n, int64_t k);

/* The product of matrices as they are stored: a transposed A is k x m, and a transposed B is n x k. */
NDK_API void ndk_gemm(const ndk_context *context, int transpose_a, int transpose_b, int64_t m, int64_t n,
                      int64_t k, float alpha, const float *a, int64_t lda, const float *b, int64_t ldb,
                      float *c, int64_t ldc, const ndk_epilogue *epilogue, float *scratch);

#endif
