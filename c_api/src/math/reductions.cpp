#include "ndcore/reductions.h"

#include <cmath>

#include "base/boundary.h"
#include "math/fold.h"
#include "math/function.h"

namespace nd {
namespace {

// The axes that a reduction covers, and the shapes that follow from them.
class Reduction {
public:
    Reduction(const Dims &shape, const MaybeDims &given, bool keepdims)
        : axes(axes_in(given, shape.size())), kept(shape), whole_(shape) {
        for (int64_t axis : axes) count *= std::exchange(kept[axis], 1);
        for (int64_t axis = 0; axis < shape.size(); ++axis)
            if (keepdims || !covers(axis)) result_.push_back(kept[axis]);
    }
    Reduction(const Dims &shape, const Attrs &attrs)
        : Reduction(shape, attrs.maybe_dims("axes"), attrs.flag("keepdims")) {}
    explicit Reduction(const Backward &b) : Reduction(b.shape(0), b.attrs()) {}

    // The result, given contiguous elements.
    Arrays finish(Array folded) const {
        if (folded.shape() == result_) return {std::move(folded)};
        return {view(folded, result_, row_major(result_))};
    }
    // Something of the result's shape, with the covered axes at length 1, or repeated along them.
    Array widened(const Array &y) const { return view(contiguous(y), kept, row_major(kept)); }
    Array spread(const Array &y) const {
        const Array wide = widened(y);
        return view(wide, whole_, broadcast_strides(wide, whole_));
    }

    const Dims axes;
    Dims kept;
    int64_t count = 1;

private:
    bool covers(int64_t axis) const {
        for (int64_t each : axes)
            if (each == axis) return true;
        return false;
    }

