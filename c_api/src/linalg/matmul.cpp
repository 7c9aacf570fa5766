// The matrix product: broadcasting, and cutting the work into tasks.
#include <algorithm>

#include "base/boundary.h"
#include "base/threads.h"
#include "linalg/blas.h"
#include "linalg/linalg.h"
#include "linalg/matrices.h"
#include "linalg/product.h"
#include "ndcore/linalg.h"

namespace nd {
namespace {

// In multiplications: a product that is done before OpenBLAS would have begun, and one that is worth a task.
constexpr double TINY = 128, TASK = 1 << 18;
// Each tile packs its own rows and columns, which costs little only while its sides are about this long.
constexpr int64_t TILE = 2048;

// How one result is cut into tiles. It follows from the shapes alone, so the rounding does too.
struct Tiles {
    Tiles(int64_t m, int64_t n, int64_t k, int64_t batch, bool packs) : height(m), width(n) {
        auto half = [](int64_t side) { return (side + 7) / 8 * 4; };
        // A matrix times a vector reads an element for each multiplication, so it is slower.
        double depth = m == 1 || n == 1 ? 4.0 * k : k;
        for (int64_t tasks = batch;; tasks *= 2) {
            int64_t &side = height >= width ? height : width;
            bool worthwhile = depth * height * width >= 2 * TASK && side >= 32;
            bool cheap = side > TILE || tasks < 2 || (tasks < 64 && (!packs || std::min(m, n) == 1));
            if (side <= BLAS_LIMIT && !(worthwhile && cheap)) break;
            side = half(side);
        }
        down = (m - 1) / height + 1;
        across = (n - 1) / width + 1;
    }
    int64_t height, width, down, across;
};

Strided matrix_of(const Array &x) { return {x.data(), x.strides()[x.ndim() - 2], x.strides().back()}; }

bool suits_blas(const Array &x) { return suits_blas(matrix_of(x), x.length(-2), x.length(-1)); }

// A contiguous copy, in which the matrices that were broadcast still are.
Array packed(const Array &x) {
    Dims shape = x.shape();
    for (int64_t axis = 0; axis < x.ndim() - 2; ++axis)
        if (!x.strides()[axis]) shape[axis] = 1;
    return copied(view(x, shape, x.strides()));
}

// A batch of matrices as one tall matrix.
Array stacked(const Array &x) {
    Dims shape{count_of(x.shape().slice(0, x.ndim() - 1)), x.length(-1)};
    return view(contiguous(x), shape, row_major(shape));
}

void multiply_into(const Array &c, Array a, Array b, Dims batch) {
    if (b.ndim() == 2 && a.ndim() > 2 && a->contiguous) a = stacked(a), batch = {};
    const int64_t m = a.length(-2), k = a.length(-1), n = b.length(-1), size = c.item_size();
    bool blas = is(c.dtype(), INEXACT) && double(m) * n * k > TINY;
    if (blas && m > 1 && n > 1) {
        if (!suits_blas(a)) a = packed(a);
        if (!suits_blas(b)) b = packed(b);
    } else if (!blas && m >= 8 && n >= 8 && b.strides().back() != 1) {
        b = packed(b);
    }
    blas = blas && suits_blas(a) && suits_blas(b) && (m == 1 || n <= BLAS_LIMIT);
    auto run = blas ? blas_product : ND_BEST(plain_product);
    const Product whole{c.dtype(), m, n, k, matrix_of(a), matrix_of(b), {c.data(), n, 1}};
    if (c.size() == m * n && double(m) * n * k < TASK / 2) return run(whole);

    auto strides_of = [&](const Array &x) {
        return broadcast_strides(view(x, batch_of(x), x.strides()), batch);
    };
    const Dims a_strides = strides_of(a), b_strides = strides_of(b);
    const int64_t count = c.size() / (m * n);
    const Tiles tiles(m, n, k, count, blas);
    const int64_t each = tiles.down * tiles.across;
    const double work = double(tiles.height) * tiles.width * k + TINY;
    parallel_for(count * each, int64_t(TASK / 2 / work), [&](int64_t first, int64_t last) {
        for (int64_t task = first; task < last; ++task) {
            int64_t index = task / each, row = task % each / tiles.across * tiles.height;
            int64_t column = task % tiles.across * tiles.width;
            Product part = whole;
            part.m = std::min(tiles.height, m - row);
            part.n = std::min(tiles.width, n - column);
            part.a.data += (offset_in(batch, a_strides, index) + row * part.a.down) * size;
            part.b.data += (offset_in(batch, b_strides, index) + column * part.b.across) * size;
            part.c.data += ((index * m + row) * n + column) * size;
            run(part);
        }
    });
}

Arrays forward(const Arrays &in, const Attrs &) {
    const Array &x = in[0], &y = in[1];
    if (!x.ndim() || !y.ndim()) fail(ND_ERROR_SHAPE, "an operand has no axes: use multiply");
    Array a = x.ndim() > 1 ? x : as_rows(x), b = y.ndim() > 1 ? y : as_columns(y);
    if (a.length(-1) != b.length(-2))
        fail(ND_ERROR_SHAPE, "the first operand has ", a.length(-1), " columns, but the second has ",
             b.length(-2), " rows");
    Dims batch = broadcast(batch_of(a), batch_of(b)), shape = batch;
    if (x.ndim() > 1) shape.push_back(a.length(-2));
    if (y.ndim() > 1) shape.push_back(b.length(-1));
    nd_dtype dtype = result_type({x, y});
    if (!a.size() || !b.size()) return {zeros(shape, dtype)};
    Array c = empty(shape, dtype);
    multiply_into(c, cast(a, dtype), cast(b, dtype), batch);
    return {c};
}

Arrays gradient(const Backward &step) {
    bool row = step.shape(0).size() == 1, column = step.shape(1).size() == 1;
    Array g = column ? as_columns(step.grad()) : step.grad(), for_a, for_b;
    if (row) g = as_rows(g);
    if (step.needs(0)) {
        for_a = matmul(g, column ? as_rows(step.input(1)) : transposed(step.input(1)));
        if (row) for_a = without_axis(for_a, 1);
    }
    if (step.needs(1)) {
        Array a = row ? as_rows(step.input(0)) : step.input(0);
        // One product also sums over the batch.
        if (step.shape(1).size() <= 2 && a.ndim() > 2) a = stacked(a), g = stacked(g);
        for_b = matmul(transposed(a), g);
        if (column) for_b = without_axis(for_b, 0);
    }
    return {for_a, for_b};
}

const Op MATMUL("MatMul", forward, gradient, SAVES_INPUTS);

} // namespace

Array matmul(const Array &a, const Array &b) { return apply(MATMUL, {a, b}); }

} // namespace nd

using namespace nd;

nd_status nd_matmul(const nd_array *x1, const nd_array *x2, nd_array **out) {
    return give(__func__, {x1, x2}, out, [&] { return matmul(x1, x2); });
}

nd_status nd_matmul_inplace(nd_array *x1, const nd_array *x2) {
    return guard(__func__, {x1, x2}, [&] {
        Array target(x1);
        auto compute = [&](const Array &old) {
            Array value = matmul(old, x2);
            if (value.shape() != old.shape() || value.dtype() != old.dtype())
                fail(value.dtype() == old.dtype() ? ND_ERROR_SHAPE : ND_ERROR_TYPE, "the result, ",
                     describe(value), ", cannot be stored in ", describe(old));
            return value;
        };
        update(
            required(x1, "x1"), {x2}, [&] { copy_into(target, compute(target)); }, compute);
    });
}
