// Arrays over memory that someone else owns.
#pragma once

#include "base/array.h"

namespace nd {

// Where another library keeps its elements. Null `strides` means row-major.
struct Foreign {
    void *data;
    Dims shape;
    const int64_t *strides;
    nd_dtype dtype;
    bool readonly;

    bool is_aligned() const;
    // An array over the memory. If this fails, `release` is not called.
    Array shared(void (*release)(void *), void *context) const;
    // A contiguous copy, whatever the alignment.
    Array copy() const;
};

} // namespace nd
