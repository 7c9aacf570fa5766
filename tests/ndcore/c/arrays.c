/* Odd arrays: of every type, with no axes or no elements, with any strides, read-only, or plain numbers. */
#include <math.h>
#include <string.h>

#include "check.h"
#include "table.h"

typedef struct {
    int rank;
    int64_t lengths[MOST_ITEMS];
} Shape;

#define HUGE_SIDE (INT64_C(1) << 40)
enum { MILD_SHAPES = 8 };
static const Shape SMALL[] = {{0, {0}},
                              {1, {3}},
                              {2, {3, 3}},
                              {2, {2, 3}},
                              {3, {2, 3, 3}},
                              {2, {3, 1}},
                              {1, {1}},
                              {4, {2, 2, 3, 3}},
                              {1, {0}},
                              {2, {0, 3}},
                              {2, {3, 0}},
                              {3, {2, 0, 0}},
                              {3, {0, 2, 2}},
                              {2, {1, 1}},
                              {1, {67}},
                              {2, {17, 17}},
                              {2, {9, 4}},
                              {2, {0, HUGE_SIDE}},
                              {2, {HUGE_SIDE, 0}},
                              {3, {HUGE_SIDE, 0, 0}},
                              {3, {0, 1 << 29, 1 << 29}}};
static const Shape BIG[] = {{1, {70001}}, {3, {270, 16, 16}}, {2, {1100, 67}}, {2, {3, 24000}}};
static const int64_t SIZES[] = {1, 1, 2, 4, 8, 1, 2, 4, 8, 4, 8, 8, 16};

int shape_count(Temper temper) {
    return temper == LARGE ? COUNT_OF(BIG) : temper == WILD ? COUNT_OF(SMALL) : MILD_SHAPES;
}

static Shape shape_at(const Call *call, int index) {
    if (call->temper == LARGE) return BIG[index];
    /* These take a step for each batch of rows, even where the rows are empty. */
    bool batches = among(call->function->name, " nd_trainer_fit nd_trainer_evaluate ");
    return SMALL[batches && SMALL[index].lengths[0] == HUGE_SIDE ? 0 : index];
}

int shared_shape(const Call *call, int64_t *lengths) {
    Shape shape = shape_at(call, call->shape);
    memcpy(lengths, shape.lengths, sizeof shape.lengths);
    return shape.rank;
}

/* Mild matrices have a heavy diagonal, so that they can be factorized. */
static void store(Call *call, char *to, nd_dtype dtype, bool diagonal) {
    static const double ODD[] = {NAN, INFINITY, -INFINITY, -0.0, 0, -1, 1e308, -3e38, 5e-324, 1e19};
    static const int64_t EXTREME[] = {INT64_MIN, INT64_MAX, INT32_MIN, INT16_MIN, INT8_MIN, -1, 64, 255};
    bool odd = call->temper == WILD && below(call, 6) == 0;
    if (dtype < ND_DTYPE_FLOAT32) {
        int64_t value = odd ? EXTREME[below(call, COUNT_OF(EXTREME))] : (int64_t)below(call, 2);
        memcpy(to, &value, SIZES[dtype]);
        return;
    }
    for (int part = 0; part <= (dtype >= ND_DTYPE_COMPLEX64); ++part) {
        double wide = odd ? ODD[below(call, COUNT_OF(ODD))] : (below(call, 9973) + 1) / 1e4 + 20 * diagonal;
        if (dtype == ND_DTYPE_FLOAT32 || dtype == ND_DTYPE_COMPLEX64)
            ((float *)to)[part] = wide;
        else
            ((double *)to)[part] = wide;
    }
}

/* Its memory has no spare byte at either end, so that a sanitizer sees any step beyond it. */
static nd_array *strided(Call *call, Shape shape, nd_dtype dtype) {
    static const int64_t STEPS[] = {1, 1, 1, 1, -1, 2, -2, 0};
    int64_t strides[MOST_ITEMS] = {0}, count = 1, span = 1, first = 0;
    bool by_columns = below(call, 4) == 0;
    for (int i = 0; i < shape.rank; ++i) count = count && shape.lengths[i] ? 1 : 0;
    for (int i = 0; count && i < shape.rank; ++i) {
        int axis = by_columns ? i : shape.rank - 1 - i;
        strides[axis] = span * STEPS[below(call, COUNT_OF(STEPS) - (call->temper != WILD))];
        int64_t reach = (shape.lengths[axis] - 1) * llabs(strides[axis]);
        first += strides[axis] < 0 ? reach : 0;
        span += reach;
        count *= shape.lengths[axis];
    }
    char *memory = calloc(span, SIZES[dtype]);
    for (int64_t i = 0; i < count; ++i) {
        int64_t at = first, rest = i, index[MOST_ITEMS];
        for (int axis = shape.rank; axis-- > 0; rest /= shape.lengths[axis])
            at += (index[axis] = rest % shape.lengths[axis]) * strides[axis];
        store(call, memory + at * SIZES[dtype], dtype,
              shape.rank > 1 && index[shape.rank - 1] == index[shape.rank - 2]);
    }
    nd_array *x;
    OK(nd_from_memory(memory + first * SIZES[dtype], shape.lengths, shape.rank, strides, dtype,
                      call->temper == WILD && below(call, 8) == 0, free, memory, &x));
    return x;
}

nd_array *any_array(Call *call, const char *name) {
    nd_array *x, *own;
    bool typical = call->temper != WILD || below(call, 2);
    if (below(call, 16) == 0) {
        OK(below(call, 2) ? nd_scalar_float(0.5, &x) : nd_scalar_int(typical ? 1 : INT64_MIN, &x));
        return x;
    }
    Shape shape = shape_at(call, below(call, 4) ? call->shape : (int)below(call, shape_count(call->temper)));
    nd_dtype dtype = below(call, 6) ? call->dtype : (nd_dtype)below(call, COUNT_OF(SIZES));
    if (typical && among(name, " indices repeats sorter labels ")) dtype = ND_DTYPE_INT64;
    if (typical && among(name, " condition mask ")) dtype = ND_DTYPE_BOOL;
    if (typical && among(name, " start stop step fill_value rtol ")) shape.rank = 0;
    x = strided(call, shape, dtype);
    if (below(call, 2)) {
        OK(nd_copy(x, &own));
        nd_array_free(x);
        x = own;
    }
    if (call->records && (dtype == ND_DTYPE_FLOAT32 || dtype == ND_DTYPE_FLOAT64)) OK(nd_attach_grad(x));
    return x;
}

uint64_t digest(const nd_array *x) {
    nd_dtype dtype;
    int64_t size;
    const int64_t *shape;
    size_t rank;
    OK(nd_get_dtype(x, &dtype));
    OK(nd_get_size(x, &size));
    OK(nd_get_shape(x, &shape, &rank));
    uint64_t sum = dtype;
    for (size_t i = 0; i < rank; ++i) sum = sum * 1000003 + shape[i];
    /* A view may repeat its elements beyond what memory holds. */
    if (size > 1 << 22) return sum;
    size_t bytes = size * SIZES[dtype];
    uint64_t *words = calloc(bytes / 8 + 1, 8);
    OK(nd_to_bytes(x, words, bytes));
    for (size_t i = 0; i <= bytes / 8; ++i) sum = (sum ^ sum >> 29) * 1000003 + words[i];
    free(words);
    return sum;
}
