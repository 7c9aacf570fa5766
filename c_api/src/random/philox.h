// Philox4x64-10 (Salmon et al., 2011). Each block is a function of a key and a counter, so any thread can
// make any part of a stream.
#pragma once

#include <array>
#include <cstdint>

namespace nd {

using PhiloxKey = std::array<uint64_t, 2>;
using PhiloxBlock = std::array<uint64_t, 4>;

inline PhiloxBlock philox(PhiloxKey key, PhiloxBlock x) {
#pragma GCC unroll 10
    for (int round = 0; round < 10; ++round) {
        __uint128_t a = __uint128_t(0xD2E7470EE14C6C93) * x[0], b = __uint128_t(0xCA5A826395121157) * x[2];
        x = {uint64_t(b >> 64) ^ x[1] ^ key[0], uint64_t(b), uint64_t(a >> 64) ^ x[3] ^ key[1], uint64_t(a)};
        key[0] += 0x9E3779B97F4A7C15;
        key[1] += 0xBB67AE8584CAA73B;
    }
    return x;
}

} // namespace nd
