// The operations that all others build on. Unlike those of array.h, they are recorded.
#pragma once

#include "base/op.h"

namespace nd {

Array copy(const Array &x);
// `x` itself if it has that type already, and is not weak.
Array astype(const Array &x, nd_dtype dtype);
// The same elements, through which no gradient flows.
Array detach(const Array &x);

} // namespace nd
