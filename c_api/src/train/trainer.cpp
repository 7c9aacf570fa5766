// The training loop.
#include "train/trainer.h"

#include <cmath>

#include "arrange/arrange.h"
#include "autograd/autograd.h"
#include "math/math.h"
#include "nn/nn.h"
#include "random/random.h"

namespace nd {
namespace {

// Means over batches, weighted by their sizes.
class Metrics {
public:
    void add(int64_t samples, double loss, double accuracy) {
        samples_ += samples;
        loss_ += loss * samples;
        accuracy_ += accuracy * samples;
    }
    double loss() const { return loss_ / samples_; }
    double accuracy() const { return accuracy_ / samples_; }

private:
    double samples_ = 0, loss_ = 0, accuracy_ = 0;
};

Array loss_of(nd_loss loss, const Array &prediction, const Array &target) {
    switch (loss) {
    case ND_LOSS_CROSS_ENTROPY: return cross_entropy(prediction, target);
    case ND_LOSS_BINARY_CROSS_ENTROPY: return binary_cross_entropy(prediction, target);
    case ND_LOSS_MSE: return mse_loss(prediction, target);
    case ND_LOSS_L1: return l1_loss(prediction, target);
    default: return huber_loss(prediction, target, 1);
    }
}

double accuracy_of(nd_loss loss, const Array &prediction, const Array &target) {
    if (loss == ND_LOSS_CROSS_ENTROPY) return accuracy(prediction, target);
    if (loss != ND_LOSS_BINARY_CROSS_ENTROPY) return NAN;
    return float_of(count_nonzero(equal(greater(prediction, scalar(0)), greater(target, scalar(0.5))))) /
           target.size();
}

int64_t samples_in(const Array &x, const Array &y, int64_t batch_size) {
    if (modes().tracer) fail(ND_ERROR_STATE, "a trainer cannot be part of a graph");
    if (!x.ndim() || !y.ndim() || !x.length(0) || x.length(0) != y.length(0))
        fail(ND_ERROR_SHAPE,
             "`x` and `y` must have the same number of samples along their first axis, and at least one");
    if (batch_size < 1) fail(ND_ERROR_VALUE, "`batch_size` must be at least 1, not ", batch_size);
    return x.length(0);
}

// Takes one step. Gives the loss, and the prediction that it came from.
std::pair<double, Array> train(nd_trainer &trainer, const Array &x, const Array &y) {
    WithSeed seeded(trainer.seed, 2 * trainer.steps);
    WithModes recording({true, true, nullptr});
    Array prediction = trainer.block->forward(x), loss = loss_of(trainer.loss, prediction, y);
    backward(loss, {}, false);
    trainer.optimizer->step(trainer.block->parameters());
    ++trainer.steps;
    return {float_of(loss), prediction};
}

// Trains on what is left of the present epoch, and says whether to go on.
bool finish_epoch(nd_trainer &trainer, const Array &x, const Array &y, int64_t batch_size, bool shuffle,
                  Metrics &metrics, Fn<bool(int64_t epoch, int64_t batch, int64_t batches)> report) {
    const int64_t samples = x.length(0), epoch = trainer.epochs;
    Array order;
    if (shuffle) {
        WithSeed seeded(trainer.seed, 2 * epoch + 1);
        order = permutation(samples);
    }
    while (trainer.epochs == epoch) {
        if (trainer.position >= samples) trainer.position = 0;
        int64_t first = trainer.position, last = first + std::min(batch_size, samples - first);
        auto batch = [&](const Array &all) {
            return order ? take(all, slice(order, 0, first, last), 0) : slice(all, 0, first, last);
        };
        Array target = batch(y);
        auto [loss, prediction] = train(trainer, batch(x), target);
        metrics.add(last - first, loss, accuracy_of(trainer.loss, prediction, target));
        trainer.position = last % samples;
        trainer.epochs += last == samples;
        if (!report(epoch + 1, (last - 1) / batch_size + 1, (samples - 1) / batch_size + 1)) return false;
    }
    return true;
}

} // namespace

std::unique_lock<std::recursive_mutex> hold(const nd_trainer *trainer) {
    std::unique_lock<std::recursive_mutex> held(required(trainer, "trainer")->lock, std::try_to_lock);
    if (!held) fail(ND_ERROR_STATE, "another thread is using the trainer");
    return held;
}

} // namespace nd

using namespace nd;

nd_status nd_trainer_new(nd_block *block, nd_loss loss, nd_optimizer *optimizer, uint64_t seed,
                         nd_trainer **out) {
    return answer(__func__, {}, out, [&] {
        choice_from(loss, ND_LOSS_HUBER, "loss");
        return new nd_trainer{
            block_from(block), loss, required(optimizer, "optimizer")->self, seed, 0, 0, 0, {}};
    });
}

void nd_trainer_free(nd_trainer *trainer) { delete trainer; }

nd_status nd_trainer_train_batch(nd_trainer *trainer, const nd_array *x, const nd_array *y, double *loss) {
    return answer(__func__, {x, y}, loss, [&] {
        auto held = hold(trainer);
        samples_in(x, y, 1);
        return train(*trainer, x, y).first;
    });
}

nd_status nd_trainer_fit(nd_trainer *trainer, const nd_array *x, const nd_array *y, int64_t epochs,
                         int64_t batch_size, bool shuffle, nd_progress progress, void *context, double *loss,
                         double *accuracy) {
    return guard(__func__, {x, y}, [&] {
        require_outputs({loss, accuracy});
        auto held = hold(trainer);
        samples_in(x, y, batch_size);
        if (epochs < 1) fail(ND_ERROR_VALUE, "`epochs` must be at least 1, not ", epochs);
        WithModes paused;
        Metrics metrics;
        auto report = [&](int64_t epoch, int64_t batch, int64_t batches) {
            return !progress || progress(context, epoch, batch, batches, metrics.loss(), metrics.accuracy());
        };
        do metrics = {};
        while (finish_epoch(*trainer, x, y, batch_size, shuffle, metrics, report) && --epochs);
        *loss = metrics.loss();
        *accuracy = metrics.accuracy();
    });
}

nd_status nd_trainer_evaluate(nd_trainer *trainer, const nd_array *x, const nd_array *y, int64_t batch_size,
                              double *loss, double *accuracy) {
    return guard(__func__, {x, y}, [&] {
        require_outputs({loss, accuracy});
        auto held = hold(trainer);
        int64_t samples = samples_in(x, y, batch_size);
        WithSeed seeded(trainer->seed, 2 * trainer->steps);
        WithModes paused;
        Metrics metrics;
        for (int64_t first = 0, last; first < samples; first = last) {
            last = first + std::min(batch_size, samples - first);
            Array prediction = trainer->block->forward(slice(x, 0, first, last)),
                  target = slice(y, 0, first, last);
            double value = float_of(loss_of(trainer->loss, prediction, target));
            metrics.add(last - first, value, accuracy_of(trainer->loss, prediction, target));
        }
        *loss = metrics.loss();
        *accuracy = metrics.accuracy();
    });
}

nd_status nd_trainer_epochs(const nd_trainer *trainer, int64_t *out) {
    return answer(__func__, {}, out, [&] { return hold(trainer), trainer->epochs; });
}

nd_status nd_trainer_steps(const nd_trainer *trainer, int64_t *out) {
    return answer(__func__, {}, out, [&] { return hold(trainer), trainer->steps; });
}
