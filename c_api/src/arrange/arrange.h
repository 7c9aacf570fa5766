// The rearrangements that other parts of the core are written with.
#pragma once

#include "base/basics.h"

namespace nd {

// One length may be -1.
Array reshape(const Array &x, const Dims &shape);
Array flatten(const Array &x, int64_t start_axis);
Array permute_dims(const Array &x, const Dims &axes);
Array matrix_transpose(const Array &x);
Array moveaxis(const Array &x, const Dims &source, const Dims &destination);
Array expand_dims(const Array &x, const Dims &axes);
Array squeeze(const Array &x, const Dims &axes);
Array flip(const Array &x, const MaybeDims &axes);
Array broadcast_to(const Array &x, const Dims &shape);
// The view that Python's start:stop gives along one axis.
Array slice(const Array &x, int64_t axis, int64_t start, int64_t stop);
Array concat(const Arrays &arrays, int64_t axis);
Array stack(const Arrays &arrays, int64_t axis);
Array roll(const Array &x, const Dims &shift, const MaybeDims &axes);
Array take(const Array &x, const Array &indices, int64_t axis);
Array take_along_axis(const Array &x, const Array &indices, int64_t axis);
Array tril(const Array &x, int64_t k = 0);
Array triu(const Array &x, int64_t k = 0);
Array eye(int64_t rows, int64_t columns, nd_dtype dtype);

} // namespace nd
