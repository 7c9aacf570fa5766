// One Fourier transform along one axis, by pocketfft. It is not recorded.
#pragma once

#include "base/array.h"

namespace nd {

// The types of `from` and `to` say which transform it is: they have one precision, and one at most is real.
// Along `axis` a complex array beside a real one of length n has n / 2 + 1 elements. Neither is empty.
void transform(const Array &from, const Array &to, int64_t axis, bool inverse, double scale);

} // namespace nd
