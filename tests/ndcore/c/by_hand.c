/* The functions that random arguments do not suit: they trust a pointer, change the whole process, or give no
 * status. */
#include <string.h>

#include "check.h"

#define FAILS(status, function, ...)                                                                         \
    CHECK(function(__VA_ARGS__) == (status) && nd_last_status() == (status) &&                               \
          strstr(nd_last_error(), #function + 3) == nd_last_error())

static nd_array *const UNSET = (nd_array *)&UNSET;

static void count_release(void *context) { ++*(int *)context; }

static void test_settings(void) {
    CHECK(nd_version() == ND_VERSION);
    CHECK(strstr("baseline avx2 avx512", nd_instruction_set()));
    OK(nd_set_threads(3));
    FAILS(ND_ERROR_VALUE, nd_set_threads, 0);
    FAILS(ND_ERROR_VALUE, nd_set_threads, INT32_MIN);
    FAILS(ND_ERROR_VALUE, nd_set_threads, 1025);
    CHECK(nd_threads() == 3);
    CHECK(!nd_autograd_set_recording(true) && nd_autograd_is_recording() && nd_autograd_set_recording(false));
    CHECK(!nd_autograd_set_training(true) && nd_autograd_is_training() && nd_autograd_set_training(false));
}

static void test_memory(void) {
    const int64_t shape[] = {1 << 16};
    nd_array *x = UNSET;
    FAILS(ND_ERROR_VALUE, nd_set_memory_limit, -1);
    OK(nd_set_memory_limit(1000));
    FAILS(ND_ERROR_MEMORY, nd_zeros, shape, 1, ND_DTYPE_INT8, ND_DEVICE_CPU, &x);
    OK(nd_set_memory_limit(0));
    FAILS(ND_ERROR_MEMORY, nd_empty, (int64_t[]){INT64_C(1) << 58}, 1, ND_DTYPE_INT8, ND_DEVICE_CPU, &x);
    CHECK(x == UNSET && nd_memory_in_use() == 0);
    OK(nd_zeros(shape, 1, ND_DTYPE_INT8, ND_DEVICE_CPU, &x));
    nd_array_retain(x);
    nd_array_free(x);
    CHECK(nd_memory_in_use() >= shape[0]);
    nd_array_free(x);
    nd_memory_trim();
    CHECK(nd_memory_in_use() == 0 && nd_memory_cached() == 0);
    nd_array_retain(NULL);
}

static void test_foreign_memory(void) {
    double data[6] = {0};
    const int64_t shape[] = {2, 3}, huge[] = {INT64_MAX, INT64_MAX};
    int released = 0;
    nd_array *x = UNSET;
#define REFUSED(status, data, shape, strides, dtype, out)                                                    \
    FAILS(status, nd_from_memory, data, shape, 2, strides, dtype, false, count_release, &released, out)
    REFUSED(ND_ERROR_VALUE, NULL, shape, NULL, ND_DTYPE_FLOAT64, &x);
    REFUSED(ND_ERROR_VALUE, data, NULL, NULL, ND_DTYPE_FLOAT64, &x);
    REFUSED(ND_ERROR_VALUE, data, shape, NULL, ND_DTYPE_FLOAT64, NULL);
    REFUSED(ND_ERROR_TYPE, data, shape, NULL, (nd_dtype)13, &x);
    REFUSED(ND_ERROR_SHAPE, data, huge, NULL, ND_DTYPE_FLOAT64, &x);
    REFUSED(ND_ERROR_SHAPE, data, shape, huge, ND_DTYPE_FLOAT64, &x);
    CHECK(x == UNSET && released == 0);
    OK(nd_from_memory(data, shape, 2, NULL, ND_DTYPE_FLOAT64, false, count_release, &released, &x));
    nd_array_free(x);
    CHECK(released == 1);
}

/* An array that is made from a tensor calls its deleter. */
#define TEST_DLPACK(Tensor, lend, take)                                                                      \
    do {                                                                                                     \
        struct Tensor *tensor = NULL;                                                                        \
        nd_array *x, *y = UNSET;                                                                             \
        OK(nd_ones((int64_t[]){100}, 1, ND_DTYPE_FLOAT32, ND_DEVICE_CPU, &x));                               \
        FAILS(ND_ERROR_VALUE, lend, NULL, false, &tensor);                                                   \
        FAILS(ND_ERROR_VALUE, lend, x, false, NULL);                                                         \
        FAILS(ND_ERROR_VALUE, take, NULL, NULL, &y);                                                         \
        OK(nd_set_memory_limit(1));                                                                          \
        FAILS(ND_ERROR_MEMORY, lend, x, true, &tensor);                                                      \
        CHECK(!tensor);                                                                                      \
        OK(lend(x, false, &tensor));                                                                         \
        FAILS(ND_ERROR_VALUE, take, tensor, NULL, NULL);                                                     \
        FAILS(ND_ERROR_MEMORY, take, tensor, &(bool){true}, &y);                                             \
        OK(nd_set_memory_limit(0));                                                                          \
        nd_array_free(x);                                                                                    \
        CHECK(y == UNSET && nd_memory_in_use() > 0);                                                         \
        OK(take(tensor, NULL, &y));                                                                          \
        nd_array_free(y);                                                                                    \
        CHECK(nd_memory_in_use() == 0);                                                                      \
    } while (0)

int main(void) {
    test_settings();
    test_memory();
    test_foreign_memory();
    TEST_DLPACK(DLManagedTensorVersioned, nd_to_dlpack, nd_from_dlpack);
    TEST_DLPACK(DLManagedTensor, nd_to_dlpack_legacy, nd_from_dlpack_legacy);
}
