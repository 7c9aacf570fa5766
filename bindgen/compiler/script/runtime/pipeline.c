#include "pipeline.h"

#include "state.h"
#include "text.h"

#include <stdio.h>
#include <stdlib.h>

struct py_pipeline {
    const py_bundle *bundle;
    py_world *world;
    py_ref instance;
};

#define KIND(name, base) KIND_##name,
enum { NO_KIND, PY_EXCEPTIONS(KIND) KINDS };
#define TYPE(name, base) &py_##name,
static const py_type *const builtins[KINDS] = {NULL, PY_EXCEPTIONS(TYPE)};

typedef struct permanent_failure {
    py_chunk chunk;
    py_failure failure;
} permanent_failure;

static const permanent_failure no_memory = {{{NULL, true}}, {KIND_MemoryError, "MemoryError", "", NULL, 0}};
static const permanent_failure no_handle = {
    {{NULL, true}}, {KIND_TypeError, "TypeError", "the handle is a null pointer", NULL, 0}};

static void report(void *place, const py_failure *failure) {
    if (place) memcpy(place, &failure, sizeof failure);
}

static int kind_of(const py_bundle *bundle, const py_type *type) {
    for (; type; type = type->base) {
        for (int at = 0; at < bundle->exception_count; at++)
            if (py_main.types[bundle->exceptions[at]] == type) return PY_FIRST_OWN_KIND + at;
        for (int kind = 1; kind < KINDS; kind++)
            if (builtins[kind] == type) return kind;
    }
    return KIND_Exception;
}

/* What C's strings cannot hold is escaped, as Python would. */
static const char *c_string(py_ref text, py_arena *arena) {
    int64_t size = PY_STR_OF(text)->size;
    uint8_t *start = py_arena_take(arena, 6 * (size_t)size + 1), *end = start;
    if (!start) return NULL;
    for (int64_t at = 0; at < size; at++) {
        uint32_t code = py_char(text, at);
        if (!code)
            end += snprintf((char *)end, 5, "\\x00");
        else if (code >> 11 == 0xD800 >> 11)
            end += snprintf((char *)end, 7, "\\u%04x", (unsigned)code & 0xFFFF);
        else
            end = py_utf8_write(end, code);
    }
    *end = 0;
    return (const char *)start;
}

/* An error that no Python code has seen is at the definition of `method`. */
static const py_failure *failure_of(py_context *cx, const py_bundle *bundle, const py_method *method) {
    py_arena arena = {0};
    py_failure *failure = py_arena_take(&arena, sizeof *failure);
    py_ref error = cx->error, file = PY_FIELD(error, PY_ERROR_FILE).o, text;
    if (!failure) return &no_memory.failure;
    cx->error = NULL;
    text = py_to_str(cx, py_of(error));
    *failure =
        (py_failure){kind_of(bundle, error->type), error->type->name, "<exception str() failed>", NULL, 0};
    if (text) failure->message = c_string(text, &arena);
    if (file)
        failure->file = c_string(file, &arena), failure->line = (int)PY_FIELD(error, PY_ERROR_LINE).i;
    else if (method)
        failure->file = method->file, failure->line = method->line;
    py_release(cx, text), py_release(cx, error);
    if (failure->message) return failure;
    py_arena_free(failure);
    return &no_memory.failure;
}

static bool is_null(const void *pointer_at) {
    const void *pointer;
    memcpy(&pointer, pointer_at, sizeof pointer);
    return !pointer;
}

static py_slot run(py_context *cx, py_ref instance, const py_method *method, const void *const *arguments) {
    const py_entry *entry = &py_main.entries[method->entry];
    py_slot slots[entry->count + 1];
    memset(slots, 0, sizeof slots);
    for (int at = 0; at < entry->count && !cx->error; at++) {
        const py_parameter *parameter = &method->parameters[at];
        const py_type *type = entry->parameters[at].type;
        const void *given = parameter->form ? *arguments++ : NULL;
        if (parameter->supplier == PY_OWN_INSTANCE)
            slots[at].o = py_retain(instance);
        else if (!given || (parameter->supplier != PY_NO_SUPPLIER && is_null(given)))
            slots[at] = py_supplied(cx, parameter->supplier, type);
        else
            slots[at] = parameter->form->take(cx, parameter->form, type, given);
    }
    return py_spend(cx, entry, slots);
}

