// Graph files: loaded, run, differentiated, and saved again.
#include "graphs.h"

#include "autograd/autograd.h"
#include "base/boundary.h"
#include "graph/cached_op.h"

namespace nd::fuzz {
namespace {

constexpr int64_t MOST_ELEMENTS = 1 << 13;

// A graph is a program, and may rightly ask for much work on views that take no memory. This stops those.
// It also holds each operation to its Nature, on which recording relies.
class Watcher final : public Tracer {
    void applied(const Op &op, const Arrays &inputs, const Attrs &attrs, const Arrays &outputs) override {
        for (const Array &each : outputs)
            if (each && each.size() > MOST_ELEMENTS) fail(ND_ERROR_MEMORY, "the result is large");
        const WithModes untraced({false, modes().training, nullptr});
        const std::string name = op.name;
        if (op.nature != Nature::RANDOM && op.nature != Nature::BLANK)
            require(bytes_of(op.forward(inputs, attrs)[0]) == bytes_of(outputs[0]), name + " is not random");
        for (double value : {0, 2}) require_same_shapes(op, inputs, attrs, outputs, value);
    }
    static void require_same_shapes(const Op &op, const Arrays &inputs, const Attrs &attrs,
                                    const Arrays &outputs, double value) {
        const std::string name = op.name;
        Arrays others = inputs, results;
        for (int64_t i = 0; i < inputs.size(); ++i) {
            if (!inputs[i] || op.shaped_by(inputs, i)) continue;
            others[i] = full(inputs[i].shape(), value, inputs[i].dtype());
            others[i]->weak = inputs[i]->weak;
        }
        if (!done(guard("again", {}, [&] { results = op.forward(others, attrs); }))) return;
        for (int64_t i = 0; i < outputs.size(); ++i)
            require(!outputs[i] || results[i].shape() == outputs[i].shape(),
                    name + " is not shaped by values");
    }
    void overwriting(const Array &, const Array &) override {}
    void reading(const Array &) override {}
    void measuring(const Array &) override {}
};

bool run(const nd_cached_op &op, Modes how) {
    return done(guard("run", {}, [&] {
        Arrays inputs;
        for (const Graph::Input &each : op.plan->graph.inputs) {
            if (count_of(each.shape) > MOST_ELEMENTS) fail(ND_ERROR_MEMORY, "the input is large");
            inputs.push_back(counting(each.shape, each.dtype));
            if (how.recording && is(each.dtype, FLOATING)) attach_grad(inputs.back());
        }
        const WithModes set(how);
        for (const Array &each : op.block->forward_all(inputs)) {
            bytes_of(each);
            if (how.recording) backward(each, {}, true);
        }
    }));
}

void attempt(const std::string &input) {
    std::string file = input;
    if (input[0] == '{' && guard("wrap", {}, [&] { file = file_of(input); })) return;
    // A file need not have a checksum, so under another name it is passed over.
    if (size_t at = file.find("\"checksum\""); at != file.npos && !now_and_then(input, 8)) file[at + 1] = 'C';
    nd_cached_op *made;
    if (!loaded(nd_cached_op_load(as_file(file), &made))) return;
    const Owned<nd_cached_op> op(made, nd_cached_op_free);
    const char *summary;
    require(!nd_cached_op_summary(made, &summary), "a graph has a summary");
    Watcher watcher;
    if (run(*op, {false, true, &watcher})) {
        run(*op, {});
        run(*op, {true, true, nullptr});
    }
    if (!now_and_then(input, 128)) return;
    const std::string path = scratch("saved.safetensors");
    require(!nd_cached_op_save(made, path.c_str()) && !nd_cached_op_load(path.c_str(), &made),
            "what loads can be saved");
    nd_cached_op_free(made);
}

const Harness GRAPH("graph", attempt, graph_seeds, mutated_graph);

} // namespace
} // namespace nd::fuzz
