/* MXNet copies a count of elements whatever their type, so the contract needs this question answered. */
#include <mxnet/c_api.h>

/** Whether the array is dense and holds 32-bit floats. */
static inline bool MXNDArrayIsDenseFloat(NDArrayHandle handle) {
    int type = -1, storage = -1;
    MXNDArrayGetDType(handle, &type);
    MXNDArrayGetStorageType(handle, &storage);
    return type == 0 && storage == 0;
}
