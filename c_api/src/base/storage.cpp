#include "base/storage.h"

#include <cstdlib>
#include <mutex>
#include <pthread.h>
#include <sys/mman.h>
#include <vector>

#include "base/boundary.h"
#include "ndcore/runtime.h"

namespace nd {
namespace {

// Up to here, elements share one malloc with their Storage.
constexpr int64_t SMALL = 896;
constexpr int64_t HEADER = (sizeof(Storage) + 15) / 16 * 16;
constexpr int64_t HUGE_PAGE = 2 << 20;
// A cached block would hide a use after free from the sanitizer.
#ifdef __SANITIZE_ADDRESS__
constexpr int64_t CACHE_BYTES = 0;
#else
constexpr int64_t CACHE_BYTES = int64_t(1) << 30;
#endif
constexpr size_t CACHE_BLOCKS = 512;

std::atomic<int64_t> in_use{0}, limit{0};

// Sizes are rounded up to one of eight steps between powers of two, so that near sizes share blocks.
int64_t rounded(int64_t bytes) {
    int64_t step = int64_t(1) << (60 - __builtin_clzll(bytes));
    return (bytes + step - 1) / step * step;
}

// Freed blocks, the oldest first. The newest of a size is reused, since it is the likeliest to be in cache.
class Cache {
public:
    Cache() {
        blocks_.reserve(CACHE_BLOCKS + 1);
        pthread_atfork([] { get().lock_.lock(); }, [] { get().lock_.unlock(); },
                       [] { get().lock_.unlock(); });
    }

    // Never destroyed: other threads may free arrays while the process exits.
    static Cache &get() {
        static Cache *cache = new Cache;
        return *cache;
    }

    void *take(int64_t bytes) {
        std::lock_guard<std::mutex> held(lock_);
        for (size_t i = blocks_.size(); i-- > 0;)
            if (blocks_[i].bytes == bytes) return remove(i);
        return nullptr;
    }

    void put(void *data, int64_t bytes) {
        if (bytes > CACHE_BYTES) return std::free(data);
        std::lock_guard<std::mutex> held(lock_);
        blocks_.push_back({data, bytes});
        bytes_ += bytes;
        while (bytes_ > CACHE_BYTES || blocks_.size() > CACHE_BLOCKS) std::free(remove(0));
    }

    void trim() {
        std::lock_guard<std::mutex> held(lock_);
        while (!blocks_.empty()) std::free(remove(blocks_.size() - 1));
    }

    int64_t bytes() {
        std::lock_guard<std::mutex> held(lock_);
        return bytes_;
    }

private:
    struct Block {
        void *data;
        int64_t bytes;
    };

    void *remove(size_t at) {
        Block block = blocks_[at];
        blocks_.erase(blocks_.begin() + at);
        bytes_ -= block.bytes;
        return block.data;
    }

    std::mutex lock_;
    std::vector<Block> blocks_;
    int64_t bytes_ = 0;
};

void *from_system(int64_t bytes) {
    void *data = nullptr;
    if (posix_memalign(&data, bytes >= 2 * HUGE_PAGE ? HUGE_PAGE : 64, bytes)) return nullptr;
#ifdef MADV_HUGEPAGE
    if (bytes >= 2 * HUGE_PAGE) madvise(data, bytes, MADV_HUGEPAGE);
#endif
    return data;
}

void *large_block(int64_t bytes) {
    if (void *cached = Cache::get().take(bytes)) return cached;
    if (void *fresh = from_system(bytes)) return fresh;
    Cache::get().trim();
    return from_system(bytes);
}

} // namespace

Storage *Storage::allocate(int64_t bytes) {
    if (bytes > int64_t(1) << 48) fail(ND_ERROR_MEMORY, "cannot allocate ", bytes, " bytes");
    int64_t most = limit.load(std::memory_order_relaxed);
    bool over = in_use.fetch_add(bytes, std::memory_order_relaxed) + bytes > most && most;
    char *header = over ? nullptr : static_cast<char *>(std::malloc(HEADER + (bytes <= SMALL ? bytes : 0)));
    void *data = !header ? nullptr : bytes <= SMALL ? header + HEADER : large_block(rounded(bytes));
    if (!data) {
        std::free(header);
        in_use.fetch_sub(bytes, std::memory_order_relaxed);
        if (over) fail(ND_ERROR_MEMORY, "cannot allocate ", bytes, " bytes within the limit of ", most);
        fail(ND_ERROR_MEMORY, "cannot allocate ", bytes, " bytes");
    }
    Storage *storage = new (header) Storage;
    storage->data_ = static_cast<char *>(data);
    storage->bytes_ = bytes;
    return storage;
}

Storage *Storage::foreign(void *data, void (*release)(void *), void *context) {
    void *header = std::malloc(sizeof(Storage));
    if (!header) throw std::bad_alloc();
    Storage *storage = new (header) Storage;
    storage->data_ = static_cast<char *>(data);
    storage->foreign_ = true;
    storage->release_ = release;
    storage->context_ = context;
    return storage;
}

void Storage::destroy() {
    if (release_) release_(context_);
    if (bytes_ > SMALL) Cache::get().put(data_, rounded(bytes_));
    in_use.fetch_sub(bytes_, std::memory_order_relaxed);
    std::free(this);
}

} // namespace nd

using namespace nd;

int64_t nd_memory_in_use(void) { return in_use.load(); }

int64_t nd_memory_cached(void) { return Cache::get().bytes(); }

void nd_memory_trim(void) { Cache::get().trim(); }

nd_status nd_set_memory_limit(int64_t bytes) {
    return guard(__func__, {}, [&] {
        if (bytes < 0) fail(ND_ERROR_VALUE, "the limit ", bytes, " is negative");
        limit = bytes;
    });
}
