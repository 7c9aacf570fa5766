/* Optimizers, which follow PyTorch's formulas, and a training loop. */
#ifndef NDCORE_TRAINING_H
#define NDCORE_TRAINING_H

#include "blocks.h"

/** A rule for changing parameters by their gradients, and what it remembers of each, by name. */
typedef struct nd_optimizer nd_optimizer;

/** A block, a loss, an optimizer, and how far training has come. One thread at a time may use it. */
typedef struct nd_trainer nd_trainer;

/** What training makes small: the function of that name among those of neural networks. */
typedef enum nd_loss {
    ND_LOSS_CROSS_ENTROPY = 0,
    ND_LOSS_BINARY_CROSS_ENTROPY = 1,
    ND_LOSS_MSE = 2,
    ND_LOSS_L1 = 3,
    /** With a delta of one. */
    ND_LOSS_HUBER = 4
} nd_loss;

/** Stochastic gradient descent. */
ND_API nd_status nd_optimizer_sgd(double learning_rate, double momentum, double weight_decay, bool nesterov,
                                  nd_optimizer **out);

/** Adam, whose weight decay is added to the gradient. */
ND_API nd_status nd_optimizer_adam(double learning_rate, double beta1, double beta2, double eps,
                                   double weight_decay, nd_optimizer **out);

/** Adam with weight decay that shrinks the parameters directly. */
ND_API nd_status nd_optimizer_adamw(double learning_rate, double beta1, double beta2, double eps,
                                    double weight_decay, nd_optimizer **out);

/** Lets go of an optimizer. It lives on inside any trainer that holds it. Null is ignored. */
ND_API void nd_optimizer_free(nd_optimizer *optimizer);

/** The learning rate. */
ND_API nd_status nd_optimizer_learning_rate(const nd_optimizer *optimizer, double *out);

/** Changes the learning rate for later steps. */
ND_API nd_status nd_optimizer_set_learning_rate(nd_optimizer *optimizer, double learning_rate);

/** Changes each of a block's parameters that has a gradient, and sets that back to zero. */
ND_API nd_status nd_optimizer_step(nd_optimizer *optimizer, nd_block *block);

/** The same for one array that collects its gradient. */
ND_API nd_status nd_optimizer_update(nd_optimizer *optimizer, const char *name, nd_array *x);

/** A trainer. `seed` settles the parameters that it makes, the order of the samples, and dropout. */
ND_API nd_status nd_trainer_new(nd_block *block, nd_loss loss, nd_optimizer *optimizer, uint64_t seed,
                                nd_trainer **out);

/** Frees a trainer. Null is ignored. */
ND_API void nd_trainer_free(nd_trainer *trainer);

/** Takes one step on a batch, and gives its loss before the step. */
ND_API nd_status nd_trainer_train_batch(nd_trainer *trainer, const nd_array *x, const nd_array *y,
                                        double *loss);

/** Told, after each batch, of the epoch and the batch, both from 1, and of the epoch's metrics so far. It
 * returns whether to go on. */
typedef bool (*nd_progress)(void *context, int64_t epoch, int64_t batch, int64_t batches, double loss,
                            double accuracy);

/** Trains on the samples along the first axis for `epochs` more epochs, of which one that was stopped is the
 * first. It gives the last one's metrics. Accuracy is NaN unless the loss is a cross-entropy. `progress` may
 * be null. */
ND_API nd_status nd_trainer_fit(nd_trainer *trainer, const nd_array *x, const nd_array *y, int64_t epochs,
                                int64_t batch_size, bool shuffle, nd_progress progress, void *context,
                                double *loss, double *accuracy);

/** The metrics on some samples, with no training. */
ND_API nd_status nd_trainer_evaluate(nd_trainer *trainer, const nd_array *x, const nd_array *y,
                                     int64_t batch_size, double *loss, double *accuracy);

/** How many epochs have been finished. */
ND_API nd_status nd_trainer_epochs(const nd_trainer *trainer, int64_t *out);

/** How many batches have been trained on. */
ND_API nd_status nd_trainer_steps(const nd_trainer *trainer, int64_t *out);

/** Writes the parameters, the optimizer's state and the progress as a safetensors file. It appears whole or
 * not at all. */
ND_API nd_status nd_trainer_save(const nd_trainer *trainer, const char *path);

/** Reads what save wrote, so that training goes on as if it had never stopped. A failure changes nothing. */
ND_API nd_status nd_trainer_load(nd_trainer *trainer, const char *path);

#endif
