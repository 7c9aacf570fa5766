// What the harnesses share. A fault is a sanitizer's report, a hang, a leak, or a failed `require`.
#pragma once

#include <memory>
#include <random>

#include "base/array.h"
#include "exchange/json.h"
#include "ndcore.h"

namespace nd::fuzz {

using Random = std::mt19937_64;
using Texts = std::vector<std::string>;

// Define each one at namespace scope.
struct Harness {
    using Attempt = void (*)(const std::string &input);
    using Seeds = Texts (*)();
    // Changes an input so that it keeps its form. If it throws, libFuzzer changes the bytes instead.
    using Mutate = std::string (*)(const std::string &input, Random &random);

    Harness(const char *name, Attempt attempt, Seeds seeds, Mutate mutate);

    const Attempt attempt;
    const Seeds seeds;
    const Mutate mutate;
};

void require(bool holds, const std::string &claim);
// Whether a call succeeded. It may refuse, but not with an internal error.
bool done(nd_status status);
// The same for a call that reads a small input, and so cannot run out of memory.
bool loaded(nd_status status);

// A path in the harness's own folder, and one of a file in the repository.
std::string scratch(const std::string &name);
std::string in_repository(const std::string &name);
// The path of a file in memory that holds these bytes until the next call.
const char *as_file(const std::string &bytes);
void store(const std::string &path, const std::string &bytes);

// An array of the numbers from 1 on, modulo `period`.
Array counting(const Dims &shape, nd_dtype dtype, int64_t period = 3);
// The elements in row-major order.
std::string bytes_of(const Array &x);
// True for one input in `period`, for checks that are slow.
bool now_and_then(const std::string &input, size_t period);

template <class List> auto pick(const List &list, Random &random) {
    return *(std::begin(list) + random() % std::size(list));
}
int64_t some_integer(Random &random);
std::string mutated_bytes(std::string bytes);
// Replaces, removes or repeats one value. A new string is one of `words`, or a change of the old one.
Json mutated_json(const Json &json, Random &random, const Texts &words);
std::string mutated_safetensors(const std::string &file, Random &random);
std::string with_header(const std::string &header, const std::string &elements);

template <class T> using Owned = std::unique_ptr<T, void (*)(T *)>;

} // namespace nd::fuzz
