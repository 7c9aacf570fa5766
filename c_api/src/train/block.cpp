#include "train/block.h"

#include <mutex>
#include <set>

#include "autograd/autograd.h"
#include "base/basics.h"

namespace nd {
namespace {

// Guards the children and parameters of all blocks. It is never held while one runs.
std::mutex structure;
using Held = std::lock_guard<std::mutex>;

void require_name(const std::string &name) {
    if (name.empty() || name.find('.') != name.npos)
        fail(ND_ERROR_VALUE, "'", name, "' cannot be a name: it must not be empty or hold a dot");
}

} // namespace

const Array &only(const Arrays &arrays, const char *what) {
    if (arrays.size() != 1) fail(ND_ERROR_VALUE, "one ", what, " is needed, and there are ", arrays.size());
    return arrays[0];
}

nd_dtype parameter_type(const Array &x) {
    return x.dtype() == ND_DTYPE_FLOAT64 ? x.dtype() : ND_DTYPE_FLOAT32;
}

Arrays Block::forward_all(const Arrays &inputs) {
    static thread_local int running = 0;
    if (running > 2 * DEEPEST)
        fail(ND_ERROR_STATE, "blocks are running ", running, " deep: does one call itself?");
    struct Level {
        Level() { ++running; }
        ~Level() { --running; }
    } level;
    return run(inputs);
}

Array Block::forward(const Array &x) { return only(forward_all({x}), "output"); }

void Block::declare(const std::string &name, bool trainable, const Array &value) {
    parameters_.push_back({name, value, trainable});
    parameter_at_.emplace(name, parameters_.size() - 1);
}

Block::Parameter *Block::find(const std::string &name) {
    auto at = parameter_at_.find(name);
    return at == parameter_at_.end() ? nullptr : &parameters_[at->second];
}

Array Block::parameter(const std::string &name, const Dims &shape, nd_dtype dtype,
                       nd_initializer initializer) {
    std::unique_lock<std::mutex> held(structure);
    Parameter *found = find(name);
    if (!found || !found->value) {
        require_name(name);
        WithModes paused;
        auto chosen = initializers_.find(name);
        Array value =
            initial_values(chosen == initializers_.end() ? initializer : chosen->second, shape, dtype);
        if (!found) declare(name);
        found = find(name);
        if (found->trainable) attach_grad(value);
        found->value = value;
    }
    Array value = found->value;
    bool frozen = frozen_ && found->trainable;
    held.unlock();
    if (value.shape() != shape)
        fail(ND_ERROR_SHAPE, "the parameter '", name, "' is ", value.shape(), ", but this input needs ",
             shape);
    return frozen ? detach(value) : value;
}

void Block::walk(Fn<void(Block &, const std::string &, int)> visit) const {
    struct Place {
        const Block *block;
        std::string prefix;
        int depth;
    };
    std::vector<Place> pending{{this, "", 0}};
    for (int count = 1; !pending.empty(); ++count) {
        if (count > MOST) fail(ND_ERROR_VALUE, "a block can hold at most ", MOST, " others");
        Place at = std::move(pending.back());
        pending.pop_back();
        visit(const_cast<Block &>(*at.block), at.prefix, at.depth);
        for (auto each = at.block->children_.rbegin(); each != at.block->children_.rend(); ++each)
            pending.push_back({each->second.get(), at.prefix + each->first + ".", at.depth + 1});
    }
}

void Block::add_child(const std::string &name, const BlockPtr &child) {
    require_name(name);
    Held held(structure);
    if (child_at_.count(name)) fail(ND_ERROR_VALUE, "the block already has a child called '", name, "'");
    child->walk([&](Block &inner, const std::string &, int depth) {
        if (&inner == this) fail(ND_ERROR_VALUE, "a block cannot hold itself");
        if (depth_ + 1 + depth > DEEPEST)
            fail(ND_ERROR_VALUE, "blocks can be nested at most ", DEEPEST, " deep");
    });
    child->walk([&](Block &inner, const std::string &, int depth) {
        inner.depth_ = std::max(inner.depth_, depth_ + 1 + depth);
    });
    children_.emplace_back(name, child);
    child_at_.emplace(name, children_.size() - 1);
}

BlockPtr Block::child(const std::string &path) const {
    Held held(structure);
    auto [owner, name] = const_cast<Block *>(this)->owner_of(path);
    if (owner && owner->child_at_.count(name)) return owner->children_[owner->child_at_.at(name)].second;
    fail(ND_ERROR_VALUE, "the block has no child called '", path, "'");
}

std::vector<BlockPtr> Block::children() const {
    Held held(structure);
    std::vector<BlockPtr> found;
    for (const auto &each : children_) found.push_back(each.second);
    return found;
}

// The block that all but the last part of a path leads to, or null, and that last part.
std::pair<Block *, std::string> Block::owner_of(const std::string &path) {
    size_t dot = path.find('.');
    // A graph has no children, and its own parameters have dots in their names.
    if (dot == path.npos || find(path)) return {this, path};
    auto at = child_at_.find(path.substr(0, dot));
    if (at == child_at_.end()) return {nullptr, ""};
    return children_[at->second].second->owner_of(path.substr(dot + 1));
}

NamedArrays Block::parameters() const {
    NamedArrays found;
    Held held(structure);
    walk([&](Block &block, const std::string &prefix, int) {
        for (const Parameter &each : block.parameters_)
            if (each.value) found.emplace_back(prefix + each.name, each.value);
    });
    return found;
}

void Block::assign(const NamedArrays &values, bool complete) {
    for (const auto &each : values) will_read(each.second);
    WithModes paused;
    Held held(structure);
    std::set<std::string> given;
    Arrays copies;
    for (const auto &[path, value] : values) {
        auto [owner, name] = owner_of(path);
        Parameter *found = owner ? owner->find(name) : nullptr;
        if (!found && !(owner && owner->takes_parameters() && !name.empty()))
            fail(ND_ERROR_VALUE, "the block has no parameter called '", path, "'");
        if (!is(value.dtype(), FLOATING))
            fail(ND_ERROR_TYPE, "the parameter '", path, "' must be real floating, not ", value.dtype());
        if (found && found->value && found->value.shape() != value.shape())
            fail(ND_ERROR_SHAPE, "the parameter '", path, "' is ", found->value.shape(), ", not ",
                 value.shape());
        given.insert(path);
        copies.push_back(copied(value));
    }
    if (complete)
        walk([&](Block &block, const std::string &prefix, int) {
            for (const Parameter &each : block.parameters_)
                if (!given.count(prefix + each.name))
                    fail(ND_ERROR_VALUE, "there is no value for the parameter '", prefix + each.name, "'");
        });
    for (int64_t i = 0; i < copies.size(); ++i) {
        auto [owner, name] = owner_of(values[i].first);
        if (!owner->find(name)) owner->declare(name);
        Parameter *found = owner->find(name);
        // One that exists is changed in place, since graphs and users hold it.
        if (found->value) {
            will_write(found->value);
            copy_into(found->value, copies[i]);
        } else {
            found->value = copies[i];
        }
        if (found->trainable) attach_grad(found->value);
    }
}

void Block::set_initializer(nd_initializer initializer, const std::string &name) {
    Held held(structure);
    walk([&](Block &block, const std::string &, int) { block.initializers_[name] = initializer; });
}

bool Block::is_frozen() const {
    Held held(structure);
    return frozen_;
}

void Block::freeze(bool frozen) {
    Held held(structure);
    walk([&](Block &block, const std::string &, int) { block.frozen_ = frozen; });
}

} // namespace nd
