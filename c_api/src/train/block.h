// Blocks: a tree of computations and their parameters.
#pragma once

#include <map>
#include <memory>
#include <vector>

#include "base/boundary.h"
#include "base/op.h"
#include "ndcore/blocks.h"

namespace nd {

class Block;
using BlockPtr = std::shared_ptr<Block>;
using NamedArrays = std::vector<std::pair<std::string, Array>>;

class Block {
public:
    // How many blocks one can hold, and how deeply.
    static constexpr int MOST = 1 << 20, DEEPEST = 64;

    virtual ~Block() = default;

    Arrays forward_all(const Arrays &inputs);
    Array forward(const Array &x);

    // The block's own parameter, which is made if need be. Fails if it has another shape.
    Array parameter(const std::string &name, const Dims &shape, nd_dtype dtype, nd_initializer initializer);
    void add_child(const std::string &name, const BlockPtr &child);
    BlockPtr child(const std::string &path) const;
    std::vector<BlockPtr> children() const;

    // Those that have been made, by path, of this block and all inside it.
    NamedArrays parameters() const;
    // Sets all of these or none. With `complete`, there must be a value for every parameter.
    void assign(const NamedArrays &values, bool complete);
    void set_initializer(nd_initializer initializer, const std::string &name);
    void freeze(bool frozen);

    // Whether its children and parameters are the user's to choose.
    virtual bool takes_children() const { return false; }
    virtual bool takes_parameters() const { return false; }

protected:
    virtual Arrays run(const Arrays &inputs) = 0;
    bool is_frozen() const;
    // Names a parameter before its shape is known, so that it can be loaded. After the constructor, it needs
    // the lock.
    void declare(const std::string &name, bool trainable = true, const Array &value = {});

private:
    struct Parameter {
        std::string name;
        Array value;
        bool trainable;
    };

    // These need the lock on all blocks' structure.
    Parameter *find(const std::string &name);
    std::pair<Block *, std::string> owner_of(const std::string &path);
    void walk(Fn<void(Block &, const std::string &prefix, int depth)> visit) const;

    std::vector<Parameter> parameters_;
    std::vector<std::pair<std::string, BlockPtr>> children_;
    // Where each name is in those two.
    std::map<std::string, size_t> parameter_at_, child_at_;
    std::map<std::string, nd_initializer> initializers_;
    bool frozen_ = false;
    // The most blocks that lie above this one.
    int depth_ = 0;
};

// The only item of a block's inputs or outputs.
const Array &only(const Arrays &arrays, const char *what);
// The type of the parameters that are made for this input.
nd_dtype parameter_type(const Array &x);
Array initial_values(nd_initializer initializer, const Dims &shape, nd_dtype dtype);

const BlockPtr &block_from(const nd_block *block);
nd_status give_block(const char *name, nd_block **out, Fn<BlockPtr()> make);

} // namespace nd

struct nd_block {
    nd::BlockPtr self;
};
