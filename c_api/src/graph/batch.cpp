// Finding what depends on the batch size. A block that has read a shape may have built any number from it, so
// three traces are compared: each attribute must lie on a straight line, and all else must be the same.
#include <cstring>

#include "arrange/arrange.h"
#include "graph/graph.h"

namespace nd {
namespace {

using Value = Attr::Value;

// base + slope * times, for two numbers or two lists of one length.
Value along(const Value &base, const Value &slope, int64_t times) {
    auto line = [&](int64_t a, int64_t b) { return checked_add(a, checked_mul(b, times)); };
    if (base.index() == slope.index()) {
        if (auto *integer = std::get_if<int64_t>(&base)) return line(*integer, std::get<int64_t>(slope));
        if (auto *real = std::get_if<double>(&base)) return *real + std::get<double>(slope) * times;
        if (auto *list = std::get_if<Dims>(&base); list && list->size() == std::get<Dims>(slope).size()) {
            Dims sums = *list;
            for (int64_t i = 0; i < sums.size(); ++i) sums[i] = line(sums[i], std::get<Dims>(slope)[i]);
            return sums;
        }
    }
    fail(ND_ERROR_VALUE, "an argument changes with the batch size, and is not a number");
}

bool same(const Value &a, const Value &b) {
    auto *x = std::get_if<double>(&a), *y = std::get_if<double>(&b);
    return a == b || (x && y && *x != *x && *y != *y);
}

bool same(const Array &a, const Array &b) {
    if (a == b) return true;
    return a.shape() == b.shape() && a.dtype() == b.dtype() &&
           !std::memcmp(contiguous(a).data(), contiguous(b).data(), a.size() * a.item_size());
}

void require_same_structure(const Graph &a, const Graph &b) {
    bool alike = a.nodes.size() == b.nodes.size() && a.constants.size() == b.constants.size() &&
                 a.outputs == b.outputs;
    for (size_t i = 0; alike && i < a.nodes.size(); ++i) {
        const Graph::Node &x = a.nodes[i], &y = b.nodes[i];
        alike = x.op == y.op && x.inputs == y.inputs && x.output_count == y.output_count &&
                x.attrs.items.size() == y.attrs.items.size();
    }
    if (!alike) fail(ND_ERROR_VALUE, "the block's operations differ between batch sizes");
    for (size_t i = 0; i < a.constants.size(); ++i)
        if (!same(a.constants[i].value, b.constants[i].value))
            fail(ND_ERROR_VALUE,
                 "the block makes an array from its own data that differs between batch sizes");
}

// Traces the block on the examples' rows, repeated to fill a batch.
Graph traced_at(const Graph &graph, Block &block, Arrays examples, int64_t batch) {
    for (int64_t i = 0; i < examples.size(); ++i) {
        if (!graph.inputs[i].batched) continue;
        Array rows = empty({batch}, ND_DTYPE_INT64);
        for (int64_t row = 0; row < batch; ++row) rows.data<int64_t>()[row] = row % examples[i].length(0);
        examples[i] = take(examples[i], rows, 0);
    }
    Graph other = trace(block, examples).graph;
    require_same_structure(graph, other);
    return other;
}

Graph fitted(Graph graph, Block &block, const Arrays &examples, int64_t batch) {
    const int64_t far = 2 * batch + 3;
    Graph next = traced_at(graph, block, examples, batch + 1), check = traced_at(graph, block, examples, far);
    for (size_t n = 0; n < graph.nodes.size(); ++n) {
        Graph::Node &node = graph.nodes[n];
        for (size_t i = 0; i < node.attrs.items.size(); ++i) {
            Attr &attr = node.attrs.items[i];
            const Value &after = next.nodes[n].attrs.items[i].value,
                        &expected = check.nodes[n].attrs.items[i].value;
            if (same(attr.value, after) && same(attr.value, expected)) continue;
            Attr &slope = node.per_batch.items.emplace_back(attr);
            slope.value = along(after, attr.value, -1);
            attr.value = along(attr.value, slope.value, -batch);
            if (!same(along(attr.value, slope.value, far), expected))
                fail(ND_ERROR_VALUE, "an argument of ", node.op->name,
                     " is not a multiple of the batch size plus a constant");
        }
    }
    return graph;
}

} // namespace

Attrs attrs_for(const Graph::Node &node, int64_t batch) {
    Attrs attrs = node.attrs;
    for (Attr &attr : attrs.items)
        for (const Attr &slope : node.per_batch.items)
            if (slope.name == attr.name) attr.value = along(attr.value, slope.value, batch);
    return attrs;
}

Graph generalised(Recording recording, Block &block, const Arrays &examples) {
    Graph graph = recording.graph;
    int64_t batch = 0;
    for (Graph::Input &input : graph.inputs) {
        if (!batch && !input.shape.empty()) batch = input.shape[0];
        input.batched = batch && !input.shape.empty() && input.shape[0] == batch;
    }
    if (!batch || !recording.measured) return graph;
    try {
        WithModes paused;
        return fitted(std::move(graph), block, examples, batch);
    } catch (const Error &error) {
        if (error.status == ND_ERROR_MEMORY) throw;
        recording.graph.why_fixed = error.message;
        return std::move(recording.graph);
    }
}

} // namespace nd
