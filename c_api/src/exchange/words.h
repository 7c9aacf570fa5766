// Elements as NumPy spells them, with its default print options.
#pragma once

#include <vector>

#include "base/array.h"

namespace nd {

// One word for each element of a contiguous array, all of one width and with their points in line.
std::vector<std::string> aligned_words(const Array &x);
// The only element, with all the digits that tell it from its neighbours.
std::string lone_word(const Array &x);

} // namespace nd
