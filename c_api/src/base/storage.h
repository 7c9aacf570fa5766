// Reference-counted memory for elements, from a caching allocator.
#pragma once

#include <atomic>
#include <cstdint>

namespace nd {

class Storage {
public:
    // Each starts with one reference. Large blocks are aligned to 64 bytes, and small ones to 16.
    static Storage *allocate(int64_t bytes);
    static Storage *foreign(void *data, void (*release)(void *), void *context);

    void retain() { references_.fetch_add(1, std::memory_order_relaxed); }
    void release() {
        if (unique() || references_.fetch_sub(1, std::memory_order_acq_rel) == 1) destroy();
    }
    bool unique() const { return references_.load(std::memory_order_acquire) == 1; }
    bool is_foreign() const { return foreign_; }
    char *data() const { return data_; }

    // Counts the writes in place, so that a saved or packed value can tell that it is out of date.
    std::atomic<uint64_t> version{0};

private:
    void destroy();

    std::atomic<int64_t> references_{1};
    char *data_ = nullptr;
    int64_t bytes_ = 0;
    bool foreign_ = false;
    void (*release_)(void *) = nullptr;
    void *context_ = nullptr;
};

} // namespace nd
