// Failing. The boundary adds the function's name and its operands' shapes to each message.
#pragma once

#include <string>

#include "base/small.h"
#include "ndcore/types.h"

namespace nd {

struct Error {
    nd_status status;
    std::string message;
};

// One piece of a message. Dims show as [2, 3], and a data type by its name.
struct Piece {
    Piece(const char *value);
    Piece(const std::string &value);
    Piece(int value);
    Piece(long value);
    Piece(long long value);
    Piece(unsigned value);
    Piece(unsigned long value);
    Piece(unsigned long long value);
    Piece(double value);
    Piece(nd_dtype value);
    Piece(const Dims &value);
    ~Piece();
    std::string text;
};

std::string join(std::initializer_list<Piece> pieces);
[[noreturn]] void fail_with(nd_status status, std::initializer_list<Piece> pieces);

template <class... Pieces>
[[noreturn]] __attribute__((cold, noinline)) void fail(nd_status status, const Pieces &...pieces) {
    fail_with(status, {Piece(pieces)...});
}

// Arithmetic on sizes, which fails rather than overflows.
inline int64_t checked_add(int64_t a, int64_t b) {
    int64_t sum;
    if (__builtin_add_overflow(a, b, &sum)) fail(ND_ERROR_SHAPE, "the size ", a, " + ", b, " overflows");
    return sum;
}
inline int64_t checked_mul(int64_t a, int64_t b) {
    int64_t product;
    if (__builtin_mul_overflow(a, b, &product)) fail(ND_ERROR_SHAPE, "the size ", a, " * ", b, " overflows");
    return product;
}

} // namespace nd
