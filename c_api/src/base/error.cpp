#include "base/error.h"

#include <charconv>

#include "base/dtype.h"

namespace nd {

Piece::Piece(const char *value) : text(value) {}
Piece::Piece(const std::string &value) : text(value) {}
Piece::Piece(int value) : text(std::to_string(value)) {}
Piece::Piece(long value) : text(std::to_string(value)) {}
Piece::Piece(long long value) : text(std::to_string(value)) {}
Piece::Piece(unsigned value) : text(std::to_string(value)) {}
Piece::Piece(unsigned long value) : text(std::to_string(value)) {}
Piece::Piece(unsigned long long value) : text(std::to_string(value)) {}
Piece::Piece(nd_dtype value) : text(name_of(value)) {}
Piece::~Piece() = default;

Piece::Piece(double value) {
    char digits[32];
    text.assign(digits, std::to_chars(digits, digits + sizeof digits, value).ptr);
}

Piece::Piece(const Dims &value) : text("[") {
    for (int64_t i = 0; i < value.size(); ++i) text += (i ? ", " : "") + std::to_string(value[i]);
    text += "]";
}

std::string join(std::initializer_list<Piece> pieces) {
    std::string text;
    for (const Piece &piece : pieces) text += piece.text;
    return text;
}

void fail_with(nd_status status, std::initializer_list<Piece> pieces) { throw Error{status, join(pieces)}; }

void fail_missing_item() { fail(ND_ERROR_VALUE, "an operand or an axis that is needed is missing"); }

} // namespace nd
