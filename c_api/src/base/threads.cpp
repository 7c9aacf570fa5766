#include "base/threads.h"

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <pthread.h>
#include <sched.h>
#include <thread>

#include "base/boundary.h"
#include "ndcore/runtime.h"

namespace nd {
namespace {

constexpr int MOST_THREADS = 1024;
// Waking a thread costs more than many operations do, so a worker waits this long before it sleeps.
constexpr std::chrono::microseconds PATIENCE{300};

void relax() {
#ifdef __x86_64__
    __builtin_ia32_pause();
#endif
}

int default_threads() {
    const char *text = std::getenv("NDCORE_THREADS");
    long count = text ? std::strtol(text, nullptr, 10) : 0;
#ifdef __linux__
    cpu_set_t allowed;
    if (count < 1 && !sched_getaffinity(0, sizeof allowed, &allowed)) count = CPU_COUNT(&allowed);
#endif
    if (count < 1) count = std::thread::hardware_concurrency();
    return std::clamp<long>(count, 1, MOST_THREADS);
}

std::atomic<int> wanted_threads{default_threads()};

// Each worker starts on a share of its own, so that in a run of operations it meets the memory that is in its
// cache, and then helps with the others' shares.
class Job {
public:
    Job(int64_t count, int workers, Fn<void(int64_t, int)> task)
        : workers(workers), count_(count), shares_(std::min(workers, MOST_SHARES)), task_(task) {
        for (int share = 0; share < shares_; ++share) next_[share].task = start(share);
    }

    void work(int worker) noexcept {
        try {
            for (int i = 0; i < shares_; ++i) {
                int share = (worker + i) % shares_;
                for (int64_t task; !failed_ && (task = next_[share].task++) < start(share + 1);)
                    task_(task, worker);
            }
        } catch (...) {
            if (!failed_.exchange(true)) failure = std::current_exception();
        }
    }

    const int workers;
    std::exception_ptr failure;

private:
    static constexpr int MOST_SHARES = 16;
    int64_t start(int share) const { return count_ / shares_ * share + count_ % shares_ * share / shares_; }

    struct alignas(64) {
        std::atomic<int64_t> task;
    } next_[MOST_SHARES];
    const int64_t count_;
    const int shares_;
    const Fn<void(int64_t, int)> task_;
    std::atomic<bool> failed_{false};
};

class Pool {
public:
    // The caller never waits for a worker that has not begun, so a busy machine costs only parallelism.
    void run(Job &job) {
        if (busy_.exchange(true)) return job.work(0);
        hire(job.workers - 1);
        job_ = &job;
        ++round_;
        if (sleepers_) {
            std::lock_guard<std::mutex> held(lock_);
            wake_.notify_all();
        }
        job.work(0);
        job_ = nullptr;
        for (int spins = 0; inside_; ++spins) spins < 2000 ? relax() : std::this_thread::yield();
        busy_ = false;
    }

private:
    void hire(int count) noexcept {
        try {
            for (; hired_ < count; ++hired_)
                std::thread(&Pool::serve, this, hired_ + 1, round_.load()).detach();
        } catch (const std::exception &) {
            // The system allows no more threads. Those that exist do the work.
        }
    }

    void serve(int worker, uint64_t seen) {
        for (bool needed = true;;) {
            auto deadline = std::chrono::steady_clock::now() + PATIENCE;
            while (needed && round_ == seen && std::chrono::steady_clock::now() < deadline) relax();
            if (round_ == seen) {
                std::unique_lock<std::mutex> held(lock_);
                ++sleepers_;
                wake_.wait(held, [&] { return round_ != seen; });
                --sleepers_;
            }
            seen = round_;
            ++inside_;
            if (Job *job = job_; job && worker < job->workers) job->work(worker);
            --inside_;
            needed = worker < wanted_threads;
        }
    }

    std::atomic<bool> busy_{false};
    std::atomic<Job *> job_{nullptr};
    std::atomic<uint64_t> round_{0};
    std::atomic<int> inside_{0}, sleepers_{0};
    int hired_ = 0;
    std::mutex lock_;
    std::condition_variable wake_;
};

// Never destroyed, as its threads outlive static objects. A forked child has none of them, and starts anew.
Pool &pool() {
    static Pool *current = [] {
        pthread_atfork(nullptr, nullptr, [] { new (&pool()) Pool; });
        return new Pool;
    }();
    return *current;
}

} // namespace

int thread_count() { return wanted_threads.load(std::memory_order_relaxed); }

void parallel_tasks(int64_t count, int workers, Fn<void(int64_t, int)> task) {
    if (count < 2 || workers < 2) {
        for (int64_t i = 0; i < count; ++i) task(i, 0);
        return;
    }
    Job job(count, std::min<int64_t>(workers, count), task);
    pool().run(job);
    if (job.failure) std::rethrow_exception(job.failure);
}

} // namespace nd

using namespace nd;

int32_t nd_threads(void) { return thread_count(); }

nd_status nd_set_threads(int32_t count) {
    return guard(__func__, {}, [&] {
        if (count < 1 || count > MOST_THREADS)
            fail(ND_ERROR_VALUE, "the number of threads must be from 1 to ", MOST_THREADS, ", not ", count);
        wanted_threads = count;
    });
}
