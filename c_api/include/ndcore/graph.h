/* Graphs: a block's operations, recorded once and then replayed in one call. */
#ifndef NDCORE_GRAPH_H
#define NDCORE_GRAPH_H

#include "blocks.h"

/** A recorded graph. It shares the parameters of the block that it came from, and any number of threads may
 * run it. */
typedef struct nd_cached_op nd_cached_op;

/** Runs a block on examples, and records what it does. Reading a value meanwhile is an error. The first axis
 * is the batch, which may have any length later, unless `fixed_batch` is set. A block that asks for a shape
 * is run twice more, on larger batches, to see what depends on that length. */
ND_API nd_status nd_cached_op_new(const nd_block *block, const nd_array *const *examples,
                                  size_t examples_count, bool fixed_batch, nd_cached_op **out);

/** Lets go of a graph. Null is ignored. */
ND_API void nd_cached_op_free(nd_cached_op *op);

/** Runs a graph that has one input and one output. While this thread records, gradients flow through it. */
ND_API nd_status nd_cached_op_forward(const nd_cached_op *op, const nd_array *x, nd_array **out);

/** Runs a graph on all of its inputs. */
ND_API nd_status nd_cached_op_forward_all(const nd_cached_op *op, const nd_array *const *inputs,
                                          size_t inputs_count, nd_array *const **out, size_t *out_count);

/** The graph as a block with the same parameter names, to train it or to build on it. */
ND_API nd_status nd_cached_op_to_block(const nd_cached_op *op, nd_block **out);

/** The inputs, and one line for each step of a run. Operations that are fused share a line. */
ND_API nd_status nd_cached_op_summary(const nd_cached_op *op, const char **out);

/** Writes the graph and its weights as one file. It appears whole or not at all. */
ND_API nd_status nd_cached_op_save(const nd_cached_op *op, const char *path);

/** Reads what save wrote. */
ND_API nd_status nd_cached_op_load(const char *path, nd_cached_op **out);

#endif
