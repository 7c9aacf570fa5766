// A zoo. The input is its index.json and, since unknown keys are passed over, each processing.json too.
#include <cstring>
#include <unistd.h>

#include "exchange/files.h"
#include "harness.h"

namespace nd::fuzz {
namespace {

const std::string &graph() {
    static const std::string bytes =
        read_file(in_repository("tests/ndcore/zoo/format1/strongest/1.9/graph.safetensors"));
    return bytes;
}

// Pads the JSON to the size that the index gives.
int fetch(void *context, const char *path, const char *destination, int64_t most_bytes) {
    require(*path != '/' && *path != '.' && !std::strstr(path, "/."), "a path stays in the zoo");
    std::string json = *static_cast<const std::string *>(context);
    if (most_bytes < 8192) json.resize(most_bytes - 1, ' ');
    store(destination, std::strstr(path, ".json") ? json : graph());
    return 0;
}

// The checksum of JSON is all zeros, and that of a graph all ones.
int digest(void *, const char *file, uint8_t sha256[32]) {
    std::memset(sha256, read_file(file) == graph() ? 0x11 : 0, 32);
    return 0;
}

void predict(const nd_model *model) {
    const Array x = counting({1, 2}, ND_DTYPE_FLOAT32);
    const nd_array *inputs[] = {x.get()};
    nd_array *const *outputs;
    size_t count;
    if (!done(nd_model_predict(model, inputs, 1, &outputs, &count))) return;
    for (size_t i = 0; i < count; ++i) Array::adopt(outputs[i]);
}

void attempt(const std::string &input) {
    void *context = const_cast<std::string *>(&input);
    nd_catalog *catalog;
    if (!loaded(nd_catalog_new("zoo", fetch, context, scratch("cache").c_str(), &catalog))) return;
    const char *const *names, *const *versions, *const *tasks;
    size_t count;
    require(!nd_catalog_find(catalog, nullptr, nullptr, nullptr, &names, &count, &versions, &count, &tasks,
                             &count),
            "a catalog can be listed");
    const std::string name = count ? names[0] : "none";
    nd_model *model;
    if (loaded(nd_catalog_load(catalog, fetch, digest, context, name.c_str(), nullptr, nullptr, &model))) {
        predict(model);
        nd_model_free(model);
    }
    nd_catalog_free(catalog);
    unlink(scratch("cache/" + std::string(64, '0')).c_str());
}

Texts seeds() {
    auto file = [](const char *path, int64_t size, char digit) {
        return Json::Members{{"path", path}, {"size", size}, {"sha256", std::string(64, digit)}};
    };
    Json::Items models;
    for (const char *version : {"1.9", "1.10-rc1"})
        models.push_back(Json::Members{{"name", "m"},
                                       {"version", version},
                                       {"task", "t"},
                                       {"graph", file("m/graph.safetensors", graph().size(), '1')},
                                       {"processing", file("m/processing.json", 2048, '0')}});
    return {Json(Json::Members{{"format", 1},
                               {"models", models},
                               {"labels", Json::Items{"a", "b"}},
                               {"mean", Json::Items{0.5, 1}},
                               {"std", Json::Items{2, 0.25}}})
                .dump()};
}

std::string mutate(const std::string &input, Random &random) {
    static const Texts words{"",     "m",      "n",   "../a.json", "/a",
                             "a//b", "a/../b", "2.0", "2.0.1",     {'m', 0, 'x'}};
    return mutated_json(Json::parse(input), random, words).dump();
}

const Harness ZOO("zoo", attempt, seeds, mutate);

} // namespace
} // namespace nd::fuzz
