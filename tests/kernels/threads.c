/* A parallel loop for the tests. It starts threads for each call, and deals out the tasks backwards. */
#include "ndk.h"

#include <pthread.h>
#include <stdlib.h>

enum { THREADS = 3 };

typedef struct share {
    int64_t count;
    ndk_task task;
    void *argument;
    int worker;
} share;

static void *work(void *argument) {
    const share *s = argument;
    for (int64_t index = s->count - 1 - s->worker; index >= 0; index -= THREADS)
        s->task(s->argument, index, s->worker);
    return NULL;
}

static void parallel_for(void *pool, int64_t count, ndk_task task, void *argument) {
    pthread_t threads[THREADS];
    share shares[THREADS];
    (void)pool;
    for (int worker = 0; worker < THREADS; worker++) {
        shares[worker] = (share){count, task, argument, worker};
        if (pthread_create(&threads[worker], NULL, work, &shares[worker])) abort();
    }
    for (int worker = 0; worker < THREADS; worker++) pthread_join(threads[worker], NULL);
}

const ndk_context *three_threads(void) {
    static const ndk_context context = {parallel_for, NULL, THREADS};
    return &context;
}
