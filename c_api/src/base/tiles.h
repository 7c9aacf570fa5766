// Walking over strided operands in rectangles that fit the cache.
#pragma once

#include <cstdlib>

#include "base/isa.h"
#include "base/loop.h"

namespace nd {

constexpr int MOST_OPERANDS = 4;
constexpr int64_t TILE_BYTES = 16384;

// Rows that start `leap` bytes apart, of elements that are `step` bytes apart.
struct Plane {
    char *data;
    int64_t step, leap;
};

struct Tile {
    Plane operands[MOST_OPERANDS];
    int64_t width, height;
};

// Whether neighbours in memory lie along an axis other than the last.
inline bool is_transposed(const Array &x) {
    if (x.ndim() < 2 || std::abs(x.strides().back()) <= 1) return false;
    for (int64_t axis = 0; axis < x.ndim(); ++axis)
        if (x.shape()[axis] > 1 && x.strides()[axis] == 1) return true;
    return false;
}

// Covers the operands, broadcast to `shape`, with tiles of up to `most` elements, on several threads.
void for_each_tile(const Dims &shape, const Arrays &operands, int64_t most, int64_t grain,
                   Fn<void(const Tile &)> body);

// Copies elements of `size` bytes.
ND_FOR_EACH_ISA(void copy_tile(Plane to, Plane from, int64_t width, int64_t height, int64_t size))

} // namespace nd
