// A recorded computation. Its values are numbered: the inputs, the constants, and then each node's outputs.
#pragma once

#include "train/block.h"

namespace nd {

struct Graph {
    struct Input {
        nd_dtype dtype;
        // That of the example.
        Dims shape;
        // Whether its first axis may have another length.
        bool batched;
    };

    struct Constant {
        // A parameter's path, or empty.
        std::string name;
        Array value;
    };

    struct Node {
        const Op *op;
        // To each of `attrs` is added its namesake in `per_batch`, times the batch size.
        Attrs attrs, per_batch;
        // ABSENT stands for an operand that is left out.
        Dims inputs;
        int64_t first_output, output_count;
        // No gradient flows through it.
        bool untaped;
    };
    static constexpr int64_t ABSENT = -1;

    int64_t value_count() const {
        return nodes.empty() ? inputs.size() + constants.size()
                             : nodes.back().first_output + nodes.back().output_count;
    }

    std::vector<Input> inputs;
    std::vector<Constant> constants;
    std::vector<Node> nodes;
    Dims outputs;
    // Why no input is batched, if that was not by choice.
    std::string why_fixed;
};

struct Recording {
    Graph graph;
    // Whether the block asked for the shape of an array that it computed, or of an input.
    bool measured;
};

// Runs the block once. Only what the outputs depend on is kept.
Recording trace(Block &block, const Arrays &inputs);
// Makes the graph's batch size variable, if it can be, by tracing the block on other batches where it must.
Graph generalised(Recording recording, Block &block, const Arrays &examples);
// A node's attributes for one batch size.
Attrs attrs_for(const Graph::Node &node, int64_t batch);

void save_graph(const Graph &graph, const std::string &path);
Graph load_graph(const std::string &path);

} // namespace nd
