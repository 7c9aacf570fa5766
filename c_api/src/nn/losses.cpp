#include "base/boundary.h"
#include "math/math.h"
#include "ndcore/nn.h"
#include "nn/operands.h"

namespace nd {
namespace {

// Broadcasting [n, 1] against [n] is the classic silent mistake, so the shapes must be equal.
Array like(const Array &prediction, const Array &target) {
    require_kind(prediction.dtype(), FLOATING);
    require_kind(target.dtype(), ORDERED);
    require_shape(target, prediction.shape(), "target");
    return astype(target, prediction.dtype());
}

Array classes_for(const Dims &scores, const Array &target) {
    if (scores.empty()) fail(ND_ERROR_SHAPE, "`prediction` needs an axis of classes");
    require_shape(target, scores.slice(0, scores.size() - 1), "target");
    return indexes_below(target, scores.back(), "class");
}

// Calls visit(row, offset) for the score of each row's class.
template <class Visit> void for_each_class(const Array &classes, int64_t count, Visit visit) {
    const int64_t *chosen = classes.data<int64_t>();
    for (int64_t row = 0; row < classes.size(); ++row) visit(row, row * count + chosen[row]);
}

const Op SCORE_OF_CLASS(
    "ScoreOfClass",
    [](const Arrays &in, const Attrs &) {
        Array x = floating({in[0]})[0], classes = classes_for(x.shape(), in[1]),
              y = empty(classes.shape(), x.dtype());
        dispatch<FLOATING>(x.dtype(), [&](auto zero) {
            auto *xs = x.data<decltype(zero)>(), *ys = y.data<decltype(zero)>();
            for_each_class(classes, x.length(-1), [&](int64_t row, int64_t at) { ys[row] = xs[at]; });
        });
        return Arrays{y};
    },
    [](const Backward &b) {
        Array dy = contiguous(b.grad()), dx = zeros(b.shape(0), dy.dtype());
        dispatch<FLOATING>(dy.dtype(), [&](auto zero) {
            auto *xs = dx.data<decltype(zero)>(), *ys = dy.data<decltype(zero)>();
            for_each_class(classes_for(dx.shape(), b.input(1)), dx.length(-1),
                           [&](int64_t row, int64_t at) { xs[at] = ys[row]; });
        });
        return Arrays{dx};
    },
    SAVES_INPUTS);

// An operation of its own because its two kinks, at zero, cancel.
const Op SOFTPLUS(
    "Softplus",
    [](const Arrays &in, const Attrs &) {
        Array x = floating({in[0]})[0];
        return Arrays{relu(x) + log1p(exp(-abs(x)))};
    },
    [](const Backward &b) { return Arrays{b.grad() * sigmoid(b.input(0))}; }, SAVES_INPUTS);

} // namespace

Array cross_entropy(const Array &prediction, const Array &target) {
    Array logs = log_softmax(prediction, -1);
    if (is(target.dtype(), INTEGRAL)) return -mean(apply(SCORE_OF_CLASS, {logs, target}));
    if (target.ndim() + 1 == prediction.ndim())
        fail(ND_ERROR_TYPE, "class numbers must be integers, not ", target.dtype(),
             ": convert them with astype");
    return -mean(sum(logs * like(prediction, target), Dims{-1}));
}

Array binary_cross_entropy(const Array &prediction, const Array &target) {
    return mean(apply(SOFTPLUS, {prediction}) - prediction * like(prediction, target));
}

Array mse_loss(const Array &prediction, const Array &target) {
    return mean(square(prediction - like(prediction, target)));
}

Array l1_loss(const Array &prediction, const Array &target) {
    return mean(abs(prediction - like(prediction, target)));
}

Array huber_loss(const Array &prediction, const Array &target, double delta) {
    require_between(delta, 1e-30, 1e30, "delta");
    Array gap = abs(prediction - like(prediction, target));
    return mean(where(less(gap, scalar(delta)), square(gap) * scalar(0.5),
                      (gap - scalar(delta / 2)) * scalar(delta)));
}

double accuracy(const Array &prediction, const Array &target) {
    will_read(prediction);
    WithModes paused;
    Array classes = is(target.dtype(), INTEGRAL) ? classes_for(prediction.shape(), target)
                                                 : argmax(like(prediction, target), -1);
    return float_of(count_nonzero(equal(argmax(prediction, -1), classes))) / classes.size();
}

} // namespace nd

using namespace nd;

nd_status nd_nn_cross_entropy(const nd_array *prediction, const nd_array *target, nd_array **out) {
    return give(__func__, {prediction, target}, out, [&] { return cross_entropy(prediction, target); });
}

nd_status nd_nn_binary_cross_entropy(const nd_array *prediction, const nd_array *target, nd_array **out) {
    return give(__func__, {prediction, target}, out,
                [&] { return binary_cross_entropy(prediction, target); });
}

nd_status nd_nn_mse_loss(const nd_array *prediction, const nd_array *target, nd_array **out) {
    return give(__func__, {prediction, target}, out, [&] { return mse_loss(prediction, target); });
}

nd_status nd_nn_l1_loss(const nd_array *prediction, const nd_array *target, nd_array **out) {
    return give(__func__, {prediction, target}, out, [&] { return l1_loss(prediction, target); });
}

nd_status nd_nn_huber_loss(const nd_array *prediction, const nd_array *target, double delta, nd_array **out) {
    return give(__func__, {prediction, target}, out, [&] { return huber_loss(prediction, target, delta); });
}

nd_status nd_nn_accuracy(const nd_array *prediction, const nd_array *target, double *out) {
    return answer(__func__, {prediction, target}, out, [&] { return accuracy(prediction, target); });
}
