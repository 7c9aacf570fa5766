/* Seeded arguments for any function, chosen by each parameter's type and name. */
#include <math.h>
#include <string.h>
#include <unistd.h>

#include "check.h"
#include "table.h"

#define ONE_OF(call, items) (items)[below(call, COUNT_OF(items))]

/* Texts that mean something to a parameter. Any other is given those of "name". */
static const struct {
    const char *parameter, *texts[12];
} WORDS[] = {
    {"name", {"weight", "bias", "a", "b"}},
    {"path", {"array.npy", "arrays.safetensors"}},
    {"ord", {"fro", "nuc", "1", "-1", "2", "-2", "inf", "-inf"}},
    {"kind", {"bool", "integral", "numeric", "real floating"}},
    {"index",
     {"...", "0", "::-1", "-1, ..., None", "{}", ":, {}", "{}, {}", "1:, ::2", "{}, None, 0",
      "-9223372036854775808::9223372036854775807", "::-9223372036854775808"}},
};
static const char *const ODD_TEXTS[] = {"",     ".", "missing/file", "\xff\xfe",
                                        "%s%n", "{", ":::,,",        "99999999999999999999"};

uint64_t below(Call *call, uint64_t count) {
    call->state = call->state * 6364136223846793005u + 1442695040888963407u;
    return (call->state >> 33) % count;
}

bool among(const char *word, const char *words) {
    char spaced[80];
    snprintf(spaced, sizeof spaced, " %s ", word);
    return strstr(words, spaced);
}

static bool is_odd(Call *call) { return call->temper == WILD && below(call, 3) == 0; }

static int64_t any_integer(Call *call) {
    static const int64_t MILD_ONES[] = {0, 0, 1, 1, 1, -1, 2, 3};
    static const int64_t ODD[] = {INT64_MIN,
                                  INT64_MIN + 1,
                                  INT64_MAX,
                                  INT64_MAX / 2 + 1,
                                  INT64_C(1) << 32,
                                  INT32_MAX,
                                  -INT64_C(1) * INT32_MAX - 2,
                                  -2,
                                  -3,
                                  64,
                                  65};
    return is_odd(call) ? ONE_OF(call, ODD) : ONE_OF(call, MILD_ONES);
}

static double any_real(Call *call) {
    static const double MILD_ONES[] = {0, 0.25, 0.5, 1, 2};
    static const double ODD[] = {NAN, INFINITY, -INFINITY, -1, 1e308, -1e308, 5e-324};
    return is_odd(call) ? ONE_OF(call, ODD) : ONE_OF(call, MILD_ONES);
}

static void *any_text(Call *call, const char *name) {
    size_t row = COUNT_OF(WORDS) - 1, count = 0;
    while (row && strcmp(WORDS[row].parameter, name)) --row;
    while (count < COUNT_OF(WORDS[row].texts) && WORDS[row].texts[count]) ++count;
    return (void *)(is_odd(call) ? ONE_OF(call, ODD_TEXTS) : WORDS[row].texts[below(call, count)]);
}

static void prepare_at(Call *call, const Function *function, uint64_t seed, Temper temper, int depth);

/* One that some function of the table makes, or null if none does. */
/* Chance would seldom give a model. Each has a new version, so that it can be published. */
static nd_model *new_model(void) {
    static int made;
    char version[20];
    nd_array *example;
    nd_block *block;
    nd_cached_op *graph;
    nd_model *model;
    snprintf(version, sizeof version, "%d.%d", (int)getpid(), ++made);
    OK(nd_ones((int64_t[]){2, 3}, 2, ND_DTYPE_FLOAT32, ND_DEVICE_CPU, &example));
    OK(nd_block_activation(ND_ACTIVATION_TANH, &block));
    OK(nd_cached_op_new(block, (const nd_array *[]){example}, 1, false, &graph));
    OK(nd_model_new("m", version, "t", graph, (const char *[]){"a"}, 1, (double[]){1, 2, 3}, 3,
                    (double[]){4, 5, 6}, 3, &model));
    nd_cached_op_free(graph);
    nd_block_free(block);
    nd_array_free(example);
    return model;
}

static int fetch_index(void *context, const char *path, const char *destination, int64_t most_bytes) {
    const char *entry = "{\"path\": \"a\", \"size\": 1, \"sha256\": \"0\"}";
    FILE *file = fopen(destination, "w");
    CHECK(file);
    fprintf(file,
            "{\"format\": 1, \"models\": [{\"name\": \"a\", \"version\": \"a\", \"task\": \"a\", "
            "\"graph\": %s, \"processing\": %s}]}",
            entry, entry);
    return fclose(file);
}

static nd_catalog *new_catalog(void) {
    nd_catalog *catalog;
    OK(nd_catalog_new("zoo", fetch_index, NULL, ".", &catalog));
    return catalog;
}

