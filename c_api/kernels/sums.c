#include "sums.h"
#include "simd.h"

#include "sums.inc"
#if NDK_AVX2
#include "simd_avx2.h"

#include "sums.inc"
#endif

double ndk_sum_rows(int64_t rows, int64_t columns, const float *x, int64_t stride) {
    return NDK_CHOOSE(sum_rows)(rows, columns, x, stride);
}

double ndk_sum_products(int64_t rows, int64_t columns, const float *x, float x_center, const float *y,
                        float y_center, int64_t stride) {
    return NDK_CHOOSE(sum_products)(rows, columns, x, x_center, y, y_center, stride);
}

void ndk_add_to(float *to, const float *from, int64_t count) { NDK_CHOOSE(add_to)(to, from, count); }
