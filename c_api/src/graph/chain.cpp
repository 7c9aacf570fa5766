#include "graph/chain.h"

#include "autograd/autograd.h"
#include "base/loop.h"
#include "base/threads.h"
#include "graph/program.h"

namespace nd {
namespace {

// Below this, setting up costs more than fusing saves.
constexpr int64_t FEWEST = 2048;
// The gradient runs the chain again on pieces of this many elements.
constexpr int64_t PIECE = 16384;

Array apply_link(const Chain::Link &link, const Arrays &values) {
    Arrays operands;
    for (int64_t each : link.operands) operands.push_back(values[each]);
    return apply(*link.op, operands);
}

Array one_by_one(const Chain &chain, Arrays values) {
    for (const Chain::Link &link : chain.links) values.push_back(apply_link(link, values));
    return values.back();
}

// Null where the operands do not suit.
Array fused(const Chain &chain, const Arrays &inputs, bool may_reuse) {
    const nd_dtype dtype = result_type(inputs);
    Dims shape;
    for (const Array &each : inputs) {
        if (each.dtype() != dtype && !(each->weak && is(each.dtype(), REAL))) return {};
        shape = broadcast(shape, each.shape());
    }
    const int64_t count = count_of(shape);
    if (!is(dtype, FLOATING) || count < FEWEST) return {};
    Array out;
    for (const Array &each : inputs)
        if (may_reuse && !out && is_private(each) && each->contiguous && each.shape() == shape) out = each;

    Arrays values = inputs;
    for (const Chain::Link &link : chain.links) {
        const Array &a = values[link.operands[0]], &b = values[link.operands.back()];
        bool smaller = a && b && count_of(broadcast(a.shape(), b.shape())) < count;
        values.push_back(smaller ? apply_link(link, values) : Array());
        if (smaller && values.back().dtype() != dtype) return {};
    }
    Program program(chain, values, out ? out : empty(shape, dtype));
    auto row = [&](char *const *data, const int64_t *steps, int64_t length) {
        program.run(data, steps, length);
    };
    for_each_row(shape, program.operands, row, GRAIN / ROUND_BYTES * ROUND_BYTES);
    return program.operands[0];
}

Array computed(const Chain &chain, const Arrays &inputs, bool may_reuse) {
    Array result = fused(chain, inputs, may_reuse);
    return result ? result : one_by_one(chain, inputs);
}

const Chain &chain_in(const Attrs &attrs) {
    if (!attrs.context) fail(ND_ERROR_VALUE, "the operation cannot be run");
    return *static_cast<const Chain *>(attrs.context.get());
}

// The gradients of some inputs, from a tape of their own.
Arrays differentiated(const Backward &b, Arrays inputs, const Array &seed) {
    for (int64_t i = 0; i < inputs.size(); ++i) {
        inputs[i] = alias(inputs[i]);
        if (b.needs(i)) attach_grad(inputs[i]);
    }
    WithModes recording({true, false, nullptr});
    backward(one_by_one(chain_in(b.attrs()), inputs), seed, false);
    Arrays grads;
    for (int64_t i = 0; i < inputs.size(); ++i) grads.push_back(b.needs(i) ? take_grad(inputs[i]) : Array());
    return grads;
}

Arrays gradient(const Backward &b) {
    Array seed = b.grad();
    Arrays inputs, grads;
    bool flat = seed.size() > PIECE;
    for (int64_t i = 0; i < b.input_count(); ++i) {
        inputs.push_back(b.input(i));
        flat &= (inputs[i]->contiguous && inputs[i].shape() == seed.shape()) ||
                (!inputs[i].ndim() && !b.needs(i));
    }
    if (!flat) return differentiated(b, inputs, seed);
    seed = contiguous(seed);
    for (int64_t i = 0; i < inputs.size(); ++i)
        grads.push_back(b.needs(i) ? empty(b.shape(i), b.dtype(i)) : Array());
    parallel_for(seed.size(), PIECE, [&](int64_t first, int64_t last) {
        auto piece = [&](const Array &x) { return x.ndim() ? view(x, {last - first}, {1}, first) : x; };
        Arrays pieces;
        for (const Array &each : inputs) pieces.push_back(piece(each));
        pieces = differentiated(b, pieces, piece(seed));
        for (int64_t i = 0; i < grads.size(); ++i)
            if (grads[i]) copy_into(piece(grads[i]), pieces[i] ? pieces[i] : scalar(0));
    });
    return grads;
}

const Op FUSED(
    "Fused",
    [](const Arrays &in, const Attrs &attrs) { return Arrays{computed(chain_in(attrs), in, false)}; },
    gradient, SAVES_INPUTS);

} // namespace

bool Chain::takes(const Op &op, int64_t operands) {
    Fusable single = fusable(op, ND_DTYPE_FLOAT32);
    return single.row && single.arity == operands && fusable(op, ND_DTYPE_FLOAT64).row;
}

void Chain::add(const Op &op, const Dims &operands) {
    links.push_back({&op, operands, fusable(op, ND_DTYPE_FLOAT32).row, fusable(op, ND_DTYPE_FLOAT64).row});
}

Array run_chain(const std::shared_ptr<Chain> &chain, const Arrays &inputs) {
    // A graph that is being recorded must hear of operations that it can save.
    if (modes().tracer) return one_by_one(*chain, inputs);
    if (!modes().recording) return computed(*chain, inputs, true);
    if (!is(result_type(inputs), FLOATING)) return one_by_one(*chain, inputs);
    Attrs attrs;
    attrs.context = chain;
    return apply(FUSED, inputs, attrs);
}

} // namespace nd
