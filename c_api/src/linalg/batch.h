// Batches of matrices as LAPACK wants them.
#pragma once

#include <complex>

#include "linalg/matrices.h"

#define LAPACK_COMPLEX_CUSTOM
#define lapack_complex_float std::complex<float>
#define lapack_complex_double std::complex<double>
#include <lapacke.h>

namespace nd {

using Complex = std::complex<double>;
constexpr int BY_COLUMNS = LAPACK_COL_MAJOR;

// Column-major matrices of float64 or complex128, which are this object's to overwrite. As in NumPy, single
// precision is worked out in double.
class Batch {
public:
    // Not filled. `dtype` says only whether they are complex.
    Batch(Dims batch, int64_t rows, int64_t columns, nd_dtype dtype);
    // A copy of `x`, broadcast to this batch.
    Batch(const Array &x, const Dims &batch, nd_dtype dtype);
    explicit Batch(const Array &x);

    template <class T> T *at(int64_t index) const { return array.data<T>() + index * rows * columns; }
    bool is_complex() const { return is(array.dtype(), COMPLEX); }
    // Row-major results. The second is for matrices of one column.
    Array result(nd_dtype dtype) const { return contiguous(array, dtype); }
    Array vectors(nd_dtype dtype) const { return contiguous(without_axis(array, 0), dtype); }
    // The routines that iterate may never end, or may go astray, on other numbers.
    void require_finite() const;

    // Runs body(a zero of the elements' type, first, last) over the matrices, unless they are empty.
    template <class Body> void in_parts(const Body &body) const {
        cut([&](int64_t first, int64_t last) {
            is_complex() ? body(Complex(), first, last) : body(0.0, first, last);
        });
    }

    Array array;
    int64_t rows, columns;

private:
    void cut(Fn<void(int64_t first, int64_t last)> body) const;
};

// A routine's workspace. It counts towards the memory limit, and fails if LAPACK could not index it.
Array workspace(double count, int64_t item_size);
template <class T> struct Work {
    explicit Work(double count) : room(workspace(count, sizeof(T))), count(count) {}
    operator T *() const { return room.data<T>(); }
    const Array room;
    const int count;
};

// The first for real elements, and the second for complex ones.
template <class T, class ForReal, class ForComplex> auto pick(ForReal for_real, ForComplex for_complex) {
    if constexpr (is_complex<T>)
        return for_complex;
    else
        return for_real;
}
#define ND_LAPACK(T, name) pick<T>(scipy_LAPACKE_d##name##_work, scipy_LAPACKE_z##name##_work)

// Fails with this cause for a positive `info`.
void check(int info, const char *cause);

} // namespace nd
