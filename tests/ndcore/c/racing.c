/* One thread rewrites indexes while another uses them. Any values may result, but no access out of bounds. */
#include <pthread.h>
#include <stdatomic.h>

#include "check.h"

enum { COUNT = 4096, ROUNDS = 400 };

static nd_array *indexes, *fillings[2];
static atomic_bool done;

static void *rewrite(void *unused) {
    for (unsigned i = 0; !done; ++i) OK(nd_set(indexes, "-9:", fillings[i % 2], NULL, 0));
    return unused;
}

static void settle(nd_status status, nd_array **result) {
    CHECK(status == ND_OK || status == ND_ERROR_INDEX || status == ND_ERROR_VALUE);
    if (status == ND_OK) nd_array_free(*result);
}

int main(void) {
    const int64_t shape[] = {COUNT, 4};
    nd_array *scores, *result;
    OK(nd_random_normal(shape, 2, 0, 1, ND_DTYPE_FLOAT32, NULL, &scores));
    OK(nd_random_integers(shape, 1, 0, 4, ND_DTYPE_INT64, NULL, &indexes));
    OK(nd_random_integers(NULL, 0, 0, 1, ND_DTYPE_INT64, NULL, &fillings[0]));
    OK(nd_random_integers(NULL, 0, INT64_MIN / 64, INT64_MIN / 128, ND_DTYPE_INT64, NULL, &fillings[1]));
    pthread_t writer;
    CHECK(!pthread_create(&writer, NULL, rewrite, NULL));
    for (int round = 0; round < ROUNDS; ++round) {
        settle(nd_nn_cross_entropy(scores, indexes, &result), &result);
        settle(nd_nn_embedding(indexes, scores, &result), &result);
        settle(nd_repeat(scores, indexes, &(int64_t){0}, &result), &result);
        settle(nd_argsort(indexes, 0, false, true, &result), &result);
        settle(nd_searchsorted(indexes, indexes, ND_SIDE_LEFT, indexes, &result), &result);
    }
    done = true;
    CHECK(!pthread_join(writer, NULL));
    nd_array_free(scores), nd_array_free(indexes), nd_array_free(fillings[0]), nd_array_free(fillings[1]);
}
