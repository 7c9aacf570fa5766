#include "layer_norm.h"
#include "simd.h"
#include "sums.h"

typedef struct layer_norm_job {
    int64_t columns;
    const float *x, *residual, *gamma, *beta;
    float epsilon;
    float *y, *mean, *inverse_deviation;
} layer_norm_job;

typedef struct layer_gradient_job {
    int64_t rows, columns;
    const float *x, *gamma, *mean, *inverse_deviation, *dy;
    float *dx, *dgamma, *dbeta;
} layer_gradient_job;

#include "layer_norm.inc"
#if NDK_AVX2
#include "simd_avx2.h"

#include "layer_norm.inc"
#endif

void ndk_layer_norm(const ndk_context *context, int64_t rows, int64_t columns, const float *x,
                    const float *residual, const float *gamma, const float *beta, float epsilon, float *y,
                    float *mean, float *inverse_deviation) {
    const layer_norm_job job = {columns, x, residual, gamma, beta, epsilon, y, mean, inverse_deviation};
    ndk_run_ranges(context, rows, 2 * columns, NDK_CHOOSE(normalize_rows), &job);
}

void ndk_layer_norm_backward(const ndk_context *context, int64_t rows, int64_t columns, const float *x,
                             const float *gamma, const float *mean, const float *inverse_deviation,
                             const float *dy, float *dx, float *dgamma, float *dbeta) {
    const layer_gradient_job job = {rows, columns, x, gamma, mean, inverse_deviation, dy, dx, dgamma, dbeta};
    if (dx) ndk_run_ranges(context, rows, 2 * columns, NDK_CHOOSE(differentiate_rows), &job);
    if (dgamma) ndk_zero(dgamma, columns);
    if (dbeta) ndk_zero(dbeta, columns);
    if (dgamma || dbeta)
        ndk_run_ranges(context, ndk_ceil_div(columns, NDK_PANEL), rows * NDK_PANEL,
                       NDK_CHOOSE(differentiate_columns), &job);
}
