// How a graph is run: its nodes as steps, with chains fused and each buffer let go at its last use, so that
// the next step finds it in the allocator and in the cache.
#pragma once

#include <unordered_set>

#include "graph/chain.h"
#include "graph/graph.h"

namespace nd {

class Plan {
public:
    explicit Plan(Graph recorded);
    Plan(const Plan &) = delete;

    // `constants` stand for the graph's own.
    Arrays run(const Arrays &inputs, const Arrays &constants) const;
    std::string summary() const;

    const Graph graph;

private:
    struct Step {
        // For a chain, its last node.
        const Graph::Node *node;
        std::shared_ptr<Chain> chain;
        // Slots, once they are given out: those that it reads, and those that no later step does.
        Dims inputs, dying;
        // Which of its results are used. They go to consecutive slots.
        Dims kept;
        int64_t first_slot;
    };

    void add_chain(const std::vector<const Graph::Node *> &members);
    void give_slots();
    void find_last_uses();
    int64_t checked_batch(const Arrays &inputs) const;

    std::vector<Step> steps_;
    // A run has a slot for each input and constant, and for each result that is used. A file can claim
    // millions of results in a few bytes, so the others must cost nothing.
    int64_t slot_count_ = 0;
    Dims output_slots_;
    // The memory of the constants that are not parameters.
    std::unordered_set<const Storage *> literals_;
    bool uses_batch_ = false;
};

} // namespace nd
