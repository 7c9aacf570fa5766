// The row kernels of elementwise operations, for running a chain of them block by block.
#pragma once

#include "base/op.h"
#include "base/rows.h"

namespace nd {

struct Fusable {
    // Null if the operation cannot be fused. See Row for how a scalar operand is passed.
    Row row = nullptr;
    // 1 or 2.
    int arity = 0;
};

// The kernel of `op` whose operands and result all have this floating type. It never fails, and gives the
// same bits as the operation does.
Fusable fusable(const Op &op, nd_dtype dtype);

} // namespace nd