    Dims whole_, result_;
};

template <Folding folding> Arrays total(const Arrays &in, const Attrs &attrs) {
    const Reduction r(in[0].shape(), attrs);
    const nd_dtype wanted = attrs.has("dtype") ? attrs.dtype("dtype") : ND_DTYPE_AUTO;
    const nd_dtype dtype = total_type(in[0].dtype(), wanted);
    const bool widens = dtype == total_type(in[0].dtype(), ND_DTYPE_AUTO);
    return r.finish(cast(fold(folding, widens ? in[0] : cast(in[0], dtype), r.axes), dtype));
}

const Op SUM("ReduceSum", total<Folding::SUM>,
             [](const Backward &b) { return Arrays{Reduction(b).spread(b.grad())}; });

// The product of the others. Dividing the whole by each would fail where one is zero.
Arrays product_gradient(const Backward &b) {
    const Reduction r(b);
    const Array zero = equal(b.input(0), scalar(0)), factors = where(zero, scalar(1), b.input(0));
    const Array others = fold(Folding::PRODUCT, factors, r.axes) / factors;
    return {masked(r.widened(b.grad()) * others, equal(fold(Folding::SUM, zero, r.axes), zero))};
}

const Op PRODUCT("ReduceProd", total<Folding::PRODUCT>, product_gradient, SAVES_INPUTS);

template <Folding folding> Arrays extreme(const Arrays &in, const Attrs &attrs) {
    const Reduction r(in[0].shape(), attrs);
    return r.finish(fold(folding, in[0], r.axes));
}

// Elements that tie share the gradient equally.
Arrays extreme_gradient(const Backward &b) {
    const Reduction r(b);
    const Array wins = equal(b.input(0), r.widened(b.output()));
    return {masked(r.widened(b.grad()) / cast(fold(Folding::SUM, wins, r.axes), b.dtype(0)), wins)};
}

const Op MAX("ReduceMax", extreme<Folding::MAX>, extreme_gradient, SAVES_BOTH);
const Op MIN("ReduceMin", extreme<Folding::MIN>, extreme_gradient, SAVES_BOTH);

Array mean_of(const Array &x, const Reduction &r) {
    return fold(Folding::SUM, cast(x, inexact_of(x.dtype())), r.axes) / scalar(r.count);
}

const Op MEAN(
    "ReduceMean",
    [](const Arrays &in, const Attrs &attrs) {
        const Reduction r(in[0].shape(), attrs);
        return r.finish(mean_of(in[0], r));
    },
    [](const Backward &b) {
        const Reduction r(b);
        return Arrays{r.spread(b.grad() / scalar(r.count))};
    });

Array degrees_of_freedom(const Reduction &r, const Attrs &attrs) {
    const double degrees = r.count - attrs.real("correction");
    return scalar(degrees > 0 ? degrees : NAN);
}

// Two passes, since the mean of the squares less the square of the mean would cancel.
Arrays variance(const Arrays &in, const Attrs &attrs) {
    const Array x = cast(in[0], inexact_of(in[0].dtype()));
    const Reduction r(x.shape(), attrs);
    const Array centre = mean_of(x, r);
    const Array squares = is(x.dtype(), COMPLEX) ? square(abs(x - centre)) : squared_difference(x, centre);
    return r.finish(fold(Folding::SUM, squares, r.axes) / degrees_of_freedom(r, attrs));
}

Arrays times_deviations(const Backward &b, const Array &factor) {
    const Reduction r(b);
    return {r.widened(factor / degrees_of_freedom(r, b.attrs())) * (b.input(0) - mean_of(b.input(0), r))};
}

const Op VARIANCE(
    "ReduceVariance", variance, [](const Backward &b) { return times_deviations(b, b.grad() * scalar(2)); },
    SAVES_INPUTS);

const Op DEVIATION(
    "ReduceDeviation",
    [](const Arrays &in, const Attrs &attrs) { return Arrays{sqrt(variance(in, attrs)[0])}; },
    [](const Backward &b) {
        return times_deviations(b, masked(b.grad() / b.output(), not_equal(b.output(), scalar(0))));
    },
    SAVES_BOTH);

template <Folding folding> Arrays of_truths(const Arrays &in, const Attrs &attrs) {
    const Reduction r(in[0].shape(), attrs);
    if (!r.count && folding != Folding::SUM)
        return r.finish(full(r.kept, folding == Folding::MIN, ND_DTYPE_BOOL));
    return r.finish(fold(folding, cast(in[0], ND_DTYPE_BOOL), r.axes));
}

const Op ALL("ReduceAll", of_truths<Folding::MIN>, zero_gradient);
const Op SOME("ReduceAny", of_truths<Folding::MAX>, zero_gradient);
const Op COUNT_NONZERO("CountNonzero", of_truths<Folding::SUM>, zero_gradient);

template <Folding folding> Arrays position(const Arrays &in, const Attrs &attrs) {
    const Array &x = in[0];
    const MaybeInt axis = attrs.maybe_int("axis");
    const Reduction r(x.shape(), axis ? MaybeDims(Dims{*axis}) : std::nullopt, attrs.flag("keepdims"));
    return r.finish(axis ? find(folding, x, r.axes[0])
                         : find(folding, view(contiguous(x), {x.size()}, {1}), 0));
}

const Op ARGMAX("ArgMax", position<Folding::MAX>, zero_gradient);
const Op ARGMIN("ArgMin", position<Folding::MIN>, zero_gradient);

Array reduce(const Op &op, const Array &x, const MaybeDims &axes, bool keepdims,
             nd_dtype dtype = ND_DTYPE_AUTO) {
    if (dtype == ND_DTYPE_AUTO) return apply(op, {x}, {{"axes", axes}, {"keepdims", keepdims}});
    return apply(op, {x}, {{"axes", axes}, {"keepdims", keepdims}, {"dtype", dtype}});
}

nd_status give_reduced(const char *name, const Op &op, const nd_array *x, const int64_t *axes,
                       size_t axes_count, bool keepdims, nd_array **out, nd_dtype dtype = ND_DTYPE_AUTO) {
    return give(name, {x}, out, [&] { return reduce(op, x, maybe_dims(axes, axes_count), keepdims, dtype); });
}

nd_status give_spread(const char *name, const Op &op, const nd_array *x, const int64_t *axes,
                      size_t axes_count, double correction, bool keepdims, nd_array **out) {
    return give(name, {x}, out, [&] {
        const MaybeDims given = maybe_dims(axes, axes_count);
        return apply(op, {x}, {{"axes", given}, {"keepdims", keepdims}, {"correction", correction}});
    });
}

} // namespace

Array sum(const Array &x, const MaybeDims &axes, bool keepdims, nd_dtype dtype) {
    return reduce(SUM, x, axes, keepdims, dtype);
}
Array mean(const Array &x, const MaybeDims &axes, bool keepdims) { return reduce(MEAN, x, axes, keepdims); }
Array max(const Array &x, const MaybeDims &axes, bool keepdims) { return reduce(MAX, x, axes, keepdims); }
Array min(const Array &x, const MaybeDims &axes, bool keepdims) { return reduce(MIN, x, axes, keepdims); }
Array count_nonzero(const Array &x, const MaybeDims &axes, bool keepdims) {
    return reduce(COUNT_NONZERO, x, axes, keepdims);
}
Array argmax(const Array &x, MaybeInt axis, bool keepdims) {
    return apply(ARGMAX, {x}, {{"axis", axis}, {"keepdims", keepdims}});
}

} // namespace nd

