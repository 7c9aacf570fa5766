// Sharing elements with other libraries through DLPack.
#include <dlpack/dlpack.h>

#include "base/boundary.h"
#include "base/op.h"
#include "exchange/memory.h"
#include "ndcore/exchange.h"

namespace nd {
namespace {

DLDataType encoded(nd_dtype dtype) {
    uint8_t code = is(dtype, BOOLEAN)    ? kDLBool
                   : is(dtype, SIGNED)   ? kDLInt
                   : is(dtype, UNSIGNED) ? kDLUInt
                   : is(dtype, FLOATING) ? kDLFloat
                                         : kDLComplex;
    return {code, uint8_t(8 * size_of(dtype)), 1};
}

nd_dtype decoded(DLDataType type) {
    for (int i = 0; i < DTYPE_COUNT && type.lanes == 1; ++i) {
        DLDataType known = encoded(nd_dtype(i));
        if (known.code == type.code && known.bits == type.bits) return nd_dtype(i);
    }
    fail(ND_ERROR_BUFFER, "ndcore has no data type for DLPack's code ", type.code, " with ", type.bits,
         " bits and ", type.lanes, type.lanes == 1 ? " lane" : " lanes");
}

// The tensor's shape and strides are those of `array`, which nothing else can see.
template <class Managed> struct Loan {
    Array array;
    Managed managed{};
};

template <class Managed> Managed *lend(const Array &x, bool copy) {
    will_read(x);
    auto *loan = new Loan<Managed>{copy ? copied(x) : alias(x)};
    nd_array *lent = loan->array.get();
    loan->managed.manager_ctx = loan;
    loan->managed.deleter = [](Managed *self) { delete static_cast<Loan<Managed> *>(self->manager_ctx); };
    DLTensor &tensor = loan->managed.dl_tensor;
    tensor.data = lent->size ? lent->data : nullptr;
    tensor.device = {kDLCPU, 0};
    tensor.ndim = int32_t(lent->shape.size());
    tensor.dtype = encoded(lent->dtype);
    tensor.shape = lent->shape.data();
    tensor.strides = lent->strides.data();
    return &loan->managed;
}

Foreign memory_of(const DLTensor &tensor, bool readonly) {
    DLDeviceType device = tensor.device.device_type;
    if (device != kDLCPU && device != kDLCUDAHost && device != kDLROCMHost)
        fail(ND_ERROR_BUFFER, "the tensor is on DLPack's device ", int(device), ": move it to the CPU first");
    if (tensor.ndim < 0 || tensor.ndim > ND_MAX_RANK)
        fail(ND_ERROR_SHAPE, "an array can have 0 to ", ND_MAX_RANK, " axes, not ", tensor.ndim);
    uintptr_t first = 0;
    if (tensor.data && __builtin_add_overflow(uintptr_t(tensor.data), tensor.byte_offset, &first))
        fail(ND_ERROR_SHAPE, "the offset of ", tensor.byte_offset, " bytes overflows the addresses");
    return {reinterpret_cast<void *>(first), dims_from(tensor.shape, tensor.ndim), tensor.strides,
            decoded(tensor.dtype), readonly};
}

template <class Managed> Array receive(Managed *managed, uint64_t flags, nd_maybe_bool copy) {
    auto release = [](void *context) {
        auto *self = static_cast<Managed *>(context);
        if (self->deleter) self->deleter(self);
    };
    Foreign memory = memory_of(managed->dl_tensor, flags & DLPACK_FLAG_BITMASK_READ_ONLY);
    bool ours = (flags & DLPACK_FLAG_BITMASK_IS_COPIED) && !memory.readonly;
    bool always = copy && *copy, never = copy && !*copy;
    if (never || (memory.is_aligned() && (ours || !always))) return memory.shared(release, managed);
    Array made = memory.copy();
    release(managed);
    return made;
}

} // namespace
} // namespace nd

using namespace nd;

nd_status nd_to_dlpack(const nd_array *x, bool copy, DLManagedTensorVersioned **out) {
    return answer(__func__, {x}, out, [&] {
        auto *managed = lend<DLManagedTensorVersioned>(required(x, "x"), copy);
        managed->version = {DLPACK_MAJOR_VERSION, DLPACK_MINOR_VERSION};
        managed->flags = copy          ? DLPACK_FLAG_BITMASK_IS_COPIED
                         : x->readonly ? DLPACK_FLAG_BITMASK_READ_ONLY
                                       : 0;
        return managed;
    });
}

nd_status nd_to_dlpack_legacy(const nd_array *x, bool copy, DLManagedTensor **out) {
    return answer(__func__, {x}, out, [&] {
        if (required(x, "x")->readonly && !copy)
            fail(ND_ERROR_BUFFER, "an unversioned tensor cannot say that it is read-only: "
                                  "ask for DLPack 1.0 or later, or for a copy");
        return lend<DLManagedTensor>(x, copy);
    });
}

nd_status nd_from_dlpack(DLManagedTensorVersioned *tensor, nd_maybe_bool copy, nd_array **out) {
    return give(__func__, {}, out, [&] {
        DLPackVersion version = required(tensor, "tensor")->version;
        if (version.major != DLPACK_MAJOR_VERSION)
            fail(ND_ERROR_BUFFER, "the tensor is of DLPack ", version.major, ".", version.minor,
                 ", and ndcore reads ", DLPACK_MAJOR_VERSION, ".x");
        return receive(tensor, tensor->flags, copy);
    });
}

nd_status nd_from_dlpack_legacy(DLManagedTensor *tensor, nd_maybe_bool copy, nd_array **out) {
    return give(__func__, {}, out, [&] { return receive(required(tensor, "tensor"), 0, copy); });
}
