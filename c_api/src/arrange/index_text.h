// Reading an index such as "1::2, ..., {}".
#pragma once

#include "base/array.h"

namespace nd {

// What stands between two commas.
struct Term {
    enum Kind { INTEGER, SLICE, NEW_AXIS, ELLIPSIS, ARRAY } kind;
    // An integer is its `start`. Those beyond int64 are clamped.
    MaybeInt start = {}, stop = {}, step = {};
    Array array = {};
};

using Terms = Small<Term, 4>;

// Each "{}" takes the next of `arrays`, and all must be taken. True and False are arrays with no axes.
Terms read_index(const std::string &text, const Arrays &arrays);

} // namespace nd
