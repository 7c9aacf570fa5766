#include "base/array.h"

#include <cstring>
#include <memory>

#include "autograd/history.h"

namespace nd {

void Array::drop(nd_array *self) noexcept {
    bool last = self->references.load(std::memory_order_acquire) == 1 ||
                self->references.fetch_sub(1, std::memory_order_acq_rel) == 1;
    if (!last) return;
    if (History *history = self->history.load(std::memory_order_relaxed)) forget(history);
    self->storage->release();
    delete self;
}

void Array::fail_null() { fail(ND_ERROR_VALUE, "an array is null"); }

int64_t Array::length(int64_t axis) const { return shape()[axis_in(axis, ndim())]; }

int64_t count_of(const Dims &shape) {
    if (shape.size() > ND_MAX_RANK)
        fail(ND_ERROR_SHAPE, "an array can have ", ND_MAX_RANK, " axes, not ", shape.size());
    // Lengths of zero are set aside, so that the strides of an empty array cannot overflow either.
    int64_t count = 1;
    bool none = false;
    for (int64_t length : shape) {
        if (length < 0) fail(ND_ERROR_SHAPE, "the shape ", shape, " has a negative length");
        none |= length == 0;
        if (length && __builtin_mul_overflow(count, length, &count)) count = INT64_MAX;
        if (count > INT64_MAX / 16) fail(ND_ERROR_SHAPE, "the size of the shape ", shape, " overflows");
    }
    return none ? 0 : count;
}

Dims row_major(const Dims &shape) {
    Dims strides = shape;
    for (int64_t axis = shape.size(), step = 1; axis-- > 0;) {
        strides[axis] = step;
        if (shape[axis]) step *= shape[axis];
    }
    return strides;
}

Dims broadcast(const Dims &a, const Dims &b) {
    const Dims &shorter = a.size() < b.size() ? a : b;
    Dims shape = a.size() < b.size() ? b : a;
    for (int64_t i = 0, axis = shape.size() - shorter.size(); i < shorter.size(); ++i, ++axis) {
        if (shape[axis] == 1) shape[axis] = shorter[i];
        if (shorter[i] != 1 && shorter[i] != shape[axis])
            fail(ND_ERROR_SHAPE, "the shapes ", a, " and ", b, " do not broadcast");
    }
    return shape;
}

Dims broadcast_strides(const Array &x, const Dims &shape) {
    Dims strides = Dims::filled(shape.size(), 0);
    for (int64_t i = 0, axis = shape.size() - x.ndim(); i < x.ndim(); ++i, ++axis) {
        if (axis < 0 || (x.shape()[i] != 1 && x.shape()[i] != shape[axis]))
            fail(ND_ERROR_SHAPE, "the shape ", x.shape(), " does not broadcast to ", shape);
        if (x.shape()[i] != 1) strides[axis] = x.strides()[i];
    }
    return strides;
}

int64_t axis_in(int64_t axis, int64_t ndim) {
    if (axis < -ndim || axis >= ndim)
        fail(ND_ERROR_INDEX, "axis ", axis, " is out of range for ", ndim, ndim == 1 ? " axis" : " axes");
    return axis < 0 ? axis + ndim : axis;
}

Dims axes_in(const MaybeDims &axes, int64_t ndim) {
    Dims found;
    for (int64_t i = 0; i < (axes ? axes->size() : ndim); ++i) {
        int64_t axis = axes ? axis_in((*axes)[i], ndim) : i;
        for (int64_t earlier : found)
            if (earlier == axis) fail(ND_ERROR_VALUE, "axis ", axis, " is repeated in ", *axes);
        found.push_back(axis);
    }
    return found;
}

Array over(Storage *storage, char *data, const Dims &shape, const Dims &strides, nd_dtype dtype) {
    nd_array *self = new (std::nothrow) nd_array;
    if (!self) {
        storage->release();
        throw std::bad_alloc();
    }
    self->storage = storage;
    Array made = Array::adopt(self);
    self->data = data;
    self->dtype = dtype;
    self->size = count_of(shape);
    self->contiguous = true;
    for (int64_t axis = 0; axis < shape.size(); ++axis) {
        self->shape.push_back(shape[axis]);
        self->strides.push_back(strides[axis]);
    }
    for (int64_t axis = shape.size(), step = 1; self->size && axis-- > 0; step *= shape[axis])
        if (shape[axis] != 1 && strides[axis] != step) self->contiguous = false;
    return made;
}

Array empty(const Dims &shape, nd_dtype dtype) {
    int64_t bytes = count_of(shape) * size_of(dtype);
    Dims strides = row_major(shape);
    Storage *storage = Storage::allocate(bytes);
    return over(storage, storage->data(), shape, strides, dtype);
}

Array zeros(const Dims &shape, nd_dtype dtype) {
    Array made = empty(shape, dtype);
    std::memset(made.data(), 0, made.size() * made.item_size());
    return made;
}

Array full(const Dims &shape, double value, nd_dtype dtype) {
    Array made = empty(shape, dtype);
    copy_into(made, scalar(value));
    return made;
}

Array scalar(double value) {
    Array made = empty({}, ND_DTYPE_FLOAT64);
    *made.data<double>() = value;
    made->weak = true;
    return made;
}

Array scalar_int(int64_t value) {
    Array made = empty({}, ND_DTYPE_INT64);
    *made.data<int64_t>() = value;
    made->weak = true;
    return made;
}

Array view(const Array &x, const Dims &shape, const Dims &strides, int64_t offset) {
    char *data = count_of(shape) ? x.data() + offset * x.item_size() : x.data();
    x->storage->retain();
    Array made = over(x->storage, data, shape, strides, x.dtype());
    made->readonly = x->readonly;
    return made;
}

Array alias(const Array &x) {
    Array made = view(x, x.shape(), x.strides());
    made->weak = x->weak;
    return made;
}

nd_dtype result_type(const Arrays &operands) {
    nd_dtype strong = ND_DTYPE_AUTO, weak = ND_DTYPE_AUTO;
    for (const Array &each : operands) {
        if (!each) continue;
        nd_dtype &found = each->weak ? weak : strong;
        if (found == ND_DTYPE_AUTO || found == each.dtype())
            found = each.dtype();
        else
            found = each->weak ? std::max(found, each.dtype()) : promote(found, each.dtype());
    }
    if (strong == ND_DTYPE_AUTO && weak == ND_DTYPE_AUTO) fail(ND_ERROR_VALUE, "no array was given");
    if (weak == ND_DTYPE_AUTO) return strong;
    if (strong == ND_DTYPE_AUTO || strong == ND_DTYPE_BOOL) return weak;
    if (is(weak, COMPLEX)) return complex_of(strong);
    return is(weak, FLOATING) ? inexact_of(strong) : strong;
}

std::pair<int64_t, int64_t> extent_of(const Array &x) {
    if (!x.size()) return {0, 0};
    int64_t low = 0, high = 1;
    for (int64_t axis = 0; axis < x.ndim(); ++axis) {
        int64_t reach = (x.shape()[axis] - 1) * x.strides()[axis];
        (reach < 0 ? low : high) += reach;
    }
    return {low, high};
}

// By address, since two storages can hold the same foreign memory.
bool may_overlap(const Array &a, const Array &b) {
    if (!a.size() || !b.size()) return false;
    auto address = [](const Array &x, int64_t offset) {
        return uintptr_t(x.data()) + offset * x.item_size();
    };
    auto [a_low, a_high] = extent_of(a);
    auto [b_low, b_high] = extent_of(b);
    return address(a, a_low) < address(b, b_high) && address(b, b_low) < address(a, a_high);
}

bool is_private(const Array &x) {
    return x->references.load(std::memory_order_acquire) == 1 && x->storage->unique() &&
           !x->storage->is_foreign() && !x->readonly;
}

std::string describe(const Array &x) { return x ? join({x.dtype(), x.shape()}) : "null"; }

} // namespace nd
