// The tape: a graph of the operations that have been recorded. It owns all that it needs, so freeing an array
// never harms it, and no path leads from a node back to an array that has a history.
#pragma once

#include <mutex>

#include "base/op.h"

namespace nd {

struct Node;

// One output of a node. Null where no gradient is wanted.
struct Edge {
    std::shared_ptr<Node> node;
    int64_t output = 0;
};

// An input or an output of a node.
struct Slot {
    Slot(const Array &x, bool keep);

    Dims shape;
    nd_dtype dtype = ND_DTYPE_AUTO; // Stays so for an absent operand.
    Array saved;
    uint64_t version = 0;
};

struct Node {
    ~Node();

    // Null for a leaf.
    const Op *op = nullptr;
    Attrs attrs;
    std::vector<Edge> sources;
    std::vector<Slot> inputs, outputs;

    // Guards `grad`, `spent` and the slots' saved values.
    std::mutex lock;
    Array grad;
    bool spent = false;
};

Edge edge_of(const Array &x);
void make_leaf(const Array &x);

} // namespace nd
