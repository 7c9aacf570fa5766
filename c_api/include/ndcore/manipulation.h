/* Rearranging arrays. A view shares its elements with the array that it came from. */
#ifndef NDCORE_MANIPULATION_H
#define NDCORE_MANIPULATION_H

#include "types.h"

/** The elements in another shape, as a view where that is possible. One length may be -1, to be worked out.
 */
ND_API nd_status nd_reshape(const nd_array *x, const int64_t *shape, size_t shape_count, nd_maybe_bool copy,
                            nd_array **out);

/** The axes from `start_axis` on, merged into one. */
ND_API nd_status nd_flatten(const nd_array *x, int64_t start_axis, nd_array **out);

/** A view with the axes in the order given. Null reverses them. */
ND_API nd_status nd_permute_dims(const nd_array *x, const int64_t *axes, size_t axes_count, nd_array **out);

/** A view with the last two axes swapped. */
ND_API nd_status nd_matrix_transpose(const nd_array *x, nd_array **out);

/** A view with the axes `source` moved to the places `destination`. */
ND_API nd_status nd_moveaxis(const nd_array *x, const int64_t *source, size_t source_count,
                             const int64_t *destination, size_t destination_count, nd_array **out);

/** A view with new axes of length 1 at these places of the result. */
ND_API nd_status nd_expand_dims(const nd_array *x, const int64_t *axes, size_t axes_count, nd_array **out);

/** A view without these axes, which must have length 1. */
ND_API nd_status nd_squeeze(const nd_array *x, const int64_t *axes, size_t axes_count, nd_array **out);

/** A view that is reversed along these axes. Null means all of them. */
ND_API nd_status nd_flip(const nd_array *x, const int64_t *axes, size_t axes_count, nd_array **out);

/** A read-only view that repeats the elements to fill a shape. */
ND_API nd_status nd_broadcast_to(const nd_array *x, const int64_t *shape, size_t shape_count, nd_array **out);

/** Views of the arrays, all of one shape. */
ND_API nd_status nd_broadcast_arrays(const nd_array *const *arrays, size_t arrays_count,
                                     nd_array *const **out, size_t *out_count);

/** The shape that arrays of these two shapes broadcast to. */
ND_API nd_status nd_broadcast_shape(const int64_t *a, size_t a_count, const int64_t *b, size_t b_count,
                                    const int64_t **out, size_t *out_count);

/** The arrays joined along an axis that they have. With no `axis`, they are flattened first. */
ND_API nd_status nd_concat(const nd_array *const *arrays, size_t arrays_count, nd_maybe_int axis,
                           nd_array **out);

/** The arrays joined along a new axis. */
ND_API nd_status nd_stack(const nd_array *const *arrays, size_t arrays_count, int64_t axis, nd_array **out);

/** A view of each slice along an axis. */
ND_API nd_status nd_unstack(const nd_array *x, int64_t axis, nd_array *const **out, size_t *out_count);

/** The elements shifted along axes, wrapping round. With null `axes`, they shift in row-major order. */
ND_API nd_status nd_roll(const nd_array *x, const int64_t *shift, size_t shift_count, const int64_t *axes,
                         size_t axes_count, nd_array **out);

/** Each element repeated along an axis, by one count or by a count for each. With no `axis`, `x` is flattened
 * first. */
ND_API nd_status nd_repeat(const nd_array *x, const nd_array *repeats, nd_maybe_int axis, nd_array **out);

/** The whole array repeated along each axis. */
ND_API nd_status nd_tile(const nd_array *x, const int64_t *repetitions, size_t repetitions_count,
                         nd_array **out);

/** The differences between neighbours, taken `n` times, after joining `prepend` and `append`, which may be
 * null. */
ND_API nd_status nd_diff(const nd_array *x, int64_t axis, int64_t n, const nd_array *prepend,
                         const nd_array *append, nd_array **out);

#endif
