/* The types that every part of ndcore shares. */
#ifndef NDCORE_TYPES_H
#define NDCORE_TYPES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define ND_API extern "C" __attribute__((visibility("default")))
#else
#define ND_API
#endif

/** The most axes that an array can have. */
#define ND_MAX_RANK 64

/** An n-dimensional array: a shape, strides and a data type over storage that views may share. */
typedef struct nd_array nd_array;

/** How a call ended. */
typedef enum nd_status {
    ND_OK = 0,
    /** An argument is null, or has a value that the function does not take. */
    ND_ERROR_VALUE = 1,
    /** Shapes do not fit together, or a size overflows. */
    ND_ERROR_SHAPE = 2,
    /** The function does not take this data type. */
    ND_ERROR_TYPE = 3,
    /** An index or an axis is out of range. */
    ND_ERROR_INDEX = 4,
    /** A number does not fit its data type. */
    ND_ERROR_OVERFLOW = 5,
    /** Memory could not be allocated. */
    ND_ERROR_MEMORY = 6,
    /** A file could not be read or written. */
    ND_ERROR_IO = 7,
    /** A file is damaged, or of a newer version. */
    ND_ERROR_FORMAT = 8,
    /** Memory cannot be shared as was asked, or is read-only. */
    ND_ERROR_BUFFER = 9,
    /** A matrix is singular or not positive definite, or a decomposition did not converge. */
    ND_ERROR_LINALG = 10,
    /** The call is not allowed now, such as reading a value while a graph is recorded. */
    ND_ERROR_STATE = 11,
    /** A fault in ndcore itself. */
    ND_ERROR_INTERNAL = 12
} nd_status;

/** The type of an array's elements. */
typedef enum nd_dtype {
    /** As an argument: the function chooses. Its defaults are int64, float64 and complex128. */
    ND_DTYPE_AUTO = -1,
    ND_DTYPE_BOOL = 0,
    ND_DTYPE_INT8 = 1,
    ND_DTYPE_INT16 = 2,
    ND_DTYPE_INT32 = 3,
    ND_DTYPE_INT64 = 4,
    ND_DTYPE_UINT8 = 5,
    ND_DTYPE_UINT16 = 6,
    ND_DTYPE_UINT32 = 7,
    ND_DTYPE_UINT64 = 8,
    ND_DTYPE_FLOAT32 = 9,
    ND_DTYPE_FLOAT64 = 10,
    ND_DTYPE_COMPLEX64 = 11,
    ND_DTYPE_COMPLEX128 = 12
} nd_dtype;

/** Where an array's elements are. */
typedef enum nd_device { ND_DEVICE_CPU = 0 } nd_device;

/** An integer, or null for none. */
typedef const int64_t *nd_maybe_int;

/** Whether to copy: true for always, false for never, and null for only where it must. */
typedef const bool *nd_maybe_bool;

#endif
