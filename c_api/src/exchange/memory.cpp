#include "exchange/memory.h"

#include <cstring>

#include "base/boundary.h"
#include "base/op.h"
#include "ndcore/exchange.h"

namespace nd {
namespace {

// Far beyond any address space, and far enough from INT64_MAX that no view's arithmetic overflows.
constexpr int64_t MOST_BYTES = int64_t(1) << 58;

// The strides, once they are known to stay among the addresses. Those that are never stepped are row-major.
Dims checked_strides(const Foreign &memory) {
    int64_t count = count_of(memory.shape);
    Dims strides = row_major(memory.shape);
    if (!count) return strides;
    required(memory.data, "data");
    int64_t below = 0, above = size_of(memory.dtype);
    for (int64_t axis = 0; axis < strides.size(); ++axis) {
        if (memory.strides && memory.shape[axis] > 1) strides[axis] = memory.strides[axis];
        int64_t reach = checked_mul(strides[axis], (memory.shape[axis] - 1) * size_of(memory.dtype));
        int64_t &side = reach < 0 ? below : above;
        side = checked_add(side, reach);
    }
    uintptr_t address = uintptr_t(memory.data);
    if (below < -MOST_BYTES || above > MOST_BYTES || uintptr_t(-below) > address ||
        uintptr_t(above) > UINTPTR_MAX - address)
        fail(ND_ERROR_SHAPE, "the shape ", memory.shape, " with the strides ", strides,
             " overflows the addresses");
    return strides;
}

Array borrowed(void *data, const Dims &shape, const Dims &strides, nd_dtype dtype) {
    alignas(16) static char nothing[16];
    char *first = count_of(shape) ? static_cast<char *>(data) : nothing;
    return over(Storage::foreign(first, nullptr, nullptr), first, shape, strides, dtype);
}

void require_exact(const void *data, size_t given, const Dims &shape, nd_dtype dtype) {
    size_t bytes = count_of(shape) * size_of(dtype);
    if (given != bytes) fail(ND_ERROR_SHAPE, dtype, shape, " takes ", bytes, " bytes, not ", given);
    if (bytes) required(data, "data");
}

} // namespace

bool Foreign::is_aligned() const {
    return !count_of(shape) || uintptr_t(data) % size_of(real_of(dtype)) == 0;
}

Array Foreign::shared(void (*release)(void *), void *context) const {
    Array made = borrowed(data, shape, checked_strides(*this), dtype);
    if (!is_aligned())
        fail(ND_ERROR_BUFFER, "the memory is not aligned to the ", size_of(real_of(dtype)), " bytes that ",
             dtype, " needs, so it can only be copied");
    made->readonly = readonly;
    // Elements that are repeated cannot each be given a value.
    for (int64_t step : made.strides()) made->readonly |= step == 0;
    std::exchange(made->storage, Storage::foreign(made.data(), release, context))->release();
    return made;
}

Array Foreign::copy() const {
    Dims steps = checked_strides(*this);
    if (is_aligned()) return copied(borrowed(data, shape, steps, dtype));
    Dims lengths, byte_steps;
    for (int64_t axis = 0; axis < shape.size(); ++axis) {
        if (shape[axis] == 1) continue;
        lengths.push_back(shape[axis]);
        byte_steps.push_back(steps[axis] * size_of(dtype));
    }
    lengths.push_back(size_of(dtype));
    byte_steps.push_back(1);
    Array made = empty(shape, dtype);
    copy_into(borrowed(made.data(), lengths, row_major(lengths), ND_DTYPE_UINT8),
              borrowed(data, lengths, byte_steps, ND_DTYPE_UINT8));
    return made;
}

} // namespace nd

using namespace nd;

nd_status nd_from_bytes(const void *data, size_t data_count, const int64_t *shape, size_t shape_count,
                        nd_dtype dtype, nd_array **out) {
    return give(__func__, {}, out, [&] {
        Dims lengths = dims_from(shape, shape_count);
        nd_dtype type = dtype_from(dtype);
        require_exact(data, data_count, lengths, type);
        Array made = empty(lengths, type);
        if (data_count) std::memcpy(made.data(), data, data_count);
        return made;
    });
}

nd_status nd_to_bytes(const nd_array *x, void *data, size_t data_count) {
    return guard(__func__, {x}, [&] {
        will_read(required(x, "x"));
        require_exact(data, data_count, x->shape, x->dtype);
        if (data_count) std::memmove(data, contiguous(x).data(), data_count);
    });
}

nd_status nd_from_memory(void *data, const int64_t *shape, size_t shape_count, const int64_t *strides,
                         nd_dtype dtype, bool readonly, nd_release release, void *context, nd_array **out) {
    return give(__func__, {}, out, [&] {
        Foreign memory{data, dims_from(shape, shape_count), strides, dtype_from(dtype), readonly};
        return memory.shared(release, context);
    });
}

nd_status nd_get_data(const nd_array *x, void **out) {
    return answer(__func__, {x}, out, [&] {
        will_read(required(x, "x"));
        return x->data;
    });
}