static void *made_handle(Call *call, const HandleType *type) {
    if (!strcmp(type->name, "nd_model")) return new_model();
    if (!strcmp(type->name, "nd_catalog")) return new_catalog();
    const Function *makers[256];
    int count = 0;
    for (const Function *each = FUNCTIONS; each < FUNCTIONS + FUNCTION_COUNT; ++each)
        if (each->count && each->parameters[each->count - 1].kind == OUT_HANDLE &&
            each->parameters[each->count - 1].handle == type)
            makers[count++] = each;
    for (int attempt = 0; count && call->depth < 2 && attempt < 50; ++attempt) {
        Call maker;
        prepare_at(&maker, makers[below(call, count)], below(call, 1 << 30), MILD, call->depth + 1);
        nd_status status = maker.function->call(maker.values);
        Value *out = maker.cells[maker.function->count - 1];
        void *handle = out->pointer;
        out->pointer = NULL;
        finish(&maker, status);
        if (status == ND_OK) return handle;
    }
    return NULL;
}

static void *any_handle(Call *call, const Parameter *parameter) {
    const HandleType *type = parameter->handle;
    /* The same one twice, as in x += x. */
    if (call->held_count && call->held[0].type == type && below(call, 8) == 0) return call->held[0].handle;
    void *handle = type == &nd_array_type ? any_array(call, parameter->name) : made_handle(call, type);
    call->held[call->held_count].type = type;
    return call->held[call->held_count++].handle = handle;
}

/* Fills a list, and returns its length. */
static int64_t any_list(Call *call, const Parameter *parameter, Value *items) {
    if (parameter->kind == BYTES) return below(call, 2) ? 8 : below(call, sizeof call->cells[0] + 1);
    if (parameter->kind == INTEGERS && among(parameter->name, " shape ") && below(call, 2))
        return shared_shape(call, &items->integer);
    int64_t count = below(call, 2) ? 1 + below(call, 2) : below(call, MOST_ITEMS + 1);
    for (int i = 0; i < count; ++i) {
        if (parameter->kind == INTEGERS) items[i].integer = any_integer(call);
        if (parameter->kind == REALS) items[i].real = any_real(call);
        if (parameter->kind == TEXTS) items[i].pointer = any_text(call, parameter->name);
        if (parameter->kind == HANDLES) items[i].pointer = any_handle(call, parameter);
    }
    return count;
}

static void prepare_at(Call *call, const Function *function, uint64_t seed, Temper temper, int depth) {
    *call =
        (Call){.function = function, .state = seed * 0x9e3779b97f4a7c15u, .temper = temper, .depth = depth};
    call->dtype = below(call, 2) ? ND_DTYPE_FLOAT32 + below(call, 2) : below(call, ND_DTYPE_COMPLEX128 + 1);
    call->shape = below(call, shape_count(temper));
    call->records = below(call, 2);
    memset(call->cells, UNTOUCHED, sizeof call->cells);
    for (int i = 0; i < function->count; ++i) {
        const Parameter *parameter = &function->parameters[i];
        Value *value = &call->values[i], *cell = call->cells[i];
        if (parameter->kind == COUNT || (parameter->nullable && below(call, 2))) continue;
        value->pointer = cell;
        switch (parameter->kind) {
        case INTEGER:
            value->integer = any_integer(call);
            if (among(parameter->name, " epochs ")) value->integer %= 4;
            break;
        case REAL: value->real = any_real(call); break;
        case FLAG: value->integer = below(call, 2); break;
        case ENUM:
            value->integer = parameter->first;
            if (below(call, 2)) value->integer += below(call, parameter->last - parameter->first + 1);
            break;
        case TEXT: value->pointer = any_text(call, parameter->name); break;
        case HANDLE: value->pointer = any_handle(call, parameter); break;
        case CALLBACK: value->callback = parameter->callback; break;
        case ONE_INTEGER: cell->integer = any_integer(call); break;
        case ONE_FLAG: cell->integer = below(call, 2); break;
        default:
            if (parameter->kind >= INTEGERS && parameter->kind < COUNT)
                value[1].integer = any_list(call, parameter, cell);
        }
    }
}

void prepare(Call *call, const Function *function, uint64_t seed, Temper temper) {
    OK(nd_random_seed(seed));
    prepare_at(call, function, seed, temper, 0);
}

void finish(Call *call, nd_status status) {
    for (int i = 0; status == ND_OK && i < call->function->count; ++i) {
        const Parameter *parameter = &call->function->parameters[i];
        void *out = call->cells[i]->pointer;
        if (parameter->kind == OUT_HANDLE) parameter->handle->free(out);
        for (int64_t j = 0; parameter->kind == OUT_HANDLES && j < call->cells[i + 1]->integer; ++j)
            parameter->handle->free(((void **)out)[j]);
    }
    for (int i = 0; i < call->held_count; ++i) call->held[i].type->free(call->held[i].handle);
}
