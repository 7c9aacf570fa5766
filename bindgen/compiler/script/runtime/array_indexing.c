#include "array_indexing.h"

#define OFFSETS(array) ((int64_t *)PY_DATA(array))

/* Each element lies at the sum of one of `offsets` and of a position in `view`. */
typedef struct selection {
    py_ref view, offsets;
    int wrong_axis; /* Of a position that is out of bounds, which is reported last. Negative if none is. */
    int64_t wrong;
} selection;

/* Where each position of these axes lies, in C's order. */
static py_ref offsets_of(py_context *cx, int rank, const int64_t *shape, const int64_t *strides) {
    py_ref all = py_array_scratch(cx, &py_int64_dtype, rank, shape);
    int64_t done = 1;
    if (!all || !py_array_size(all)) return all;
    for (OFFSETS(all)[0] = 0; rank--; done *= shape[rank])
        for (int64_t at = done; at < done * shape[rank]; at++)
            OFFSETS(all)[at] = OFFSETS(all)[at - done] + strides[rank];
    return all;
}

/* The numbers of `all`, or else their own places, at which the mask is true. */
static py_ref masked(py_context *cx, const py_type *type, py_ref mask, const int64_t *all) {
    py_ref dense = py_array_dense(cx, mask), chosen;
    int64_t size = py_array_size(mask), count = 0;
    if (!dense) return NULL;
    for (int64_t at = 0; at < size; at++) count += PY_DATA(dense)[at] != 0;
    chosen = type ? py_array_new(cx, type, &count) : py_array_scratch(cx, &py_int64_dtype, 1, &count);
    for (int64_t at = 0, used = 0; chosen && used < count; used += PY_DATA(dense)[at++] != 0)
        OFFSETS(chosen)[used] = all ? all[at] : at;
    py_release(cx, dense);
    return chosen;
}

py_ref py_array_where(py_context *cx, const py_type *type, py_ref mask) {
    return masked(cx, type, mask, NULL);
}

static py_ref by_mask(py_context *cx, py_ref array, int first, py_ref mask) {
    py_ref all, chosen;
    for (int axis = 0; axis < PY_RANK(mask); axis++)
        if (PY_SHAPE(mask)[axis] != PY_SHAPE(array)[first + axis] && PY_SHAPE(mask)[axis])
            return py_raise(cx, &py_IndexError, "boolean index did not match indexed array along axis %d",
                            first + axis);
    all = offsets_of(cx, PY_RANK(mask), PY_SHAPE(mask), PY_STRIDES(array) + first);
    chosen = all ? masked(cx, NULL, mask, OFFSETS(all)) : NULL;
    py_release(cx, all);
    return chosen;
}

static py_ref by_positions(py_context *cx, selection *self, py_ref array, int axis, py_ref positions) {
    py_ref dense = py_array_dense(cx, positions);
    py_ref chosen = dense ? py_array_scratch(cx, &py_int64_dtype, PY_RANK(dense), PY_SHAPE(dense)) : NULL;
    for (int64_t at = 0, size = py_array_size(positions); chosen && at < size; at++) {
        int64_t position = OFFSETS(dense)[at];
        if (!py_index(&position, PY_SHAPE(array)[axis]))
            self->wrong_axis = axis, self->wrong = OFFSETS(dense)[at], position = 0;
        OFFSETS(chosen)[at] = position * PY_STRIDES(array)[axis];
    }
    py_release(cx, dense);
    return chosen;
}

static bool in_bounds(py_context *cx, selection self, py_ref array) {
    if (self.wrong_axis < 0 || !py_array_size(self.offsets)) return true;
    return py_array_out_of_bounds(cx, array, self.wrong_axis, self.wrong), false;
}

static void add(py_context *cx, char *const *data, const int64_t *steps, int64_t count) {
    (void)cx;
    for (int64_t at = 0; at < count; at++)
        *(int64_t *)(data[0] + at * steps[0]) =
            *(int64_t *)(data[1] + at * steps[1]) + *(int64_t *)(data[2] + at * steps[2]);
}

/* Takes over both. */
static py_ref combined(py_context *cx, py_ref a, py_ref b) {
    int64_t shape[PY_MOST_AXES];
    int rank;
    py_ref sum = NULL;
    if (!a || !b) return a ? a : b;
    rank = PY_RANK(a) > PY_RANK(b) ? PY_RANK(a) : PY_RANK(b);
    for (int axis = 0; axis < rank; axis++) shape[axis] = 1;
    if (!py_shape_widen(rank, shape, a) || !py_shape_widen(rank, shape, b))
        py_raise(cx, &py_IndexError, "shape mismatch: indexing arrays could not be broadcast together");
    else if ((sum = py_array_scratch(cx, &py_int64_dtype, rank, shape)))
        py_array_apply(cx, sum, add, 2, (py_operand[]){{a, NULL}, {b, NULL}});
    py_release(cx, a), py_release(cx, b);
    return sum;
}

