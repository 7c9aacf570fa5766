/* Private helpers of the kernels: integer arithmetic, parallel loops and the geometry of windows. */
#ifndef NDK_COMMON_H
#define NDK_COMMON_H

#include "ndk.h"

#include <math.h>
#include <string.h>

/* Below this many multiply-adds, waking another thread costs more than it saves. */
#ifndef NDK_PARALLEL_WORK
#define NDK_PARALLEL_WORK 262144.0
#endif
/* What reading and writing one float costs, in multiply-adds. */
#define NDK_MOVE_WORK 8.0

static inline int64_t ndk_min(int64_t a, int64_t b) { return a < b ? a : b; }

static inline int64_t ndk_max(int64_t a, int64_t b) { return a > b ? a : b; }

static inline int64_t ndk_ceil_div(int64_t a, int64_t b) { return (a + b - 1) / b; }

static inline int64_t ndk_round_up(int64_t a, int64_t b) { return ndk_ceil_div(a, b) * b; }

/* Where part `index` starts, when `total` is cut into `parts` whose sizes differ by at most one. */
static inline int64_t ndk_cut(int64_t total, int64_t parts, int64_t index) {
    return total / parts * index + ndk_min(index, total % parts);
}

/* The same for columns, which are cut only between panels. */
static inline int64_t ndk_cut_panels(int64_t total, int64_t parts, int64_t index) {
    return ndk_min(total, NDK_PANEL * ndk_cut(ndk_ceil_div(total, NDK_PANEL), parts, index));
}

static inline const float *ndk_at(const float *optional, int64_t offset) {
    return optional ? optional + offset : NULL;
}

static inline void ndk_zero(float *x, int64_t count) {
    if (count > 0) memset(x, 0, (size_t)count * sizeof(float));
}

static inline void ndk_copy(float *to, const float *from, int64_t count) {
    if (count > 0) memcpy(to, from, (size_t)count * sizeof(float));
}

static inline int ndk_threads(const ndk_context *context) {
    return context && context->threads > 1 ? context->threads : 1;
}

/* The context for a job of `work` multiply-adds: none if it is small. */
static inline const ndk_context *ndk_for_work(const ndk_context *context, double work) {
    return work < NDK_PARALLEL_WORK ? NULL : context;
}

typedef struct ndk_batches {
    ndk_task task;
    void *argument;
    int64_t count, parts;
} ndk_batches;

static inline void ndk_run_batch(void *argument, int64_t part, int worker) {
    const ndk_batches *batches = argument;
    const int64_t end = ndk_cut(batches->count, batches->parts, part + 1);
    for (int64_t index = ndk_cut(batches->count, batches->parts, part); index < end; index++)
        batches->task(batches->argument, index, worker);
}

/* Many tasks go out in runs, so that threads seldom meet at the pool or write next to each other. */
static inline void ndk_run(const ndk_context *context, int64_t count, ndk_task task, void *argument) {
    ndk_batches batches = {task, argument, count, ndk_min(count, 6 * (int64_t)ndk_threads(context))};
    if (count > 1 && ndk_threads(context) > 1)
        context->parallel_for(context->pool, batches.parts, ndk_run_batch, &batches);
    else
        for (int64_t index = 0; index < count; index++) task(argument, index, 0);
}

typedef void (*ndk_range_task)(const void *argument, int64_t begin, int64_t end);

typedef struct ndk_ranges {
    ndk_range_task task;
    const void *argument;
    int64_t count, parts;
} ndk_ranges;

static inline void ndk_run_range(void *argument, int64_t index, int worker) {
    const ndk_ranges *ranges = argument;
    (void)worker;
    ranges->task(ranges->argument, ndk_cut(ranges->count, ranges->parts, index),
                 ndk_cut(ranges->count, ranges->parts, index + 1));
}

/* Runs `task` on ranges that cover `count` independent items, each of which moves `floats` floats. */
static inline void ndk_run_ranges(const ndk_context *context, int64_t count, int64_t floats,
                                  ndk_range_task task, const void *argument) {
    const int threads = ndk_threads(ndk_for_work(context, NDK_MOVE_WORK * (double)count * (double)floats));
    ndk_ranges ranges = {task, argument, count, ndk_min(count, 2 * (int64_t)threads)};
    if (threads > 1)
        ndk_run(context, ranges.parts, ndk_run_range, &ranges);
    else if (count > 0)
        task(argument, 0, count);
}

typedef struct ndk_span {
    int64_t begin, end;
} ndk_span;

/* The i in [0, count) for which origin + i * step is in [0, size). */
static inline ndk_span ndk_inside(int64_t origin, int64_t step, int64_t count, int64_t size) {
    ndk_span span = {0, count};
    if (origin + (count - 1) * step >= size) span.end = origin < size ? ndk_ceil_div(size - origin, step) : 0;
    if (origin < 0) span.begin = ndk_min(ndk_ceil_div(-origin, step), span.end);
    return span;
}

#endif
