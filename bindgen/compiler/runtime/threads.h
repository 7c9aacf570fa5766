/* What runs of one model share: a pool of threads, and a workspace for each run that is under way. */
#ifndef BG_THREADS_H
#define BG_THREADS_H

#include "memory.h"

#include <pthread.h>
#include <sched.h>
#include <time.h>
#include <unistd.h>

#define BG_MAX_THREADS 256
/* A worker that has nothing to do spins for this many nanoseconds, and then sleeps. */
#define BG_SPIN 300000
/* A loop of fewer operations than this is not worth sharing. */
#define BG_GRAIN 32768

#if defined(__x86_64__)
#define BG_PAUSE() __builtin_ia32_pause()
#elif defined(__aarch64__)
#define BG_PAUSE() __asm__ __volatile__("yield")
#else
#define BG_PAUSE() ((void)0)
#endif

#define BG_LOAD(place) __atomic_load_n(&(place), __ATOMIC_SEQ_CST)
#define BG_STORE(place, value) __atomic_store_n(&(place), value, __ATOMIC_SEQ_CST)
#define BG_ADD(place, value) __atomic_fetch_add(&(place), value, __ATOMIC_SEQ_CST)

typedef struct bg_workspace {
    struct bg_workspace *next;
    bg_buffer buffers[];
} bg_workspace;

/* Each thread has a run of a loop's tasks, so that it meets the same data in one loop after another. When
 * it has done those it takes from the others', so nobody waits for a worker that is asleep or descheduled. */
typedef struct bg_worker {
    int64_t left; /* The tasks of its run that nobody has taken. */
    int64_t end;
    struct bg_shared *shared;
    pthread_t thread;
    char apart[128 - 2 * sizeof(int64_t) - sizeof(void *) - sizeof(pthread_t)];
} bg_worker;

typedef struct bg_shared {
    ndk_context context;
    bg_worker *workers; /* The first is whichever thread has the pool. */
    pid_t process;
    int buffers, avx2;

    pthread_mutex_t lock; /* Guards these two, and going to sleep. */
    bg_workspace *idle;
    int pool_taken;
    pthread_cond_t wake;

    ndk_task task;
    void *argument;
    char apart[64];
    int64_t loops; /* How many have begun. */
    int sleepers, stopping;
    char apart_too[64];
    int64_t unfinished;
} bg_shared;

BG_FUNCTION void bg_take_tasks(bg_shared *shared, int self, int threads) {
    int64_t done = 0;
    for (int i = 0; i < threads; i++) {
        bg_worker *owner = &shared->workers[(self + i) % threads];
        int64_t left = BG_LOAD(owner->left);
        /* Taking a task keeps its loop from ending, and only then is the rest of that loop read. */
        while (left > 0) {
            if (!__atomic_compare_exchange_n(&owner->left, &left, left - 1, 0, __ATOMIC_SEQ_CST,
                                             __ATOMIC_SEQ_CST))
                continue;
            shared->task(shared->argument, owner->end - left, self);
            done++;
            left = BG_LOAD(owner->left);
        }
    }
    if (done) BG_ADD(shared->unfinished, -done);
}

BG_FUNCTION int64_t bg_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

BG_FUNCTION void *bg_work(void *argument) {
    bg_worker *worker = argument;
    bg_shared *shared = worker->shared;
    for (int64_t seen = 0;;) {
        const int64_t until = bg_now() + BG_SPIN;
        for (int spins = 1; BG_LOAD(shared->loops) == seen && (spins % 256 || bg_now() < until); spins++)
            BG_PAUSE();
        if (BG_LOAD(shared->loops) == seen) {
            pthread_mutex_lock(&shared->lock);
            BG_ADD(shared->sleepers, 1);
            while (BG_LOAD(shared->loops) == seen) pthread_cond_wait(&shared->wake, &shared->lock);
            BG_ADD(shared->sleepers, -1);
            pthread_mutex_unlock(&shared->lock);
        }
        seen = BG_LOAD(shared->loops);
        if (BG_LOAD(shared->stopping)) return NULL;
        bg_take_tasks(shared, (int)(worker - shared->workers), shared->context.threads);
    }
}

BG_FUNCTION void bg_announce(bg_shared *shared) {
    BG_ADD(shared->loops, 1);
    /* The child of a fork has no workers, and does every task itself. */
    if (!BG_LOAD(shared->sleepers) || shared->process != getpid()) return;
    pthread_mutex_lock(&shared->lock);
    pthread_cond_broadcast(&shared->wake);
    pthread_mutex_unlock(&shared->lock);
}

BG_FUNCTION void bg_parallel_for(void *pool, int64_t count, ndk_task task, void *argument) {
    bg_shared *shared = pool;
    const int threads = shared->context.threads;
    shared->task = task;
    shared->argument = argument;
    BG_STORE(shared->unfinished, count);
    for (int i = 0; i < threads; i++) {
        const int64_t begin = (count * i + threads - 1) / threads;
        shared->workers[i].end = (count * (i + 1) + threads - 1) / threads;
        BG_STORE(shared->workers[i].left, shared->workers[i].end - begin);
    }
    bg_announce(shared);
    bg_take_tasks(shared, 0, threads);
    for (unsigned spins = 1; BG_LOAD(shared->unfinished); spins++) {
        if (spins % 4096)
            BG_PAUSE();
        else
            sched_yield();
    }
}

