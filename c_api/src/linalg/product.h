// One matrix product, on the calling thread.
#pragma once

#include "base/isa.h"
#include "ndcore/types.h"

namespace nd {

// Strides count elements.
struct Strided {
    char *data;
    int64_t down, across;
};

// c[m, n] = a[m, k] b[k, n], where no length is zero and the rows of c are contiguous.
struct Product {
    nd_dtype dtype;
    int64_t m, n, k;
    Strided a, b, c;
};

// Whether OpenBLAS can read this matrix where it lies.
bool suits_blas(const Strided &x, int64_t rows, int64_t columns);
// For floating-point and complex matrices that suit it.
void blas_product(const Product &product);
// For any type and strides.
ND_FOR_EACH_ISA(void plain_product(const Product &product))
// Does it, and says so, if it can beat OpenBLAS.
ND_FOR_EACH_ISA(bool small_product(const Product &product))

} // namespace nd
