#include "batch_norm.h"
#include "simd.h"
#include "sums.h"

typedef struct batch_norm_job {
    int64_t batch, channels, inner;
    const float *x, *mean, *variance, *gamma, *beta, *dy;
    float epsilon;
    int training;
    float *out, *dgamma, *dbeta;
} batch_norm_job;

static float inverse_deviation(const batch_norm_job *job, int64_t channel) {
    return 1.0f / sqrtf(job->variance[channel] + job->epsilon);
}

#include "batch_norm.inc"
#if NDK_AVX2
#include "simd_avx2.h"

#include "batch_norm.inc"
#endif

typedef struct statistics_job {
    int64_t batch, channels, inner;
    const float *x;
    float *mean, *variance;
} statistics_job;

static void measure_channels(const void *argument, int64_t begin, int64_t end) {
    const statistics_job *job = argument;
    const int64_t stride = job->channels * job->inner;
    const double count = (double)(job->batch * job->inner);
    for (int64_t channel = begin; channel < end; channel++) {
        const float *x = job->x + channel * job->inner;
        const float mean = (float)(ndk_sum_rows(job->batch, job->inner, x, stride) / count);
        job->mean[channel] = mean;
        job->variance[channel] =
            (float)(ndk_sum_products(job->batch, job->inner, x, mean, x, mean, stride) / count);
    }
}

void ndk_batch_norm_statistics(const ndk_context *context, int64_t batch, int64_t channels, int64_t inner,
                               const float *x, float *mean, float *variance) {
    const statistics_job job = {batch, channels, inner, x, mean, variance};
    ndk_run_ranges(context, channels, batch * inner, measure_channels, &job);
}

void ndk_batch_norm(const ndk_context *context, int64_t batch, int64_t channels, int64_t inner,
                    const float *x, const float *mean, const float *variance, const float *gamma,
                    const float *beta, float epsilon, float *y) {
    const batch_norm_job job = {batch, channels, inner,   x, mean, variance, gamma,
                                beta,  NULL,     epsilon, 0, y,    NULL,     NULL};
    ndk_run_ranges(context, channels, batch * inner, NDK_CHOOSE(normalize_channels), &job);
}

void ndk_batch_norm_backward(const ndk_context *context, int64_t batch, int64_t channels, int64_t inner,
                             const float *x, const float *mean, const float *variance, const float *gamma,
                             float epsilon, int training, const float *dy, float *dx, float *dgamma,
                             float *dbeta) {
    const batch_norm_job job = {batch, channels, inner,   x,        mean, variance, gamma,
                                NULL,  dy,       epsilon, training, dx,   dgamma,   dbeta};
    ndk_run_ranges(context, channels, 2 * batch * inner, NDK_CHOOSE(differentiate_channels), &job);
}
