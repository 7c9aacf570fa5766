#include "arrange/index_text.h"

#include <cstring>

namespace nd {
namespace {

// A term for each axis of the array, and one for each of the result.
constexpr int64_t MOST_TERMS = 2 * ND_MAX_RANK + 1;

class Reader {
public:
    Reader(const std::string &text, const Arrays &arrays) : text_(text), arrays_(arrays) {}

    Terms terms() {
        Terms found;
        while (!at_end()) {
            if (found.size() == MOST_TERMS)
                fail(ND_ERROR_INDEX, "an index can have ", MOST_TERMS, " terms, and this has more");
            found.push_back(term());
            if (!at_end() && !accept(",")) expected("a comma");
        }
        if (used_ != arrays_.size())
            fail(ND_ERROR_INDEX, "the index ", quoted(), " has ", used_, " of \"{}\", for ", arrays_.size(),
                 arrays_.size() == 1 ? " array" : " arrays");
        return found;
    }

private:
    Term term() {
        if (accept("...")) return {Term::ELLIPSIS};
        if (accept("{}")) return of_array(used_++ < arrays_.size() ? arrays_[used_ - 1] : Array());
        if (accept("True")) return of_array(full({}, 1, ND_DTYPE_BOOL));
        if (accept("False")) return of_array(full({}, 0, ND_DTYPE_BOOL));
        bool none = accept("None");
        Term made{Term::SLICE, none ? MaybeInt() : bound()};
        if (accept(":")) {
            made.stop = bound();
            if (accept(":")) made.step = bound();
            return made;
        }
        if (!none && !made.start) expected("an integer, a slice, \"...\", \"None\" or \"{}\"");
        made.kind = none ? Term::NEW_AXIS : Term::INTEGER;
        return made;
    }

    static Term of_array(Array array) { return {Term::ARRAY, {}, {}, {}, std::move(array)}; }

    MaybeInt bound() {
        if (accept("None")) return std::nullopt;
        bool negative = accept("-"), has_sign = negative || accept("+");
        if (at_end() || !at_digit()) {
            if (has_sign) expected("a digit");
            return std::nullopt;
        }
        int64_t value = 0;
        for (; at_digit(); ++at_)
            if (__builtin_mul_overflow(value, 10, &value) ||
                __builtin_add_overflow(value, (negative ? -1 : 1) * (text_[at_] - '0'), &value))
                value = negative ? INT64_MIN : INT64_MAX;
        return value;
    }

    bool at_digit() const { return text_[at_] >= '0' && text_[at_] <= '9'; }

    // Passes over spaces first.
    bool at_end() {
        while (text_[at_] == ' ' || (text_[at_] >= '\t' && text_[at_] <= '\r')) ++at_;
        return at_ == text_.size();
    }

    bool accept(const char *word) {
        if (at_end() || text_[at_] != *word || std::strncmp(&text_[at_], word, std::strlen(word)))
            return false;
        at_ += std::strlen(word);
        return true;
    }

    std::string quoted() const {
        return join({"\"", text_.substr(0, 200), text_.size() > 200 ? "\"..." : "\""});
    }

    [[noreturn]] void expected(const char *what) const {
        fail(ND_ERROR_INDEX, "expected ", what, " at character ", at_ + 1, " of the index ", quoted());
    }

    const std::string &text_;
    const Arrays &arrays_;
    size_t at_ = 0;
    int64_t used_ = 0;
};

} // namespace

Terms read_index(const std::string &text, const Arrays &arrays) { return Reader(text, arrays).terms(); }

} // namespace nd
