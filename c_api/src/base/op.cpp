#include "base/op.h"

#include "autograd/history.h"
#include "base/basics.h"

namespace nd {
namespace {

const Op *last_op = nullptr;
thread_local Modes current;

} // namespace

Op::Op(const char *name, Forward forward, Gradient gradient, Saves saves, Nature nature)
    : name(name), forward(forward), gradient(gradient), saves(saves), nature(nature),
      previous(std::exchange(last_op, this)) {}

const Op *Op::named(const std::string &name) {
    const Op *op = last_op;
    while (op && name != op->name) op = op->previous;
    return op;
}

const Op *Op::last() { return last_op; }

bool Op::shaped_by(const Arrays &inputs, int64_t index) const {
    if (nature == Nature::SHAPED_BY_LATER_MASKS) return index > 0 && inputs[index].dtype() == ND_DTYPE_BOOL;
    return nature == Nature::SHAPED_BY_INPUTS || (nature == Nature::SHAPED_BY_LATER_INPUTS && index > 0);
}

Arrays zero_gradient(const Backward &) { return {}; }

Modes &modes() { return current; }

Arrays apply_all(const Op &op, const Arrays &inputs, const Attrs &attrs) {
    const Modes now = current;
    if (!now.recording && !now.tracer) return op.forward(inputs, attrs);
    Arrays outputs = (WithModes({false, now.training, nullptr}), op.forward(inputs, attrs));
    // Each result needs an identity of its own, even where an input was passed through.
    for (Array &each : outputs)
        if (each && each->references.load(std::memory_order_relaxed) > 1) each = alias(each);
    if (now.recording) record(op, inputs, attrs, outputs);
    if (now.tracer) now.tracer->applied(op, inputs, attrs, outputs);
    return outputs;
}

void will_write(const Array &x) {
    if (x->readonly) fail(ND_ERROR_BUFFER, "the array is read-only: write to a copy");
    x->storage->version.fetch_add(1, std::memory_order_relaxed);
}

void will_read(const Array &x) {
    if (current.tracer) current.tracer->reading(x);
}

const Dims &measured(const Array &x) {
    if (current.tracer) current.tracer->measuring(x);
    return x.shape();
}

void update(const Array &target, const Arrays &operands, Fn<void()> write, Fn<Array(const Array &)> compute) {
    const Modes now = current;
    bool taped = now.recording && is_tracked(target);
    for (const Array &each : operands) taped |= now.recording && each && is_tracked(each);
    if (!taped && !now.tracer) {
        will_write(target);
        WithModes paused({false, now.training, nullptr});
        return write();
    }
    if (taped) require_no_leaf(target);
    // The gradient may need the old elements, so it is given a copy.
    Array value = compute(copy(target));
    if (value.shape() != target.shape() || value.dtype() != target.dtype())
        fail(value.dtype() == target.dtype() ? ND_ERROR_SHAPE : ND_ERROR_TYPE, "the result, ",
             describe(value), ", cannot be stored in ", describe(target));
    if (now.tracer) now.tracer->overwriting(target, value);
    will_write(target);
    copy_into(target, value);
    if (taped) record_overwrite(target, value);
}

} // namespace nd
