// The only file that includes pocketfft, which is slow to compile.
#include "fft/transform.h"

#define POCKETFFT_NO_MULTITHREADING
#define POCKETFFT_CACHE_SIZE 4
#include <pocketfft.hpp>

#include "base/threads.h"

namespace nd {
namespace {

// The elements in one task.
constexpr int64_t TASK = 32768;

pocketfft::stride_t steps_of(const Array &x) {
    pocketfft::stride_t steps;
    for (int64_t axis = 0; axis < x.ndim(); ++axis)
        steps.push_back(x.shape()[axis] > 1 ? x.strides()[axis] * x.item_size() : x.item_size());
    return steps;
}

template <class T> void run(const Array &from, const Array &to, size_t axis, bool forward, T scale) {
    using C = std::complex<T>;
    const Dims &whole = (is(to.dtype(), FLOATING) ? to : from).shape();
    const pocketfft::shape_t shape(whole.begin(), whole.end());
    const pocketfft::stride_t in = steps_of(from), out = steps_of(to);
    if (is(from.dtype(), FLOATING))
        pocketfft::r2c(shape, in, out, axis, forward, from.data<T>(), to.data<C>(), scale);
    else if (is(to.dtype(), FLOATING))
        pocketfft::c2r(shape, in, out, axis, forward, from.data<C>(), to.data<T>(), scale);
    else
        pocketfft::c2c(shape, in, out, {axis}, forward, from.data<C>(), to.data<C>(), scale);
}

Array part_of(const Array &x, int64_t axis, int64_t first, int64_t last) {
    Dims shape = x.shape();
    shape[axis] = last - first;
    return view(x, shape, x.strides(), first * x.strides()[axis]);
}

} // namespace

void transform(const Array &from, const Array &to, int64_t axis, bool inverse, double scale) {
    auto each = [&](const Array &in, const Array &out) {
        real_of(to.dtype()) == ND_DTYPE_FLOAT32 ? run<float>(in, out, axis, !inverse, scale)
                                                : run<double>(in, out, axis, !inverse, scale);
    };
    // Tasks are slices of the longest other axis, with enough lines to fill pocketfft's vectors.
    int64_t cut = -1;
    for (int64_t other = 0; other < to.ndim(); ++other)
        if (other != axis && (cut < 0 || to.length(other) > to.length(cut))) cut = other;
    if (cut < 0) return each(from, to);
    const int64_t grain = (TASK / (to.size() / to.length(cut)) / 4 + 1) * 4;
    parallel_for(to.length(cut), grain, [&](int64_t first, int64_t last) {
        each(part_of(from, cut, first, last), part_of(to, cut, first, last));
    });
}

} // namespace nd
