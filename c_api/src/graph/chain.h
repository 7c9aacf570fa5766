// Elementwise operations that run as one, a few thousand elements at a time, so that only the last result
// ever leaves the cache. They use the same kernels as on their own, and give the same bits.
#pragma once

#include "math/fusion.h"

namespace nd {

// Its values are numbered: the inputs, and then the result of each link. The last is the chain's.
struct Chain {
    struct Link {
        const Op *op;
        Dims operands;
        Row single, twice; // For float32 and for float64.
    };
    static constexpr size_t LONGEST = 64;

    // Whether a node of this kind, with this many operands, can be a link.
    static bool takes(const Op &op, int64_t operands);
    void add(const Op &op, const Dims &operands);

    int64_t input_count = 0;
    std::vector<Link> links;
};

// It is one node on the tape, which saves only the inputs. An input that nothing else refers to may become
// the result.
Array run_chain(const std::shared_ptr<Chain> &chain, const Arrays &inputs);

} // namespace nd
