#include "train/optimizer.h"

#include <set>

#include "autograd/autograd.h"
#include "base/threads.h"
#include "nn/nn.h"

namespace nd {
namespace {

using Held = std::lock_guard<std::mutex>;
constexpr double LARGEST = 1e30, BELOW_ONE = 1 - 1e-12;

double checked_rate(double rate) { return require_between(rate, 0, LARGEST, "learning_rate"); }

void follow(const Rule &rule, const Array &value, const Array &grad, const Array &first, const Array &second,
            int64_t number) {
    dispatch<FLOATING>(value.dtype(), [&](auto zero) {
        using T = decltype(zero);
        auto data = [](const Array &x) { return x ? x.data<T>() : nullptr; };
        Step<T> step{data(value), data(first), data(second), data(grad), number};
        parallel_for(value.size(), 16384,
                     [&](int64_t begin, int64_t end) { ND_BEST(follow(rule, step, begin, end)); });
    });
}

nd_status give_optimizer(const char *name, nd_optimizer **out, const Rule &rule) {
    return answer(name, {}, out, [&] { return new nd_optimizer{std::make_shared<Optimizer>(rule)}; });
}

Optimizer &optimizer_from(const nd_optimizer *optimizer) { return *required(optimizer, "optimizer")->self; }

} // namespace

Optimizer::Optimizer(const Rule &rule) : rule_(rule) {
    checked_rate(rule.learning_rate);
    require_between(rule.weight_decay, 0, LARGEST, "weight_decay");
    require_between(rule.beta1, 0, BELOW_ONE, rule.kind == Rule::SGD ? "momentum" : "beta1");
    require_between(rule.beta2, 0, BELOW_ONE, "beta2");
    require_between(rule.eps, 0, LARGEST, "eps");
}

double Optimizer::learning_rate() const {
    Held held(lock_);
    return rule_.learning_rate;
}

void Optimizer::set_learning_rate(double rate) {
    Held held(lock_);
    rule_.learning_rate = checked_rate(rate);
}

const char *Optimizer::kind() const {
    return rule_.kind == Rule::SGD ? "sgd" : rule_.kind == Rule::ADAM ? "adam" : "adamw";
}

void Optimizer::step(const NamedArrays &parameters) {
    if (modes().tracer) fail(ND_ERROR_STATE, "an optimizer's step cannot be part of a graph");
    WithModes paused;
    Held held(lock_);
    // Whatever can be refused is, before anything changes.
    std::vector<std::pair<Array, Memory *>> due;
    std::set<const nd_array *> seen;
    for (const auto &[name, value] : parameters) {
        if (!is_leaf(value) || !peek_grad(value) || !seen.insert(value.get()).second) continue;
        Memory &memory = memories_[name];
        Array *running[] = {&memory.first, &memory.second};
        for (int i = 0; i < moments(); ++i) {
            Array &moment = *running[i];
            moment = moment ? cast(moment, value.dtype()) : zeros(value.shape(), value.dtype());
            if (moment.shape() != value.shape())
                fail(ND_ERROR_SHAPE, "the optimizer knows '", name, "' as ", moment.shape(),
                     ", and now it is ", value.shape(), ": give each block an optimizer of its own");
        }
        will_write(value);
        due.emplace_back(value, &memory);
    }
    for (const auto &[value, memory] : due) {
        Array flat = contiguous(value), grad = take_grad(value);
        if (!grad) continue; // Another thread took it.
        follow(rule_, flat, contiguous(grad), memory->first, memory->second, ++memory->steps);
        if (!value->contiguous) copy_into(value, flat);
    }
}

NamedArrays Optimizer::state() const {
    Held held(lock_);
    NamedArrays found;
    for (const auto &[name, memory] : memories_) {
        found.emplace_back(name + ".steps", scalar_int(memory.steps));
        if (memory.first) found.emplace_back(name + ".first", copied(memory.first));
        if (memory.second) found.emplace_back(name + ".second", copied(memory.second));
    }
    return found;
}

void Optimizer::restore(const NamedArrays &state, double learning_rate, Fn<void()> also) {
    std::map<std::string, Memory> read;
    for (const auto &[path, value] : state) {
        size_t dot = path.rfind('.');
        Memory &memory = read[path.substr(0, dot)];
        std::string part = path.substr(dot + 1);
        if (part == "steps" && value.dtype() == ND_DTYPE_INT64 && !value.ndim())
            memory.steps = require_between(int_of(value), 0, 1e15, "steps");
        else if (part == "first" && moments() > 0 && is(value.dtype(), FLOATING))
            memory.first = copied(value);
        else if (part == "second" && moments() > 1 && is(value.dtype(), FLOATING))
            memory.second = copied(value);
        else
            fail(ND_ERROR_FORMAT, "this optimizer has no state such as '", path, "', ", describe(value));
    }
    checked_rate(learning_rate);
    also();
    Held held(lock_);
    memories_ = std::move(read);
    rule_.learning_rate = learning_rate;
}

} // namespace nd

using namespace nd;

nd_status nd_optimizer_sgd(double learning_rate, double momentum, double weight_decay, bool nesterov,
                           nd_optimizer **out) {
    return give_optimizer(__func__, out, {Rule::SGD, learning_rate, weight_decay, momentum, 0, 0, nesterov});
}

nd_status nd_optimizer_adam(double learning_rate, double beta1, double beta2, double eps, double weight_decay,
                            nd_optimizer **out) {
    return give_optimizer(__func__, out, {Rule::ADAM, learning_rate, weight_decay, beta1, beta2, eps, false});
}

nd_status nd_optimizer_adamw(double learning_rate, double beta1, double beta2, double eps,
                             double weight_decay, nd_optimizer **out) {
    return give_optimizer(__func__, out,
                          {Rule::ADAMW, learning_rate, weight_decay, beta1, beta2, eps, false});
}

void nd_optimizer_free(nd_optimizer *optimizer) { delete optimizer; }

nd_status nd_optimizer_learning_rate(const nd_optimizer *optimizer, double *out) {
    return answer(__func__, {}, out, [&] { return optimizer_from(optimizer).learning_rate(); });
}

nd_status nd_optimizer_set_learning_rate(nd_optimizer *optimizer, double learning_rate) {
    return guard(__func__, {}, [&] { optimizer_from(optimizer).set_learning_rate(learning_rate); });
}

nd_status nd_optimizer_step(nd_optimizer *optimizer, nd_block *block) {
    return guard(__func__, {}, [&] { optimizer_from(optimizer).step(block_from(block)->parameters()); });
}

nd_status nd_optimizer_update(nd_optimizer *optimizer, const char *name, nd_array *x) {
    return guard(__func__, {x}, [&] {
        peek_grad(x); // Fails for an array that collects none.
        optimizer_from(optimizer).step({{required(name, "name"), x}});
    });
}
