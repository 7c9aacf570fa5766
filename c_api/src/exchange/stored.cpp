#include "exchange/stored.h"

#include <algorithm>
#include <cstring>

namespace nd {
namespace {

// The bits of the float32 that equals an IEEE 754 binary16.
uint32_t widen_half(uint32_t half) {
    uint32_t sign = half >> 15 << 31, exponent = half >> 10 & 31, fraction = half & 1023;
    if (exponent) return sign | (exponent == 31 ? 255 : exponent + 112) << 23 | fraction << 13;
    float subnormal = fraction * 0x1p-24f;
    std::memcpy(&fraction, &subnormal, sizeof fraction);
    return sign | fraction;
}

} // namespace

int64_t Stored::bytes(const Dims &shape) const {
    try {
        return count_of(shape) * item_size();
    } catch (Error &error) {
        error.status = ND_ERROR_FORMAT;
        throw;
    }
}

Array Stored::read(const Source &source, int64_t offset, const Dims &shape) const {
    const int64_t count = bytes(shape);
    source.require(offset, count);
    Array raw = empty(shape, narrow ? ND_DTYPE_UINT16 : dtype);
    source.read(offset, count, raw.data());
    const int64_t word = size_of(real_of(raw.dtype()));
    for (char *at = raw.data(); big_endian && at < raw.data() + count; at += word)
        std::reverse(at, at + word);
    if (!narrow) return raw;
    Array wide = empty(shape, ND_DTYPE_FLOAT32);
    std::transform(raw.data<uint16_t>(), raw.data<uint16_t>() + raw.size(), wide.data<uint32_t>(),
                   [&](uint32_t bits) { return narrow == HALF ? widen_half(bits) : bits << 16; });
    return wide;
}

void write_elements(const Array &x, Sink sink) {
    if (x.size()) sink({contiguous(x).data(), size_t(x.size() * x.item_size())});
}

} // namespace nd
