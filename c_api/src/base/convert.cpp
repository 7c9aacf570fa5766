// Copying elements, from any data type to any other.
#include <cmath>
#include <limits>

#include "base/rows.h"

namespace nd {
namespace {

void require_fit(const Array &x, nd_dtype dtype) {
    if (fits(x, dtype)) return;
    const Piece value = x.dtype() == ND_DTYPE_UINT64 ? Piece(*x.data<uint64_t>()) : Piece(*x.data<int64_t>());
    fail(ND_ERROR_OVERFLOW, "the integer ", value, " does not fit ", dtype);
}

void require_one_real(const Array &x) {
    if (x.size() != 1)
        fail(ND_ERROR_TYPE, "only an array of one element is a number, and this has ", x.size());
    require_kind(x.dtype(), ORDERED);
}

} // namespace

bool fits(const Array &x, nd_dtype dtype) {
    const int64_t value = *x.data<int64_t>();
    return dispatch<INTEGRAL>(dtype, [&](auto zero) {
        using Limits = std::numeric_limits<decltype(zero)>;
        return value < 0 && x.dtype() != ND_DTYPE_UINT64 ? value >= int64_t(Limits::min())
                                                         : uint64_t(value) <= uint64_t(Limits::max());
    });
}

void copy_into(const Array &to, const Array &from) {
    if (from->weak && is(from.dtype(), INTEGRAL) && is(to.dtype(), INTEGRAL)) require_fit(from, to.dtype());
    if (to.dtype() == from.dtype() && !(to->contiguous && from->contiguous && to.shape() == from.shape())) {
        const int64_t size = to.item_size();
        // A copy needs no buffer, so its tiles can be large enough for long runs on both sides.
        const int64_t most = is_transposed(to) != is_transposed(from) ? GRAIN : TILE_BYTES / size;
        return for_each_tile(to.shape(), {to, from}, most, GRAIN, [&](const Tile &tile) {
            ND_BEST(copy_tile)(tile.operands[0], tile.operands[1], tile.width, tile.height, size);
        });
    }
    // One value is converted once.
    if (from.size() == 1 && to.size() > 1) return copy_into(to, copied(from, to.dtype()));
    const Row tuned = ND_BEST(conversion)(to.dtype(), from.dtype());
    map_rows(tuned ? tuned : baseline::conversion(to.dtype(), from.dtype()), to, &from, 1, GRAIN);
}

Array copied(const Array &x, nd_dtype dtype) {
    Array made = empty(x.shape(), dtype);
    copy_into(made, x);
    return made;
}

Array copied(const Array &x) { return copied(x, x.dtype()); }

Array cast(const Array &x, nd_dtype dtype) { return x.dtype() == dtype ? x : copied(x, dtype); }

Array contiguous(const Array &x, nd_dtype dtype) { return x->contiguous ? cast(x, dtype) : copied(x, dtype); }

Array contiguous(const Array &x) { return contiguous(x, x.dtype()); }

double float_of(const Array &x) {
    require_one_real(x);
    return dispatch<ORDERED>(x.dtype(), [&](auto zero) { return double(*x.data<decltype(zero)>()); });
}

int64_t int_of(const Array &x) {
    require_one_real(x);
    if (is(x.dtype(), FLOATING)) {
        double value = float_of(x);
        if (std::isnan(value)) fail(ND_ERROR_VALUE, "NaN is not an integer");
        if (value < -0x1p63 || value >= 0x1p63) fail(ND_ERROR_OVERFLOW, value, " does not fit int64");
        return int64_t(value);
    }
    if (x.dtype() == ND_DTYPE_UINT64) require_fit(x, ND_DTYPE_INT64);
    return dispatch<BOOLEAN | INTEGRAL>(x.dtype(),
                                        [&](auto zero) { return int64_t(*x.data<decltype(zero)>()); });
}

} // namespace nd
