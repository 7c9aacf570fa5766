// How a reduction is cut into runs, which depends only on the shape and the strides.
#include "math/fold.h"

#include <algorithm>

#include "base/loop.h"
#include "base/threads.h"

namespace nd {
namespace {

// A column is folded this many rows at a time, and then so are the results.
constexpr int64_t RUN_OF_ROWS = 128;
// The results that one task keeps in the cache.
constexpr int64_t COLUMN_BYTES = 16384;
// Rows narrower than this are laid side by side to fill the registers.
constexpr int64_t NARROW = 32;

Fold kernels_for(Folding folding, nd_dtype dtype) {
    const Fold tuned = ND_BEST(fold_kernels)(folding, dtype);
    return tuned.along ? tuned : baseline::fold_kernels(folding, dtype);
}

int64_t pieces(int64_t count, int64_t each) { return (count - 1) / each + 1; }

// An array in the order in which it lies in memory, which costs nothing if it is only a permutation.
struct Dense {
    explicit Dense(const Array &x) {
        for (int64_t axis = 0; axis < x.ndim(); ++axis) {
            int64_t at = axis;
            auto gap = [&](int64_t of) { return std::abs(x.strides()[of]); };
            while (!x->contiguous && at && gap(order[at - 1]) && gap(order[at - 1]) < gap(axis)) --at;
            order.insert(at, axis);
        }
        Dims strides;
        for (int64_t axis : order) {
            shape.push_back(x.shape()[axis]);
            strides.push_back(x.strides()[axis]);
        }
        elements = x->contiguous ? x : contiguous(view(x, shape, strides));
    }

    // The elements, which now have `shape`, with their axes back in the first order.
    Array restored() const {
        Dims lengths = shape, strides = shape;
        const Dims steps = row_major(shape);
        for (int64_t i = 0; i < order.size(); ++i) lengths[order[i]] = shape[i], strides[order[i]] = steps[i];
        return contiguous(view(elements, lengths, strides));
    }

