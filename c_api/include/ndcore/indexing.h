/* Selecting elements.
 *
 * An index is text, as between Python's brackets: ":, 1::2", "-1, ..., None". Each "{}" in it stands for the
 * next of `arrays`, which holds integers or booleans. The rules are NumPy's.
 */
#ifndef NDCORE_INDEXING_H
#define NDCORE_INDEXING_H

#include "types.h"

/** The elements that an index selects, such as ":, 1::2". Each "{}" stands for the next of `arrays`. Without
 * arrays, it is a view. */
ND_API nd_status nd_get(const nd_array *x, const char *index, const nd_array *const *arrays,
                        size_t arrays_count, nd_array **out);

/** Stores `value`, broadcast, in the elements that an index selects. Each "{}" stands for the next of
 * `arrays`. */
ND_API nd_status nd_set(nd_array *x, const char *index, const nd_array *value, const nd_array *const *arrays,
                        size_t arrays_count);

/** The slices at `indices` along an axis. Only a vector needs no `axis`. */
ND_API nd_status nd_take(const nd_array *x, const nd_array *indices, nd_maybe_int axis, nd_array **out);

/** The elements at `indices` along an axis, where `indices` has as many axes as `x`. */
ND_API nd_status nd_take_along_axis(const nd_array *x, const nd_array *indices, int64_t axis, nd_array **out);

#endif
