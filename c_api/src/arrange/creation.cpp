// Arrays that are filled with one value, and matrices of a pattern.
#include "ndcore/creation.h"

#include <algorithm>
#include <cstring>

#include "arrange/parts.h"
#include "base/boundary.h"
#include "base/loop.h"
#include "base/threads.h"

namespace nd {
namespace {

// With no value, the elements are left as they are.
Array filled(const Dims &shape, const Array &value, nd_dtype dtype) {
    Array made = empty(shape, dtype);
    if (!value) return made;
    require_storable(value, dtype);
    copy_into(made, value);
    return made;
}

const Op EMPTY(
    "Empty",
    [](const Arrays &, const Attrs &attrs) {
        return Arrays{empty(attrs.dims("shape"), attrs.dtype("dtype"))};
    },
    Nature::BLANK);

const Op FULL(
    "Full",
    [](const Arrays &in, const Attrs &attrs) {
        return Arrays{filled(attrs.dims("shape"), in[0], attrs.dtype("dtype"))};
    },
    [](const Backward &b) { return Arrays{b.grad()}; });

const Op FULL_LIKE(
    "FullLike",
    [](const Arrays &in, const Attrs &attrs) {
        return Arrays{filled(in[0].shape(), in[1], dtype_from(attrs.integer("dtype"), in[0].dtype()))};
    },
    [](const Backward &b) {
        return Arrays{{}, b.grad()};
    });

Array full_of(const Dims &shape, const Array &value, nd_dtype dtype, nd_device device) {
    require_cpu(device);
    return apply(FULL, {value}, {{"shape", shape}, {"dtype", dtype_from(dtype, value.dtype())}});
}

// Only the shape of `x` matters, so the result does not join its tape.
Array full_like(const Array &x, const Array &value, nd_dtype dtype, nd_device device) {
    require_cpu(device);
    return apply(FULL_LIKE, {modes().recording ? detach(x) : x, value}, {{"dtype", dtype}});
}

const Op EYE("Eye", [](const Arrays &, const Attrs &attrs) {
    int64_t rows = attrs.integer("rows"), columns = attrs.integer("columns");
    Array made = zeros({rows, columns}, attrs.dtype("dtype"));
    int64_t k = std::clamp(attrs.integer("k"), -rows, columns);
    int64_t count = k < 0 ? std::min(rows + k, columns) : std::min(rows, columns - k);
    copy_into(view(made, {count}, {columns + 1}, k < 0 ? -k * columns : k), scalar(1));
    return Arrays{made};
});

Array triangle(const Array &x, const Attrs &attrs) {
    if (x.ndim() < 2) fail(ND_ERROR_SHAPE, "a matrix needs 2 axes, not ", x.ndim());
    Array out = copied(x);
    if (!out.size()) return out;
    int64_t rows = x.length(-2), columns = x.length(-1), item = x.item_size();
    int64_t k = std::clamp(attrs.integer("k"), -rows, columns);
    bool upper = attrs.flag("upper");
    parallel_for(out.size() / columns, GRAIN / columns, [&](int64_t first, int64_t last) {
        for (int64_t row = first; row < last; ++row) {
            int64_t edge = std::clamp<int64_t>(row % rows + k + !upper, 0, columns);
            char *start = out.data() + (row * columns + (upper ? 0 : edge)) * item;
            std::memset(start, 0, (upper ? edge : columns - edge) * item);
        }
    });
    return out;
}

const Op TRILU(
    "Trilu", [](const Arrays &in, const Attrs &attrs) { return Arrays{triangle(in[0], attrs)}; },
    [](const Backward &b) { return Arrays{triangle(b.grad(), b.attrs())}; });

Arrays meshgrid(Arrays vectors, bool cartesian) {
    for (int64_t i = 0; i < vectors.size(); ++i) {
        Dims shape = Dims::filled(vectors.size(), 1);
        shape[cartesian && i < 2 && vectors.size() > 1 ? 1 - i : i] = -1;
        vectors[i] = reshape(vectors[i], shape);
    }
    Arrays grids = broadcast_arrays(vectors);
    for (Array &grid : grids) grid = copy(grid);
    return grids;
}

} // namespace

void require_storable(const Array &value, nd_dtype dtype) {
    if (is(value.dtype(), COMPLEX) && is(dtype, REAL))
        fail(ND_ERROR_TYPE, "storing in ", dtype, " would lose the imaginary parts: use real or abs");
}

Array tril(const Array &x, int64_t k) { return apply(TRILU, {x}, {{"k", k}, {"upper", false}}); }

Array triu(const Array &x, int64_t k) { return apply(TRILU, {x}, {{"k", k}, {"upper", true}}); }

Array eye(int64_t rows, int64_t columns, nd_dtype dtype) {
    return apply(EYE, {}, {{"rows", rows}, {"columns", columns}, {"k", 0}, {"dtype", dtype}});
}

} // namespace nd

