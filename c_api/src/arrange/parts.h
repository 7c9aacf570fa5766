// What the files of this folder share.
#pragma once

#include "arrange/arrange.h"

namespace nd {

// Python's start:stop:step, once the length of the axis is known. With one element or none, the step is 1.
struct Span {
    Span(int64_t length, MaybeInt start, MaybeInt stop, int64_t step);
    int64_t first, count, step;
};

// Views that are not recorded, along an axis that counts from 0. The caller keeps them within bounds.
Array narrowed(const Array &x, int64_t axis, int64_t first, int64_t count);
Array layer(const Array &x, int64_t axis, int64_t at);

Arrays broadcast_arrays(const Arrays &arrays);

// Fails if a value would lose its imaginary parts in an array of this type.
void require_storable(const Array &value, nd_dtype dtype);

// The lengths from axis `first` up to `last`, multiplied.
inline int64_t count_between(const Dims &shape, int64_t first, int64_t last) {
    int64_t count = 1;
    for (int64_t axis = first; axis < last; ++axis) count *= shape[axis];
    return count;
}

// Calls `body` with the size, as a constant where a copy of it is one instruction.
template <class Body> void with_size(int64_t bytes, Body body) {
    switch (bytes) {
    case 1: return body(std::integral_constant<int64_t, 1>());
    case 2: return body(std::integral_constant<int64_t, 2>());
    case 4: return body(std::integral_constant<int64_t, 4>());
    case 8: return body(std::integral_constant<int64_t, 8>());
    case 16: return body(std::integral_constant<int64_t, 16>());
    default: return body(bytes);
    }
}

} // namespace nd
