#include "arrange/selection.h"

#include <algorithm>
#include <cstring>

#include "arrange/parts.h"
#include "base/loop.h"
#include "base/threads.h"

namespace nd {
namespace {

// Adds the pick's offset to each of `offsets`, or with `first` sets it.
void add_offsets(const Array &offsets, const Pick &pick, bool first) {
    for_each_row(offsets.shape(), {offsets, as_indexes(pick.indexes)},
                 [&](char *const *data, const int64_t *steps, int64_t count) {
                     auto *to = reinterpret_cast<int64_t *>(data[0]);
                     const auto *from = reinterpret_cast<const int64_t *>(data[1]);
                     const int64_t step = steps[1] / 8, length = pick.length, stride = pick.stride;
                     const bool sets = first;
                     for (int64_t i = 0; i < count; ++i) {
                         int64_t given = from[i * step], at = given < 0 ? given + length : given;
                         if (uint64_t(at) >= uint64_t(length))
                             fail(ND_ERROR_INDEX, "index ", int64_t(given), " is out of range for axis ",
                                  pick.axis, ", of length ", pick.length);
                         to[i] = at * stride + (sets ? 0 : to[i]);
                     }
                 });
}

// The offset in bytes of each element, in row-major order, over the axes from `first` up to `last`.
Dims offsets_between(const Array &x, int64_t first, int64_t last) {
    Dims offsets = Dims::filled(count_between(x.shape(), first, last), 0);
    int64_t *all = offsets.data();
    for (int64_t axis = last, done = 1; axis-- > first; done *= x.shape()[axis]) {
        int64_t end = done * x.shape()[axis], step = x.strides()[axis] * x.item_size();
        for (int64_t i = done; i < end; ++i) all[i] = all[i - done] + step;
    }
    return offsets;
}

template <class T> void add_run(char *to, const char *from, int64_t bytes) {
    typedef T Vector __attribute__((vector_size(32), aligned(sizeof(T)), may_alias));
    int64_t at = 0;
    for (; at + 32 <= bytes; at += 32)
        *reinterpret_cast<Vector *>(to + at) += *reinterpret_cast<const Vector *>(from + at);
    for (; at < bytes; at += sizeof(T))
        *reinterpret_cast<T *>(to + at) += *reinterpret_cast<const T *>(from + at);
}

} // namespace

// A selection that is not empty, as blocks: one for each pick at each place along the axes before. A block is
// one or more runs of neighbouring elements.
struct Selection::Walk {
    explicit Walk(const Selection &of)
        : data(of.rest_.data()), picked(of.offsets_.data<int64_t>()), picks(of.offsets_.size()),
          item(of.rest_.item_size()), run(item), outer(offsets_between(of.rest_, 0, of.place_)) {
        const Array &rest = of.rest_;
        int64_t axis = rest.ndim();
        while (axis > of.place_ && (rest.shape()[axis - 1] == 1 || rest.strides()[axis - 1] * item == run))
            run *= rest.shape()[--axis];
        inner = offsets_between(rest, of.place_, axis);
    }

    int64_t blocks() const { return outer.size() * picks; }
    int64_t block_bytes() const { return inner.size() * run; }

    // Pairs each run of these blocks with its bytes in `packed`, where blocks are `step` bytes apart.
    template <class Visit>
    void over(int64_t first, int64_t last, char *packed, int64_t step, Visit visit) const {
        const int64_t size = item, bytes = run, runs = inner.size(), *within = inner.data(),
                      *offsets = picked;
        for (int64_t row = first / picks, pick = first % picks; first < last; ++row, pick = 0) {
            char *start = data + outer.data()[row], *next = packed + first * step;
            int64_t end = std::min(picks, pick + last - first);
            first += end - pick;
            if (runs == 1)
                for (; pick < end; ++pick, next += step) visit(start + offsets[pick] * size, next);
            for (; pick < end; ++pick, next += step)
                for (int64_t i = 0; i < runs; ++i)
                    visit(start + offsets[pick] * size + within[i], next + i * bytes);
        }
    }