using namespace nd;

nd_status nd_sum(const nd_array *x, const int64_t *axes, size_t axes_count, nd_dtype dtype, bool keepdims,
                 nd_array **out) {
    return give_reduced(__func__, SUM, x, axes, axes_count, keepdims, out, dtype);
}

nd_status nd_prod(const nd_array *x, const int64_t *axes, size_t axes_count, nd_dtype dtype, bool keepdims,
                  nd_array **out) {
    return give_reduced(__func__, PRODUCT, x, axes, axes_count, keepdims, out, dtype);
}

nd_status nd_max(const nd_array *x, const int64_t *axes, size_t axes_count, bool keepdims, nd_array **out) {
    return give_reduced(__func__, MAX, x, axes, axes_count, keepdims, out);
}

nd_status nd_min(const nd_array *x, const int64_t *axes, size_t axes_count, bool keepdims, nd_array **out) {
    return give_reduced(__func__, MIN, x, axes, axes_count, keepdims, out);
}

nd_status nd_mean(const nd_array *x, const int64_t *axes, size_t axes_count, bool keepdims, nd_array **out) {
    return give_reduced(__func__, MEAN, x, axes, axes_count, keepdims, out);
}

nd_status nd_all(const nd_array *x, const int64_t *axes, size_t axes_count, bool keepdims, nd_array **out) {
    return give_reduced(__func__, ALL, x, axes, axes_count, keepdims, out);
}

nd_status nd_any(const nd_array *x, const int64_t *axes, size_t axes_count, bool keepdims, nd_array **out) {
    return give_reduced(__func__, SOME, x, axes, axes_count, keepdims, out);
}

nd_status nd_count_nonzero(const nd_array *x, const int64_t *axes, size_t axes_count, bool keepdims,
                           nd_array **out) {
    return give_reduced(__func__, COUNT_NONZERO, x, axes, axes_count, keepdims, out);
}

nd_status nd_var(const nd_array *x, const int64_t *axes, size_t axes_count, double correction, bool keepdims,
                 nd_array **out) {
    return give_spread(__func__, VARIANCE, x, axes, axes_count, correction, keepdims, out);
}

nd_status nd_std(const nd_array *x, const int64_t *axes, size_t axes_count, double correction, bool keepdims,
                 nd_array **out) {
    return give_spread(__func__, DEVIATION, x, axes, axes_count, correction, keepdims, out);
}

nd_status nd_argmax(const nd_array *x, nd_maybe_int axis, bool keepdims, nd_array **out) {
    return give(__func__, {x}, out, [&] { return argmax(x, maybe_int(axis), keepdims); });
}

nd_status nd_argmin(const nd_array *x, nd_maybe_int axis, bool keepdims, nd_array **out) {
    return give(__func__, {x}, out, [&] {
        return apply(ARGMIN, {x}, {{"axis", maybe_int(axis)}, {"keepdims", keepdims}});
    });
}
