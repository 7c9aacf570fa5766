#include "linalg/blas.h"

#include <atomic>
#include <cblas.h>
#include <pthread.h>
#include <thread>

namespace nd {
namespace {

// OpenBLAS has 640 buffers, and a LAPACK routine holds two at most.
constexpr int MOST_CALLERS = 256;
std::atomic<int> callers{0};

[[maybe_unused]] const bool prepared = [] {
    scipy_openblas_set_num_threads(1);
    scipy_openblas_set_xerbla([](auto...) {});
    pthread_atfork(nullptr, nullptr, [] { callers = 0; });
    return true;
}();

} // namespace

BlasTurn::BlasTurn() {
    while (callers.fetch_add(1) >= MOST_CALLERS) {
        --callers;
        std::this_thread::sleep_for(std::chrono::microseconds(100));
    }
}

BlasTurn::~BlasTurn() { --callers; }

} // namespace nd