    char *data;
    const int64_t *picked;
    int64_t picks, item, run;
    Dims outer, inner;
};

Selection::Selection(const Array &rest, const Small<Pick, 2> &picks, int64_t place)
    : rest_(rest), shape_(rest.shape().slice(0, place)), place_(place) {
    Dims picked;
    for (const Pick &pick : picks) {
        if (!is(pick.indexes.dtype(), INTEGRAL)) as_indexes(pick.indexes);
        try {
            picked = broadcast(picked, pick.indexes.shape());
        } catch (const Error &error) {
            fail(ND_ERROR_INDEX, "the indexes do not fit together: ", error.message);
        }
    }
    shape_.append(picked);
    shape_.append(rest.shape().slice(place, rest.ndim()));
    if (count_of(shape_)) {
        offsets_ = empty(picked, ND_DTYPE_INT64);
        for (const Pick &pick : picks) add_offsets(offsets_, pick, &pick == picks.begin());
    } else if (count_of(picked)) {
        // Nothing is selected, but each index is still checked, once.
        for (Pick pick : picks) {
            Dims distinct = pick.indexes.shape();
            for (int64_t axis = 0; axis < distinct.size(); ++axis)
                if (!pick.indexes.strides()[axis]) distinct[axis] = 1;
            pick.indexes = view(pick.indexes, distinct, pick.indexes.strides());
            add_offsets(empty(distinct, ND_DTYPE_INT64), pick, true);
        }
    }
}

Selection Selection::along(const Array &x, const Array &indexes, int64_t axis) {
    axis = axis_in(axis, x.ndim());
    return {layer(x, axis, 0), {{indexes, axis, x.shape()[axis], x.strides()[axis]}}, axis};
}

Selection Selection::within_lines(const Array &x, const Array &indexes, int64_t axis) {
    axis = axis_in(axis, x.ndim());
    if (indexes.ndim() != x.ndim())
        fail(ND_ERROR_SHAPE, "the indexes need ", x.ndim(), " axes, as the array has, not ", indexes.ndim());
    Dims lines = x.shape();
    lines[axis] = 1;
    Dims shape = broadcast(lines, indexes.shape());
    Small<Pick, 2> picks{
        {view(indexes, shape, broadcast_strides(indexes, shape)), axis, x.shape()[axis], x.strides()[axis]}};
    for (int64_t other = 0; other < x.ndim() && count_of(shape); ++other)
        if (lines[other] > 1)
            picks.push_back(
                {counting(lines[other], other, x.ndim()), other, lines[other], x.strides()[other]});
    return {view(x, {}, {}), picks, 0};
}

Array Selection::gather() const {
    Array out = empty(shape_, rest_.dtype());
    if (!offsets_) return out;
    Walk walk(*this);
    parallel_for(walk.blocks(), GRAIN * walk.item / walk.block_bytes(), [&](int64_t first, int64_t last) {
        with_size(walk.run, [&](auto bytes) {
            walk.over(first, last, out.data(), walk.block_bytes(),
                      [bytes](const char *place, char *packed) { std::memcpy(packed, place, bytes); });
        });
    });
    return out;
}

void Selection::store(const Array &values) const {
    broadcast_strides(values, shape_);
    if (!offsets_) return;
    // Values that are the same for every pick are laid out once. A copy also parts them from the target.
    bool same = values.ndim() <= rest_.ndim() - place_;
    Array packed = empty(same ? rest_.shape().slice(place_, rest_.ndim()) : shape_, rest_.dtype());
    copy_into(packed, values);
    Walk walk(*this);
    with_size(walk.run, [&](auto bytes) {
        walk.over(0, walk.blocks(), packed.data(), same ? 0 : walk.block_bytes(),
                  [bytes](char *place, const char *value) { std::memcpy(place, value, bytes); });
    });
}

void Selection::add(const Array &values) const {
    if (!offsets_) return;
    Array packed = contiguous(view(values, shape_, broadcast_strides(values, shape_)), rest_.dtype());
    Walk walk(*this);
    dispatch<FLOATING>(rest_.dtype(), [&](auto zero) {
        walk.over(0, walk.blocks(), packed.data(), walk.block_bytes(),
                  [bytes = walk.run](char *place, const char *value) {
                      add_run<decltype(zero)>(place, value, bytes);
                  });
    });
}

Array Selection::drain() const {
    Array out = empty(shape_, rest_.dtype());
    if (!offsets_) return out;
    Walk walk(*this);
    for (int64_t block = walk.blocks(); block-- > 0;)
        walk.over(block, block + 1, out.data(), walk.block_bytes(), [&](char *place, char *packed) {
            std::memcpy(packed, place, walk.run);
            std::memset(place, 0, walk.run);
        });
    return out;
}

Array counting(int64_t count, int64_t axis, int64_t ndim) {
    Dims shape = Dims::filled(ndim, 1);
    shape[axis] = count;
    Array made = empty(shape, ND_DTYPE_INT64);
    int64_t *values = made.data<int64_t>();
    for (int64_t i = 0; i < count; ++i) values[i] = i;
    return made;
}

Array as_indexes(const Array &x) {
    if (!is(x.dtype(), INTEGRAL)) fail(ND_ERROR_TYPE, "expected integers, not ", describe(x));
    Array indexes = cast(x, ND_DTYPE_INT64);
    if (x.dtype() != ND_DTYPE_UINT64) return indexes;
    const int64_t *values = indexes.data<int64_t>();
    for (int64_t i = 0, count = indexes.size(); i < count; ++i)
        if (values[i] < 0) fail(ND_ERROR_INDEX, uint64_t(values[i]), " is out of range for any axis");
    return indexes;
}

Array nonzero_places(const Array &x) {
    Array mask = contiguous(x, ND_DTYPE_BOOL);
    const uint8_t *flags = mask.data<uint8_t>();
    Dims starts = Dims::filled(mask.size() / GRAIN + 2, 0);
    parallel_for(mask.size(), GRAIN, [&](int64_t first, int64_t last) {
        int64_t count = 0, i = first;
        // A fixed length lets the compiler vectorise the count.
        for (; i + 128 <= last; i += 128) {
            uint8_t some = 0;
            for (int j = 0; j < 128; ++j) some += flags[i + j] != 0;
            count += some;
        }
        for (; i < last; ++i) count += flags[i] != 0;
        starts[first / GRAIN + 1] = count;
    });
    for (int64_t i = 1; i < starts.size(); ++i) starts[i] += starts[i - 1];
    Array places = empty({starts.back()}, ND_DTYPE_INT64);
    parallel_for(mask.size(), GRAIN, [&](int64_t first, int64_t last) {
        int64_t *next = places.data<int64_t>() + starts[first / GRAIN];
        const int64_t *end = places.data<int64_t>() + starts[first / GRAIN + 1];
        const uint8_t *each = flags;
        auto visit = [&](int64_t i) {
            *next = i;
            next += each[i] != 0;
        };
        const bool sparse = 32 * (end - next) < last - first;
        for (int64_t i = first; i < last && next < end; i += 8) {
            const bool whole = i + 8 <= last;
            if (sparse && whole && !std::memcmp(each + i, "\0\0\0\0\0\0\0", 8)) continue;
            if (whole && end - next >= 8) {
#pragma GCC unroll 8
                for (int j = 0; j < 8; ++j) visit(i + j);
            } else {
                for (int64_t j = i; j < std::min(i + 8, last) && next < end; ++j) visit(j);
            }
        }
        // Some are left only if another thread has changed the mask since it was counted.
        while (next < end) *next++ = first;
    });
    return places;
}

Arrays nonzero_indexes(const Array &x) {
    Arrays indexes{nonzero_places(x)};
    int64_t *places = indexes[0].data<int64_t>(), count = indexes[0].size();
    for (int64_t axis = x.ndim(); axis-- > 1;) {
        indexes.insert(1, empty({count}, ND_DTYPE_INT64));
        int64_t *own = indexes[1].data<int64_t>(), length = x.shape()[axis];
        // The places rise, so only a change of line needs a division.
        for (int64_t i = 0, line = 0; i < count; ++i) {
            if (places[i] - line * length >= length) line = places[i] / length;
            own[i] = places[i] - line * length;
            places[i] = line;
        }
    }
    return indexes;
}

} // namespace nd
