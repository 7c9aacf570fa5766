// Index strings. The first byte chooses the array, and the second those that "{}" stands for.
#include "harness.h"

namespace nd::fuzz {
namespace {

const std::vector<Array> &targets() {
    static const std::vector<Array> all{
        counting({2, 3, 4}, ND_DTYPE_FLOAT32, 24), counting({}, ND_DTYPE_INT8),
        counting({5}, ND_DTYPE_COMPLEX128, 5),     counting({2, 0, 3}, ND_DTYPE_INT16),
        counting({3, 2}, ND_DTYPE_FLOAT64, 6),     counting(Dims::filled(ND_MAX_RANK, 1), ND_DTYPE_BOOL)};
    return all;
}

const std::vector<Array> &indexes() {
    static const std::vector<Array> all{
        counting({2}, ND_DTYPE_INT64, 2), counting({3, 1}, ND_DTYPE_UINT8), counting({}, ND_DTYPE_INT32),
        counting({0}, ND_DTYPE_INT64),    counting({2}, ND_DTYPE_BOOL),     counting({2, 3}, ND_DTYPE_BOOL),
        full({2}, -2, ND_DTYPE_INT16),    full({1}, 1e19, ND_DTYPE_UINT64), counting({3}, ND_DTYPE_BOOL),
        counting({2}, ND_DTYPE_FLOAT32),  counting({}, ND_DTYPE_BOOL)};
    return all;
}

void attempt(const std::string &input) {
    if (input.size() < 2) return;
    const Array x = copied(targets()[uint8_t(input[0]) % targets().size()]);
    const std::string index = input.c_str() + 2, before = bytes_of(x);
    std::vector<const nd_array *> arrays;
    for (size_t at = 0, choice = uint8_t(input[1]); (at = index.find("{}", at)) != index.npos; ++at) {
        arrays.push_back(indexes()[choice % indexes().size()].get());
        choice /= indexes().size();
    }
    nd_array *out = nullptr;
    const bool found = loaded(nd_get(x.get(), index.c_str(), arrays.data(), arrays.size(), &out));
    const Array part = found ? copied(Array::adopt(out)) : x;
    const bool stored = loaded(nd_set(x.get(), index.c_str(), part.get(), arrays.data(), arrays.size()));
    require(stored || !found, "what can be read can be written");
    require(bytes_of(x) == before, "writing back what was read changes nothing");
}

std::string some_term(Random &random) {
    static const char *const WORDS[] = {"...", "None", "{}", "{}", "True", "False", ":"};
    auto bound = [&] { return random() % 3 ? std::to_string(some_integer(random)) : ""; };
    const std::string terms[] = {pick(WORDS, random), pick(WORDS, random), bound(), bound() + ":" + bound(),
                                 bound() + ":" + bound() + ":" + bound()};
    return pick(terms, random);
}

// Adds a term, or replaces one.
std::string mutate(const std::string &input, Random &random) {
    if (input.size() < 2 || random() % 3 == 0) return "";
    const size_t comma = input.find(',', 2 + random() % input.size()),
                 at = comma == input.npos ? 2 : comma + 1;
    const size_t end = std::min(input.find(',', at), input.size());
    return input.substr(0, at) + some_term(random) +
           (random() % 2 ? "," + input.substr(at) : input.substr(end));
}

Texts seeds() {
    Texts all;
    for (char target = 0; target < 6; ++target)
        for (const char *index : {"", ":, 1::2", "-1, ..., None", "{}, :, {}", "True, ::-1", " +1 : None"})
            all.push_back(std::string{target, target} + index);
    return all;
}

const Harness INDEX("index", attempt, seeds, mutate);

} // namespace
} // namespace nd::fuzz
