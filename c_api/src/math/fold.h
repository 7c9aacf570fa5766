// Combining the elements along axes. Nothing here is recorded.
#pragma once

#include "base/isa.h"
#include "math/math.h"

namespace nd {

enum class Folding { SUM, PRODUCT, MAX, MIN };

// The most elements that `along` is given in one row, unless the fold is ordered.
constexpr int64_t FOLD_RUN = 32768;

// The kernels for one type of element. Each is given at least one element for each result.
struct Fold {
    // One result for each of `rows` contiguous rows of `length`.
    void (*along)(void *out, const void *in, int64_t rows, int64_t length);
    // One result for each of `width` columns, over `length` rows that start `leap` elements apart.
    void (*across)(void *out, const void *in, int64_t length, int64_t width, int64_t leap);
    // As those, giving the index of the first winner. Only MAX and MIN have them.
    void (*find_along)(int64_t *out, const void *in, int64_t rows, int64_t length);
    void (*find_across)(int64_t *out, const void *in, int64_t length, int64_t width, int64_t leap);
    nd_dtype result;
    // The elements must be taken in turn.
    bool ordered;
};

// Only the baseline has the kernels of the rarer types.
ND_FOR_EACH_ISA(Fold fold_kernels(Folding folding, nd_dtype dtype))

// Leaves `axes`, which count from 0, at length 1. Integers are summed and multiplied as 64-bit ones.
Array fold(Folding folding, const Array &x, const Dims &axes);
// The same shape, holding the index of the first greatest or least element.
Array find(Folding folding, const Array &x, int64_t axis);

// A contiguous array seen as three axes, of which `axis` is the second.
struct Around {
    Around(const Dims &shape, int64_t axis) : length(shape[axis]) {
        for (int64_t i = 0; i < shape.size(); ++i)
            if (i != axis) (i < axis ? outer : inner) *= shape[i];
    }
    int64_t outer = 1, length, inner = 1;
};

// The type of sums and products: `wanted` if it is given, and 64 bits for integers if not.
nd_dtype total_type(nd_dtype dtype, nd_dtype wanted);

} // namespace nd
