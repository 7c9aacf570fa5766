#pragma once

#include "graph/cached_op.h"
#include "zoo/index.h"

namespace nd {

struct Processing {
    // Each fails if the mean and the deviation do not suit each other.
    Processing(std::vector<std::string> labels, std::vector<double> mean, std::vector<double> deviation);
    static Processing from(const Json &json);
    Json written() const;

    std::vector<std::string> labels;
    std::vector<double> mean, deviation;
};

} // namespace nd

struct nd_model {
    nd::Identity identity;
    nd_cached_op graph;
    nd::Processing processing;
};
