// Arrays laid out as NumPy's str() lays them out.
#include <cstring>

#include "base/boundary.h"
#include "base/op.h"
#include "exchange/words.h"
#include "ndcore/exchange.h"

namespace nd {
namespace {

// An array of more than THRESHOLD elements shows only EDGE at each end of an axis.
constexpr int64_t THRESHOLD = 1000, EDGE = 3, LINE = 75;
// Only an array with many axes still has this many.
constexpr int64_t MOST_SHOWN = 1 << 20;

class Printer {
public:
    explicit Printer(const Array &x) : x_(x), shown_(x.shape()) {
        for (int64_t &length : shown_)
            if (x.size() > THRESHOLD) length = std::min(length, 2 * EDGE);
        if (count_of(shown_) > MOST_SHOWN)
            fail(ND_ERROR_VALUE, "the text would show ", count_of(shown_), " elements, and the limit is ",
                 MOST_SHOWN, ": print a part");
        Array elements = empty(shown_, x.dtype());
        gather(0, x.data(), elements.data());
        words_ = aligned_words(elements);
        block(0);
    }

    std::string text;

private:
    bool is_cut(int64_t axis) const { return shown_[axis] < x_.shape()[axis]; }

    char *gather(int64_t axis, const char *from, char *to) const {
        const int64_t size = x_.item_size();
        if (axis == x_.ndim()) return static_cast<char *>(std::memcpy(to, from, size)) + size;
        for (int64_t i = 0; i < shown_[axis]; ++i) {
            int64_t index = i < EDGE ? i : x_.shape()[axis] - shown_[axis] + i;
            to = gather(axis + 1, from + index * x_.strides()[axis] * size, to);
        }
        return to;
    }

    void block(int64_t axis) {
        text += '[';
        column_ = axis + 1;
        for (int64_t i = 0; i < shown_[axis]; ++i) {
            bool skips = i == EDGE && is_cut(axis);
            if (axis == x_.ndim() - 1) {
                if (skips) word("...");
                word(words_[next_++]);
                continue;
            }
            const std::string gap = std::string(x_.ndim() - axis - 1, '\n') + std::string(axis + 1, ' ');
            if (skips) text += gap + "...";
            if (i) text += gap;
            block(axis + 1);
        }
        text += ']';
    }

    // Each line keeps room for all the closing brackets.
    void word(const std::string &word) {
        const int64_t indent = x_.ndim(), length = word.size();
        if (column_ > indent && column_ + length > LINE - indent) {
            text.erase(text.find_last_not_of(' ') + 1).append("\n").append(indent, ' ');
            column_ = indent;
        }
        text += column_ > indent ? " " + word : word;
        column_ += length + 1;
    }

    const Array x_;
    Dims shown_;
    std::vector<std::string> words_;
    int64_t next_ = 0, column_ = 0;
};

} // namespace
} // namespace nd

using namespace nd;

nd_status nd_to_text(const nd_array *x, const char **out) {
    return give_text(__func__, {x}, out, [&] {
        will_read(required(x, "x"));
        return x->shape.empty() ? lone_word(x) : x->size ? Printer(x).text : "[]";
    });
}
