/* Functions along axes. With null `axes` they cover the whole array. `keepdims` leaves those axes at
 * length 1. */
#ifndef NDCORE_REDUCTIONS_H
#define NDCORE_REDUCTIONS_H

#include "types.h"

/** The sum. Narrow integers are summed as 64-bit ones, unless `dtype` says otherwise. */
ND_API nd_status nd_sum(const nd_array *x, const int64_t *axes, size_t axes_count, nd_dtype dtype,
                        bool keepdims, nd_array **out);

/** The product. Narrow integers are multiplied as 64-bit ones, unless `dtype` says otherwise. */
ND_API nd_status nd_prod(const nd_array *x, const int64_t *axes, size_t axes_count, nd_dtype dtype,
                         bool keepdims, nd_array **out);

/** The greatest element, or NaN if there is one. */
ND_API nd_status nd_max(const nd_array *x, const int64_t *axes, size_t axes_count, bool keepdims,
                        nd_array **out);

/** The least element, or NaN if there is one. */
ND_API nd_status nd_min(const nd_array *x, const int64_t *axes, size_t axes_count, bool keepdims,
                        nd_array **out);

/** The arithmetic mean. */
ND_API nd_status nd_mean(const nd_array *x, const int64_t *axes, size_t axes_count, bool keepdims,
                         nd_array **out);

/** The variance. Its divisor is the number of elements less `correction`. */
ND_API nd_status nd_var(const nd_array *x, const int64_t *axes, size_t axes_count, double correction,
                        bool keepdims, nd_array **out);

/** The standard deviation: the square root of var. */
ND_API nd_status nd_std(const nd_array *x, const int64_t *axes, size_t axes_count, double correction,
                        bool keepdims, nd_array **out);

/** Whether no element is zero. */
ND_API nd_status nd_all(const nd_array *x, const int64_t *axes, size_t axes_count, bool keepdims,
                        nd_array **out);

/** Whether some element is not zero. */
ND_API nd_status nd_any(const nd_array *x, const int64_t *axes, size_t axes_count, bool keepdims,
                        nd_array **out);

/** How many elements are not zero. */
ND_API nd_status nd_count_nonzero(const nd_array *x, const int64_t *axes, size_t axes_count, bool keepdims,
                                  nd_array **out);

/** The index of the first greatest element. With no `axis`, it counts in row-major order. */
ND_API nd_status nd_argmax(const nd_array *x, nd_maybe_int axis, bool keepdims, nd_array **out);

/** The index of the first least element. With no `axis`, it counts in row-major order. */
ND_API nd_status nd_argmin(const nd_array *x, nd_maybe_int axis, bool keepdims, nd_array **out);

/** The running sums, from a first 0 if `include_initial` is set. Only a vector needs no `axis`. */
ND_API nd_status nd_cumulative_sum(const nd_array *x, nd_maybe_int axis, nd_dtype dtype, bool include_initial,
                                   nd_array **out);

/** The running products, from a first 1 if `include_initial` is set. Only a vector needs no `axis`. */
ND_API nd_status nd_cumulative_prod(const nd_array *x, nd_maybe_int axis, nd_dtype dtype,
                                    bool include_initial, nd_array **out);

#endif
