#pragma once

#include <mutex>

#include "ndcore/training.h"
#include "train/block.h"
#include "train/rules.h"

namespace nd {

class Optimizer {
public:
    explicit Optimizer(const Rule &rule);

    double learning_rate() const;
    void set_learning_rate(double rate);
    // Uses up the gradient of each array that has one.
    void step(const NamedArrays &parameters);

    // "sgd", "adam" or "adamw"
    const char *kind() const;
    // For each parameter NAME: NAME.steps and, where the rule has them, NAME.first and NAME.second.
    NamedArrays state() const;
    // Checks a state and calls `also`. If neither fails, it takes that state.
    void restore(const NamedArrays &state, double learning_rate, Fn<void()> also);

private:
    struct Memory {
        int64_t steps = 0;
        Array first, second;
    };
    int moments() const { return rule_.kind != Rule::SGD ? 2 : rule_.beta1 != 0; }

    mutable std::mutex lock_;
    Rule rule_;
    std::map<std::string, Memory> memories_;
};

} // namespace nd

struct nd_optimizer {
    std::shared_ptr<nd::Optimizer> self;
};
