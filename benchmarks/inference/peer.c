/* ONNX Runtime through its C API, with all its optimisations. Its tensors are made once, as ours are. */
#include "side.h"

#include <onnxruntime_c_api.h>
#include <stdio.h>
#include <stdlib.h>

static const OrtApi *api;
static OrtSession *session;
static const char *names[8], *wanted;
static OrtValue *values[8], *output;
static size_t given;

static void check(OrtStatus *status) {
    if (!status) return;
    fprintf(stderr, "%s\n", api->GetErrorMessage(status));
    exit(1);
}

void side_open(const char *path, int threads, const input *inputs, int count, const char *output_name,
               int64_t output_count) {
    OrtEnv *environment;
    OrtSessionOptions *options;
    OrtMemoryInfo *memory;
    (void)output_count;
    api = OrtGetApiBase()->GetApi(ORT_API_VERSION);
    check(api->CreateEnv(ORT_LOGGING_LEVEL_ERROR, "peer", &environment));
    check(api->DisableTelemetryEvents(environment));
    check(api->CreateSessionOptions(&options));
    check(api->SetIntraOpNumThreads(options, threads));
    check(api->SetSessionGraphOptimizationLevel(options, ORT_ENABLE_ALL));
    check(api->CreateSession(environment, path, options, &session));
    check(api->CreateCpuMemoryInfo(OrtArenaAllocator, OrtMemTypeDefault, &memory));
    for (given = 0; given < (size_t)count; given++) {
        const input *each = &inputs[given];
        const ONNXTensorElementDataType type =
            each->is_integer ? ONNX_TENSOR_ELEMENT_DATA_TYPE_INT64 : ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT;
        names[given] = each->name;
        check(api->CreateTensorWithDataAsOrtValue(memory, each->data, (size_t)each->bytes, each->shape,
                                                  (size_t)each->rank, type, &values[given]));
    }
    wanted = output_name;
}

/* The first run makes the output, and the rest write into it. */
const float *side_run(void) {
    void *data;
    check(api->Run(session, NULL, names, (const OrtValue *const *)values, given, &wanted, 1, &output));
    check(api->GetTensorMutableData(output, &data));
    return data;
}
