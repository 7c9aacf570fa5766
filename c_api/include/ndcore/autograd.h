/* Gradients, by reverse-mode differentiation of the real operations that a thread runs while it records. */
#ifndef NDCORE_AUTOGRAD_H
#define NDCORE_AUTOGRAD_H

#include "types.h"

/** Makes a floating-point array collect its gradient, starting from zero, and cuts it off from its past. */
ND_API nd_status nd_attach_grad(nd_array *x);

/** The sum of the gradients that backward has found since attach_grad or zero_grad. */
ND_API nd_status nd_get_grad(const nd_array *x, nd_array **out);

/** Sets the collected gradient back to zero. */
ND_API nd_status nd_zero_grad(nd_array *x);

/** Whether the array collects a gradient, or was computed from one that does while recording. */
ND_API nd_status nd_is_tracked(const nd_array *x, bool *out);

/** A view through which no gradient flows. */
ND_API nd_status nd_detach(const nd_array *x, nd_array **out);

/** Adds the gradient of the sum of `x` times `out_grad` to each array that collects one. A null `out_grad` is
 * ones. What was saved for this is then freed, unless `retain_graph` is set. */
ND_API nd_status nd_backward(const nd_array *x, const nd_array *out_grad, bool retain_graph);

/** Starts or stops recording on this thread, and returns whether it was recording. */
ND_API bool nd_autograd_set_recording(bool recording);

/** Whether this thread is recording. */
ND_API bool nd_autograd_is_recording(void);

/** Sets whether dropout and batch norm act as in training on this thread, and returns what was set before. */
ND_API bool nd_autograd_set_training(bool training);

/** Whether dropout and batch norm act as in training on this thread. */
ND_API bool nd_autograd_is_training(void);

#endif
