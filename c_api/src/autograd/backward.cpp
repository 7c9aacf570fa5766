// Running the tape backwards.
#include <unordered_map>

#include "autograd/autograd.h"
#include "autograd/tape.h"
#include "math/math.h"

namespace nd {
namespace {

class Step final : public Backward {
public:
    Step(Node &node, const Arrays &grads) : node_(node), grads_(grads) {}

    Array grad(int64_t output) const override {
        const Slot &slot = node_.outputs.at(output);
        return grads_[output] ? grads_[output] : zeros(slot.shape, slot.dtype);
    }
    bool has_grad(int64_t output) const override { return bool(grads_[output]); }
    bool needs(int64_t input) const override { return input < input_count() && node_.sources[input].node; }
    Array input(int64_t index) const override {
        return index < input_count() ? saved(node_.inputs[index]) : Array();
    }
    Array output(int64_t index) const override { return saved(node_.outputs.at(index)); }
    int64_t input_count() const override { return node_.inputs.size(); }
    const Dims &shape(int64_t input) const override { return node_.inputs.at(input).shape; }
    nd_dtype dtype(int64_t input) const override { return node_.inputs.at(input).dtype; }
    const Attrs &attrs() const override { return node_.attrs; }

private:
    Array saved(const Slot &slot) const {
        if (slot.dtype == ND_DTYPE_AUTO) return {};
        std::lock_guard<std::mutex> held(node_.lock);
        if (node_.spent)
            fail(ND_ERROR_STATE, "an earlier backward freed what ", node_.op->name,
                 " saved: record again, or give the first one retain_graph");
        if (!slot.saved) fail(ND_ERROR_INTERNAL, node_.op->name, " did not save a value that it needs");
        if (slot.saved->storage->version.load(std::memory_order_relaxed) != slot.version)
            fail(ND_ERROR_STATE, "the ", describe(slot.saved), " that ", node_.op->name,
                 " saved for its gradient was changed in place: change a copy instead");
        return slot.saved;
    }

    Node &node_;
    const Arrays &grads_;
};

Arrays gradients_of(Node &node, const Arrays &grads) {
    if (node.op->gradient == zero_gradient) return {};
    for (const auto *slots : {&node.inputs, &node.outputs})
        for (const Slot &slot : *slots)
            if (slot.dtype != ND_DTYPE_AUTO && is(slot.dtype, COMPLEX))
                fail(ND_ERROR_TYPE, node.op->name,
                     " of complex numbers has no gradient here: detach its operand");
    if (!node.op->gradient) fail(ND_ERROR_STATE, node.op->name, " has no gradient: detach its operand");
    return node.op->gradient(Step(node, grads));
}

void free_saved(Node &node) {
    Arrays freed; // Outlives the lock.
    std::lock_guard<std::mutex> held(node.lock);
    node.spent = true;
    for (auto *slots : {&node.inputs, &node.outputs})
        for (Slot &slot : *slots) freed.push_back(std::move(slot.saved));
}

void collect(Node &leaf, Array grad) {
    if (!is_private(grad) || !grad->contiguous || grad->weak) grad = copied(grad);
    Array earlier;
    std::lock_guard<std::mutex> held(leaf.lock);
    earlier = leaf.grad;
    leaf.grad = earlier ? earlier + grad : grad;
}

// What a node has been sent, and how many of its users have yet to run.
struct Inbox {
    Arrays grads;
    int64_t waiting = 0;
};

std::unordered_map<Node *, Inbox> reachable_from(Node *root) {
    std::unordered_map<Node *, Inbox> found{{root, {}}};
    for (std::vector<Node *> next{root}; !next.empty();) {
        Node *node = next.back();
        next.pop_back();
        found[node].grads = Arrays::filled(node->outputs.size(), {});
        for (const Edge &source : node->sources)
            if (source.node && found[source.node.get()].waiting++ == 0) next.push_back(source.node.get());
    }
    return found;
}

std::shared_ptr<Node> leaf_of(const Array &x) {
    if (!is_leaf(x))
        fail(ND_ERROR_STATE, "the array collects no gradient: call attach_grad before recording");
    return edge_of(x).node;
}

} // namespace

Array sum_to(const Array &x, const Dims &shape) {
    if (x.shape() == shape) return x;
    Dims whole = broadcast(x.shape(), shape), axes;
    for (int64_t axis = 0, own = shape.size() - whole.size(); axis < whole.size(); ++axis, ++own)
        if (own < 0 || shape[own] != whole[axis]) axes.push_back(axis);
    Array total = contiguous(sum(view(x, whole, broadcast_strides(x, whole)), axes));
    return view(total, shape, row_major(shape));
}

void attach_grad(const Array &x) {
    require_kind(x.dtype(), FLOATING);
    is_leaf(x) ? void(take_grad(x)) : make_leaf(x);
}

bool is_leaf(const Array &x) {
    Edge edge = edge_of(x);
    return edge.node && !edge.node->op;
}

Array peek_grad(const Array &x) {
    auto leaf = leaf_of(x);
    std::lock_guard<std::mutex> held(leaf->lock);
    return leaf->grad;
}

Array take_grad(const Array &x) {
    auto leaf = leaf_of(x);
    std::lock_guard<std::mutex> held(leaf->lock);
    return std::move(leaf->grad);
}

void backward(const Array &y, const Array &seed, bool retain_graph) {
    will_read(y);
    Edge root = edge_of(y);
    if (!root.node)
        fail(ND_ERROR_STATE,
             "the array was not computed, while recording, from one that collects a gradient: "
             "call attach_grad, and compute it inside a recording");
    WithModes paused;
    auto inboxes = reachable_from(root.node.get());
    Array &first = inboxes[root.node.get()].grads[root.output];
    if (seed && !seed->weak && seed.shape() == y.shape() && seed.dtype() == y.dtype()) {
        first = alias(seed);
    } else {
        first = empty(y.shape(), y.dtype());
        copy_into(first, seed ? seed : scalar(1));
    }

    // Leaves are written last, so that a failure leaves every gradient as it was.
    std::vector<Node *> ready{root.node.get()}, leaves;
    while (!ready.empty()) {
        Node &node = *ready.back();
        ready.pop_back();
        if (!node.op) {
            leaves.push_back(&node);
            continue;
        }
        Arrays grads = std::move(inboxes[&node].grads), results;
        bool any = false;
        for (const Array &each : grads) any |= bool(each);
        if (any) results = gradients_of(node, grads);
        if (!retain_graph) free_saved(node);
        for (int64_t i = 0; i < int64_t(node.sources.size()); ++i) {
            const Edge &source = node.sources[i];
            if (!source.node) continue;
            Inbox &inbox = inboxes[source.node.get()];
            if (i < results.size() && results[i]) {
                Array grad = cast(sum_to(results[i], node.inputs[i].shape), node.inputs[i].dtype);
                Array &total = inbox.grads[source.output];
                total = total ? total + grad : grad;
            }
            if (--inbox.waiting == 0) ready.push_back(source.node.get());
        }
    }
    for (Node *leaf : leaves)
        if (Array &grad = inboxes[leaf].grads[0]) collect(*leaf, std::move(grad));
}

} // namespace nd
