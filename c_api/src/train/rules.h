// One step of each optimizer, on contiguous elements.
#pragma once

#include <cstdint>

#include "base/isa.h"

namespace nd {

struct Rule {
    enum Kind { SGD, ADAM, ADAMW } kind;
    double learning_rate, weight_decay;
    // For SGD, `beta1` is the momentum.
    double beta1, beta2, eps;
    bool nesterov;
};

// `first` and `second` are running moments, which start at zero. A rule that has no use for one is given
// null.
template <class T> struct Step {
    T *value, *first, *second;
    const T *grad;
    // From 1.
    int64_t number;
};

ND_FOR_EACH_ISA(void follow(const Rule &, const Step<float> &, int64_t begin, int64_t end);
                void follow(const Rule &, const Step<double> &, int64_t begin, int64_t end))

} // namespace nd
