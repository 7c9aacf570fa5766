/* Several threads share arrays, a gradient, a generator, blocks, a graph and the pool, while one more changes
 * the settings. */
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <string.h>

#include "check.h"

enum { THREADS = 4, ROUNDS = 6, SIDE = 200, DRAWS = 50, RESULTS = 6, UNITS = 32 };

static nd_array *shared, *weights;
static nd_generator *generator;
static double expected[RESULTS], drawn[THREADS * ROUNDS * DRAWS];
/* Each round's block is new, so the threads race to make its parameters. */
static nd_block *recorded, *unmade[ROUNDS];
static nd_cached_op *graph;
static double predicted, first_results[ROUNDS][THREADS];
static atomic_int arrived;
static atomic_bool done;

/* Frees `x`. */
static double total_of(nd_array *x) {
    nd_array *sizes, *sum;
    double total;
    OK(nd_abs(x, &sizes));
    OK(nd_sum(sizes, NULL, 0, ND_DTYPE_AUTO, false, &sum));
    OK(nd_to_float(sum, &total));
    nd_array_free(x), nd_array_free(sizes), nd_array_free(sum);
    return total;
}

static void compute(double *totals) {
    nd_array *results[RESULTS];
    OK(nd_matmul(shared, shared, &results[0]));
    OK(nd_exp(shared, &results[1]));
    OK(nd_sort(shared, 0, false, true, &results[2]));
    OK(nd_linalg_inv(shared, &results[3]));
    OK(nd_fft_rfft(shared, NULL, 0, ND_FFT_NORM_ORTHO, &results[4]));
    OK(nd_get(shared, "::-1, 1::2", NULL, 0, &results[5]));
    for (int i = 0; i < RESULTS; ++i) totals[i] = total_of(results[i]);
}

/* Adds 2 to each element of the gradient. */
static void train(void) {
    nd_array *twice;
    CHECK(!nd_autograd_set_recording(true));
    OK(nd_add(weights, weights, &twice));
    nd_autograd_set_recording(false);
    OK(nd_backward(twice, NULL, false));
    nd_array_free(twice);
}

/* x * x + x, which a graph fuses. */
static int polynomial(void *unused, nd_call *call) {
    nd_array *x, *square, *y;
    OK(nd_call_input(call, 0, &x));
    OK(nd_multiply(x, x, &square));
    OK(nd_add(square, x, &y));
    OK(nd_call_add_output(call, y));
    nd_array_free(x), nd_array_free(square), nd_array_free(y);
    return 0;
}

static nd_block *network(void) {
    nd_block *layers[3], *whole;
    OK(nd_block_dense(UNITS, true, &layers[0]));
    OK(nd_block_custom(polynomial, NULL, NULL, &layers[1]));
    OK(nd_block_dense(1, true, &layers[2]));
    OK(nd_block_sequential((const nd_block *const *)layers, COUNT_OF(layers), &whole));
    for (size_t i = 0; i < COUNT_OF(layers); ++i) nd_block_free(layers[i]);
    return whole;
}

/* Runs the block, or else the graph. It adds SIDE to the gradient of the last bias. */
static double predict(const nd_block *block) {
    nd_array *y;
    nd_autograd_set_recording(true);
    OK(block ? nd_block_forward(block, shared, &y) : nd_cached_op_forward(graph, shared, &y));
    nd_autograd_set_recording(false);
    OK(nd_backward(y, NULL, false));
    return total_of(y);
}

static void run_blocks(int round, int self) {
    nd_array *y;
    for (++arrived; arrived < (round + 1) * THREADS;) sched_yield();
    first_results[round][self] = predict(unmade[round]);
    CHECK(predict(recorded) == predicted);
    CHECK(predict(NULL) == predicted);
    OK(nd_cached_op_forward(graph, shared, &y));
    CHECK(total_of(y) == predicted);
}

