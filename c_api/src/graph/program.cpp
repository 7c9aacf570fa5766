#include "graph/program.h"

#include <algorithm>
#include <cstring>
#include <string_view>

namespace nd {
namespace {

constexpr int64_t BLOCK_BYTES = 8 * ROUND_BYTES;
constexpr size_t MOST_PLACES = 3 * Chain::LONGEST + 2;
static_assert(3 * Chain::LONGEST <= MOST_INSTRUCTIONS);

// An operation's instruction when the accumulator holds its first operand, and when it holds the second.
struct Codes {
    std::string_view op;
    Instruction::Code on_first, on_second;
};

const Codes *codes_of(const Op &op) {
    using I = Instruction;
    static constexpr Codes ALL[] = {{"Add", I::ADD, I::ADD},          {"Sub", I::SUB, I::SUB_OVER},
                                    {"Mul", I::MUL, I::MUL},          {"Div", I::DIV, I::DIV_OVER},
                                    {"Neg", I::NEG, I::NEG},          {"Abs", I::ABS, I::ABS},
                                    {"Square", I::SQUARE, I::SQUARE}, {"Relu", I::RELU, I::RELU}};
    for (const Codes &each : ALL)
        if (each.op == op.name) return &each;
    return nullptr;
}

} // namespace

Program::Program(const Chain &chain, const Arrays &values, const Array &out)
    : operands{out}, size_(out.item_size()) {
    Dims last_use = Dims::filled(values.size(), -1), place = last_use, free;
    Dims uses = Dims::filled(values.size(), 0);
    for (int64_t at = chain.input_count; at < values.size(); ++at)
        for (int64_t each : values[at] ? Dims() : chain.links[at - chain.input_count].operands) {
            last_use[each] = at;
            ++uses[each];
        }
    for (int64_t at = 0; at < values.size(); ++at) {
        if (!values[at] || last_use[at] < 0) continue;
        place[at] = operands.size();
        operands.push_back(cast(values[at], out.dtype()));
    }
    places_ = operands.size();
    for (int64_t at = chain.input_count, previous = -1; at < values.size(); ++at) {
        if (values[at]) continue;
        const Chain::Link &link = chain.links[at - chain.input_count];
        if (previous >= 0) steps_.back().passing = uses[previous] == 1 && last_use[previous] == at;
        for (int64_t each : link.operands)
            if (!values[each] && last_use[each] == at) {
                free.push_back(place[each]);
                last_use[each] = -1;
            }
        if (free.empty()) free.push_back(places_++);
        place[at] = at + 1 == values.size() ? 0 : free.back();
        free.erase(free.size() - 1);
        steps_.push_back({link.op, size_ == 4 ? link.single : link.twice, int(place[at]),
                          int(place[link.operands[0]]), int(place[link.operands.back()]),
                          link.operands.size() == 2, false});
        previous = at;
    }
    add_stages();
}

void Program::add_stages() {
    // `held` is the place whose value the accumulator has.
    for (int i = 0, held = -1; i < steps_.size(); ++i) {
        const Step &step = steps_[i];
        const Codes *codes = codes_of(*step.op);
        if (!codes || held < 0) stages_.push_back({i, instructions_.size(), instructions_.size()});
        if (!codes) {
            held = -1;
            continue;
        }
        if (held != step.first && held != step.second)
            instructions_.push_back({Instruction::LOAD, held = step.first});
        instructions_.push_back(held == step.first ? Instruction{codes->on_first, step.second}
                                                   : Instruction{codes->on_second, step.first});
        held = step.out;
        if (!step.passing || !codes_of(*steps_[i + 1].op))
            instructions_.push_back({Instruction::STORE, held});
        stages_.back().last_instruction = instructions_.size();
    }
}

void Program::run(char *const *data, const int64_t *strides, int64_t count) const {
    // Each place holds a block of elements, or for an operand perhaps a single one.
    static thread_local std::vector<char> memory;
    memory.resize(std::max<size_t>(memory.size(), (places_ + 1) * BLOCK_BYTES));
    char *buffers = memory.data() + -uintptr_t(memory.data()) % 64, *at[MOST_PLACES];
    bool single[MOST_PLACES];
    for (int64_t i = 0; i < places_; ++i) {
        at[i] = buffers + i * BLOCK_BYTES;
        single[i] = i < operands.size() && !strides[i];
    }
    for (int64_t done = 0, length; done < count; done += length) {
        const int64_t tiled = std::min(BLOCK_BYTES, (count - done) * size_) / ROUND_BYTES * ROUND_BYTES;
        length = tiled ? tiled / size_ : count - done;
        for (int64_t i = 0; i < operands.size(); ++i) {
            char *first = data[i] + done * strides[i];
            single[i] || strides[i] == size_ ? void(at[i] = first) : gather(at[i], first, strides[i], length);
        }
        if (!tiled) {
            for (const Step &step : steps_) run_step(step, at, single, length);
            continue;
        }
        for (const Stage &stage : stages_) {
            const Instruction *first = instructions_.data() + stage.first_instruction;
            const Instruction *last = instructions_.data() + stage.last_instruction;
            first == last ? run_step(steps_[stage.step], at, single, length)
                          : ND_BEST(accumulate(first, last, {at, single, size_, tiled}));
        }
    }
}

void Program::run_step(const Step &step, char *const *at, const bool *single, int64_t length) const {
    const void *in[] = {at[step.first], at[step.second]};
    const unsigned singles = single[step.first] | single[step.second] << 1;
    if (singles != 3) return step.row(at[step.out], in, step.binary ? singles : 0, length);
    step.row(at[step.out], in, 0, 1);
    gather(at[step.out] + size_, at[step.out], 0, length - 1);
}

void Program::gather(char *to, const char *from, int64_t stride, int64_t count) const {
    for (int64_t i = 0; i < count; ++i, from += stride)
        size_ == 4 ? std::memcpy(to + 4 * i, from, 4) : std::memcpy(to + 8 * i, from, 8);
}

} // namespace nd
