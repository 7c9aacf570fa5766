// Blocks that users write in their own language.
#include "ndcore/runtime.h"
#include "train/block.h"

struct nd_call {
    nd::Block &block;
    const nd::Arrays &inputs;
    nd::Arrays outputs;
    nd::Error failure;
};

namespace nd {
namespace {

class Custom final : public Block {
public:
    Custom(nd_forward forward, void *context, nd_release release)
        : forward_(forward), context_(context), release_(release) {}
    ~Custom() override {
        if (release_) release_(context_);
    }

private:
    bool takes_children() const override { return true; }
    bool takes_parameters() const override { return true; }

    Arrays run(const Arrays &inputs) override {
        nd_call call{*this, inputs, {}, {ND_OK, {}}};
        int status = forward_(context_, &call);
        if (call.failure.status) fail(call.failure.status, call.failure.message);
        // Returning the status of a call that failed passes that failure on.
        if (status && status == nd_last_status()) fail(nd_last_status(), nd_last_error());
        if (status) fail(ND_ERROR_STATE, "a custom block failed with ", status);
        if (call.outputs.empty()) fail(ND_ERROR_STATE, "a custom block added no output");
        return call.outputs;
    }

    const nd_forward forward_;
    void *const context_;
    const nd_release release_;
};

} // namespace
} // namespace nd

using namespace nd;

nd_status nd_block_custom(nd_forward forward, void *context, nd_release release, nd_block **out) {
    return give_block(__func__, out, [&] {
        return std::make_shared<Custom>(required(forward, "forward"), context, release);
    });
}

nd_status nd_call_input_count(const nd_call *call, int64_t *out) {
    return answer(__func__, {}, out, [&] { return required(call, "call")->inputs.size(); });
}

nd_status nd_call_input(const nd_call *call, int64_t index, nd_array **out) {
    return give(__func__, {}, out, [&] {
        int64_t count = required(call, "call")->inputs.size();
        if (index < 0 || index >= count) fail(ND_ERROR_INDEX, "there is no input ", index, " among ", count);
        return call->inputs[index];
    });
}

nd_status nd_call_parameter(const nd_call *call, const char *name, const int64_t *shape, size_t shape_count,
                            nd_initializer initializer, nd_array **out) {
    return give(__func__, {}, out, [&] {
        nd_dtype dtype =
            required(call, "call")->inputs.empty() ? ND_DTYPE_FLOAT32 : parameter_type(call->inputs[0]);
        return call->block.parameter(required(name, "name"), dims_from(shape, shape_count), dtype,
                                     initializer);
    });
}

nd_status nd_call_child(const nd_call *call, const char *name, const nd_array *x, nd_array **out) {
    return give(__func__, {x}, out, [&] {
        return required(call, "call")->block.child(required(name, "name"))->forward(required(x, "x"));
    });
}

nd_status nd_call_add_output(nd_call *call, const nd_array *x) {
    return guard(__func__, {x}, [&] { required(call, "call")->outputs.push_back(required(x, "x")); });
}

nd_status nd_call_fail(nd_call *call, nd_status status, const char *message) {
    return guard(__func__, {}, [&] {
        if (status <= ND_OK || status > ND_ERROR_INTERNAL) fail(ND_ERROR_VALUE, "`status` must be an error");
        required(call, "call")->failure = {status, required(message, "message")};
    });
}
