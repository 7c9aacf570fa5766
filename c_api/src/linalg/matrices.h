// Looking at an array as a batch of matrices. These views are not recorded.
#pragma once

#include "base/array.h"

namespace nd {

inline void require_matrices(const Array &x) {
    if (x.ndim() < 2) fail(ND_ERROR_SHAPE, "a matrix needs two axes, but the shape is ", x.shape());
}

// The length of a side.
inline int64_t require_square(const Array &x) {
    require_matrices(x);
    if (x.length(-1) != x.length(-2))
        fail(ND_ERROR_SHAPE, "the matrices must be square, but the shape is ", x.shape());
    return x.length(-1);
}

// The batch axes of `x`, and then `rest`.
inline Dims batch_of(const Array &x, const Dims &rest = {}) {
    Dims shape = x.shape().slice(0, x.ndim() - 2);
    shape.append(rest);
    return shape;
}

inline Array transposed(const Array &x) {
    Dims shape = x.shape(), strides = x.strides();
    std::swap(shape.back(), shape[x.ndim() - 2]);
    std::swap(strides.back(), strides[x.ndim() - 2]);
    return view(x, shape, strides);
}

// With a new axis of length one, which is this far from the last.
inline Array with_axis(const Array &x, int64_t from_last) {
    Dims shape = x.shape(), strides = x.strides();
    shape.insert(x.ndim() - from_last, 1);
    strides.insert(x.ndim() - from_last, 0);
    return view(x, shape, strides);
}

// With each vector along the last axis as a matrix of one row, or of one column.
inline Array as_rows(const Array &x) { return with_axis(x, 1); }
inline Array as_columns(const Array &x) { return with_axis(x, 0); }

inline Array without_axis(const Array &x, int64_t from_last) {
    Dims shape = x.shape(), strides = x.strides();
    shape.erase(x.ndim() - 1 - from_last);
    strides.erase(x.ndim() - 1 - from_last);
    return view(x, shape, strides);
}

// The offset, in elements, of one matrix of a batch, which is counted in row-major order.
inline int64_t offset_in(const Dims &batch, const Dims &strides, int64_t index) {
    int64_t offset = 0;
    for (int64_t axis = batch.size() - 1; axis > 0; index /= batch[axis--])
        offset += index % batch[axis] * strides[axis];
    return batch.empty() ? 0 : offset + index * strides[0];
}

} // namespace nd
