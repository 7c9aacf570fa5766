// What is left of a chain for each block of elements, once the links with smaller results are computed whole.
#pragma once

#include "graph/accumulator.h"
#include "graph/chain.h"

namespace nd {

class Program {
public:
    // `values` is null for each link that is left.
    Program(const Chain &chain, const Arrays &values, const Array &out);

    // A RowFunction of the operands.
    void run(char *const *data, const int64_t *strides, int64_t count) const;

    // The result, and then what it is computed from.
    Arrays operands;

private:
    // Its operands and result are places: first the program's operands, and then buffers.
    struct Step {
        const Op *op;
        Row row;
        int out, first, second;
        bool binary;
        // Whether only the next step uses the result, and only once.
        bool passing;
    };
    // Steps that the accumulator runs together, or else one that it cannot run.
    struct Stage {
        int64_t step, first_instruction, last_instruction;
    };

    void add_stages();
    void run_step(const Step &step, char *const *at, const bool *single, int64_t length) const;
    void gather(char *to, const char *from, int64_t stride, int64_t count) const;

    int64_t size_, places_;
    Small<Step, 8> steps_;
    Small<Stage, 4> stages_;
    Small<Instruction, 16> instructions_;
};

} // namespace nd
