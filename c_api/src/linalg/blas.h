// The one way into OpenBLAS.
#pragma once

#include <cstdint>

namespace nd {

// The greatest length or leading dimension that OpenBLAS is given. Its integers have 32 bits.
constexpr int64_t BLAS_LIMIT = int64_t(1) << 30;

// Hold one around each call. OpenBLAS works on the calling thread alone, and prints nothing. But it has
// buffers for only so many callers at once, and ends the process beyond that, so further ones wait here.
class BlasTurn {
public:
    BlasTurn();
    BlasTurn(const BlasTurn &) = delete;
    ~BlasTurn();
};

} // namespace nd
