#include <algorithm>
#include <cstring>
#include <map>
#include <sstream>

#include "base/op.h"
#include "exchange/files.h"
#include "graphs.h"

namespace nd::fuzz {
namespace {

// By nd_dtype.
const Texts DTYPES{"BOOL", "I8", "I16", "I32", "I64", "U8", "U16", "U32", "U64", "F32", "F64", "C64"};
const Texts REALS{"0", "0.5", "1", "2", "-1", "1e-5", "1e300", "-1e300", "inf", "-inf", "nan", "5e-324"};
const Texts INDEXES{"0", "{}", ":, {}", "::-1", "..., None", "{}, {}", "1:, 0"};
const Texts SHAPES{"2 2",     "2",  "",       "2 2 2",        "2 2 2 2",        "1",   "3",   "2 3",
                   "3 2",     "0",  "2 0",    "0 2",          "1 2 3 3",        "1 1", "0 0", "2 2 0 2",
                   "0 2 2 2", "17", "2 1100", "0 2147483648", "2305843009213 0"};

const Texts &operations() {
    static Texts names;
    for (const Op *op = names.empty() ? Op::last() : nullptr; op; op = op->previous)
        names.push_back(op->name);
    return names;
}

Json::Members constant(const std::string &name, bool trainable) {
    return {{"tensor", name}, {"trainable", trainable}, {"scalar", false}};
}

// The first operand is the graph's input.
std::string single(const Op &op, const Texts &operands, const Json::Members &attributes, int64_t outputs) {
    Json::Items inputs, constants, numbers;
    for (const std::string &name : operands) {
        const Array x = tensor_named(name);
        numbers.push_back(int64_t(numbers.size()));
        if (!inputs.empty())
            constants.push_back(constant(name, is(x.dtype(), FLOATING)));
        else
            inputs.push_back(
                Json::Members{{"dtype", name_of(x.dtype())}, {"shape", x.shape()}, {"batched", true}});
    }
    const Json::Members node{{"op", op.name},
                             {"inputs", numbers},
                             {"outputs", outputs},
                             {"attributes", attributes},
                             {"per_batch", Json::Members()},
                             {"untaped", false}};
    return Json(Json::Members{{"inputs", inputs},
                              {"constants", constants},
                              {"nodes", Json::Items{node}},
                              {"outputs", Json::Items{int64_t(numbers.size())}}})
        .dump();
}

// An attribute of one of the four kinds, as an operation takes it and as a file holds it.
std::pair<Attr, Json> some_attribute(const char *name, int kind, int64_t rank, Random &random) {
    const int64_t integer = std::strcmp(name, "dtype") ? random() % 3 : random() % DTYPE_COUNT;
    const Dims lists[] = {Dims::filled(rank, integer), Dims::filled(random() % 5, integer), {1, 1}, {1, 0}};
    const Dims list = pick(lists, random);
    const std::string real = REALS[1 + random() % 3], text = pick(INDEXES, random);
    if (kind % 4 == 0) return {Attr(name, integer), integer};
    if (kind % 4 == 1) return {Attr(name, list), list};
    if (kind % 4 == 2) return {Attr(name, std::stod(real)), Json::Members{{"real", real}}};
    return {Attr(name, text), text};
}

// Tries random operands. `kinds` has the attributes that the operation's refusals have named so far.
std::string trial(const Op &op, std::map<std::string, int> &kinds, Random &random) {
    Texts names;
    Arrays operands;
    const std::string shape = SHAPES[random() % 5];
    for (int count = random() % (random() % 2 ? 4 : 6), others = random() % 4; count--;) {
        const char *dtype = random() % 8 ? "F32" : random() % 3 ? "I64" : "BOOL";
        const bool same = names.empty() || !others;
        names.push_back(join({dtype, " ", same ? shape : SHAPES[others - 1], " #", count}));
        operands.push_back(tensor_named(names.back()));
    }
    Attrs attrs;
    Json::Members written;
    for (const auto &[name, kind] : kinds) {
        auto [attr, json] =
            some_attribute(name.c_str(), kind, operands.empty() ? 1 : operands[0].ndim(), random);
        attrs.items.push_back(attr);
        written.emplace_back(name, json);
    }
    try {
        const Arrays results = op.forward(operands, attrs);
        return results[0].size() > 1 || random() % 16 == 0 ? single(op, names, written, results.size()) : "";
    } catch (const Error &error) {
        const std::string &text = error.message, start = "the attribute `";
        if (text.rfind(start, 0) == 0)
            kinds[text.substr(start.size(), text.rfind('`') - start.size())] +=
                text.find("wrong") != text.npos;
        return "";
    }
}

Json with(const Json &object, const std::string &key, Json value) {
    Json::Members members = object.members();
    for (auto &member : members)
        if (member.first == key) return member.second = value, members;
    members.emplace_back(key, value);
    return members;
}

// Adds an operation on the graph's first output, which is often one that fuses.
Json extended(const Json &graph, Random &random) {
    static const Texts FUSING{"Add", "Sub", "Mul", "Div", "Neg", "Abs", "Square", "Relu", "Exp", "Tanh"};
    Json::Items nodes = graph.at("nodes").items();
    int64_t count = graph.at("inputs").items().size() + graph.at("constants").items().size();
    for (const Json &each : nodes) count = checked_add(count, each.at("outputs").integer());
    if (count < 1) return graph;
    Dims inputs{graph.at("outputs").dims()[0]};
    if (random() % 2) inputs.insert(random() % 2, random() % count);
    nodes.push_back(Json::Members{{"op", pick(random() % 2 ? FUSING : operations(), random)},
                                  {"inputs", inputs},
                                  {"outputs", 1},
                                  {"attributes", Json::Members()},
                                  {"per_batch", Json::Members()},
                                  {"untaped", false}});
    return with(with(graph, "nodes", nodes), "outputs", Dims{count});
}

Json mutated_node(const Json &node, Random &random) {
    static const Texts OPTIONAL{"axis", "axes", "perm", "dtype", "n", "integer"};
    const Json &attributes = node.at("attributes");
    const int way = random() % 12;
    if (way == 0) return with(node, "op", pick(operations(), random));
    if (way == 1) return with(node, "inputs", mutated_json(node.at("inputs"), random, REALS));
    if (way == 2) return with(node, "per_batch", mutated_json(attributes, random, REALS));
    if (way == 3 || attributes.members().empty()) {
        const Json value = random() % 2 ? Json(some_integer(random)) : Json(Dims{some_integer(random)});
        return with(node, "attributes", with(attributes, pick(OPTIONAL, random), value));
    }
    return with(node, "attributes",
                mutated_json(attributes, random, attributes.find("index") ? INDEXES : REALS));
}

} // namespace

Array tensor_named(const std::string &name) {
    std::istringstream words(name);
    std::string dtype;
    words >> dtype;
    Dims shape;
    for (int64_t length; words >> length;) shape.push_back(length);
    const size_t at = std::find(DTYPES.begin(), DTYPES.end(), dtype) - DTYPES.begin();
    if (at == DTYPES.size() || count_of(shape) > 4096) return {};
    if (name.back() < '6') return counting(shape, nd_dtype(at), 2 + name.back() % 3);
    // The bytes make NaNs, the greatest and least numbers, and booleans that are neither 0 nor 1.
    const Array x = empty(shape, nd_dtype(at));
    const char bytes[][2] = {{'\xff', '\xff'}, {'\xff', '\x7f'}, {0, '\x80'}, {'\x7e', '\x7e'}};
    for (int64_t i = 0, size = x.item_size(); i < x.size() * size; ++i)
        x.data()[i] = bytes[(name.back() + i / size) % 4][i % size == size - 1];
    return x;
}

std::string some_tensor_name(Random &random) {
    return join(
        {random() % 2 ? "F32" : pick(DTYPES, random), " ", pick(SHAPES, random), " #", random() % 100});
}

std::string file_of(const std::string &description) {
    Json::Members header{{"__metadata__", Json::Members{{"ndcore.graph", "1"}, {"graph", description}}}};
    std::string elements;
    const Json graph = Json::parse(description);
    for (const Json &each : graph.at("constants").items()) {
        const Array x = tensor_named(each.at("tensor").text());
        const int64_t first = elements.size();
        elements += bytes_of(x);
        header.emplace_back(each.at("tensor").text(),
                            Json::Members{{"dtype", DTYPES[x.dtype()]},
                                          {"shape", x.shape()},
                                          {"data_offsets", Dims{first, int64_t(elements.size())}}});
    }
    return with_header(Json(header).dump(), elements);
}

Texts graph_seeds() {
    Texts all{read_file(in_repository("tests/ndcore/training/format1/graph.safetensors"))};
    // Trials would seldom find these.
    const Json window =
        Json::parse(R"({"strides": [1, 1], "dilations": [1, 1], "pads": [1, 1, 1, 1], "group": 1})");
    for (const std::string dtype : {"F32", "F64"}) {
        auto add = [&](const char *op, Texts operands, const Json &attributes) {
            for (size_t i = 0; i < operands.size(); ++i)
                operands[i] = join({dtype, " ", operands[i], " #", i});
            all.push_back(single(*Op::named(op), operands, attributes.members(), 1));
        };
        add("Conv", {"1 2 5 5", "2 2 3 3", "2"}, window);
        add("Conv", {"2 2 3 3", "2 1 2 2", "2"}, with(window, "group", 2));
        for (const char *op : {"MaxPool", "AveragePool"})
            add(op, {"1 2 5 5"}, with(with(window, "kernel_shape", Dims{3, 3}), "count_include_pad", 1));
        add("Linear", {"2 2", "2 2", "2"}, Json::Members());
        add("Cholesky", {"1 1"}, Json::Members{{"upper", 0}});
    }
    Random random(0);
    for (const Op *op = Op::last(); op; op = op->previous) {
        std::map<std::string, int> kinds;
        int found = 0;
        for (int round = 0; round < 2000 && found < (kinds.empty() ? 1 : 4); ++round)
            if (std::string seed = trial(*op, kinds, random); !seed.empty()) all.push_back(seed), ++found;
    }
    return all;
}

std::string mutated_graph(const std::string &input, Random &random) {
    if (input[0] != '{') return mutated_safetensors(input, random);
    const Json graph = Json::parse(input);
    const int way = random() % 12;
    if (way == 0) return mutated_json(graph, random, operations()).dump();
    if (way == 1) return extended(graph, random).dump();
    const char *part = way < 5 ? "inputs" : way < 7 ? "constants" : "nodes";
    if (graph.at(part).items().empty()) part = "nodes";
    Json::Items items = graph.at(part).items();
    if (items.empty()) return "";
    Json &item = items[random() % items.size()];
    const std::string name = some_tensor_name(random);
    const Array x = tensor_named(name);
    if (*part == 'n')
        item = mutated_node(item, random);
    else if (*part == 'c')
        item = with(constant(name, is(x.dtype(), FLOATING)), "scalar", bool(random() % 2));
    else if (way == 2)
        item = with(item, "dtype", name_of(nd_dtype(random() % DTYPE_COUNT)));
    else
        item =
            with(item, "shape", way == 3 ? Json(x.shape()) : mutated_json(item.at("shape"), random, REALS));
    return with(graph, part, items).dump();
}

} // namespace nd::fuzz
