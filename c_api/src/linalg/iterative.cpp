// The decompositions that iterate: into eigenvalues, and into singular values.
#include <algorithm>

#include "linalg/batch.h"
#include "linalg/lapack.h"

namespace nd::lapack {
namespace {

constexpr char DIVERGED[] = "the decomposition did not converge";

// Asks routine(index, work, its length) how much room it wants, and runs it on each matrix. `least` is what
// its own arithmetic has to reach without overflow.
template <class T, class Routine> void run(int64_t first, int64_t last, double least, Routine routine) {
    if (least > INT32_MAX) fail(ND_ERROR_SHAPE, "the matrices are too large for LAPACK's 32-bit workspace");
    T wanted = 0;
    check(routine(first, &wanted, -1), DIVERGED);
    Work<T> work(std::real(wanted));
    for (int64_t i = first; i < last; ++i) check(routine(i, work, work.count), DIVERGED);
}

// A real matrix's pair of conjugate eigenvectors comes as a real column and an imaginary one.
void unpack(int64_t n, const double *imaginary, const double *packed, Complex *vectors) {
    for (int64_t j = 0; j < n; ++j, packed += n, vectors += n) {
        bool opens = imaginary[j] > 0 && j + 1 < n, closes = imaginary[j] < 0 && j > 0;
        for (int64_t i = 0; i < n; ++i)
            vectors[i] = opens    ? Complex(packed[i], packed[i + n])
                         : closes ? Complex(packed[i - n], -packed[i])
                                  : packed[i];
    }
}

void set_identity(const Batch &a) {
    a.in_parts([&](auto zero, int64_t first, int64_t last) {
        for (int64_t index = first; index < last; ++index)
            for (int64_t i = 0; i < a.rows * a.columns; ++i)
                a.at<decltype(zero)>(index)[i] = i % (a.rows + 1) == 0;
    });
}

// `job` is LAPACK's: 'A' for all the vectors, 'S' for some and 'N' for none.
Arrays decompose(const Array &x, char job) {
    const Batch a(x);
    a.require_finite();
    const int64_t m = a.rows, n = a.columns, k = std::min(m, n), some = job == 'N' ? 0 : k;
    const Batch u(batch_of(x), m, job == 'A' ? m : some, x.dtype()), s(batch_of(x), k, 1, ND_DTYPE_FLOAT64);
    const Batch vh(batch_of(x), job == 'A' ? n : some, n, x.dtype());
    if (!k) set_identity(u), set_identity(vh);
    a.in_parts([&](auto zero, int64_t first, int64_t last) {
        using T = decltype(zero);
        const double longer = std::max(m, n), lead = std::max<int64_t>(vh.rows, 1);
        Work<int> integers(8.0 * k);
        Work<double> reals(is_complex<T> ? 7.0 * k + some * std::max(5.0 * k, 2 * (longer + k)) : 0);
        run<T>(first, last, 4.0 * some * k + 7.0 * k + longer, [&](int64_t i, T *work, int length) {
            auto call = [&](auto... more) {
                return ND_LAPACK(T, gesdd)(BY_COLUMNS, job, m, n, a.at<T>(i), m, s.at<double>(i), u.at<T>(i),
                                           m, vh.at<T>(i), lead, work, length, more...);
            };
            if constexpr (is_complex<T>)
                return call(&reals[0], &integers[0]);
            else
                return call(&integers[0]);
        });
    });
    const nd_dtype dtype = inexact_of(x.dtype());
    return {u.result(dtype), s.vectors(real_of(dtype)), vh.result(dtype)};
}

} // namespace

Arrays eigh(const Array &x, bool vectors) {
    const int64_t n = require_square(x);
    const Batch a(x), values(batch_of(x), n, 1, ND_DTYPE_FLOAT64);
    // The upper triangle may hold anything.
    a.in_parts([&](auto zero, int64_t first, int64_t last) {
        for (int64_t column = first * n; column < last * n; ++column)
            std::fill_n(a.at<decltype(zero)>(0) + column * n, column % n, zero);
    });
    a.require_finite();
    a.in_parts([&](auto zero, int64_t first, int64_t last) {
        using T = decltype(zero);
        const double least = 1 + 6.0 * n + (vectors ? 2.0 * n * n : 0);
        Work<int> integers(3 + 5.0 * n);
        Work<double> reals(is_complex<T> ? least : 0);
        run<T>(first, last, least, [&](int64_t i, T *work, int length) {
            auto call = [&](auto... more) {
                return pick<T>(scipy_LAPACKE_dsyevd_work, scipy_LAPACKE_zheevd_work)(
                    BY_COLUMNS, vectors ? 'V' : 'N', 'L', n, a.at<T>(i), n, values.at<double>(i), work,
                    length, more..., integers, integers.count);
            };
            if constexpr (is_complex<T>)
                return call(&reals[0], reals.count);
            else
                return call();
        });
    });
    const nd_dtype dtype = inexact_of(x.dtype());
    Arrays out{values.vectors(real_of(dtype))};
    if (vectors) out.push_back(a.result(dtype));
    return out;
}

Arrays eig(const Array &x, bool vectors) {
    const int64_t n = require_square(x);
    const Batch a(x), w(batch_of(x), n, 1, ND_DTYPE_COMPLEX128);
    const Batch v(batch_of(x), n, vectors ? n : 0, ND_DTYPE_COMPLEX128);
    const char job = vectors ? 'V' : 'N';
    a.require_finite();
    a.in_parts([&](auto zero, int64_t first, int64_t last) {
        using T = decltype(zero);
        Work<double> parts(2.0 * n);
        Array packed = empty({is_complex<T> ? 0 : n, v.columns}, ND_DTYPE_FLOAT64);
        run<T>(first, last, 4.0 * n, [&](int64_t i, T *work, int length) {
            if constexpr (is_complex<T>) {
                return scipy_LAPACKE_zgeev_work(BY_COLUMNS, 'N', job, n, a.at<T>(i), n, w.at<T>(i), nullptr,
                                                1, v.at<T>(i), n, work, length, parts);
            } else {
                int info = scipy_LAPACKE_dgeev_work(BY_COLUMNS, 'N', job, n, a.at<T>(i), n, parts, &parts[n],
                                                    nullptr, 1, packed.data<T>(), n, work, length);
                if (info || length < 0) return info;
                for (int64_t j = 0; j < n; ++j) w.at<Complex>(i)[j] = {parts[j], parts[n + j]};
                if (vectors) unpack(n, &parts[n], packed.data<T>(), v.at<Complex>(i));
                return 0;
            }
        });
    });
    const nd_dtype dtype = complex_of(inexact_of(x.dtype()));
    Arrays out{w.vectors(dtype)};
    if (vectors) out.push_back(v.result(dtype));
    return out;
}

Arrays svd(const Array &x, bool full) { return decompose(x, full ? 'A' : 'S'); }

Array singular_values(const Array &x) { return decompose(x, 'N')[1]; }

} // namespace nd::lapack
