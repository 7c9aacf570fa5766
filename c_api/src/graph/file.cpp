// The graph file, which docs/training.md describes: safetensors, with the graph as JSON in its metadata.
#include <charconv>

#include "autograd/autograd.h"
#include "exchange/json.h"
#include "graph/graph.h"
#include "train/files.h"

namespace nd {
namespace {

constexpr Format GRAPH{"ndcore.graph", 1, false};
constexpr int64_t MOST_VALUES = 1 << 24;

// A real number is {"real": TEXT}, since JSON has no infinity and blurs 1.0 with 1.
Json written(const Attrs &attrs) {
    Json::Members members;
    for (const Attr &each : attrs.items) {
        Json value;
        if (auto *integer = std::get_if<int64_t>(&each.value)) value = *integer;
        if (auto *list = std::get_if<Dims>(&each.value)) value = *list;
        if (auto *text = std::get_if<std::string>(&each.value)) value = *text;
        if (auto *real = std::get_if<double>(&each.value)) value = Json::Members{{"real", Piece(*real).text}};
        members.emplace_back(each.name, value);
    }
    return members;
}

double real_from(const std::string &text) {
    double value;
    auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc() || end != text.data() + text.size())
        fail(ND_ERROR_FORMAT, "'", text, "' is not a number");
    return value;
}

Attrs attrs_from(const Json &json) {
    Attrs attrs;
    for (const auto &[key, value] : json.members()) {
        const char *name = key.c_str();
        attrs.items.push_back(value.is_list()     ? Attr(name, value.dims())
                              : value.is_text()   ? Attr(name, value.text())
                              : value.is_object() ? Attr(name, real_from(value.at("real").text()))
                                                  : Attr(name, value.integer()));
    }
    return attrs;
}

Graph::Input input_from(const Json &json) {
    Dims shape = json.at("shape").dims();
    count_of(shape);
    for (int dtype = 0; dtype < DTYPE_COUNT; ++dtype)
        if (json.at("dtype").text() == name_of(nd_dtype(dtype)))
            return {nd_dtype(dtype), shape, json.at("batched").flag() && !shape.empty()};
    fail(ND_ERROR_FORMAT, "'", json.at("dtype").text(), "' is not a data type");
}

Dims values_from(const Json &json, int64_t least, const Graph &so_far) {
    Dims values = json.dims();
    for (int64_t each : values)
        if (each < least || each >= so_far.value_count())
            fail(ND_ERROR_FORMAT, "value ", each, " is used before it is defined");
    return values;
}

Graph::Node node_from(const Json &json, const Graph &so_far) {
    const Op *op = Op::named(json.at("op").text());
    if (!op)
        fail(ND_ERROR_FORMAT, "the operation '", json.at("op").text(), "' is unknown: use a newer ndcore");
    int64_t count = json.at("outputs").integer();
    if (count < 1 || count > MOST_VALUES - so_far.value_count())
        fail(ND_ERROR_FORMAT, "a node cannot have ", count, " outputs: a graph has at most ", MOST_VALUES,
             " values");
    return {op,
            attrs_from(json.at("attributes")),
            attrs_from(json.at("per_batch")),
            values_from(json.at("inputs"), Graph::ABSENT, so_far),
            so_far.value_count(),
            count,
            json.at("untaped").flag()};
}

// Of everything in the file that a replay reads, so that damage which leaves it well-formed is found too.
std::string checksum(const Tensors &file, const std::string &description) {
    auto hash = [](const char *bytes, size_t count, uint64_t state) {
        for (size_t at = 0; at < count; at += 8) {
            uint64_t word = 0;
            at + 8 <= count ? __builtin_memcpy(&word, bytes + at, 8)
                            : __builtin_memcpy(&word, bytes + at, count - at);
            state = (state ^ word) * 0x9e3779b97f4a7c15;
            state ^= state >> 32;
        }
        return state;
    };
    uint64_t sum = hash(description.data(), description.size(), 1);
    for (const auto &[name, value] : file.arrays) {
        std::string label = name + describe(value);
        sum += hash(contiguous(value).data(), value.size() * value.item_size(),
                    hash(label.data(), label.size(), 1));
    }
    return std::to_string(sum);
}

} // namespace

void save_graph(const Graph &graph, const std::string &path) {
    Tensors file;
    Json::Items inputs, constants, nodes;
    for (const Graph::Input &each : graph.inputs)
        inputs.push_back(
            Json::Members{{"dtype", name_of(each.dtype)}, {"shape", each.shape}, {"batched", each.batched}});
    for (const Graph::Constant &each : graph.constants) {
        // No parameter's path starts with a dot. The copy keeps the checksum true while another thread
        // trains.
        std::string name = each.name.empty() ? join({".", constants.size()}) : each.name;
        will_read(each.value);
        file.arrays.emplace_back(name, copied(each.value));
        constants.push_back(Json::Members{{"tensor", name},
                                          {"trainable", !each.name.empty() && is_leaf(each.value)},
                                          {"scalar", each.value->weak}});
    }
    for (const Graph::Node &each : graph.nodes)
        nodes.push_back(Json::Members{{"op", each.op->name},
                                      {"inputs", each.inputs},
                                      {"outputs", each.output_count},
                                      {"attributes", written(each.attrs)},
                                      {"per_batch", written(each.per_batch)},
                                      {"untaped", each.untaped}});
    Json::Members whole{
        {"inputs", inputs}, {"constants", constants}, {"nodes", nodes}, {"outputs", graph.outputs}};
    file.metadata["graph"] = Json(whole).dump();
    file.metadata["checksum"] = checksum(file, file.metadata["graph"]);
    save_as(GRAPH, path, std::move(file));
}

Graph load_graph(const std::string &path) {
    Graph graph;
    load_as(GRAPH, path, [&](Tensors &file) {
        if (file.metadata.count("checksum") &&
            file.metadata["checksum"] != checksum(file, file.metadata["graph"]))
            fail(ND_ERROR_FORMAT, "the graph is damaged: its checksum is wrong");
        Json json = Json::parse(file.metadata["graph"]);
        std::map<std::string, Array> unused(file.arrays.begin(), file.arrays.end());
        for (const Json &each : json.at("inputs").items()) graph.inputs.push_back(input_from(each));
        for (const Json &each : json.at("constants").items()) {
            const std::string &name = each.at("tensor").text();
            Array value = std::move(unused[name]);
            if (!value) fail(ND_ERROR_FORMAT, "the tensor '", name, "' is missing, or is used twice");
            value->weak = each.at("scalar").flag() && !value.ndim() &&
                          (value.item_size() >= 8 || value.dtype() == ND_DTYPE_BOOL);
            if (each.at("trainable").flag()) attach_grad(value);
            graph.constants.push_back({name[0] == '.' ? "" : name, value});
        }
        for (const Json &each : json.at("nodes").items()) graph.nodes.push_back(node_from(each, graph));
        graph.outputs = values_from(json.at("outputs"), 0, graph);
    });
    return graph;
}

} // namespace nd
