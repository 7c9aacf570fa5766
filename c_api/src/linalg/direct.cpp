// The factorizations that take a fixed number of steps: LU, Cholesky and QR.
#include <algorithm>

#include "linalg/batch.h"
#include "linalg/lapack.h"

namespace nd::lapack {
namespace {

// Gives each matrix's sign of permutation and LU diagonal to use(index, sign, diagonal, its step).
template <class Use> void with_pivots(const Batch &a, Use use) {
    const int64_t n = a.rows;
    a.in_parts([&](auto zero, int64_t first, int64_t last) {
        using T = decltype(zero);
        Work<int> pivots(n);
        for (int64_t index = first; index < last; ++index) {
            T *lu = a.at<T>(index), sign = 1;
            ND_LAPACK(T, getrf)(BY_COLUMNS, n, n, lu, n, pivots);
            for (int64_t i = 0; i < n; ++i)
                if (pivots[i] != i + 1) sign = -sign;
            use(index, sign, lu, n + 1);
        }
    });
}

Array ones_for(const Batch &a) { return full(batch_of(a.array), 1, a.array.dtype()); }

} // namespace

Array solve(const Array &x, const Array &y) {
    const int64_t n = require_square(x);
    require_matrices(y);
    if (y.length(-2) != n)
        fail(ND_ERROR_SHAPE, "the matrices have ", n, " rows, but the right side has ", y.length(-2));
    const nd_dtype dtype = inexact_of(result_type({x, y}));
    const Dims batch = broadcast(batch_of(x), batch_of(y));
    const Batch b(y, batch, dtype);
    if (!b.array.size()) return b.result(dtype);
    // One matrix is factorized once, for all the right sides, which lie side by side.
    const bool shared = x.size() == n * n && b.array.size() / n <= INT32_MAX / 2;
    const Batch a(x, shared ? batch_of(x) : batch, dtype);
    const int64_t sides = shared ? b.array.size() / n : b.columns;
    a.in_parts([&](auto zero, int64_t first, int64_t last) {
        using T = decltype(zero);
        Work<int> pivots(n);
        for (int64_t i = first; i < last; ++i) {
            check(ND_LAPACK(T, getrf)(BY_COLUMNS, n, n, a.at<T>(i), n, pivots), "a matrix is singular");
            ND_LAPACK(T, getrs)(BY_COLUMNS, 'N', n, sides, a.at<T>(i), n, pivots, b.at<T>(i), n);
        }
    });
    return b.result(dtype);
}

Array determinant(const Array &x) {
    const int64_t n = require_square(x);
    const Batch a(x);
    Array out = ones_for(a);
    with_pivots(a, [&](int64_t index, auto product, auto *diagonal, int64_t step) {
        // The exponent is kept apart, so that only the result itself can overflow.
        int64_t exponent = 0;
        auto scaled = [](auto value, int64_t by) {
            const int power = std::clamp<int64_t>(by, -9999, 9999);
            if constexpr (is_complex<decltype(value)>)
                return Complex(std::ldexp(value.real(), power), std::ldexp(value.imag(), power));
            else
                return std::ldexp(value, power);
        };
        auto fraction_of = [&](auto value) {
            int power = 0;
            double size = std::max(std::abs(std::real(value)), std::abs(std::imag(value)));
            if (std::isfinite(size)) std::frexp(size, &power);
            exponent += power;
            return scaled(value, -power);
        };
        for (int64_t i = 0; i < n; ++i) product = fraction_of(product * fraction_of(diagonal[i * step]));
        out.data<decltype(product)>()[index] = scaled(product, exponent) + 0.0;
    });
    return cast(out, inexact_of(x.dtype()));
}

Arrays log_determinant(const Array &x) {
    const int64_t n = require_square(x);
    const Batch a(x);
    Array signs = ones_for(a), logs = zeros(signs.shape(), ND_DTYPE_FLOAT64);
    with_pivots(a, [&](int64_t index, auto sign, auto *diagonal, int64_t step) {
        double sum = 0;
        for (int64_t i = 0; i < n && sum != -INFINITY; ++i) {
            double size = std::abs(diagonal[i * step]);
            if constexpr (is_complex<decltype(sign)>)
                sign *= diagonal[i * step] / size;
            else
                sign = diagonal[i * step] < 0 ? -sign : sign;
            sum = size == 0 ? -INFINITY : sum + std::log(size);
        }
        signs.data<decltype(sign)>()[index] = sum == -INFINITY ? 0.0 : sign;
        logs.data<double>()[index] = sum;
    });
    const nd_dtype dtype = inexact_of(x.dtype());
    return {cast(signs, dtype), cast(logs, real_of(dtype))};
}

Array cholesky(const Array &x) {
    const int64_t n = require_square(x);
    const Batch a(x);
    a.in_parts([&](auto zero, int64_t first, int64_t last) {
        using T = decltype(zero);
        for (int64_t i = first; i < last; ++i) {
            check(ND_LAPACK(T, potrf)(BY_COLUMNS, 'L', n, a.at<T>(i), n),
                  "a matrix is not positive definite");
            for (int64_t column = 1; column < n; ++column) std::fill_n(a.at<T>(i) + column * n, column, zero);
        }
    });
    return a.result(inexact_of(x.dtype()));
}

Arrays qr(const Array &x, bool complete) {
    const Batch a(x);
    const int64_t m = a.rows, n = a.columns, k = std::min(m, n), width = complete ? m : k;
    const Batch q(batch_of(x), m, width, x.dtype()), r(batch_of(x), width, n, x.dtype());
    q.in_parts([&](auto zero, int64_t first, int64_t last) {
        using T = decltype(zero);
        auto factorize = ND_LAPACK(T, geqrf);
        auto expand = pick<T>(scipy_LAPACKE_dorgqr_work, scipy_LAPACKE_zungqr_work);
        // Room for a block of 32 reflectors, where LAPACK's integers can count that far.
        const int64_t side = std::max(n, width);
        Work<T> scales(k), work(side < INT32_MAX / 32 ? 32 * side : side);
        for (int64_t i = first; i < last; ++i) {
            T *both = a.at<T>(i);
            if (k) factorize(BY_COLUMNS, m, n, both, m, scales, work, work.count);
            std::fill_n(r.at<T>(i), width * n, zero);
            for (int64_t column = 0; column < n; ++column)
                std::copy_n(both + column * m, std::min(column + 1, width), r.at<T>(i) + column * width);
            std::copy_n(both, m * k, q.at<T>(i));
            expand(BY_COLUMNS, m, width, k, q.at<T>(i), m, scales, work, work.count);
        }
    });
    return {q.result(inexact_of(x.dtype())), r.result(inexact_of(x.dtype()))};
}

} // namespace nd::lapack
