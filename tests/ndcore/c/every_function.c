/* Holds every function of the table to the rules at the top of ndcore.h.
 *
 *     every_function failures|threads [NAME]
 *
 * Each function is tried in a process of its own, so that one run finds all that crash or hang. One that no
 * arguments satisfied is named on standard output.
 */
#define _POSIX_C_SOURCE 200809L
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "check.h"
#include "table.h"

enum { MILD_ROUNDS = 2000, THOROUGH_ROUNDS = 6, WILD_ROUNDS = 400, SECONDS = 120, LIMIT = 16 << 20 };

static uint64_t seed;
static char doing[200];

static void require(bool condition, const Call *call, const char *fault) {
    if (condition) return;
    fprintf(stderr, "%s, seed %d, %s: %s (%s)\n", call->function->name, (int)seed, doing, fault,
            nd_last_error());
    _Exit(1);
}

/* A block keeps the parameters that it has made, until it is freed. */
static bool may_keep(const Call *call) {
    for (int i = 0; i < call->held_count; ++i)
        if (among(call->held[i].type->name, " nd_block nd_trainer ")) return true;
    return false;
}

static uint64_t digest_of_arguments(const Call *call) {
    uint64_t sum = 0;
    for (int i = 0; i < call->held_count; ++i)
        if (call->held[i].type == &nd_array_type) sum = sum * 31 + digest(call->held[i].handle);
    return sum;
}

/* Makes the call with `room` bytes to allocate. A failure must have changed nothing, and must explain itself.
 */
static nd_status checked(Call *call, int64_t room) {
    Value cells[MOST_PARAMETERS][MOST_ITEMS];
    memcpy(cells, call->cells, sizeof cells);
    const uint64_t elements = digest_of_arguments(call);
    const int64_t memory = nd_memory_in_use();
    nd_set_threads(0); /* Leaves another function's message. */
    OK(nd_set_memory_limit(memory + room));
    nd_autograd_set_recording(call->records);
    const nd_status status = call->function->call(call->values);
    require(nd_autograd_set_recording(false) == call->records, call, "it changed whether the thread records");
    OK(nd_set_memory_limit(0));
    if (status == ND_OK) return status;
    const char *name = call->function->name + strlen("nd_"), *message = nd_last_error();
    require(status > ND_OK && status < ND_ERROR_INTERNAL && status == nd_last_status(), call,
            "a wrong status");
    require(!strncmp(message, name, strlen(name)) && strspn(message + strlen(name), "(:"), call,
            "the message does not name the function");
    require(!memcmp(cells, call->cells, sizeof cells), call, "it failed, but wrote to an output");
    require(nd_memory_in_use() == memory || may_keep(call), call, "it failed, but kept memory");
    require(digest_of_arguments(call) == elements, call, "it failed, but changed an array");
    return status;
}

static nd_array *result_at(const Call *call, int i) {
    const Parameter *parameter = &call->function->parameters[i];
    return parameter->kind == OUT_HANDLE && parameter->handle == &nd_array_type ? call->cells[i]->pointer
                                                                                : NULL;
}

/* Reads each result, and works out its gradient. */
static void use_results(const Call *call) {
    for (int i = 0; i < call->function->count; ++i) {
        if (!result_at(call, i)) continue;
        digest(result_at(call, i));
        OK(nd_set_memory_limit(nd_memory_in_use() + LIMIT));
        require(nd_backward(result_at(call, i), NULL, true) != ND_ERROR_INTERNAL, call,
                "its gradient is faulty");
        OK(nd_set_memory_limit(0));
    }
}

static nd_status attempt(const Function *function, Temper temper, int64_t room) {
    Call call;
    const int64_t memory = nd_memory_in_use();
    snprintf(doing, sizeof doing, "%s arguments and %d bytes", temper == WILD ? "wild" : "mild", (int)room);
    prepare(&call, function, seed, temper);
    const nd_status status = checked(&call, room);
    if (status == ND_OK) use_results(&call);
    finish(&call, status);
    require(nd_memory_in_use() == memory, &call, "memory is still in use after all was freed");
    return status;
}

/* Makes one argument wrong in the given way, and says how, unless that way does not apply to it. */
static const char *spoil(const Parameter *parameter, Value *value, Value *cell, int way) {
    const Kind kind = parameter->kind;
    const bool list = kind >= INTEGERS && kind < COUNT,
               axis = among(parameter->name, " axis start_axis axes ");
    const int64_t bad_axes[] = {ND_MAX_RANK + 1, INT64_MIN, INT64_MAX};
    if (kind == ENUM)
        return value->integer = (int64_t[]){parameter->last + 1, -2, INT32_MAX}[way], "no such value";
    if (axis && kind == INTEGER) return value->integer = bad_axes[way], "no such axis";
    if (axis && kind == ONE_INTEGER)
        return value->pointer = cell, cell->integer = bad_axes[way], "no such axis";
    if (list && way == 0) return value->pointer = NULL, value[1].integer = 2, "a null list";
    if (list && way == 1) return value->pointer = cell, value[1].integer = -1, "a length of SIZE_MAX";
    if (kind == INTEGERS && (axis || among(parameter->name, " shape "))) {
        cell[0].integer = cell[1].integer = INT64_C(1) << 40;
        return value->pointer = cell, value[1].integer = 2, "huge numbers";
    }
    if ((kind == TEXTS || kind == HANDLES) && value[1].integer) return cell->pointer = NULL, "a null item";
    const bool pointer = kind == TEXT || kind == HANDLE || kind == CALLBACK || kind >= OUT;
    return pointer && !parameter->nullable && way == 0 ? (value->pointer = NULL, "null") : NULL;
}

