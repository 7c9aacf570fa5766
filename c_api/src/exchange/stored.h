// Elements as files hold them.
#pragma once

#include "base/array.h"
#include "exchange/files.h"

namespace nd {

struct Stored {
    // The 16-bit floating-point types, which are read as float32.
    enum Narrow { NONE, HALF, BRAIN };

    nd_dtype dtype;
    Narrow narrow = NONE;
    bool big_endian = false;

    int64_t item_size() const { return narrow ? 2 : size_of(dtype); }
    // Fails with ND_ERROR_FORMAT for a shape that no array can have.
    int64_t bytes(const Dims &shape) const;
    // Allocates only once it knows that the source holds all the elements.
    Array read(const Source &source, int64_t offset, const Dims &shape) const;
};

// In row-major order.
void write_elements(const Array &x, Sink sink);

} // namespace nd
