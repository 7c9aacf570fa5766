// The random numbers that other parts of the core draw. They come from this thread's own stream.
#pragma once

#include "base/op.h"

namespace nd {

Array uniform(const Dims &shape, double low, double high, nd_dtype dtype);
Array normal(const Dims &shape, double mean, double deviation, nd_dtype dtype);
Array permutation(int64_t count);

// While it lives, this thread's stream is the one that these two numbers name.
class WithSeed {
public:
    WithSeed(uint64_t seed, uint64_t stream);
    WithSeed(const WithSeed &) = delete;
    ~WithSeed();

private:
    std::shared_ptr<void> saved_;
};

} // namespace nd
