#include "graph/cached_op.h"

#include "autograd/autograd.h"
#include "base/basics.h"

namespace nd {
namespace {

// A graph as a block, whose parameters keep the paths that they had.
class Replay final : public Block {
public:
    explicit Replay(std::shared_ptr<const Plan> plan) : plan_(std::move(plan)) {
        for (const Graph::Constant &each : plan_->graph.constants)
            if (!each.name.empty()) declare(each.name, is_leaf(each.value), each.value);
    }

private:
    Arrays run(const Arrays &inputs) override {
        Arrays constants;
        const bool frozen = is_frozen() && modes().recording;
        for (const Graph::Constant &each : plan_->graph.constants)
            constants.push_back(frozen && is_leaf(each.value) ? detach(each.value) : each.value);
        return plan_->run(inputs, constants);
    }

    const std::shared_ptr<const Plan> plan_;
};

} // namespace
} // namespace nd

using namespace nd;

nd_cached_op::nd_cached_op(Graph graph)
    : plan(std::make_shared<const Plan>(std::move(graph))), block(std::make_shared<Replay>(plan)) {}

nd_status nd_cached_op_new(const nd_block *block, const nd_array *const *examples, size_t examples_count,
                           bool fixed_batch, nd_cached_op **out) {
    return answer(__func__, {}, out, [&] {
        if (modes().tracer)
            fail(ND_ERROR_STATE, "a graph cannot be recorded while another is: record it first");
        Arrays inputs = arrays_from(examples, examples_count);
        Recording recording = trace(*block_from(block), inputs);
        return new nd_cached_op(fixed_batch ? std::move(recording.graph)
                                            : generalised(std::move(recording), *block->self, inputs));
    });
}

void nd_cached_op_free(nd_cached_op *op) { delete op; }

nd_status nd_cached_op_forward(const nd_cached_op *op, const nd_array *x, nd_array **out) {
    return give(__func__, {x}, out, [&] { return required(op, "op")->block->forward(required(x, "x")); });
}

nd_status nd_cached_op_forward_all(const nd_cached_op *op, const nd_array *const *inputs, size_t inputs_count,
                                   nd_array *const **out, size_t *out_count) {
    return give_list(__func__, {inputs, inputs_count}, out, out_count, [&] {
        return required(op, "op")->block->forward_all(arrays_from(inputs, inputs_count));
    });
}

nd_status nd_cached_op_to_block(const nd_cached_op *op, nd_block **out) {
    return give_block(__func__, out, [&] { return std::make_shared<Replay>(required(op, "op")->plan); });
}

nd_status nd_cached_op_summary(const nd_cached_op *op, const char **out) {
    return give_text(__func__, {}, out, [&] { return required(op, "op")->plan->summary(); });
}

nd_status nd_cached_op_save(const nd_cached_op *op, const char *path) {
    return guard(__func__, {}, [&] { save_graph(required(op, "op")->plan->graph, required(path, "path")); });
}

nd_status nd_cached_op_load(const char *path, nd_cached_op **out) {
    return answer(__func__, {}, out, [&] { return new nd_cached_op(load_graph(required(path, "path"))); });
}
