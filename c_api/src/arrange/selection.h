// Elements that arrays of indexes pick out. Nothing here is recorded.
#pragma once

#include "base/array.h"

namespace nd {

// The indexes along one axis, which may be negative. A failure names the axis.
struct Pick {
    Array indexes;
    int64_t axis, length, stride;
};

class Selection {
public:
    // `rest` has the axes that are kept whole. The picks are broadcast together, and their axes go before
    // axis `place` of `rest`. Fails if an index is out of range.
    Selection(const Array &rest, const Small<Pick, 2> &picks, int64_t place);

    static Selection along(const Array &x, const Array &indexes, int64_t axis);
    // Where `indexes` has as many axes as `x`, and each index picks from its own line.
    static Selection within_lines(const Array &x, const Array &indexes, int64_t axis);

    const Dims &shape() const { return shape_; }
    Array gather() const;
    // Where an element is picked more than once, its last value stays.
    void store(const Array &values) const;
    // For real floating-point elements.
    void add(const Array &values) const;
    // Gathers, and leaves zeros. Only the last pick of an element finds its value.
    Array drain() const;

private:
    struct Walk;

    Array rest_, offsets_;
    Dims shape_;
    int64_t place_;
};

// 0, 1, 2... along one of `ndim` axes.
Array counting(int64_t count, int64_t axis, int64_t ndim);
// Indexes as int64. Fails for other kinds, and for what does not fit.
Array as_indexes(const Array &x);
// Where the elements that are not zero come in row-major order.
Array nonzero_places(const Array &x);
// The same as one vector of indexes for each axis, of which there must be some.
Arrays nonzero_indexes(const Array &x);

} // namespace nd
