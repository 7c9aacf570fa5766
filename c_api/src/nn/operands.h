// Checking operands, and handing them to the float32 kernels. Float64 takes a plainer path in each operation.
#pragma once

#include "ndk.h"
#include "nn/nn.h"

namespace nd {

// The thread pool, as kernels see it.
ndk_context kernel_context();

inline Array scratch(int64_t floats) { return empty({floats}, ND_DTYPE_FLOAT32); }
// Null for an operand that is absent.
inline float *floats(const Array &x) { return x ? x.data<float>() : nullptr; }

// The operands, contiguous and of their common type, which must be a real floating one. Null ones stay null.
Arrays floating(const Arrays &operands);
// Each passes for an operand that is absent.
void require_rank(const Array &x, int64_t rank, const char *name);
void require_shape(const Array &x, const Dims &shape, const char *name);
// Indexes as contiguous int64, each of which is from 0 up to `count`.
Array indexes_below(const Array &indexes, int64_t count, const char *name);

// A contiguous array as [outer, length of the axis, inner].
struct Lines {
    Lines(const Array &x, int64_t axis);
    int64_t outer, count, inner;
};

// Another shape for a contiguous array, which is not recorded.
inline Array shaped(const Array &x, const Dims &shape) { return view(x, shape, row_major(shape)); }

// Where a window goes over images, from ONNX's attributes.
ndk_window window_of(const Dims &images, const Dims &kernel, const Attrs &attrs);
Attrs window_attrs(const Dims &stride, const Dims &padding, const Dims &dilation);

// Calls visit(tap, pixel) for each tap of one output pixel that is inside the input. Both count row by row.
template <class Visit> void for_each_tap(const ndk_window &w, int64_t out_pixel, Visit visit) {
    for (int64_t p = 0; p < w.kernel_h; ++p)
        for (int64_t q = 0; q < w.kernel_w; ++q) {
            int64_t i = out_pixel / w.out_w * w.stride_h - w.pad_top + p * w.dilation_h;
            int64_t j = out_pixel % w.out_w * w.stride_w - w.pad_left + q * w.dilation_w;
            if (i >= 0 && i < w.in_h && j >= 0 && j < w.in_w) visit(p * w.kernel_w + q, i * w.in_w + j);
        }
}

} // namespace nd
