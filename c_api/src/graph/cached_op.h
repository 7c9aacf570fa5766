#pragma once

#include "graph/plan.h"
#include "ndcore/graph.h"

struct nd_cached_op {
    explicit nd_cached_op(nd::Graph graph);

    std::shared_ptr<const nd::Plan> plan;
    nd::BlockPtr block;
};
