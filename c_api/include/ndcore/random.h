/* Random numbers. A seed gives the same ones with any number of threads. A null `generator` is the calling
 * thread's own. */
#ifndef NDCORE_RANDOM_H
#define NDCORE_RANDOM_H

#include "types.h"

/** A stream of random numbers. */
typedef struct nd_generator nd_generator;

/** A stream that starts from a seed. */
ND_API nd_status nd_generator_new(uint64_t seed, nd_generator **out);

/** Frees a generator. Null is ignored. */
ND_API void nd_generator_free(nd_generator *generator);

/** Restarts this thread's own stream from a seed. Until then it has an unpredictable one. */
ND_API nd_status nd_random_seed(uint64_t seed);

/** Numbers spread evenly from `low` up to but not including `high`. */
ND_API nd_status nd_random_uniform(const int64_t *shape, size_t shape_count, double low, double high,
                                   nd_dtype dtype, nd_generator *generator, nd_array **out);

/** Normally distributed numbers. */
ND_API nd_status nd_random_normal(const int64_t *shape, size_t shape_count, double mean, double std,
                                  nd_dtype dtype, nd_generator *generator, nd_array **out);

/** Integers from `low` up to but not including `high`, each as likely. */
ND_API nd_status nd_random_integers(const int64_t *shape, size_t shape_count, int64_t low, int64_t high,
                                    nd_dtype dtype, nd_generator *generator, nd_array **out);

/** The integers below `n`, shuffled. */
ND_API nd_status nd_random_permutation(int64_t n, nd_generator *generator, nd_array **out);

#endif
