#include "nn/operands.h"

#include "base/threads.h"

namespace nd {
namespace {

// Kernels multiply these together, and by sizes, without a check.
constexpr int64_t WIDEST_WINDOW = 1 << 16;

void run_tasks(void *pool, int64_t count, ndk_task task, void *argument) {
    parallel_tasks(count, int(intptr_t(pool)),
                   [&](int64_t index, int worker) { task(argument, index, worker); });
}

} // namespace

ndk_context kernel_context() {
    int threads = thread_count();
    return {run_tasks, reinterpret_cast<void *>(intptr_t(threads)), threads};
}

double require_between(double value, double low, double high, const char *name) {
    if (value >= low && value <= high) return value;
    fail(ND_ERROR_VALUE, "`", name, "` must be from ", low, " to ", high, ", not ", value);
}

Arrays floating(const Arrays &operands) {
    nd_dtype dtype = result_type(operands);
    require_kind(dtype, FLOATING);
    Arrays made;
    for (const Array &each : operands) made.push_back(each ? contiguous(each, dtype) : each);
    return made;
}

void require_rank(const Array &x, int64_t rank, const char *name) {
    if (x && x.ndim() != rank)
        fail(ND_ERROR_SHAPE, "`", name, "` must have ", rank, " axes, and is ", x.shape());
}

void require_shape(const Array &x, const Dims &shape, const char *name) {
    if (x && x.shape() != shape) fail(ND_ERROR_SHAPE, "`", name, "` must be ", shape, ", and is ", x.shape());
}

Array indexes_below(const Array &indexes, int64_t count, const char *name) {
    require_kind(indexes.dtype(), INTEGRAL);
    Array made = copied(indexes, ND_DTYPE_INT64); // Another thread may change the original after the check.
    for (const int64_t *at = made.data<int64_t>(), *end = at + made.size(); at != end; ++at)
        if (*at < 0 || *at >= count) fail(ND_ERROR_INDEX, name, " ", *at, " is not from 0 to ", count - 1);
    return made;
}

Lines::Lines(const Array &x, int64_t axis) {
    axis = axis_in(axis, x.ndim());
    outer = count_of(x.shape().slice(0, axis));
    count = x.shape()[axis];
    inner = count_of(x.shape().slice(axis + 1, x.ndim()));
}

Dims pair_from(const Dims &given, const char *name, int64_t least) {
    if (given.size() != 1 && given.size() != 2)
        fail(ND_ERROR_VALUE, "`", name, "` must be one number or two, not ", given);
    for (int64_t each : given) require_between(each, least, WIDEST_WINDOW, name);
    return {given[0], given.back()};
}

Attrs window_attrs(const Dims &stride, const Dims &padding, const Dims &dilation) {
    Dims pads = pair_from(padding, "padding", 0);
    return {{"strides", pair_from(stride, "stride", 1)},
            {"pads", Dims{pads[0], pads[1], pads[0], pads[1]}},
            {"dilations", pair_from(dilation, "dilation", 1)}};
}

ndk_window window_of(const Dims &images, const Dims &given, const Attrs &attrs) {
    if (images.size() != 4)
        fail(ND_ERROR_SHAPE, "images must be [batch, channels, height, width], not ", images);
    if (!images[1] || !images[2] || !images[3]) fail(ND_ERROR_SHAPE, "the images ", images, " are empty");
    Dims kernel = pair_from(given, "kernel", 1), stride = pair_from(attrs.dims("strides"), "stride", 1);
    Dims dilation = pair_from(attrs.dims("dilations"), "dilation", 1);
    Dims pads = pair_from(attrs.dims("pads").slice(0, 2), "padding", 0), out, padded = images;
    if (attrs.dims("pads").slice(2, 4) != pads)
        fail(ND_ERROR_VALUE, "padding must be the same on both sides");
    for (int i = 0; i < 2; ++i) {
        int64_t room = (padded[2 + i] += 2 * pads[i]) - (kernel[i] - 1) * dilation[i] - 1;
        if (room < 0)
            fail(ND_ERROR_SHAPE, "a kernel of ", kernel, " with dilation ", dilation,
                 " does not fit the images ", images, " with padding ", pads);
        out.push_back(room / stride[i] + 1);
    }
    count_of(padded);
    return {images[2], images[3], out[0],      out[1],      kernel[0], kernel[1],
            stride[0], stride[1], dilation[0], dilation[1], pads[0],   pads[1]};
}

} // namespace nd
