// Sorting plain numbers in place: int32_t, int64_t, float and double, with no NaN.
#pragma once

#include <cstdint>

#include "base/isa.h"

namespace nd {

// The values before `low_end`, and those from `high_start` on, are still to be sorted among themselves.
struct Split {
    int64_t low_end, high_start;
};

// The fewest values that can be split.
constexpr int64_t LEAST_TO_SPLIT = 4096;

template <class T> struct Quicksort {
    // Returns whether it met a NaN or a negative zero, which comparing does not put in order.
    bool (*copy)(T *to, const T *from, int64_t count);
    Split (*split)(T *values, int64_t count);
    void (*sort)(T *values, int64_t count);
};

ND_FOR_EACH_ISA(template <class T> Quicksort<T> quicksort())

} // namespace nd
