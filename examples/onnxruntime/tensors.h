/* ONNX Runtime answers through out-parameters, which a contract's expressions cannot use. */
#include <onnxruntime/core/session/onnxruntime_c_api.h>

/** The table of functions. The library must be no older than its header. */
static inline const OrtApi *OrtFunctions(void) {
    return OrtGetApiBase()->GetApi(ORT_API_VERSION);
}

/** The CPU allocator, which lasts as long as the process. */
static inline OrtAllocator *OrtDefaultAllocator(void) {
    OrtAllocator *allocator = NULL;
    OrtFunctions()->ReleaseStatus(OrtFunctions()->GetAllocatorWithDefaultOptions(&allocator));
    return allocator;
}

/** How many dimensions the shape has. */
static inline size_t OrtRank(const OrtTensorTypeAndShapeInfo *info) {
    size_t rank = 0;
    OrtFunctions()->ReleaseStatus(OrtFunctions()->GetDimensionsCount(info, &rank));
    return rank;
}

/** The size in bytes of a dense tensor with elements of this type, and -1 for any other value. */
static inline int64_t OrtTensorBytes(const OrtValue *value, ONNXTensorElementDataType type) {
    const OrtApi *api = OrtFunctions();
    OrtTensorTypeAndShapeInfo *info = NULL;
    ONNXTensorElementDataType actual = ONNX_TENSOR_ELEMENT_DATA_TYPE_UNDEFINED;
    size_t bytes = 0;
    int dense = 0;
    OrtStatus *status = api->IsTensor(value, &dense);
    if (!status && dense) status = api->GetTensorTypeAndShape(value, &info);
    if (info) status = api->GetTensorElementType(info, &actual);
    if (info && !status) status = api->GetTensorSizeInBytes(value, &bytes);
    int64_t answer = info && !status && actual == type ? (int64_t)bytes : -1;
    api->ReleaseTensorTypeAndShapeInfo(info);
    api->ReleaseStatus(status);
    return answer;
}

/** Makes a tensor that holds a copy of the data, which must fill its shape exactly. */
static inline OrtStatus *OrtCopyTensor(const void *data, size_t size, const int64_t *shape, size_t rank,
                                       ONNXTensorElementDataType type, OrtValue **out) {
    const OrtApi *api = OrtFunctions();
    OrtValue *tensor = NULL;
    void *room = NULL;
    OrtStatus *status = api->CreateTensorAsOrtValue(OrtDefaultAllocator(), shape, rank, type, &tensor);
    if (!status && OrtTensorBytes(tensor, type) != (int64_t)size) {
        status = api->CreateStatus(ORT_INVALID_ARGUMENT, "the data does not fill the shape");
    }
    if (!status) status = api->GetTensorMutableData(tensor, &room);
    if (status) {
        api->ReleaseValue(tensor);
        return status;
    }
    if (size) memcpy(room, data, size);
    *out = tensor;
    return NULL;
}
