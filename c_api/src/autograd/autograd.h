// Reverse-mode differentiation.
#pragma once

#include "base/op.h"

namespace nd {

// Makes `x` a leaf: an array that collects its gradient. One that is a leaf already starts again from zero.
void attach_grad(const Array &x);
bool is_leaf(const Array &x);
// What a leaf has collected, or null if that is nothing yet. `take_grad` leaves it with nothing.
Array peek_grad(const Array &x);
Array take_grad(const Array &x);

// Adds the gradient of `y`, weighted by `seed`, to the leaves that it came from. A null seed is ones.
void backward(const Array &y, const Array &seed, bool retain_graph);

// Sums over the axes along which an array of this shape would have been broadcast.
Array sum_to(const Array &x, const Dims &shape);

} // namespace nd
