// Evenly spaced numbers.
#include <algorithm>
#include <cmath>

#include "arrange/parts.h"
#include "base/boundary.h"
#include "base/loop.h"
#include "base/threads.h"
#include "math/math.h"
#include "ndcore/creation.h"

namespace nd {
namespace {

// Holds the difference of any two integers of 64 bits, signed or not.
__extension__ typedef __int128 Wide;

// A vector of value(0), value(1)..., worked out as `exact`, which is the data type of T, and then converted.
template <class T, class Value> Array tabulated(int64_t count, nd_dtype exact, nd_dtype dtype, Value value) {
    Array out = empty({count}, dtype);
    parallel_for(count, GRAIN, [&](int64_t first, int64_t last) {
        Array part = narrowed(out, 0, first, last - first);
        Array buffer = exact == dtype ? part : empty(part.shape(), exact);
        T *next = buffer.data<T>();
        for (int64_t i = first; i < last; ++i) *next++ = value(i);
        if (exact != dtype) copy_into(part, buffer);
    });
    return out;
}

Array ramp(int64_t count, double step) {
    return tabulated<double>(count, ND_DTYPE_FLOAT64, ND_DTYPE_FLOAT64, [=](int64_t i) { return i * step; });
}

void require_number(const Array &x) {
    if (x.size() != 1) fail(ND_ERROR_SHAPE, "a bound or a step is one number, not ", describe(x));
}

Wide wide_of(const Array &x) {
    return x.dtype() == ND_DTYPE_UINT64 ? Wide(*x.data<uint64_t>()) : Wide(int_of(x));
}

bool fits(Wide value, nd_dtype dtype) {
    if (dtype == ND_DTYPE_BOOL) return value == 0 || value == 1;
    Wide values = Wide(1) << 8 * size_of(dtype), least = is(dtype, SIGNED) ? -values / 2 : 0;
    return value >= least && value < least + values;
}

Array integer_range(Wide start, Wide stop, Wide step, nd_dtype dtype) {
    Wide count = std::max<Wide>(0, (stop - start + step + (step > 0 ? -1 : 1)) / step);
    if (count > INT64_MAX) fail(ND_ERROR_SHAPE, "the size ", double(count), " overflows");
    if (is(dtype, INEXACT)) {
        double first = double(start), by = double(step);
        return tabulated<double>(count, ND_DTYPE_FLOAT64, dtype, [=](int64_t i) { return first + i * by; });
    }
    if (count && !(fits(start, dtype) && fits(start + (count - 1) * step, dtype)))
        fail(ND_ERROR_OVERFLOW, "the range does not fit ", dtype);
    uint64_t first = uint64_t(start), by = uint64_t(step);
    return tabulated<uint64_t>(count, ND_DTYPE_INT64, dtype, [=](int64_t i) { return first + i * by; });
}

Array real_range(double start, double stop, double step, nd_dtype dtype) {
    double count = std::ceil((stop - start) / step);
    if (std::isnan(count))
        fail(ND_ERROR_VALUE, "the range from ", start, " to ", stop, " by ", step, " has no length");
    // The quotient can underflow.
    count = (step > 0 ? start < stop : start > stop) ? std::max(count, 1.0) : 0;
    if (count >= 0x1p63) fail(ND_ERROR_SHAPE, "the size ", count, " overflows");
    // As in NumPy, the step is the one that is really taken from the first number to the second.
    double by = (start + step) - start;
    return tabulated<double>(int64_t(count), ND_DTYPE_FLOAT64, dtype,
                             [=](int64_t i) { return i ? start + i * by : start; });
}

const Op RANGE(
    "Range",
    [](const Arrays &in, const Attrs &attrs) {
        nd_dtype given = result_type(in);
        require_kind(given, ORDERED);
        nd_dtype dtype = dtype_from(attrs.integer("dtype"), given == ND_DTYPE_BOOL ? ND_DTYPE_INT64 : given);
        bool whole = true;
        for (const Array &each : in) {
            require_number(each);
            whole &= !is(each.dtype(), FLOATING);
        }
        if (float_of(in[2]) == 0) fail(ND_ERROR_VALUE, "the step cannot be 0");
        return Arrays{whole ? integer_range(wide_of(in[0]), wide_of(in[1]), wide_of(in[2]), dtype)
                            : real_range(float_of(in[0]), float_of(in[1]), float_of(in[2]), dtype)};
    },
    [](const Backward &b) {
        return Arrays{sum(b.grad()), {}, sum(b.grad() * ramp(b.grad().size(), 1))};
    },
    SAVES_NOTHING, Nature::SHAPED_BY_INPUTS);

int64_t gaps_of(const Attrs &attrs) {
    return std::max<int64_t>(attrs.integer("num") - attrs.flag("endpoint"), 1);
}

// Point `i` of those that cut a line into equal gaps.
struct Line {
    Line(double start, double stop, int64_t gaps)
        : start(start), stop(stop), step((stop - start) / gaps), gaps(gaps) {}
    double operator()(int64_t i) const {
        if (i == 0 || i == gaps) return i ? stop : start;
        if (step != 0 && !std::isinf(step)) return i * step + start;
        double share = double(i) / gaps;
        return step == 0 ? share * (stop - start) + start : (1 - share) * start + share * stop;
    }
    double start, stop, step;
    int64_t gaps;
};

struct Pair {
    double real, imag;
};

const Op LINSPACE(
    "Linspace",
    [](const Arrays &in, const Attrs &attrs) {
        nd_dtype dtype = dtype_from(attrs.integer("dtype"), inexact_of(result_type(in)));
        int64_t count = attrs.integer("num");
        if (count < 0) fail(ND_ERROR_VALUE, "the number of points, ", count, ", is negative");
        auto bound = [&](const Array &x) {
            require_number(x);
            require_storable(x, dtype);
            return *cast(x, ND_DTYPE_COMPLEX128).data<Pair>();
        };
        Pair start = bound(in[0]), stop = bound(in[1]);
        Line real(start.real, stop.real, gaps_of(attrs)), imag(start.imag, stop.imag, gaps_of(attrs));
        if (is(dtype, COMPLEX))
            return Arrays{tabulated<Pair>(count, ND_DTYPE_COMPLEX128, dtype, [=](int64_t i) {
                return Pair{real(i), imag(i)};
            })};
        bool whole = is(dtype, INTEGRAL);
        return Arrays{tabulated<double>(count, ND_DTYPE_FLOAT64, dtype,
                                        [=](int64_t i) { return whole ? std::floor(real(i)) : real(i); })};
    },
    [](const Backward &b) {
        Array of_stop = sum(b.grad() * ramp(b.grad().size(), 1.0 / gaps_of(b.attrs())));
        return Arrays{sum(b.grad()) - of_stop, of_stop};
    });

} // namespace
} // namespace nd

using namespace nd;

nd_status nd_arange(const nd_array *start, const nd_array *stop, const nd_array *step, nd_dtype dtype,
                    nd_device device, nd_array **out) {
    return give(__func__, {start, stop, step}, out, [&] {
        require_cpu(device);
        required(start, "start");
        return apply(
            RANGE,
            {stop ? Array(start) : scalar_int(0), stop ? stop : start, step ? Array(step) : scalar_int(1)},
            {{"dtype", dtype}});
    });
}

nd_status nd_linspace(const nd_array *start, const nd_array *stop, int64_t num, nd_dtype dtype,
                      nd_device device, bool endpoint, nd_array **out) {
    return give(__func__, {start, stop}, out, [&] {
        require_cpu(device);
        return apply(LINSPACE, {start, stop}, {{"num", num}, {"endpoint", endpoint}, {"dtype", dtype}});
    });
}
