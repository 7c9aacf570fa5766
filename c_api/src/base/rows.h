// Row kernels, which see only contiguous elements, and running one over operands of any strides.
#pragma once

#include "base/tiles.h"

namespace nd {

// Computes `count` elements. Input i is a single value if bit i of `scalars` is set, which it may be for
// either of two inputs but not both, and for any but the first of three. `out` may be one of the inputs.
using Row = void (*)(void *out, const void *const *in, unsigned scalars, int64_t count);

// Fills `out` from inputs that broadcast to it. Each is apart from `out`, or is the very same elements.
void map_rows(Row row, const Array &out, const Array *in, int arity, int64_t grain);

// Whether the value of a 64-bit integer scalar is within the range of an integer type.
bool fits(const Array &x, nd_dtype dtype);

// Only the baseline has the kernels of the rarer types.
ND_FOR_EACH_ISA(Row conversion(nd_dtype to, nd_dtype from))

} // namespace nd
