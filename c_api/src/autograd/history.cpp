#include "autograd/history.h"

#include "autograd/autograd.h"
#include "autograd/tape.h"

namespace nd {

// A view that was made while recording knows its base, so that a write through either reaches the other.
struct History {
    Edge edge;
    Array base;
    // For a base, how often it has been overwritten. For a view, the count that its edge accounts for.
    uint64_t writes = 0;
};

namespace {

// Guards every History. Nothing is freed while it is held, since that can run a foreign deleter.
std::mutex histories;

History history_of(const Array &x) {
    const History *history = x->history.load(std::memory_order_acquire);
    if (!history) return {};
    std::lock_guard<std::mutex> held(histories);
    return *history;
}

void set_history(const Array &x, History next) {
    std::lock_guard<std::mutex> held(histories);
    if (!x->history.load(std::memory_order_relaxed)) x->history.store(new History, std::memory_order_release);
    std::swap(*x->history.load(std::memory_order_relaxed), next);
}

// Where a view lies in its base.
Attrs placement(const Array &base, const Array &part) {
    auto [low, high] = extent_of(base);
    return {{"span", high - low},        {"base_strides", base.strides()},
            {"base_offset", -low},       {"shape", part.shape()},
            {"strides", part.strides()}, {"offset", (part.data() - base.data()) / base.item_size() - low}};
}

// Zeros that are laid out as the base was, and the view's part of them.
std::pair<Array, Array> laid_out(const Backward &b) {
    const Attrs &at = b.attrs();
    Array flat = zeros({at.integer("span")}, b.dtype(0));
    return {view(flat, b.shape(0), at.dims("base_strides"), at.integer("base_offset")),
            view(flat, at.dims("shape"), at.dims("strides"), at.integer("offset"))};
}

Arrays only_on_tape(const Arrays &, const Attrs &) { fail(ND_ERROR_VALUE, "the operation cannot be run"); }

const Op READ_VIEW("ReadView", only_on_tape, [](const Backward &b) {
    auto [whole, part] = laid_out(b);
    Dims distinct = part.shape();
    for (int64_t axis = 0; axis < part.ndim(); ++axis)
        if (part.strides()[axis] == 0 && distinct[axis]) distinct[axis] = 1;
    copy_into(view(part, distinct, part.strides()), sum_to(b.grad(), distinct));
    return Arrays{whole};
});

const Op WRITE_VIEW("WriteView", only_on_tape, [](const Backward &b) {
    auto [whole, part] = laid_out(b);
    copy_into(whole, b.grad());
    Array written = copied(part);
    copy_into(part, scalar(0));
    return Arrays{whole, written};
});

std::shared_ptr<Node> make_node(const Op &op, std::vector<Edge> sources, const Arrays &inputs,
                                const Attrs &attrs, const Arrays &outputs) {
    auto node = std::make_shared<Node>();
    node->op = &op;
    node->attrs = attrs;
    node->sources = std::move(sources);
    node->inputs.reserve(inputs.size());
    for (const Array &each : inputs) node->inputs.emplace_back(each, op.saves & SAVES_INPUTS);
    for (const Array &each : outputs) node->outputs.emplace_back(each, op.saves & SAVES_OUTPUTS);
    return node;
}

// The history of an output that is a view of one of the inputs, or else an empty one.
History as_view(const Array &output, const Arrays &inputs) {
    for (const Array &input : inputs) {
        if (!input || input->storage != output->storage || input.dtype() != output.dtype()) continue;
        Array base = history_of(input).base;
        if (!base) base = input;
        return {{}, base, history_of(base).writes};
    }
    return {};
}

} // namespace

Slot::Slot(const Array &x, bool keep) {
    if (!x) return;
    shape = x.shape();
    dtype = x.dtype();
    version = x->storage->version.load(std::memory_order_relaxed);
    if (keep) saved = alias(x);
}

// A long tape is freed by a loop, where nested destructors would overflow the stack.
Node::~Node() {
    static thread_local std::vector<std::vector<Edge>> *pending = nullptr;
    if (pending) {
        try {
            pending->push_back(std::move(sources));
        } catch (const std::bad_alloc &) {
            // This one level is freed by recursion instead.
        }
        return;
    }
    std::vector<std::vector<Edge>> waiting;
    pending = &waiting;
    sources.clear();
    while (!waiting.empty()) {
        std::vector<Edge> next = std::move(waiting.back());
        waiting.pop_back();
    }
    pending = nullptr;
}

void forget(History *history) noexcept { delete history; }

Edge edge_of(const Array &x) {
    History own = history_of(x);
    if (!own.base) return own.edge;
    History base = history_of(own.base);
    if (base.writes == own.writes) return own.edge;
    Edge edge;
    if (base.edge.node)
        edge.node = make_node(READ_VIEW, {base.edge}, {own.base}, placement(own.base, x), {x});
    set_history(x, {edge, own.base, base.writes});
    return edge;
}

bool is_tracked(const Array &x) { return bool(edge_of(x).node); }

void make_leaf(const Array &x) {
    auto leaf = std::make_shared<Node>();
    leaf->outputs.emplace_back(x, false);
    uint64_t writes = history_of(x).writes + 1;
    set_history(x, {{leaf}, {}, writes});
}

void record(const Op &op, const Arrays &inputs, const Attrs &attrs, const Arrays &outputs) {
    std::vector<Edge> sources(inputs.size());
    bool tracked = false;
    for (int64_t i = 0; i < inputs.size(); ++i)
        if (inputs[i]) tracked |= bool((sources[i] = edge_of(inputs[i])).node);
    std::shared_ptr<Node> node;
    for (int64_t i = 0; i < outputs.size(); ++i) {
        if (!outputs[i] || !is(outputs[i].dtype(), INEXACT)) continue;
        if (tracked && !node) node = make_node(op, std::move(sources), inputs, attrs, outputs);
        History history = as_view(outputs[i], inputs);
        history.edge = {node, i};
        if (node || history.base) set_history(outputs[i], std::move(history));
    }
}

void require_no_leaf(const Array &target) {
    Array base = history_of(target).base;
    if (is_leaf(base ? base : target))
        fail(ND_ERROR_STATE, "an array that collects a gradient cannot be changed while recording: "
                             "change it outside the recording, or change a copy");
}

void record_overwrite(const Array &target, const Array &value) {
    History own = history_of(target);
    Edge edge = edge_of(value);
    if (!own.base) return set_history(target, {edge, {}, own.writes + 1});
    History base = history_of(own.base);
    auto node =
        make_node(WRITE_VIEW, {base.edge, edge}, {own.base, value}, placement(own.base, target), {own.base});
    set_history(own.base, {{node}, {}, base.writes + 1});
    set_history(target, {edge, own.base, base.writes + 1});
}

} // namespace nd
