#include "graph/plan.h"

#include <algorithm>
#include <map>

#include "base/basics.h"

namespace nd {
namespace {

bool is_link(const Graph::Node &node) {
    return !node.untaped && node.output_count == 1 && node.attrs.items.empty() &&
           !std::count(node.inputs.begin(), node.inputs.end(), Graph::ABSENT) &&
           Chain::takes(*node.op, node.inputs.size());
}

// The nodes of each step, under its last. A link joins a chain if only that chain uses its result.
std::vector<std::vector<const Graph::Node *>> grouped(const Graph &graph) {
    constexpr int64_t NOBODY = -1, SEVERAL = -2;
    std::map<int64_t, int64_t> users;
    auto user = [&](int64_t value) -> int64_t & { return users.try_emplace(value, NOBODY).first->second; };
    for (int64_t each : graph.outputs) user(each) = SEVERAL;
    std::vector<std::vector<const Graph::Node *>> groups(graph.nodes.size());
    for (int64_t at = graph.nodes.size(); at-- > 0;) {
        const Graph::Node &node = graph.nodes[at];
        int64_t group = is_link(node) ? user(node.first_output) : NOBODY;
        if (group < 0 || !is_link(graph.nodes[group]) || groups[group].size() == Chain::LONGEST) group = at;
        groups[group].insert(groups[group].begin(), &node);
        for (int64_t each : node.inputs)
            if (each != Graph::ABSENT)
                user(each) = user(each) == NOBODY || user(each) == group ? group : SEVERAL;
    }
    return groups;
}

std::string describe(const Graph::Input &input) {
    std::string text = join({input.dtype, "["});
    for (int64_t axis = 0; axis < input.shape.size(); ++axis)
        text += join({axis ? ", " : "", !axis && input.batched ? Piece("batch") : Piece(input.shape[axis])});
    return text + "]";
}

} // namespace

Plan::Plan(Graph recorded) : graph(std::move(recorded)) {
    for (const auto &members : grouped(graph)) {
        if (members.size() == 1) steps_.push_back({members[0], nullptr, members[0]->inputs, {}, {}, 0});
        if (members.size() > 1) add_chain(members);
    }
    for (const Graph::Node &node : graph.nodes) uses_batch_ |= !node.per_batch.items.empty();
    for (const Graph::Constant &each : graph.constants)
        if (each.name.empty()) literals_.insert(each.value->storage);
    give_slots();
    find_last_uses();
}

void Plan::add_chain(const std::vector<const Graph::Node *> &members) {
    Step step{members.back(), std::make_shared<Chain>(), {}, {}, {}, 0};
    auto place_in = [](const Dims &list, int64_t value) {
        return std::find(list.begin(), list.end(), value) - list.begin();
    };
    Dims results;
    for (const Graph::Node *node : members) {
        for (int64_t each : node->inputs)
            if (place_in(results, each) == results.size() &&
                place_in(step.inputs, each) == step.inputs.size())
                step.inputs.push_back(each);
        results.push_back(node->first_output);
    }
    Dims values = step.inputs;
    values.append(results);
    step.chain->input_count = step.inputs.size();
    for (const Graph::Node *node : members) {
        Dims operands;
        for (int64_t each : node->inputs) operands.push_back(place_in(values, each));
        step.chain->add(*node->op, operands);
    }
    steps_.push_back(std::move(step));
}

void Plan::give_slots() {
    std::map<int64_t, int64_t> slots;
    slot_count_ = graph.inputs.size() + graph.constants.size();
    for (int64_t each : graph.outputs) slots[each] = each;
    for (const Step &step : steps_)
        for (int64_t each : step.inputs) slots[each] = each;
    for (Step &step : steps_) {
        for (int64_t &each : step.inputs) each = slots[each];
        const int64_t first = step.node->first_output, end = first + step.node->output_count;
        step.first_slot = slot_count_;
        for (auto each = slots.lower_bound(first); each != slots.end() && each->first < end; ++each) {
            step.kept.push_back(each->first - first);
            each->second = slot_count_++;
        }
    }
    for (int64_t each : graph.outputs) output_slots_.push_back(slots[each]);
}

void Plan::find_last_uses() {
    std::vector<bool> needed(slot_count_);
    for (int64_t each : output_slots_) needed[each] = true;
    for (auto step = steps_.rbegin(); step != steps_.rend(); ++step)
        for (int64_t each : step->inputs) {
            if (each == Graph::ABSENT || needed[each]) continue;
            needed[each] = true;
            step->dying.push_back(each);
        }
}

int64_t Plan::checked_batch(const Arrays &inputs) const {
    if (size_t(inputs.size()) != graph.inputs.size())
        fail(ND_ERROR_VALUE, "the graph takes ", graph.inputs.size(), " inputs, not ", inputs.size());
    MaybeInt batch;
    for (int64_t i = 0; i < inputs.size(); ++i) {
        const Graph::Input &input = graph.inputs[i];
        Dims shape = input.shape;
        if (input.batched && inputs[i].ndim())
            batch = shape[0] = uses_batch_ && batch ? *batch : inputs[i].length(0);
        if (inputs[i].shape() == shape && inputs[i].dtype() == input.dtype) continue;
        fail(inputs[i].dtype() == input.dtype ? ND_ERROR_SHAPE : ND_ERROR_TYPE, "input ", i, " must be ",
             describe(input), ", not ", nd::describe(inputs[i]),
             graph.why_fixed.empty() ? "" : ". The batch size is fixed because ", graph.why_fixed);
    }
    return batch.value_or(0);
}

Arrays Plan::run(const Arrays &inputs, const Arrays &constants) const {
    const int64_t batch = checked_batch(inputs);
    const Modes outer = modes();
    // A graph that is recorded around this one takes over its numbers, which hold only for these lengths.
    for (int64_t i = 0; outer.tracer && i < inputs.size(); ++i)
        if (uses_batch_ || !graph.inputs[i].batched) outer.tracer->measuring(inputs[i]);
    Arrays values = Arrays::filled(slot_count_, {});
    std::copy(constants.begin(), constants.end(), std::copy(inputs.begin(), inputs.end(), values.begin()));
    for (const Step &step : steps_) {
        const Graph::Node &node = *step.node;
        Arrays operands;
        for (int64_t each : step.inputs) operands.push_back(each == Graph::ABSENT ? Array() : values[each]);
        for (int64_t each : step.dying) values[each] = {};
        WithModes taped({outer.recording && !node.untaped, outer.training, outer.tracer});
        Arrays results = step.chain ? Arrays{run_chain(step.chain, operands)}
                         : node.per_batch.items.empty()
                             ? apply_all(*node.op, operands, node.attrs)
                             : apply_all(*node.op, operands, attrs_for(node, batch));
        if (results.size() != node.output_count)
            fail(ND_ERROR_SHAPE, node.op->name, " gave ", results.size(), " results where ",
                 node.output_count, " were recorded");
        for (int64_t i = 0; i < step.kept.size(); ++i)
            values[step.first_slot + i] = std::move(results[step.kept[i]]);
    }
    Arrays outputs;
    // The caller may change an output, which must not change the next run.
    for (int64_t each : output_slots_)
        outputs.push_back(literals_.count(values[each]->storage) ? copy(values[each]) : values[each]);
    return outputs;
}

std::string Plan::summary() const {
    std::string text;
    for (const Graph::Input &input : graph.inputs) text += "input " + describe(input) + "\n";
    for (const Step &step : steps_) {
        for (size_t i = 0; step.chain && i + 1 < step.chain->links.size(); ++i)
            text += join({step.chain->links[i].op->name, " + "});
        text += join({step.node->op->name, "\n"});
    }
    return text;
}

} // namespace nd
