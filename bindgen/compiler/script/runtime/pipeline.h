/* The handles of a bundle's C interface, their calls, and their errors. */
#ifndef PY_PIPELINE_H
#define PY_PIPELINE_H

#include "forms.h"
#include "op.h"

/* As the interface's error, and freed by `py_arena_free`. */
typedef struct py_failure {
    int kind;
    const char *type_name, *message, *file;
    int line;
} py_failure;

/* The kinds of the runtime's exceptions count from 1, in the order of PY_EXCEPTIONS. */
enum { PY_FIRST_OWN_KIND = 100, PY_MOST_THREADS = 256 };

typedef struct py_opening {
    int slot;
    py_opener *open;
} py_opening;

typedef struct py_bundle {
    const uint8_t *state; /* Null if it is in `state_file`. */
    size_t state_size;
    const char *state_file;
    const py_opening *ops;
    int op_count;
    const int *exceptions; /* The places of the program's own among its types. */
    int exception_count;
} py_bundle;

/* An entry, `supplier`, gives the argument if there is no form, or if its pointer is null. */
typedef struct py_parameter {
    const py_form *form;
    int supplier;
} py_parameter;

enum { PY_NO_SUPPLIER = -1, PY_OWN_INSTANCE = -2 };

typedef struct py_method {
    int entry;
    const py_parameter *parameters;
    const py_form *result; /* Null if it gives nothing. */
    const char *file;
    int line;
} py_method;

typedef struct py_pipeline py_pipeline;

/* `arguments` has the address of the C value of each parameter that has a form. `failure` is null, or where
 * to put a pointer to one, which is null after success. A failed call leaves zero in `result`. */
py_pipeline *py_pipeline_new(const py_bundle *bundle, const char *folder, int threads,
                             const py_method *constructor, const void *const *arguments, void *failure);
void py_pipeline_call(py_pipeline *pipeline, const py_method *method, const void *const *arguments,
                      void *result, void *failure);
void py_pipeline_free(py_pipeline *pipeline);

#endif
