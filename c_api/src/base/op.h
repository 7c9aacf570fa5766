// Operations. Whatever goes through `apply` is seen by autograd and by a graph that is being recorded.
//
// A function of the C interface is one Op, or is composed of others. It never makes or reads elements outside
// an Op's `forward`, unless it calls `will_read` first.
#pragma once

#include "base/attrs.h"

namespace nd {

// What a gradient is worked out from.
class Backward {
public:
    // The gradient of an output: zeros if nothing depends on it.
    virtual Array grad(int64_t output = 0) const = 0;
    virtual bool has_grad(int64_t output) const = 0;
    // Whether anything wants this input's gradient.
    virtual bool needs(int64_t input) const = 0;
    // A value that the Op saves. Fails if it has been written to since. An absent input is null.
    virtual Array input(int64_t index) const = 0;
    virtual Array output(int64_t index = 0) const = 0;
    // These are known for every input.
    virtual int64_t input_count() const = 0;
    virtual const Dims &shape(int64_t input) const = 0;
    virtual nd_dtype dtype(int64_t input) const = 0;
    virtual const Attrs &attrs() const = 0;

protected:
    ~Backward() = default;
};

enum Saves : unsigned { SAVES_NOTHING = 0, SAVES_INPUTS = 1, SAVES_OUTPUTS = 2, SAVES_BOTH = 3 };

// What a result depends on besides the operands' shapes and values, and what its shape does. A graph needs to
// know, so an Op that is not ORDINARY must say so.
enum class Nature {
    ORDINARY,
    // It differs from run to run.
    RANDOM,
    // Its elements are unspecified, for the caller to fill.
    BLANK,
    // Its shape depends on the values of every input, of all but the first, or of the booleans among those.
    SHAPED_BY_INPUTS,
    SHAPED_BY_LATER_INPUTS,
    SHAPED_BY_LATER_MASKS,
};

// Define each one at namespace scope: that registers its name, by which graph files refer to it for ever. It
// is ONNX's name, with ONNX's attribute names, where the meaning is the same.
struct Op {
    // Checks all that it is given, since a file may have supplied it, and never writes to an input.
    using Forward = Arrays (*)(const Arrays &in, const Attrs &attrs);
    // One gradient for each input. Null or missing means zero. One that is broadcast, or of another floating
    // type, is summed and converted afterwards. It is called only for real floating-point operands.
    using Gradient = Arrays (*)(const Backward &);

    Op(const char *name, Forward forward, Gradient gradient = nullptr, Saves saves = SAVES_NOTHING,
       Nature nature = Nature::ORDINARY);
    Op(const char *name, Forward forward, Nature nature)
        : Op(name, forward, nullptr, SAVES_NOTHING, nature) {}
    Op(const Op &) = delete;
    // Null if there is none.
    static const Op *named(const std::string &name);
    // The one that was defined last, from which `previous` leads to all others.
    static const Op *last();

    // Whether the result's shape depends on the values of this input.
    bool shaped_by(const Arrays &inputs, int64_t index) const;

    const char *const name;
    const Forward forward;
    // Null where there is no derivative, so that asking for it fails.
    const Gradient gradient;
    const Saves saves;
    const Nature nature;
    const Op *const previous;
};

// The gradient of a function that is constant between its steps.
Arrays zero_gradient(const Backward &);

Arrays apply_all(const Op &op, const Arrays &inputs, const Attrs &attrs = {});
inline Array apply(const Op &op, const Arrays &inputs, const Attrs &attrs = {}) {
    return std::move(apply_all(op, inputs, attrs)[0]);
}

// Changes the elements of `target`, given the other `operands`. Usually `write` does so directly. While
// something is recording, `compute` is given the old value instead, and returns the new one by applying Ops.
void update(const Array &target, const Arrays &operands, Fn<void()> write,
            Fn<Array(const Array &old)> compute);

// Fails if `x` is read-only, and counts a write to it. `update` calls it.
void will_write(const Array &x);
// Fails if a graph is being recorded and the values of `x` would be frozen into it.
void will_read(const Array &x);
// Call it before giving an Op an attribute that is worked out from the lengths of `x`. It returns them.
const Dims &measured(const Array &x);

// What a graph that is being recorded is told.
class Tracer {
public:
    virtual void applied(const Op &op, const Arrays &inputs, const Attrs &attrs, const Arrays &outputs) = 0;
    // `target` is about to be given the elements of `value`.
    virtual void overwriting(const Array &target, const Array &value) = 0;
    virtual void reading(const Array &x) = 0;
    // The lengths of `x` are about to be turned into numbers, on which later operations may depend.
    virtual void measuring(const Array &x) = 0;

protected:
    ~Tracer() = default;
};

// Each thread has its own.
struct Modes {
    bool recording = false;
    bool training = false;
    Tracer *tracer = nullptr;
};
Modes &modes();

// Sets this thread's modes while it lives. By default it stops all recording.
class WithModes {
public:
    explicit WithModes(Modes next = {}) : saved_(std::exchange(modes(), next)) {}
    WithModes(const WithModes &) = delete;
    ~WithModes() { modes() = saved_; }

private:
    Modes saved_;
};

} // namespace nd
