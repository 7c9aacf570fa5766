// The cheapest operations of a chain cost less than a trip to the cache and back. So they run on a tile of
// elements that stays in registers, as the instructions of an accumulator machine.
#pragma once

#include <cstdint>

#include "base/isa.h"

namespace nd {

struct Instruction {
    // IEEE 754 fixes the result of each. Those up to STORE have a place, and it comes first in the two OVERs.
    enum Code { LOAD, ADD, SUB, SUB_OVER, MUL, DIV, DIV_OVER, STORE, NEG, ABS, SQUARE, RELU } code;
    int place;
};

// A whole number of tiles, in every instruction set.
constexpr int64_t ROUND_BYTES = 896;

// Place i starts at at[i], and holds one element for all if single[i]. Those that are stored to do not.
struct Places {
    char *const *at;
    const bool *single;
    int64_t item_size, bytes;
};

constexpr int MOST_INSTRUCTIONS = 192;

// The last instruction is a STORE, and there is at least one round.
ND_FOR_EACH_ISA(void accumulate(const Instruction *first, const Instruction *last, const Places &))

} // namespace nd
