// Quicksort on this processor's instructions, and on the pool's threads.
#pragma once

#include <vector>

#include "arrange/quicksort.h"
#include "base/threads.h"

namespace nd {

// The fewest values that are worth a task.
constexpr int64_t SORT_GRAIN = 16384;
static_assert(SORT_GRAIN >= LEAST_TO_SPLIT);

template <class T> const Quicksort<T> &kernels() {
    static const Quicksort<T> best = ND_UP_TO_AVX2(quicksort<T>());
    return best;
}

// Splits the values, in rounds, until there are several parts for each thread.
template <class T> void sort_on_threads(T *values, int64_t count) {
    const int threads = count < 4 * SORT_GRAIN ? 1 : thread_count();
    if (threads == 1) return kernels<T>().sort(values, count);
    struct Part {
        T *values;
        int64_t count;
    };
    std::vector<Part> parts{{values, count}};
    while (parts.size() < 8 * size_t(threads) && count / int64_t(parts.size()) >= SORT_GRAIN) {
        const int64_t known = parts.size();
        parts.resize(2 * known, {values, 0});
        parallel_tasks(known, threads, [&](int64_t task, int) {
            Part &part = parts[task];
            if (part.count < LEAST_TO_SPLIT) return;
            const Split split = kernels<T>().split(part.values, part.count);
            parts[known + task] = {part.values + split.high_start, part.count - split.high_start};
            part.count = split.low_end;
        });
    }
    parallel_tasks(parts.size(), threads,
                   [&](int64_t task, int) { kernels<T>().sort(parts[task].values, parts[task].count); });
}

} // namespace nd
