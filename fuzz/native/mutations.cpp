// Changes that keep JSON and safetensors well-formed, so that they get past the syntax.
#include <algorithm>
#include <cstring>

#include "harness.h"

extern "C" size_t LLVMFuzzerMutate(char *data, size_t size, size_t most);

namespace nd::fuzz {
namespace {

Json some_leaf(Random &random, const Texts &words) {
    const Json leaves[] = {some_integer(random), pick(words, random), true,          0.5, Json(),
                           Json::Items(),        Json::Members(),     Json::Items{1}};
    return pick(leaves, random);
}

template <class Item> void reshuffle(std::vector<Item> &items, Random &random) {
    const size_t at = random() % items.size();
    if (random() % 2) return void(items.erase(items.begin() + at));
    items.insert(items.begin() + at, pick(items, random));
}

// Gives each tensor the room that its shape asks for.
std::string laid_out(const Json &header, std::string elements) {
    Json::Members members = header.members();
    int64_t end = 0;
    for (auto &[name, entry] : members) {
        if (name == "__metadata__") continue;
        const std::string &dtype = entry.at("dtype").text();
        const size_t digits = std::min(dtype.find_first_of("1368"), dtype.size());
        const int64_t first = end, size = std::clamp(std::atoi(dtype.c_str() + digits) / 8, 1, 8);
        end += std::min<int64_t>(count_of(entry.at("shape").dims()), 4096) * size;
        entry =
            Json::Members{{"dtype", dtype}, {"shape", entry.at("shape")}, {"data_offsets", Dims{first, end}}};
    }
    elements.resize(end, 1);
    return with_header(Json(members).dump(), elements);
}

} // namespace

int64_t some_integer(Random &random) {
    const int64_t edges[] = {INT64_MAX, INT64_MIN, INT32_MAX, INT32_MIN, INT64_MAX - 1, INT64_MIN + 1};
    const int64_t power = int64_t(1) << random() % 63;
    const int64_t wide[] = {pick(edges, random), pick(edges, random), power, power - 1, -power};
    return random() % 3 ? int64_t(random() % 12) - 3 : pick(wide, random);
}

std::string mutated_bytes(std::string bytes) {
    const size_t size = bytes.size();
    bytes.resize(size + 32);
    bytes.resize(LLVMFuzzerMutate(bytes.data(), size, bytes.size()));
    return bytes;
}

Json mutated_json(const Json &json, Random &random, const Texts &words) {
    if (random() % 64 == 0) return some_leaf(random, words);
    if (json.is_flag()) return !json.flag();
    if (json.is_integer()) return some_integer(random);
    if (json.is_text()) return random() % 4 ? pick(words, random) : mutated_bytes(json.text());
    if (json.is_list()) {
        Json::Items items = json.items();
        if (items.empty()) return Json::Items{some_integer(random)};
        Json &item = items[random() % items.size()];
        random() % 4 ? void(item = mutated_json(item, random, words)) : reshuffle(items, random);
        return items;
    }
    if (!json.is_object() || json.members().empty()) return some_leaf(random, words);
    Json::Members members = json.members();
    auto &[key, value] = members[random() % members.size()];
    if (random() % 16)
        value = mutated_json(value, random, words);
    else if (random() % 2)
        reshuffle(members, random);
    else
        key = mutated_bytes(key);
    return members;
}

std::string with_header(const std::string &header, const std::string &elements) {
    const uint64_t length = header.size();
    return std::string(reinterpret_cast<const char *>(&length), 8) + header + elements;
}

std::string mutated_safetensors(const std::string &file, Random &random) {
    static const Texts words{"BOOL", "I8",  "I16", "I32", "I64",  "U8",  "U16", "U32", "U64",  "F16",
                             "BF16", "F32", "F64", "C64", "adam", "sgd", "1",   "",    "adamw"};
    uint64_t length = 0;
    file.copy(reinterpret_cast<char *>(&length), 8);
    if (file.size() < 8 || length > file.size() - 8) return "";
    const std::string text = file.substr(8, length), elements = file.substr(8 + length);
    const int way = random() % 8;
    if (way == 0) return with_header(mutated_bytes(text), elements);
    if (way == 1) return with_header(text, mutated_bytes(elements).append(32, 0).substr(0, elements.size()));
    const Json header = mutated_json(Json::parse(text), random, words);
    return way == 2 ? with_header(header.dump(), elements) : laid_out(header, elements);
}

} // namespace nd::fuzz
