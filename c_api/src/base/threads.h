// The one thread pool. How work is cut never depends on the number of threads, so neither do results.
#pragma once

#include "base/small.h"

namespace nd {

int thread_count();

// Runs each task once, on at most `workers` threads, and tells it which of them it is on. Where the pool is
// busy, as it is inside a task, the caller runs them all. The first failure is rethrown.
void parallel_tasks(int64_t count, int workers, Fn<void(int64_t task, int worker)> task);

// Covers 0 up to `count` in pieces that start at multiples of `grain`.
inline void parallel_for(int64_t count, int64_t grain, Fn<void(int64_t first, int64_t last)> body) {
    if (grain < 1) grain = 1;
    if (count <= grain) return count > 0 ? body(0, count) : void();
    parallel_tasks((count - 1) / grain + 1, thread_count(), [&](int64_t task, int) {
        int64_t first = task * grain;
        body(first, count - first < grain ? count : first + grain);
    });
}

} // namespace nd