void py_pipeline_call(py_pipeline *pipeline, const py_method *method, const void *const *arguments,
                      void *result, void *failure) {
    const py_type *type = py_main.entries[method->entry].result;
    py_context *cx = pipeline ? py_enter(pipeline->world) : NULL;
    py_arena arena = {0};
    py_slot made;
    if (!cx) return report(failure, pipeline ? &no_memory.failure : &no_handle.failure);
    made = run(cx, pipeline->instance, method, arguments);
    if (!cx->error && method->result)
        method->result->give(cx, method->result, py_view(type, made), &arena, result);
    report(failure, NULL);
    if (cx->error) {
        if (arena.first) py_arena_free(arena.first + 1);
        if (method->result) memset(result, 0, method->result->size);
        if (failure) report(failure, failure_of(cx, pipeline->bundle, method));
        PY_CLEAR(cx->error);
    }
    py_release_slot(cx, type, made);
    py_leave(cx);
}

static py_ref state_in_file(py_context *cx, const py_bundle *bundle, const char *folder) {
    size_t size = bundle->state_size, room = strlen(folder) + strlen(bundle->state_file) + 2;
    char *path = malloc(room);
    uint8_t *state = malloc(size + 1);
    FILE *file = NULL;
    py_ref globals = NULL;
    if (path) snprintf(path, room, "%s/%s", folder, bundle->state_file);
    if (!path || !state)
        py_no_memory(cx);
    else if (!(file = fopen(path, "rb")))
        py_raise(cx, &py_FileNotFoundError, "cannot open %s in the folder of the data", bundle->state_file);
    else if (fread(state, 1, size + 1, file) != size)
        py_raise(cx, &py_OSError, "%s is damaged, or is that of another bundle", bundle->state_file);
    else
        globals = py_load_state(cx, &py_main, state, (int64_t)size);
    if (file) fclose(file);
    free(path), free(state);
    return globals;
}

static void prepare(py_context *cx, py_pipeline *pipeline, const char *folder, int threads,
                    const py_method *constructor, const void *const *arguments) {
    const py_bundle *bundle = pipeline->bundle;
    py_ref globals;
    if (threads < 1 || threads > PY_MOST_THREADS) {
        py_raise(cx, &py_ValueError, "threads must be from 1 to %d, not %d", PY_MOST_THREADS, threads);
        return;
    }
    globals = bundle->state ? py_load_state(cx, &py_main, bundle->state, (int64_t)bundle->state_size)
                            : state_in_file(cx, bundle, folder);
    if (!(cx->globals = globals)) return;
    for (int at = 0; at < bundle->op_count && !cx->error; at++)
        bundle->ops[at].open(cx, (py_op *)PY_FIELD(globals, bundle->ops[at].slot).o, folder, threads);
    if (constructor && !cx->error) pipeline->instance = run(cx, NULL, constructor, arguments).o;
    /* The world keeps all that it has frozen, so it frees the instance too. */
    if (pipeline->instance) py_set_globals(cx, pipeline->instance, true);
    py_set_globals(cx, globals, !cx->error);
}

py_pipeline *py_pipeline_new(const py_bundle *bundle, const char *folder, int threads,
                             const py_method *constructor, const void *const *arguments, void *failure) {
    py_pipeline *pipeline = calloc(1, sizeof *pipeline);
    py_context *cx = pipeline && (pipeline->world = py_world_new()) ? py_enter(pipeline->world) : NULL;
    bool failed = !cx;
    report(failure, failed ? &no_memory.failure : NULL);
    if (cx) {
        pipeline->bundle = bundle;
        prepare(cx, pipeline, folder ? folder : ".", threads, constructor, arguments);
        if ((failed = cx->error != NULL) && failure) report(failure, failure_of(cx, bundle, constructor));
        py_leave(cx);
    }
    if (failed) py_pipeline_free(pipeline);
    return failed ? NULL : pipeline;
}

void py_pipeline_free(py_pipeline *pipeline) {
    if (pipeline) py_world_free(pipeline->world);
    free(pipeline);
}
