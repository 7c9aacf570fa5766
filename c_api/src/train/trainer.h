#pragma once

#include "train/optimizer.h"

struct nd_trainer {
    nd::BlockPtr block;
    nd_loss loss;
    std::shared_ptr<nd::Optimizer> optimizer;
    // All that is random in training follows from the seed and these counts, so no generator need be saved.
    uint64_t seed;
    int64_t steps = 0, epochs = 0;
    // How many samples of the present epoch have been used.
    int64_t position = 0;
    // Recursive, so that a progress callback can evaluate and save.
    mutable std::recursive_mutex lock;
};

namespace nd {

// Fails if another thread is using the trainer.
std::unique_lock<std::recursive_mutex> hold(const nd_trainer *trainer);

} // namespace nd
