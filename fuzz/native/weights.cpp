// Weights: a block's parameters, a trainer's checkpoint, and a compiled model's file. Each input is all
// three.
#include <unistd.h>

#include "exchange/files.h"
#include "harness.h"

extern "C" {
int loads_mapped(const char *folder, const char *bytes, int64_t size);
int loads_portable(const char *folder, const char *bytes, int64_t size);
}

namespace nd::fuzz {
namespace {

// Its shapes are unknown until it runs or loads.
Owned<nd_block> network() {
    nd_block *layers[3], *whole;
    nd_block_dense(2, true, &layers[0]);
    nd_block_batch_norm(0.1, 1e-5, &layers[1]);
    nd_block_layer_norm(1e-5, &layers[2]);
    nd_block_sequential(layers, 3, &whole);
    for (nd_block *each : layers) nd_block_free(each);
    return {whole, nd_block_free};
}

Owned<nd_trainer> trainer_of(nd_block *block, bool adam) {
    nd_optimizer *optimizer;
    nd_trainer *trainer;
    adam ? nd_optimizer_adam(0.1, 0.9, 0.99, 1e-8, 0, &optimizer)
         : nd_optimizer_sgd(0.1, 0.9, 0, false, &optimizer);
    nd_trainer_new(block, ND_LOSS_MSE, optimizer, 1, &trainer);
    nd_optimizer_free(optimizer);
    return {trainer, nd_trainer_free};
}

bool fit(nd_trainer *trainer) {
    const Array x = counting({4, 2}, ND_DTYPE_FLOAT32);
    double loss, accuracy;
    return done(nd_trainer_fit(trainer, x.get(), x.get(), 1, 2, true, nullptr, nullptr, &loss, &accuracy));
}

void forward(nd_block *block) {
    nd_array *out;
    if (done(nd_block_forward(block, counting({4, 2}, ND_DTYPE_FLOAT32).get(), &out))) Array::adopt(out);
}

void attempt_in_bundle(const std::string &input, const char *path) {
    const std::string folder = scratch("."), link = scratch("weights.safetensors");
    static const bool linked = (unlink(link.c_str()), !symlink(path, link.c_str()));
    require(linked, "the input can be named");
    std::string other = input;
    if (!input.empty()) other[std::hash<std::string>()(input) % input.size()] ^= 16;
    for (auto loads : {loads_mapped, loads_portable}) {
        require(!loads(folder.c_str(), input.c_str(), input.size() + 1), "a short file is refused");
        if (input.empty()) continue;
        require(loads(folder.c_str(), input.data(), input.size()), "a model's own file loads");
        require(!loads(folder.c_str(), input.data(), input.size() - 1), "a long file is refused");
        require(!loads(folder.c_str(), other.data(), other.size()), "a changed file is refused");
    }
}

void attempt(const std::string &input) {
    const char *path = as_file(input);
    attempt_in_bundle(input, path);
    const auto block = network();
    if (now_and_then(input, 2)) forward(block.get());
    const auto trainer = trainer_of(block.get(), input.find("adam") != input.npos);
    const bool checkpoint = input.find("checkpoint") != input.npos && !now_and_then(input, 31);
    if (loaded(checkpoint ? nd_trainer_load(trainer.get(), path) : nd_block_load(block.get(), path))) {
        forward(block.get());
        fit(trainer.get());
    }
}

Texts seeds() {
    const std::string path = scratch("saved.safetensors");
    Texts all;
    for (bool adam : {false, true}) {
        const auto block = network();
        const auto trainer = trainer_of(block.get(), adam);
        for (int round = 0; round < 2; ++round) {
            require(!nd_trainer_save(trainer.get(), path.c_str()), "a checkpoint can be saved");
            all.push_back(read_file(path));
            require(fit(trainer.get()), "the network trains");
        }
        require(!nd_block_save(block.get(), path.c_str()), "parameters can be saved");
        all.push_back(read_file(path));
    }
    return all;
}

const Harness WEIGHTS("weights", attempt, seeds, mutated_safetensors);

} // namespace
} // namespace nd::fuzz
