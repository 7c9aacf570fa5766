#include "dots.h"
#include "simd.h"

enum { DOTS_HEIGHT = 3, DOTS_WIDTH = 4 };

typedef struct dots {
    int64_t m, n, k, lda, ldb, ldc;
    float alpha;
    const float *a, *b;
    float *c;
} dots;

#include "dots.inc"
#if NDK_AVX2
#include "simd_avx2.h"

#include "dots.inc"
#endif

void ndk_add_dots(int64_t m, int64_t n, int64_t k, float alpha, const float *a, int64_t lda, const float *b,
                  int64_t ldb, float *c, int64_t ldc) {
    const dots d = {m, n, k, lda, ldb, ldc, alpha, a, b, c};
    NDK_CHOOSE(add_dots)(&d);
}