/* Given a seed whose call succeeds: spoils each argument in turn, and then each allocation. */
static void be_thorough(const Function *function) {
    for (int i = 0; i < function->count * 3; ++i) {
        Call call;
        prepare(&call, function, seed, MILD);
        const Parameter *parameter = &function->parameters[i / 3];
        const char *how = spoil(parameter, &call.values[i / 3], call.cells[i / 3], i % 3);
        if (how) {
            snprintf(doing, sizeof doing, "%s for `%s`", how, parameter->name);
            require(checked(&call, LIMIT) != ND_OK, &call, "it succeeded");
        }
        finish(&call, ND_ERROR_VALUE);
    }
    for (int64_t room = 1; room < LIMIT; room += room / 4 + 16) {
        const nd_status status = attempt(function, MILD, room);
        if (status == ND_OK) break;
        require(status == ND_ERROR_MEMORY, &(Call){.function = function},
                "the status is not ND_ERROR_MEMORY");
    }
}

static bool test_failures(const Function *function) {
    int successes = 0;
    for (seed = 0; seed < MILD_ROUNDS && successes < THOROUGH_ROUNDS; ++seed)
        if (attempt(function, MILD, LIMIT) == ND_OK) ++successes, be_thorough(function);
    for (seed = 0; seed < WILD_ROUNDS; ++seed) attempt(function, WILD, LIMIT);
    return successes;
}

/* Of the results, the arguments afterwards and their gradients. Zero if the call fails. */
static uint64_t outcome(const Function *function, int threads) {
    Call call;
    OK(nd_set_threads(threads));
    prepare(&call, function, seed, LARGE);
    const nd_status status = checked(&call, 4 * LIMIT);
    uint64_t sum = 0;
    if (status == ND_OK) {
        use_results(&call);
        sum = digest_of_arguments(&call) | 1;
        for (int i = 0; i < function->count; ++i)
            sum += result_at(&call, i) ? digest(result_at(&call, i)) : 0;
        for (int i = 0; i < call.held_count; ++i) {
            nd_array *grad;
            if (call.held[i].type != &nd_array_type || nd_get_grad(call.held[i].handle, &grad)) continue;
            sum += digest(grad);
            nd_array_free(grad);
        }
    }
    finish(&call, status);
    return sum;
}

static bool test_threads(const Function *function) {
    int successes = 0;
    strcpy(doing, "large arguments");
    for (seed = 0; seed < 12 && successes < 4 && !among(function->name, " nd_empty nd_empty_like "); ++seed) {
        const uint64_t alone = outcome(function, 1);
        successes += alone != 0;
        require(!alone || alone == outcome(function, 3), &(Call){.function = function},
                "its results differ between 1 and 3 threads");
    }
    return successes;
}

/* What a function that loads finds, whatever an earlier one saved. */
static void write_files(const Function *function) {
    for (int i = 0; i < function->count; ++i) {
        if (strcmp(function->parameters[i].name, "path")) continue;
        nd_array *x;
        OK(nd_ones((int64_t[]){2, 3}, 2, ND_DTYPE_FLOAT32, ND_DEVICE_CPU, &x));
        OK(nd_save("array.npy", x));
        OK(nd_save_safetensors("arrays.safetensors", (const char *[]){"a", "b"}, 2,
                               (const nd_array *[]){x, x}, 2));
        nd_array_free(x);
    }
}

int main(int count, char **words) {
    CHECK(count > 1);
    int faults = 0;
    for (const Function *function = FUNCTIONS; function < FUNCTIONS + FUNCTION_COUNT; ++function) {
        if (count > 2 && strcmp(words[2], function->name)) continue;
        if (!fork()) {
            alarm(SECONDS);
            write_files(function);
            if (!(strcmp(words[1], "threads") ? test_failures : test_threads)(function)) puts(function->name);
            return 0;
        }
        int status;
        CHECK(wait(&status) > 0);
        if (WIFSIGNALED(status))
            fprintf(stderr, "%s ended with signal %d\n", function->name, WTERMSIG(status));
        if (status) ++faults, fprintf(stderr, "FAILED: %s\n", function->name);
    }
    return faults != 0;
}