/* No gradient was lost, as one for a parameter that was made twice would be. Frees the block. */
static void check_runs(nd_block *block, int runs) {
    nd_array *bias, *grad;
    OK(nd_block_parameter(block, "2.bias", &bias));
    OK(nd_get_grad(bias, &grad));
    CHECK(total_of(grad) == runs * SIDE);
    nd_array_free(bias), nd_block_free(block);
}

static double draw(nd_generator *from) {
    nd_array *x;
    OK(nd_random_uniform(NULL, 0, 0, 1, ND_DTYPE_FLOAT64, from, &x));
    return total_of(x);
}

static void *work(void *argument) {
    const int self = (int)(intptr_t)argument;
    char own[20];
    snprintf(own, sizeof own, "axis %d ", 10 + self);
    for (int round = 0; round < ROUNDS; ++round) {
        nd_array *unused;
        double totals[RESULTS];
        CHECK(nd_sort(shared, 10 + self, false, true, &unused) == ND_ERROR_INDEX);
        nd_array_retain(shared);
        compute(totals);
        nd_array_free(shared);
        CHECK(!memcmp(totals, expected, sizeof totals));
        train();
        run_blocks(round, self);
        for (int i = 0; i < DRAWS; ++i) drawn[(self * ROUNDS + round) * DRAWS + i] = draw(generator);
        CHECK(strstr(nd_last_error(), own));
    }
    return NULL;
}

static void *meddle(void *unused) {
    for (unsigned i = 0; !done; ++i) {
        OK(nd_set_threads(1 + i % 5));
        if (i % 16 == 0) nd_memory_trim();
        sched_yield();
    }
    return unused;
}

static int ascending(const void *a, const void *b) {
    return (*(double *)a > *(double *)b) - (*(double *)a < *(double *)b);
}

/* The threads drew the numbers that one thread would have, each once. */
static void check_draws(void) {
    static double alone[COUNT_OF(drawn)];
    nd_generator *fresh;
    OK(nd_generator_new(7, &fresh));
    for (size_t i = 0; i < COUNT_OF(alone); ++i) alone[i] = draw(fresh);
    nd_generator_free(fresh);
    qsort(alone, COUNT_OF(alone), sizeof(double), ascending);
    qsort(drawn, COUNT_OF(drawn), sizeof(double), ascending);
    CHECK(!memcmp(alone, drawn, sizeof drawn));
}

int main(void) {
    const int64_t shape[] = {SIDE, SIDE};
    OK(nd_random_seed(1));
    OK(nd_random_normal(shape, 2, 0, 1, ND_DTYPE_FLOAT64, NULL, &shared));
    OK(nd_copy(shared, &weights));
    OK(nd_attach_grad(weights));
    OK(nd_generator_new(7, &generator));
    OK(nd_set_threads(1));
    compute(expected);
    for (int round = 0; round < ROUNDS; ++round) unmade[round] = network();
    predicted = predict(recorded = network());
    OK(nd_cached_op_new(recorded, (const nd_array *const *)&shared, 1, false, &graph));

    pthread_t workers[THREADS], meddler;
    CHECK(!pthread_create(&meddler, NULL, meddle, NULL));
    for (intptr_t i = 0; i < THREADS; ++i) CHECK(!pthread_create(&workers[i], NULL, work, (void *)i));
    for (int i = 0; i < THREADS; ++i) CHECK(!pthread_join(workers[i], NULL));
    done = true;
    CHECK(!pthread_join(meddler, NULL));

    nd_array *grad;
    OK(nd_get_grad(weights, &grad));
    CHECK(total_of(grad) == 2.0 * THREADS * ROUNDS * SIDE * SIDE);
    check_draws();
    for (int round = 0; round < ROUNDS; ++round) {
        const double alone = predict(unmade[round]);
        for (int i = 0; i < THREADS; ++i) CHECK(first_results[round][i] == alone);
        check_runs(unmade[round], THREADS + 1);
    }
    check_runs(recorded, 1 + 2 * THREADS * ROUNDS);
    nd_cached_op_free(graph);
    nd_array_free(shared), nd_array_free(weights), nd_generator_free(generator);
    CHECK(nd_memory_in_use() == 0);
}