static selection select_from(py_context *cx, const py_type *type, py_ref array, int count,
                             const py_pick *picks) {
    selection self = {NULL, NULL, -1, 0};
    int64_t at, moved = 0;
    int rank = 0, axis = 0, made = 0;
    for (int each = 0; each < count; each++)
        rank += picks[each].kind == PY_RANGE || picks[each].kind == PY_NEW_AXIS;
    self.view = py_array_view(cx, type, array, rank);
    for (const py_pick *pick = picks; pick < picks + count && !cx->error; pick++) {
        if (pick->kind == PY_NEW_AXIS) {
            PY_SHAPE(self.view)[made] = 1, PY_STRIDES(self.view)[made++] = 0;
        } else if (pick->kind == PY_RANGE) {
            py_span span = py_span_of(cx, PY_SHAPE(array)[axis], pick->start, pick->stop, pick->step);
            int64_t stride = PY_STRIDES(array)[axis++];
            moved += span.count ? span.start * stride : 0;
            PY_SHAPE(self.view)[made] = span.count;
            PY_STRIDES(self.view)[made++] = span.count > 1 ? span.step * stride : stride;
        } else if (pick->kind == PY_AT) {
            if (py_array_index(cx, array, axis, pick->start, &at)) moved += at * PY_STRIDES(array)[axis++];
        } else {
            bool mask = PY_DTYPE(pick->array) == &py_bool_dtype;
            self.offsets = combined(cx, self.offsets,
                                    mask ? by_mask(cx, array, axis, pick->array)
                                         : by_positions(cx, &self, array, axis, pick->array));
            axis += mask ? PY_RANK(pick->array) : 1;
        }
    }
    if (cx->error)
        PY_CLEAR(self.view), PY_CLEAR(self.offsets);
    else if (py_array_size(array))
        PY_DATA(self.view) += moved;
    return self;
}

py_ref py_array_slice(py_context *cx, const py_type *type, py_ref array, int count, const py_pick *picks) {
    return select_from(cx, type, array, count, picks).view;
}

static int shape_of(selection self, int place, int64_t *shape) {
    int rank = 0;
    for (int axis = 0; axis < place; axis++) shape[rank++] = PY_SHAPE(self.view)[axis];
    for (int axis = 0; axis < PY_RANK(self.offsets); axis++) shape[rank++] = PY_SHAPE(self.offsets)[axis];
    for (int axis = place; axis < PY_RANK(self.view); axis++) shape[rank++] = PY_SHAPE(self.view)[axis];
    return rank;
}

PY_HOT void move(char *base, py_ref const *tables, char *dense, size_t bytes, bool writing) {
    int64_t outer = py_array_size(tables[0]), chosen = py_array_size(tables[1]),
            inner = py_array_size(tables[2]);
    const int64_t *first = OFFSETS(tables[0]), *second = OFFSETS(tables[1]), *third = OFFSETS(tables[2]);
    for (int64_t i = 0; i < outer; i++)
        for (int64_t j = 0; j < chosen; j++)
            for (int64_t k = 0; k < inner; k++, dense += bytes) {
                char *place = base + (first[i] + second[j] + third[k]);
                memcpy(writing ? place : dense, writing ? dense : place, bytes);
            }
}

/* Between the selected elements and a dense array of their shape. */
static void transfer(py_context *cx, selection self, int place, py_ref dense, bool writing) {
    const int64_t *shape = PY_SHAPE(self.view), *strides = PY_STRIDES(self.view);
    int64_t bytes = PY_DTYPE(dense)->size;
    int rank = PY_RANK(self.view);
    if (!py_array_size(dense)) return;
    while (rank > place && (strides[rank - 1] == bytes || shape[rank - 1] == 1)) bytes *= shape[--rank];
    py_ref tables[] = {offsets_of(cx, place, shape, strides), self.offsets,
                       offsets_of(cx, rank - place, shape + place, strides + place)};
    if (!cx->error) switch (writing ? 0 : bytes) {
        case 1: move(PY_DATA(self.view), tables, PY_DATA(dense), 1, false); break;
        case 4: move(PY_DATA(self.view), tables, PY_DATA(dense), 4, false); break;
        case 8: move(PY_DATA(self.view), tables, PY_DATA(dense), 8, false); break;
        default: move(PY_DATA(self.view), tables, PY_DATA(dense), (size_t)bytes, writing);
        }
    py_release(cx, tables[0]), py_release(cx, tables[2]);
}

py_ref py_array_gather(py_context *cx, const py_type *type, py_ref array, int count, const py_pick *picks,
                       int place) {
    int64_t shape[PY_MOST_AXES];
    selection self = select_from(cx, NULL, array, count, picks);
    py_ref result = self.view ? (shape_of(self, place, shape), py_array_new(cx, type, shape)) : NULL;
    if (result && in_bounds(cx, self, array)) transfer(cx, self, place, result, false);
    if (cx->error) PY_CLEAR(result);
    py_release(cx, self.view), py_release(cx, self.offsets);
    return result;
}

void py_array_scatter(py_context *cx, py_ref array, int count, const py_pick *picks, int place, py_loop *loop,
                      py_operand value) {
    int64_t shape[PY_MOST_AXES];
    if (!py_array_will_change(cx, array)) return;
    selection self = select_from(cx, NULL, array, count, picks);
    py_ref dense =
        self.view ? py_array_scratch(cx, PY_DTYPE(array), shape_of(self, place, shape), shape) : NULL;
    if (dense) py_array_apply(cx, dense, loop, 1, &value);
    if (!cx->error && in_bounds(cx, self, array)) transfer(cx, self, place, dense, true);
    py_release(cx, dense), py_release(cx, self.view), py_release(cx, self.offsets);
}

py_ref py_array_take(py_context *cx, const py_type *type, py_ref array, py_ref positions, int64_t axis) {
    py_pick picks[PY_MOST_AXES];
    if (!py_array_axis(cx, &axis, PY_RANK(array))) return NULL;
    for (int at = 0; at < PY_RANK(array); at++)
        picks[at] = (py_pick){at == axis ? PY_BY : PY_RANGE, PY_OPEN, PY_OPEN, PY_OPEN, positions};
    return py_array_gather(cx, type, array, PY_RANK(array), picks, (int)axis);
}
