// Recording a graph. Whatever a replay could not repeat is refused here.
#include <algorithm>
#include <unordered_map>

#include "autograd/autograd.h"
#include "graph/graph.h"

namespace nd {
namespace {

// A plain number. It is a node and not a constant, so that it can depend on the batch size.
const Op SCALAR("Scalar", [](const Arrays &, const Attrs &attrs) {
    return Arrays{attrs.has("integer") ? scalar_int(attrs.integer("integer")) : scalar(attrs.real("real"))};
});

class Recorder final : public Tracer {
public:
    Recorder(Block &block, const Arrays &inputs) : block_(block) {
        for (const Array &each : inputs) add(each, Value::INPUT, true);
    }

    void applied(const Op &op, const Arrays &inputs, const Attrs &attrs, const Arrays &outputs) override {
        Graph::Node node{&op, attrs, {}, {}, 0, outputs.size(), !modes().recording};
        bool varies = op.nature == Nature::RANDOM;
        for (const Array &each : inputs) {
            node.inputs.push_back(each ? number_of(each) : Graph::ABSENT);
            if (!each || !values_[node.inputs.back()].varies) continue;
            varies = true;
            if (op.shaped_by(inputs, node.inputs.size() - 1))
                fail(ND_ERROR_STATE, "a graph cannot hold a result whose shape depends on values: "
                                     "use where, or do this outside the graph");
        }
        append(std::move(node), outputs, varies);
    }

    void overwriting(const Array &target, const Array &value) override {
        number_of(target);
        Memory &memory = memories_[target->storage];
        if (!memory.made_here)
            fail(ND_ERROR_STATE, "a graph cannot change an array that it did not compute, such as an input: "
                                 "change a copy");
        int64_t number = number_of(value);
        known_[target.get()] = {number, ++memory.writes};
    }

    void reading(const Array &x) override {
        auto found = known_.find(x.get());
        if (found == known_.end() ? is_parameter(x) : values_[number_of(x)].varies)
            fail(ND_ERROR_STATE,
                 "a value cannot be read while a graph is recorded, since every replay would act on "
                 "this one: choose with where, or read it outside the graph");
        // The caller may be about to fill this memory, so from now on it counts as a constant.
        if (found != known_.end() && values_[found->second.number].blank) known_.erase(found);
    }

    void measuring(const Array &x) override { measured |= known_.count(x.get()); }

    Graph finish(const Arrays &outputs);

    bool measured = false;

private:
    struct Value {
        enum Kind { INPUT, CONSTANT, RESULT } kind;
        // Holding it keeps its address from being used again.
        Array array;
        // Whether it can differ between runs.
        bool varies;
        bool blank = false;
    };
    struct Memory {
        bool made_here;
        uint64_t writes = 0;
    };
    // The value that an array holds, as of some number of writes to its memory.
    struct Known {
        int64_t number;
        uint64_t writes;
    };

    bool is_parameter(const Array &x) const {
        if (is_leaf(x)) return true;
        for (const auto &each : block_.parameters())
            if (each.second->storage == x->storage) return true;
        return false;
    }

    int64_t add(const Array &x, Value::Kind kind, bool varies) {
        values_.push_back({kind, x, varies});
        Memory &memory = memories_.try_emplace(x->storage, Memory{kind == Value::RESULT}).first->second;
        known_[x.get()] = {int64_t(values_.size()) - 1, memory.writes};
        return values_.size() - 1;
    }

    void append(Graph::Node node, const Arrays &outputs, bool varies) {
        node.first_output = values_.size();
        for (const Array &each : outputs)
            values_[add(each, Value::RESULT, varies)].blank = node.op->nature == Nature::BLANK;
        nodes_.push_back(std::move(node));
    }

    int64_t number_of(const Array &x) {
        if (auto found = known_.find(x.get()); found != known_.end()) {
            if (found->second.writes == memories_[x->storage].writes) return found->second.number;
            fail(ND_ERROR_STATE, "a graph cannot use an array that was changed through another view of it: "
                                 "write x[i] = x[i] + y, and take views after the last change");
        }
        if (x->weak && (x.dtype() == ND_DTYPE_INT64 || x.dtype() == ND_DTYPE_FLOAT64)) {
            Attrs number{x.dtype() == ND_DTYPE_INT64 ? Attr("integer", int_of(x))
                                                     : Attr("real", float_of(x))};
            append({&SCALAR, number, {}, {}, 0, 1, false}, {x}, false);
            return values_.size() - 1;
        }
        // A constant may be a parameter, or be changed by its owner later.
        if (auto memory = memories_.find(x->storage); memory != memories_.end())
            memory->second.made_here = false;
        return add(x, Value::CONSTANT, !x->weak);
    }

    Block &block_;
    std::vector<Value> values_;
    std::vector<Graph::Node> nodes_;
    std::unordered_map<const nd_array *, Known> known_;
    std::unordered_map<const Storage *, Memory> memories_;
};

Graph Recorder::finish(const Arrays &outputs) {
    Graph graph;
    for (const Array &each : outputs) graph.outputs.push_back(number_of(each));
    std::vector<bool> needed(values_.size());
    auto is_needed = [&](const Graph::Node &node) {
        auto first = needed.begin() + node.first_output;
        return std::count(first, first + node.output_count, true) > 0;
    };
    for (int64_t each : graph.outputs) needed[each] = true;
    for (auto node = nodes_.rbegin(); node != nodes_.rend(); ++node)
        for (int64_t each : node->inputs)
            if (each != Graph::ABSENT && is_needed(*node)) needed[each] = true;

    std::unordered_map<const nd_array *, std::string> names;
    for (const auto &[name, value] : block_.parameters()) names.emplace(value.get(), name);
    std::vector<int64_t> renumbered(values_.size());
    for (size_t i = 0; i < values_.size(); ++i) {
        const Array &x = values_[i].array;
        renumbered[i] = graph.value_count();
        if (values_[i].kind == Value::INPUT) graph.inputs.push_back({x.dtype(), x.shape(), false});
        if (values_[i].kind == Value::CONSTANT && needed[i]) graph.constants.push_back({names[x.get()], x});
    }
    for (Graph::Node &node : nodes_) {
        if (!is_needed(node)) continue;
        for (int64_t &each : node.inputs)
            if (each != Graph::ABSENT) each = renumbered[each];
        for (int64_t i = 0; i < node.output_count; ++i)
            renumbered[node.first_output + i] = graph.value_count() + i;
        node.first_output = graph.value_count();
        graph.nodes.push_back(std::move(node));
    }
    for (int64_t &each : graph.outputs) each = renumbered[each];
    return graph;
}

} // namespace

Recording trace(Block &block, const Arrays &examples) {
    // The same array may be given twice, or be one that the block holds too.
    Arrays inputs;
    for (const Array &each : examples) inputs.push_back(view(each, each.shape(), each.strides()));
    Recorder recorder(block, inputs);
    // It records for autograd too, only so that it can see where the block pauses that.
    WithModes tracing({true, false, &recorder});
    Graph graph = recorder.finish(block.forward_all(inputs));
    return {std::move(graph), recorder.measured};
}

} // namespace nd
