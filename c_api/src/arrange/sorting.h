// The order of elements, and sorting by it. Nothing here is recorded.
#pragma once

#include "base/array.h"

namespace nd {

// Whether `a` comes before `b`. NaN is last. Complex numbers go by their real parts and then by their
// imaginary ones, as in NumPy.
template <class T> bool before(T a, T b) {
    if constexpr (is_complex<T>) {
        auto nans = [](T z) { return 2 * (z.real() != z.real()) + (z.imag() != z.imag()); };
        if (nans(a) != nans(b)) return nans(a) < nans(b);
        return a.real() < b.real() || (!(b.real() < a.real()) && a.imag() < b.imag());
    } else if constexpr (std::is_floating_point_v<T>) {
        return !(a >= b) & (a == a);
    } else {
        return a < b;
    }
}

// Both are stable, put NaN last in either direction, and give a new contiguous array.
Array sorted(const Array &x, int64_t axis = -1, bool descending = false);
Array sorting_order(const Array &x, int64_t axis = -1, bool descending = false);

} // namespace nd