BG_FUNCTION int bg_start(bg_shared *shared, int threads, int buffers, char *message) {
    if (threads < 1 || threads > BG_MAX_THREADS)
        return bg_fail(message, BG_BAD_INPUT, "threads is %d, and must be from 1 to %d", threads,
                       BG_MAX_THREADS);
    if (!(shared->workers = calloc((size_t)threads, sizeof(bg_worker))))
        return bg_no_memory(message, threads * (int64_t)sizeof(bg_worker));
    shared->buffers = buffers;
    shared->process = getpid();
#if defined(__x86_64__) && !defined(NDK_BASELINE)
    __builtin_cpu_init();
    shared->avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
#endif
    pthread_mutex_init(&shared->lock, NULL);
    pthread_cond_init(&shared->wake, NULL);
    shared->context.parallel_for = bg_parallel_for;
    shared->context.pool = shared;
    for (shared->context.threads = 1; shared->context.threads < threads; shared->context.threads++) {
        bg_worker *worker = &shared->workers[shared->context.threads];
        worker->shared = shared;
        const int cause = pthread_create(&worker->thread, NULL, bg_work, worker);
        if (cause) return bg_fail(message, BG_NO_MEMORY, "cannot start a thread: %s", strerror(cause));
    }
    return 0;
}

BG_FUNCTION void bg_stop(bg_shared *shared) {
    if (!shared->workers) return;
    if (shared->process == getpid()) {
        BG_STORE(shared->stopping, 1);
        bg_announce(shared);
        for (int i = 1; i < shared->context.threads; i++) pthread_join(shared->workers[i].thread, NULL);
        pthread_cond_destroy(&shared->wake);
        pthread_mutex_destroy(&shared->lock);
    }
    while (shared->idle) {
        bg_workspace *workspace = shared->idle;
        shared->idle = workspace->next;
        bg_release(workspace->buffers, shared->buffers);
        free(workspace);
    }
    free(shared->workers);
}

/* Begins a run. One run has the pool at a time, and any other uses its own thread alone. */
BG_FUNCTION bg_workspace *bg_enter(bg_shared *shared, bg_run *run) {
    const size_t size = sizeof(bg_workspace) + (size_t)shared->buffers * sizeof(bg_buffer);
    pthread_mutex_lock(&shared->lock);
    bg_workspace *workspace = shared->idle ? shared->idle : calloc(1, size);
    if (workspace) {
        shared->idle = workspace->next;
        run->buffers = workspace->buffers;
        run->avx2 = shared->avx2;
        if (shared->context.threads > 1 && !shared->pool_taken) {
            shared->pool_taken = 1;
            run->context = &shared->context;
        }
    }
    pthread_mutex_unlock(&shared->lock);
    if (!workspace) bg_no_memory(run->message, (int64_t)size);
    return workspace;
}

BG_FUNCTION void bg_leave(bg_shared *shared, const bg_run *run, bg_workspace *workspace) {
    pthread_mutex_lock(&shared->lock);
    workspace->next = shared->idle;
    shared->idle = workspace;
    if (run->context) shared->pool_taken = 0;
    pthread_mutex_unlock(&shared->lock);
}

/* Generated loops. Each is built for every instruction set, and takes a range of its rows. */

typedef union bg_argument {
    void *out;
    const void *in;
    int64_t integer;
    uint64_t natural;
    double real;
} bg_argument;

typedef struct bg_loop {
    void (*function)(int64_t begin, int64_t end, const bg_argument *a);
    const bg_argument *arguments;
    int64_t rows, step;
} bg_loop;

#define BG_VARIANT(name, loop, ...)                                                                          \
    static void name(int64_t begin, int64_t end, const bg_argument *a) { loop(begin, end, __VA_ARGS__); }

#if defined(__x86_64__) && !defined(NDK_BASELINE)
#define BG_VARIANTS(loop, ...)                                                                               \
    BG_VARIANT(loop##_baseline, loop, __VA_ARGS__)                                                           \
    __attribute__((target("avx2"))) BG_VARIANT(loop##_avx2, loop, __VA_ARGS__)
#define BG_BEST(loop) (run->avx2 ? loop##_avx2 : loop##_baseline)
#else
#define BG_VARIANTS(loop, ...) BG_VARIANT(loop##_baseline, loop, __VA_ARGS__)
#define BG_BEST(loop) loop##_baseline
#endif

#define BG_RUN(loop, rows, cost, ...)                                                                        \
    bg_run_loop(run, (bg_loop){BG_BEST(loop), (const bg_argument[]){__VA_ARGS__}, rows, 0}, cost)

BG_FUNCTION void bg_loop_task(void *argument, int64_t index, int worker) {
    const bg_loop *loop = argument;
    const int64_t begin = index * loop->step, end = begin + loop->step;
    (void)worker;
    loop->function(begin, end < loop->rows ? end : loop->rows, loop->arguments);
}

/* `cost` is roughly the operations for one row. */
BG_FUNCTION void bg_run_loop(const bg_run *run, bg_loop loop, int64_t cost) {
    if (cost <= 0) return;
    loop.step = BG_GRAIN / cost + 1;
    if (!run->context || loop.rows < 2 * loop.step) {
        loop.function(0, loop.rows, loop.arguments);
        return;
    }
    const int64_t even = (loop.rows - 1) / (4 * run->context->threads) + 1;
    if (loop.step < even) loop.step = even;
    bg_parallel_for(run->context->pool, (loop.rows - 1) / loop.step + 1, bg_loop_task, &loop);
}

#endif
