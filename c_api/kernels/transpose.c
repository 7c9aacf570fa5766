#include "transpose.h"
#include "simd.h"

#include "transpose.inc"
#if NDK_AVX2
#include "simd_avx2.h"

#include "transpose.inc"
#endif

/* The side of the blocks that threads share out. */
enum { TRANSPOSE_SIDE = 256 };

typedef struct transpose_job {
    int64_t rows, columns, down, across;
    const float *x;
    float *y;
} transpose_job;

static void transpose_blocks(const void *argument, int64_t begin, int64_t end) {
    const transpose_job *job = argument;
    const int64_t rows = job->rows, columns = job->columns;
    for (int64_t block = begin; block < end; block++) {
        const int64_t across = block % job->across, down = block / job->across % job->down;
        const int64_t matrix = block / job->across / job->down * rows * columns;
        const int64_t i = ndk_cut_panels(rows, job->down, down),
                      j = ndk_cut_panels(columns, job->across, across);
        ndk_transpose_block(ndk_cut_panels(rows, job->down, down + 1) - i,
                            ndk_cut_panels(columns, job->across, across + 1) - j,
                            job->x + matrix + i * columns + j, columns, job->y + matrix + j * rows + i, rows);
    }
}

void ndk_transpose(const ndk_context *context, int64_t batch, int64_t rows, int64_t columns, const float *x,
                   float *y) {
    const transpose_job job = {
        rows, columns, ndk_ceil_div(rows, TRANSPOSE_SIDE), ndk_ceil_div(columns, TRANSPOSE_SIDE), x, y};
    if (rows == 1 || columns == 1)
        ndk_copy(y, x, batch * rows * columns);
    else
        ndk_run_ranges(context, batch * job.down * job.across,
                       ndk_min(rows, TRANSPOSE_SIDE) * ndk_min(columns, TRANSPOSE_SIDE), transpose_blocks,
                       &job);
}

void ndk_transpose_block(int64_t rows, int64_t columns, const float *x, int64_t ldx, float *y, int64_t ldy) {
    NDK_CHOOSE(transpose_block)(rows, columns, x, ldx, y, ldy);
}
