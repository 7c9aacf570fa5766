/* Sorting, searching and sets. NaN sorts last, and differs from every value, itself included. */
#ifndef NDCORE_SEARCHING_H
#define NDCORE_SEARCHING_H

#include "types.h"

/** The elements in order along an axis. */
ND_API nd_status nd_sort(const nd_array *x, int64_t axis, bool descending, bool stable, nd_array **out);

/** The indexes that put the elements in order along an axis. If `stable`, equal ones keep their order. */
ND_API nd_status nd_argsort(const nd_array *x, int64_t axis, bool descending, bool stable, nd_array **out);

/** The indexes of the elements that are not zero: one vector for each axis. */
ND_API nd_status nd_nonzero(const nd_array *x, nd_array *const **out, size_t *out_count);

/** Where a value goes among those that equal it. */
typedef enum nd_side { ND_SIDE_LEFT = 0, ND_SIDE_RIGHT = 1 } nd_side;

/** Where each element of `x2` would go in the sorted vector `x1`. `sorter`, if not null, holds the indexes
 * that sort `x1`. */
ND_API nd_status nd_searchsorted(const nd_array *x1, const nd_array *x2, nd_side side, const nd_array *sorter,
                                 nd_array **out);

/** Whether each element of `x1` is in `x2`, or with `invert` is not. */
ND_API nd_status nd_isin(const nd_array *x1, const nd_array *x2, bool invert, nd_array **out);

/** The distinct elements, sorted. */
ND_API nd_status nd_unique_values(const nd_array *x, nd_array **out);

/** The distinct elements, and how often each occurs. */
ND_API nd_status nd_unique_counts(const nd_array *x, nd_array **values, nd_array **counts);

/** The distinct elements, and the place among them of each element of `x`. */
ND_API nd_status nd_unique_inverse(const nd_array *x, nd_array **values, nd_array **inverse_indices);

/** The distinct elements, where each first occurs, the place among them of each element of `x`, and how often
 * each occurs. */
ND_API nd_status nd_unique_all(const nd_array *x, nd_array **values, nd_array **indices,
                               nd_array **inverse_indices, nd_array **counts);

#endif
