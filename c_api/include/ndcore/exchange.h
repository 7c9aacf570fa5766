/* Elements into and out of ndcore: memory, DLPack, files and text. */
#ifndef NDCORE_EXCHANGE_H
#define NDCORE_EXCHANGE_H

#include "types.h"

struct DLManagedTensor;
struct DLManagedTensorVersioned;

/** An array with a copy of these elements, which are in row-major order and must fill it exactly. */
ND_API nd_status nd_from_bytes(const void *data, size_t data_count, const int64_t *shape, size_t shape_count,
                               nd_dtype dtype, nd_array **out);

/** Copies the elements, in row-major order, to memory that they must fill exactly. */
ND_API nd_status nd_to_bytes(const nd_array *x, void *data, size_t data_count);

/** Told, once and on any thread, that no array uses some memory any more. */
typedef void (*nd_release)(void *context);

/** An array over the caller's memory, with no copy. Null `strides` means row-major. `release` may be null,
 * and is not called if this fails. */
ND_API nd_status nd_from_memory(void *data, const int64_t *shape, size_t shape_count, const int64_t *strides,
                                nd_dtype dtype, bool readonly, nd_release release, void *context,
                                nd_array **out);

/** The address of the first element. It is valid until the array is freed. */
ND_API nd_status nd_get_data(const nd_array *x, void **out);

/** Lends the array as a DLPack 1.x tensor, whose deleter must be called once. With `copy`, it lends a copy
 * and says so in the flags. */
ND_API nd_status nd_to_dlpack(const nd_array *x, bool copy, struct DLManagedTensorVersioned **out);

/** Lends the array as an unversioned DLPack tensor. That has no read-only flag, so a read-only array needs
 * `copy`. */
ND_API nd_status nd_to_dlpack_legacy(const nd_array *x, bool copy, struct DLManagedTensor **out);

/** An array over a DLPack 1.x tensor. On success ndcore calls its deleter, once; on failure it is still the
 * caller's. */
ND_API nd_status nd_from_dlpack(struct DLManagedTensorVersioned *tensor, nd_maybe_bool copy, nd_array **out);

/** The same as from_dlpack, for an unversioned tensor. */
ND_API nd_status nd_from_dlpack_legacy(struct DLManagedTensor *tensor, nd_maybe_bool copy, nd_array **out);

/** Writes a .npy file. It appears whole or not at all. */
ND_API nd_status nd_save(const char *path, const nd_array *x);

/** Reads a .npy file. */
ND_API nd_status nd_load(const char *path, nd_array **out);

/** Writes a safetensors file, with one name for each array. It appears whole or not at all. */
ND_API nd_status nd_save_safetensors(const char *path, const char *const *names, size_t names_count,
                                     const nd_array *const *arrays, size_t arrays_count);

/** Reads a safetensors file. Its 16-bit floating-point tensors become float32. */
ND_API nd_status nd_load_safetensors(const char *path, const char *const **names, size_t *names_count,
                                     nd_array *const **arrays, size_t *arrays_count);

/** The elements as NumPy prints them, with the middle of a large array left out. */
ND_API nd_status nd_to_text(const nd_array *x, const char **out);

#endif
