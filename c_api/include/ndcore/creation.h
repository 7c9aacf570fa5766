/* Making arrays. */
#ifndef NDCORE_CREATION_H
#define NDCORE_CREATION_H

#include "types.h"

/** An array whose elements are unspecified. */
ND_API nd_status nd_empty(const int64_t *shape, size_t shape_count, nd_dtype dtype, nd_device device,
                          nd_array **out);

/** An array of zeros. */
ND_API nd_status nd_zeros(const int64_t *shape, size_t shape_count, nd_dtype dtype, nd_device device,
                          nd_array **out);

/** An array of ones. */
ND_API nd_status nd_ones(const int64_t *shape, size_t shape_count, nd_dtype dtype, nd_device device,
                         nd_array **out);

/** An array that has `fill_value` everywhere. */
ND_API nd_status nd_full(const int64_t *shape, size_t shape_count, const nd_array *fill_value, nd_dtype dtype,
                         nd_device device, nd_array **out);

/** An array of the shape of `x` whose elements are unspecified. */
ND_API nd_status nd_empty_like(const nd_array *x, nd_dtype dtype, nd_device device, nd_array **out);

/** Zeros in the shape of `x`. */
ND_API nd_status nd_zeros_like(const nd_array *x, nd_dtype dtype, nd_device device, nd_array **out);

/** Ones in the shape of `x`. */
ND_API nd_status nd_ones_like(const nd_array *x, nd_dtype dtype, nd_device device, nd_array **out);

/** `fill_value` in the shape of `x`. */
ND_API nd_status nd_full_like(const nd_array *x, const nd_array *fill_value, nd_dtype dtype, nd_device device,
                              nd_array **out);

/** The numbers from `start` up to but not including `stop`, `step` apart. With no `stop`, from 0 up to
 * `start`. */
ND_API nd_status nd_arange(const nd_array *start, const nd_array *stop, const nd_array *step, nd_dtype dtype,
                           nd_device device, nd_array **out);

/** `num` evenly spaced numbers from `start` to `stop`, which is the last of them if `endpoint` is set. */
ND_API nd_status nd_linspace(const nd_array *start, const nd_array *stop, int64_t num, nd_dtype dtype,
                             nd_device device, bool endpoint, nd_array **out);

/** A matrix with ones on diagonal `k` and zeros elsewhere. It is square unless `n_cols` is given. */
ND_API nd_status nd_eye(int64_t n_rows, nd_maybe_int n_cols, int64_t k, nd_dtype dtype, nd_device device,
                        nd_array **out);

/** The matrices in `x` with zeros above diagonal `k`. */
ND_API nd_status nd_tril(const nd_array *x, int64_t k, nd_array **out);

/** The matrices in `x` with zeros below diagonal `k`. */
ND_API nd_status nd_triu(const nd_array *x, int64_t k, nd_array **out);

/** The order of a grid's first two axes. */
typedef enum nd_indexing {
    /** Cartesian: the first two are swapped. */
    ND_INDEXING_XY = 0,
    /** Matrix: as the vectors were given. */
    ND_INDEXING_IJ = 1
} nd_indexing;

/** One array of coordinates for each vector, over the grid that they span. */
ND_API nd_status nd_meshgrid(const nd_array *const *arrays, size_t arrays_count, nd_indexing indexing,
                             nd_array *const **out, size_t *out_count);

#endif