using namespace nd;

nd_status nd_empty(const int64_t *shape, size_t shape_count, nd_dtype dtype, nd_device device,
                   nd_array **out) {
    return give(__func__, {}, out, [&] {
        require_cpu(device);
        return apply(
            EMPTY, {},
            {{"shape", dims_from(shape, shape_count)}, {"dtype", dtype_from(dtype, ND_DTYPE_FLOAT64)}});
    });
}

nd_status nd_zeros(const int64_t *shape, size_t shape_count, nd_dtype dtype, nd_device device,
                   nd_array **out) {
    return give(__func__, {}, out,
                [&] { return full_of(dims_from(shape, shape_count), scalar(0), dtype, device); });
}

nd_status nd_ones(const int64_t *shape, size_t shape_count, nd_dtype dtype, nd_device device,
                  nd_array **out) {
    return give(__func__, {}, out,
                [&] { return full_of(dims_from(shape, shape_count), scalar(1), dtype, device); });
}

nd_status nd_full(const int64_t *shape, size_t shape_count, const nd_array *fill_value, nd_dtype dtype,
                  nd_device device, nd_array **out) {
    return give(__func__, {fill_value}, out,
                [&] { return full_of(dims_from(shape, shape_count), fill_value, dtype, device); });
}

nd_status nd_empty_like(const nd_array *x, nd_dtype dtype, nd_device device, nd_array **out) {
    return give(__func__, {x}, out, [&] { return full_like(x, {}, dtype, device); });
}

nd_status nd_zeros_like(const nd_array *x, nd_dtype dtype, nd_device device, nd_array **out) {
    return give(__func__, {x}, out, [&] { return full_like(x, scalar(0), dtype, device); });
}

nd_status nd_ones_like(const nd_array *x, nd_dtype dtype, nd_device device, nd_array **out) {
    return give(__func__, {x}, out, [&] { return full_like(x, scalar(1), dtype, device); });
}

nd_status nd_full_like(const nd_array *x, const nd_array *fill_value, nd_dtype dtype, nd_device device,
                       nd_array **out) {
    return give(__func__, {x, fill_value}, out,
                [&] { return full_like(x, required(fill_value, "fill_value"), dtype, device); });
}

nd_status nd_eye(int64_t n_rows, nd_maybe_int n_cols, int64_t k, nd_dtype dtype, nd_device device,
                 nd_array **out) {
    return give(__func__, {}, out, [&] {
        require_cpu(device);
        nd_dtype type = dtype_from(dtype, ND_DTYPE_FLOAT64);
        return apply(EYE, {},
                     {{"rows", n_rows}, {"columns", n_cols ? *n_cols : n_rows}, {"k", k}, {"dtype", type}});
    });
}

nd_status nd_tril(const nd_array *x, int64_t k, nd_array **out) {
    return give(__func__, {x}, out, [&] { return tril(x, k); });
}

nd_status nd_triu(const nd_array *x, int64_t k, nd_array **out) {
    return give(__func__, {x}, out, [&] { return triu(x, k); });
}

nd_status nd_meshgrid(const nd_array *const *arrays, size_t arrays_count, nd_indexing indexing,
                      nd_array *const **out, size_t *out_count) {
    return give_list(__func__, {arrays, arrays_count}, out, out_count, [&] {
        bool cartesian = choice_from(indexing, ND_INDEXING_IJ, "indexing") == ND_INDEXING_XY;
        return meshgrid(arrays_from(arrays, arrays_count), cartesian);
    });
}
