// Recording where each array's value came from.
#pragma once

#include "base/op.h"

namespace nd {

// Whether a gradient can flow from `x` to some array that attach_grad was called on.
bool is_tracked(const Array &x);

void record(const Op &op, const Arrays &inputs, const Attrs &attrs, const Arrays &outputs);
// `target` now holds `value`. So does that part of the array which it is a view of.
void record_overwrite(const Array &target, const Array &value);
void require_no_leaf(const Array &target);

void forget(History *history) noexcept;

} // namespace nd
