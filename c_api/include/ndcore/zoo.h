/* A model zoo: a folder with an index.json, and the graphs and processing data that it lists.
 *
 * The core reads the index, keeps the cache and publishes. Its caller says how to fetch a file, and how to
 * compute a SHA-256. A null `cache` means NDCORE_CACHE, or else ndcore/zoo in the user's cache folder.
 */
#ifndef NDCORE_ZOO_H
#define NDCORE_ZOO_H

#include "graph.h"

/** A graph with a name, and what is needed to prepare its input and to read its output. */
typedef struct nd_model nd_model;

/** The models that a zoo lists. */
typedef struct nd_catalog nd_catalog;

/** Copies the zoo's file at a relative `path`, which needs no escaping in a URL, to `destination`. It may
 * stop after `most_bytes`. Any result but zero is a failure. */
typedef int (*nd_fetch)(void *context, const char *path, const char *destination, int64_t most_bytes);

/** Stores the SHA-256 of a file. Any result but zero is a failure. */
typedef int (*nd_digest)(void *context, const char *file, uint8_t sha256[32]);

/** A model. Its name, version and task are made of ASCII letters, digits, ".", "-" and "_". `labels` name its
 * classes. `mean` and `std` have one number, or one for each channel. Each list may be empty. */
ND_API nd_status nd_model_new(const char *name, const char *version, const char *task,
                              const nd_cached_op *graph, const char *const *labels, size_t labels_count,
                              const double *mean, size_t mean_count, const double *std, size_t std_count,
                              nd_model **out);

/** Frees a model. Null is ignored. */
ND_API void nd_model_free(nd_model *model);

/** The model's name. */
ND_API nd_status nd_model_name(const nd_model *model, const char **out);

/** The model's version. */
ND_API nd_status nd_model_version(const nd_model *model, const char **out);

/** What the model is for, such as "image-classification". */
ND_API nd_status nd_model_task(const nd_model *model, const char **out);

/** The names of the classes. */
ND_API nd_status nd_model_labels(const nd_model *model, const char *const **out, size_t *out_count);

/** What normalize subtracts, and what it then divides by. */
ND_API nd_status nd_model_normalization(const nd_model *model, const double **mean, size_t *mean_count,
                                        const double **std, size_t *std_count);

/** The graph. */
ND_API nd_status nd_model_graph(const nd_model *model, nd_cached_op **out);

/** A batch, less the mean and divided by the standard deviation. Axis 1 is the channel. */
ND_API nd_status nd_model_normalize(const nd_model *model, const nd_array *x, nd_array **out);

/** Runs the graph for inference, even on a thread that is recording or training. */
ND_API nd_status nd_model_predict(const nd_model *model, const nd_array *const *inputs, size_t inputs_count,
                                  nd_array *const **out, size_t *out_count);

/** Adds the model to the zoo in a folder, which is made if need be. A version that is there is never
 * replaced. */
ND_API nd_status nd_model_publish_with(const nd_model *model, const char *folder, nd_digest digest,
                                       void *context);

/** Fetches and reads a zoo's index. `location` is only for messages. */
ND_API nd_status nd_catalog_new(const char *location, nd_fetch fetch, void *context, const char *cache,
                                nd_catalog **out);

/** Frees a catalog. Null is ignored. */
ND_API void nd_catalog_free(nd_catalog *catalog);

/** The models that match, by name and then from the highest version down. Null matches anything. */
ND_API nd_status nd_catalog_find(const nd_catalog *catalog, const char *name, const char *version,
                                 const char *task, const char *const **names, size_t *names_count,
                                 const char *const **versions, size_t *versions_count,
                                 const char *const **tasks, size_t *tasks_count);

/** Loads the highest version of the one model that matches. Its files are checked each time, and fetched if
 * the cache has no sound copy. */
ND_API nd_status nd_catalog_load(const nd_catalog *catalog, nd_fetch fetch, nd_digest digest, void *context,
                                 const char *name, const char *version, const char *task, nd_model **out);

#endif
