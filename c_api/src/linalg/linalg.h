// The linear algebra that other parts of the core are written with.
#pragma once

#include "base/basics.h"

namespace nd {

Array matmul(const Array &a, const Array &b);

} // namespace nd
