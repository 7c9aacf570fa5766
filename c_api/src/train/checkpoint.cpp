// A checkpoint has the tensors "model.PATH" and "optimizer.PATH.PART", "progress", which is the seed, steps,
// epochs and position as int64, and "learning_rate". Its metadata names the kind of optimizer.
#include <algorithm>

#include "train/files.h"
#include "train/trainer.h"

namespace nd {
namespace {

void put(Tensors &file, const std::string &prefix, const NamedArrays &arrays) {
    for (const auto &[name, value] : arrays) file.arrays.emplace_back(prefix + name, value);
}

NamedArrays under(const Tensors &file, const std::string &prefix) {
    NamedArrays found;
    for (const auto &[name, value] : file.arrays)
        if (!name.compare(0, prefix.size(), prefix)) found.emplace_back(name.substr(prefix.size()), value);
    return found;
}

Array named(const Tensors &file, const char *name, const Dims &shape, nd_dtype dtype) {
    for (const auto &[each, value] : file.arrays)
        if (each == name && value.shape() == shape && value.dtype() == dtype) return contiguous(value);
    fail(ND_ERROR_FORMAT, "the checkpoint has no tensor '", name, "' of ", dtype, shape);
}

} // namespace
} // namespace nd

using namespace nd;

nd_status nd_trainer_save(const nd_trainer *trainer, const char *path) {
    return guard(__func__, {}, [&] {
        auto held = hold(trainer);
        Array progress = empty({4}, ND_DTYPE_INT64);
        const int64_t counts[] = {int64_t(trainer->seed), trainer->steps, trainer->epochs, trainer->position};
        std::copy_n(counts, 4, progress.data<int64_t>());
        Tensors file{{{"progress", progress}, {"learning_rate", scalar(trainer->optimizer->learning_rate())}},
                     {{"optimizer", trainer->optimizer->kind()}}};
        put(file, "model.", trainer->block->parameters());
        put(file, "optimizer.", trainer->optimizer->state());
        save_as(CHECKPOINT, required(path, "path"), std::move(file));
    });
}

nd_status nd_trainer_load(nd_trainer *trainer, const char *path) {
    return guard(__func__, {}, [&] {
        auto held = hold(trainer);
        load_as(CHECKPOINT, required(path, "path"), [&](Tensors &file) {
            if (file.metadata["optimizer"] != trainer->optimizer->kind())
                fail(ND_ERROR_VALUE, "it was trained with '", file.metadata["optimizer"],
                     "', and this trainer has '", trainer->optimizer->kind(), "'");
            Array progress = named(file, "progress", {4}, ND_DTYPE_INT64);
            const int64_t *counts = progress.data<int64_t>();
            if (std::any_of(counts + 1, counts + 4, [](int64_t count) { return uint64_t(count) >> 60; }))
                fail(ND_ERROR_FORMAT, "the checkpoint's progress is damaged");
            NamedArrays model = under(file, "model.");
            trainer->optimizer->restore(under(file, "optimizer."),
                                        float_of(named(file, "learning_rate", {}, ND_DTYPE_FLOAT64)),
                                        [&] { trainer->block->assign(model, !model.empty()); });
            trainer->seed = counts[0];
            trainer->steps = counts[1];
            trainer->epochs = counts[2];
            trainer->position = counts[3];
        });
    });
}
