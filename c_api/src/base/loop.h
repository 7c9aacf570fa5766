// Walking over strided operands.
#pragma once

#include "base/array.h"

namespace nd {

// Handles `count` elements of each operand, which start at data[i] and are steps[i] bytes apart.
using RowFunction = void(char *const *data, const int64_t *steps, int64_t count);

// The elements in one task, for work as cheap as an addition.
constexpr int64_t GRAIN = 32768;

// Covers the operands, broadcast to `shape`, in any order and on several threads. Where rows are cut depends
// only on the shapes, the strides and `grain`.
void for_each_row(const Dims &shape, const Arrays &operands, Fn<RowFunction> row, int64_t grain = GRAIN);

// Covers them in row-major order, on this thread.
void for_each_row_in_order(const Dims &shape, const Arrays &operands, Fn<RowFunction> row);

} // namespace nd
