#include "linalg/batch.h"

#include <climits>

#include "base/threads.h"
#include "linalg/blas.h"

namespace nd {

Batch::Batch(Dims batch, int64_t rows, int64_t columns, nd_dtype dtype) : rows(rows), columns(columns) {
    batch.append({columns, rows});
    if (count_of(batch) && std::max(rows, columns) > BLAS_LIMIT)
        fail(ND_ERROR_SHAPE, "LAPACK takes sides of up to ", BLAS_LIMIT, ", not ", std::max(rows, columns));
    array = transposed(empty(batch, is(dtype, COMPLEX) ? ND_DTYPE_COMPLEX128 : ND_DTYPE_FLOAT64));
}

Batch::Batch(const Array &x, const Dims &batch, nd_dtype dtype)
    : Batch(batch, x.length(-2), x.length(-1), dtype) {
    copy_into(array, x);
}

Batch::Batch(const Array &x) : Batch(x, (require_matrices(x), batch_of(x)), x.dtype()) {}

void Batch::require_finite() const {
    const double *parts = array.data<double>();
    for (int64_t i = 0, count = array.size() * (is_complex() ? 2 : 1); i < count; ++i)
        if (!std::isfinite(parts[i])) fail(ND_ERROR_LINALG, "a matrix holds an infinity or a NaN");
}

void Batch::cut(Fn<void(int64_t, int64_t)> body) const {
    if (!array.size()) return;
    const double work = double(rows) * columns * std::min(rows, columns) + 1000;
    parallel_for(array.size() / (rows * columns), int64_t(100'000 / work), [&](int64_t first, int64_t last) {
        BlasTurn turn;
        body(first, last);
    });
}

Array workspace(double count, int64_t item_size) {
    if (!(count >= 0 && count <= INT_MAX))
        fail(ND_ERROR_SHAPE, "the matrices are too large for LAPACK's 32-bit workspace");
    return empty({int64_t(count) + 1, item_size}, ND_DTYPE_UINT8);
}

void check(int info, const char *cause) {
    if (info < 0)
        fail(ND_ERROR_LINALG, "LAPACK refused its argument ", -info, ": a number may have overflowed");
    if (info > 0) fail(ND_ERROR_LINALG, cause);
}

} // namespace nd
