// Arrays, and what every operation does with them. Nothing here is recorded: see op.h.
#pragma once

#include <optional>

#include "base/dtype.h"
#include "base/storage.h"

namespace nd {
struct History;
}

// Only the elements and the history ever change.
struct nd_array {
    std::atomic<int64_t> references{1};
    nd::Storage *storage;
    char *data;
    nd::Dims shape, strides;
    int64_t size;
    nd_dtype dtype;
    bool contiguous;
    bool readonly = false;
    // It stands for a plain number, so it gives way in promotion.
    bool weak = false;
    std::atomic<nd::History *> history{nullptr};
};

namespace nd {

// A counted reference, which may be null. Using a null one fails.
class Array {
public:
    Array() = default;
    Array(const nd_array *shared) : self_(const_cast<nd_array *>(shared)) {
        if (self_) self_->references.fetch_add(1, std::memory_order_relaxed);
    }
    Array(const Array &other) : Array(other.self_) {}
    Array(Array &&other) noexcept : self_(other.release()) {}
    Array &operator=(Array other) noexcept {
        std::swap(self_, other.self_);
        return *this;
    }
    ~Array() {
        if (self_) drop(self_);
    }
    // Takes over, and gives up, one reference.
    static Array adopt(nd_array *owned) {
        Array made;
        made.self_ = owned;
        return made;
    }
    nd_array *release() { return std::exchange(self_, nullptr); }

    explicit operator bool() const { return self_; }
    bool operator==(const Array &other) const { return self_ == other.self_; }
    nd_array *get() const { return self_; }
    nd_array *operator->() const {
        if (!self_) fail_null();
        return self_;
    }

    nd_dtype dtype() const { return (*this)->dtype; }
    const Dims &shape() const { return (*this)->shape; }
    const Dims &strides() const { return (*this)->strides; }
    int64_t ndim() const { return shape().size(); }
    int64_t size() const { return (*this)->size; }
    int64_t item_size() const { return size_of(dtype()); }
    // The length of an axis, which may be negative.
    int64_t length(int64_t axis) const;
    template <class T = char> T *data() const { return reinterpret_cast<T *>((*this)->data); }

private:
    static void drop(nd_array *self) noexcept;
    [[noreturn]] static void fail_null();

    nd_array *self_ = nullptr;
};

using Arrays = Small<Array, 3>;
using MaybeDims = std::optional<Dims>;
using MaybeInt = std::optional<int64_t>;

// Shapes and axes

// The number of elements. Fails for a negative length, too many axes, or a size that overflows.
int64_t count_of(const Dims &shape);
Dims row_major(const Dims &shape);
Dims broadcast(const Dims &a, const Dims &b);
// The strides with which `x` fills `shape`. Fails if it does not broadcast to that.
Dims broadcast_strides(const Array &x, const Dims &shape);
// An axis from 0, given one that may be negative.
int64_t axis_in(int64_t axis, int64_t ndim);
// The same for several, in the order given, with no repeats. None means all.
Dims axes_in(const MaybeDims &axes, int64_t ndim);

// Making arrays

Array empty(const Dims &shape, nd_dtype dtype);
Array zeros(const Dims &shape, nd_dtype dtype);
Array full(const Dims &shape, double value, nd_dtype dtype);
// Weak scalars.
Array scalar(double value);
Array scalar_int(int64_t value);
// An array over `storage`, whose one reference it takes, even if it fails.
Array over(Storage *storage, char *data, const Dims &shape, const Dims &strides, nd_dtype dtype);
// Another look at the storage of `x`, starting `offset` elements on. The caller keeps it within bounds.
Array view(const Array &x, const Dims &shape, const Dims &strides, int64_t offset = 0);
// The same elements with no history.
Array alias(const Array &x);

// Elements

// The promoted type of the operands that are not null. Weak ones count only by their kind.
nd_dtype result_type(const Arrays &operands);
// Stores `from`, broadcast and converted, in `to`. They must not overlap, and nothing is checked or counted.
void copy_into(const Array &to, const Array &from);
// A new contiguous array.
Array copied(const Array &x);
Array copied(const Array &x, nd_dtype dtype);
// `x` itself if it is already so, or else a copy. A weak integer that does not fit fails.
Array cast(const Array &x, nd_dtype dtype);
Array contiguous(const Array &x);
Array contiguous(const Array &x, nd_dtype dtype);
// The only element of `x`.
double float_of(const Array &x);
int64_t int_of(const Array &x);

// The lowest offset of an element from the first, and one more than the highest.
std::pair<int64_t, int64_t> extent_of(const Array &x);
bool may_overlap(const Array &a, const Array &b);
// Whether no other array or library can see these elements, so that their memory can be reused.
bool is_private(const Array &x);
// "float32[2, 3]"
std::string describe(const Array &x);

} // namespace nd