    Dims order, shape;
    Array elements;
};

// Each of these shortens the middle axis, at least by half, and returns an array of three axes.

Array fold_rows(const Fold &kernels, const Array &x, const Around &a) {
    const int64_t run = kernels.ordered ? a.length : FOLD_RUN, runs = pieces(a.length, run);
    const Array out = empty({a.outer, runs, 1}, kernels.result);
    const int64_t in_size = x.item_size(), out_size = out.item_size();
    parallel_for(out.size(), 2 * GRAIN / std::min(run, a.length), [&](int64_t first, int64_t last) {
        if (runs == 1)
            return kernels.along(out.data() + first * out_size, x.data() + first * a.length * in_size,
                                 last - first, a.length);
        for (int64_t i = first; i < last; ++i) {
            const int64_t start = i % runs * run;
            kernels.along(out.data() + i * out_size, x.data() + (i / runs * a.length + start) * in_size, 1,
                          std::min(run, a.length - start));
        }
    });
    return out;
}

Array fold_columns(const Fold &kernels, const Array &x, const Around &a) {
    const int64_t run = kernels.ordered ? a.length : RUN_OF_ROWS, runs = pieces(a.length, run);
    const Array out = empty({a.outer, runs, a.inner}, kernels.result);
    const int64_t in_size = x.item_size(), out_size = out.item_size();
    const int64_t blocks = pieces(a.inner * out_size, COLUMN_BYTES), block = pieces(a.inner, blocks);
    const int64_t grain = 2 * GRAIN / (block * std::min(run, a.length));
    const int64_t columns = pieces(a.inner, block);
    parallel_for(a.outer * runs * columns, grain, [&](int64_t first, int64_t last) {
        for (int64_t i = first; i < last; ++i) {
            const int64_t row = i / columns, left = i % columns * block, top = row % runs * run;
            kernels.across(out.data() + (row * a.inner + left) * out_size,
                           x.data() + ((row / runs * a.length + top) * a.inner + left) * in_size,
                           std::min(run, a.length - top), std::min(block, a.inner - left), a.inner);
        }
    });
    return out;
}

// Takes `abreast` rows as one. The rows left over pass through, each folded by itself.
Array fold_narrow_columns(const Fold &kernels, const Array &x, const Around &a, int64_t abreast) {
    const int64_t wide = abreast * a.inner, rows = a.length / abreast, rest = a.length % abreast;
    const int64_t runs = pieces(rows, RUN_OF_ROWS), length = runs * abreast + rest;
    const Array out = empty({a.outer, length, a.inner}, kernels.result);
    const int64_t grain = 2 * GRAIN / (wide * std::min(rows, RUN_OF_ROWS));
    parallel_for(a.outer * runs, grain, [&](int64_t first, int64_t last) {
        for (int64_t i = first; i < last; ++i) {
            char *to = out.data() + i / runs * length * a.inner * out.item_size();
            const char *from = x.data() + i / runs * a.length * a.inner * x.item_size();
            const int64_t top = i % runs * RUN_OF_ROWS;
            kernels.across(to + i % runs * wide * out.item_size(), from + top * wide * x.item_size(),
                           std::min(RUN_OF_ROWS, rows - top), wide, wide);
            if (!top && rest)
                kernels.across(to + runs * wide * out.item_size(), from + rows * wide * x.item_size(), 1,
                               rest * a.inner, 0);
        }
    });
    return out;
}

Array fold_middle(Folding folding, Array x, Around a) {
    do {
        const Fold kernels = kernels_for(folding, x.dtype());
        if (a.inner == 1)
            x = fold_rows(kernels, x, a);
        else if (a.inner < NARROW && a.length >= 8 * NARROW && !kernels.ordered)
            x = fold_narrow_columns(kernels, x, a, NARROW);
        else
            x = fold_columns(kernels, x, a);
    } while ((a.length = x.shape()[1]) > 1);
    return x;
}

Array fold_nothing(Folding folding, const Array &x, const Dims &axes) {
    Dims shape = x.shape();
    for (int64_t axis : axes) {
        if (!shape[axis] && (folding == Folding::MAX || folding == Folding::MIN))
            fail(ND_ERROR_VALUE, "axis ", axis, " is empty, so it has no greatest or least element");
        shape[axis] = 1;
    }
    return full(shape, folding == Folding::PRODUCT, kernels_for(folding, x.dtype()).result);
}

} // namespace

nd_dtype total_type(nd_dtype dtype, nd_dtype wanted) {
    if (wanted == ND_DTYPE_AUTO) return kernels_for(Folding::SUM, dtype).result;
    if (is(dtype, COMPLEX) && is(wanted, REAL))
        fail(ND_ERROR_TYPE, "converting to ", wanted, " would lose the imaginary parts: use real or abs");
    return wanted;
}

Array fold(Folding folding, const Array &x, const Dims &axes) {
    if (folding == Folding::MAX || folding == Folding::MIN) require_kind(x.dtype(), ORDERED);
    if (!x.size()) return fold_nothing(folding, x, axes);
    if (axes.empty()) return copied(x, kernels_for(folding, x.dtype()).result);
    Dense dense(x);
    Dims &shape = dense.shape;
    auto is_folded = [&](int64_t i) { return std::count(axes.begin(), axes.end(), dense.order[i]) > 0; };
    // Neighbouring axes are folded as one, from the innermost.
    for (int64_t i = shape.size(); i-- > 0;) {
        if (!is_folded(i)) continue;
        for (; i && (is_folded(i - 1) || shape[i - 1] == 1); --i) shape[i - 1] *= std::exchange(shape[i], 1);
        dense.elements = fold_middle(folding, dense.elements, Around(shape, i));
        shape[i] = 1;
    }
    return dense.restored();
}

Array find(Folding folding, const Array &x, int64_t axis) {
    require_kind(x.dtype(), ORDERED);
    if (!x.size()) return cast(fold_nothing(folding, x, {axis}), ND_DTYPE_INT64);
    Dense dense(x);
    const int64_t place = std::find(dense.order.begin(), dense.order.end(), axis) - dense.order.begin();
    const Around a(dense.shape, place);
    const Fold kernels = kernels_for(folding, x.dtype());
    dense.shape[place] = 1;
    const Array in = std::exchange(dense.elements, empty(dense.shape, ND_DTYPE_INT64));
    int64_t *out = dense.elements.data<int64_t>();
    const int64_t plane = a.length * a.inner * x.item_size();
    parallel_for(a.outer, 2 * GRAIN / (a.length * a.inner), [&](int64_t first, int64_t last) {
        if (a.inner == 1)
            return kernels.find_along(out + first, in.data() + first * plane, last - first, a.length);
        for (int64_t i = first; i < last; ++i)
            kernels.find_across(out + i * a.inner, in.data() + i * plane, a.length, a.inner, a.inner);
    });
    return dense.restored();
}

} // namespace nd
