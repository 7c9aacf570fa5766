// What the C interface does with any block.
#include <cmath>

#include "autograd/autograd.h"
#include "random/random.h"
#include "train/block.h"
#include "train/files.h"

namespace nd {

Array initial_values(nd_initializer initializer, const Dims &shape, nd_dtype dtype) {
    int64_t count = std::max<int64_t>(count_of(shape), 1);
    auto without = [&](int64_t axis) {
        return double(count) / (axis < shape.size() && count > 1 ? shape[axis] : 1);
    };
    double fan_in = shape.size() > 1 ? without(0) : count, fan_out = without(1);
    auto within = [&](double bound) { return uniform(shape, -bound, bound, dtype); };
    switch (choice_from(initializer, ND_INITIALIZER_HE, "initializer")) {
    case ND_INITIALIZER_ZEROS: return zeros(shape, dtype);
    case ND_INITIALIZER_ONES: return full(shape, 1, dtype);
    case ND_INITIALIZER_NORMAL: return normal(shape, 0, 1, dtype);
    case ND_INITIALIZER_XAVIER: return within(std::sqrt(6 / (fan_in + fan_out)));
    case ND_INITIALIZER_HE: return normal(shape, 0, std::sqrt(2 / fan_in), dtype);
    default: return within(1 / std::sqrt(fan_in));
    }
}

const BlockPtr &block_from(const nd_block *block) { return required(block, "block")->self; }

nd_status give_block(const char *name, nd_block **out, Fn<BlockPtr()> make) {
    return answer(name, {}, out, [&] { return new nd_block{make()}; });
}

} // namespace nd

using namespace nd;

void nd_block_free(nd_block *block) { delete block; }

nd_status nd_block_add_child(nd_block *block, const char *name, const nd_block *child) {
    return guard(__func__, {}, [&] {
        if (!block_from(block)->takes_children())
            fail(ND_ERROR_VALUE, "only a custom or a sequential block takes children");
        block->self->add_child(required(name, "name"), required(child, "child")->self);
    });
}

nd_status nd_block_child(const nd_block *block, const char *name, nd_block **out) {
    return give_block(__func__, out, [&] { return block_from(block)->child(required(name, "name")); });
}

nd_status nd_block_forward(const nd_block *block, const nd_array *x, nd_array **out) {
    return give(__func__, {x}, out, [&] { return block_from(block)->forward(required(x, "x")); });
}

nd_status nd_block_forward_all(const nd_block *block, const nd_array *const *inputs, size_t inputs_count,
                               nd_array *const **out, size_t *out_count) {
    // The list may be one that this thread was lent, which a custom block's own calls would overwrite.
    Arrays given;
    if (nd_status status = guard(__func__, {}, [&] { given = arrays_from(inputs, inputs_count); }))
        return status;
    auto at = [&](int64_t i) { return i < given.size() ? given[i].get() : nullptr; };
    return give_list(__func__, {at(0), at(1), at(2)}, out, out_count,
                     [&] { return block_from(block)->forward_all(given); });
}

nd_status nd_block_parameter_names(const nd_block *block, const char *const **out, size_t *out_count) {
    return guard(__func__, {}, [&] {
        require_outputs({out, out_count});
        std::vector<std::string> names;
        for (const auto &each : block_from(block)->parameters()) names.push_back(each.first);
        *out = lend_texts(names);
        *out_count = names.size();
    });
}

nd_status nd_block_parameter(const nd_block *block, const char *name, nd_array **out) {
    return give(__func__, {}, out, [&] {
        required(name, "name");
        for (const auto &[path, value] : block_from(block)->parameters())
            if (path == name) return value;
        fail(ND_ERROR_VALUE, "the block has no parameter called '", name,
             "': they are made when it first runs");
    });
}

nd_status nd_block_set_parameter(nd_block *block, const char *name, const nd_array *value) {
    return guard(__func__, {value}, [&] {
        block_from(block)->assign({{required(name, "name"), required(value, "value")}}, false);
    });
}

nd_status nd_block_set_initializer(nd_block *block, nd_initializer initializer, const char *name) {
    return guard(__func__, {}, [&] {
        choice_from(initializer, ND_INITIALIZER_HE, "initializer");
        block_from(block)->set_initializer(initializer, required(name, "name"));
    });
}

nd_status nd_block_freeze(nd_block *block, bool frozen) {
    return guard(__func__, {}, [&] { block_from(block)->freeze(frozen); });
}

nd_status nd_block_zero_grad(nd_block *block) {
    return guard(__func__, {}, [&] {
        for (const auto &each : block_from(block)->parameters())
            if (is_leaf(each.second)) take_grad(each.second);
    });
}

nd_status nd_block_save(const nd_block *block, const char *path) {
    return guard(__func__, {}, [&] {
        Tensors file{block_from(block)->parameters(), {}};
        if (file.arrays.empty())
            fail(ND_ERROR_STATE, "the block has no parameters: they are made when it first runs");
        save_as(PARAMETERS, required(path, "path"), std::move(file));
    });
}

nd_status nd_block_load(nd_block *block, const char *path) {
    return guard(__func__, {}, [&] {
        load_as(PARAMETERS, required(path, "path"), [&](Tensors &file) {
            // PyTorch's batch norm also stores a count, which nothing here uses.
            NamedArrays wanted;
            for (const auto &each : file.arrays)
                if (each.first.substr(each.first.rfind('.') + 1) != "num_batches_tracked")
                    wanted.push_back(each);
            block_from(block)->assign(wanted, true);
        });
    });
}
