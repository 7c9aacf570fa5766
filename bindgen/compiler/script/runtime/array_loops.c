#include "array_loops.h"

#include <stdlib.h>

/* A run that is shorter than this is not worth a call of the loop. */
enum { SHORT_RUN = 8 };

typedef struct extent {
    int64_t size, steps[PY_MOST_OPERANDS];
} extent;

typedef struct walk {
    int rank;
    char *data[PY_MOST_OPERANDS];
    extent axes[PY_MOST_AXES + 2];
} walk;

static void begin(walk *self, int rank, const int64_t *shape) {
    self->rank = rank;
    memset(self->data, 0, sizeof self->data);
    for (int axis = 0; axis < rank; axis++) self->axes[axis] = (extent){shape[axis], {0}};
}

/* Lines up the array's first `rank` axes with those of the walk that come before `end`. */
static bool join(walk *self, int which, py_ref array, int rank, int end) {
    self->data[which] = PY_DATA(array);
    while (rank--) {
        int64_t size = PY_SHAPE(array)[rank];
        if (end--, size == 1) continue;
        if (end < 0 || size != self->axes[end].size) return false;
        self->axes[end].steps[which] = PY_STRIDES(array)[rank];
    }
    return true;
}

/* Calls the loop for each position of the walk's axes. */
static void visit(py_context *cx, const walk *self, py_loop *loop, const extent *run) {
    int64_t at[PY_MOST_AXES + 2] = {0};
    char *data[PY_MOST_OPERANDS];
    int axis;
    for (axis = 0; axis < self->rank; axis++)
        if (!self->axes[axis].size) return;
    memcpy(data, self->data, sizeof data);
    do {
        loop(cx, data, run->steps, run->size);
        for (axis = self->rank - 1; axis >= 0; axis--) {
            const extent *each = &self->axes[axis];
            int64_t moves = ++at[axis] < each->size ? 1 : 1 - each->size;
            for (int which = 0; which < PY_MOST_OPERANDS && data[which]; which++)
                data[which] += moves * each->steps[which];
            if (moves == 1) break;
            at[axis] = 0;
        }
    } while (axis >= 0 && !cx->error);
}

static uint64_t distance(const extent *axis, int which) { return (uint64_t)llabs(axis->steps[which]) - 1; }

static bool continues(const extent *outer, const extent *inner) {
    for (int which = 0; which < PY_MOST_OPERANDS; which++)
        if (outer->steps[which] != inner->steps[which] * inner->size) return false;
    return true;
}

/* In the order of the memory of operand `lead`. Where that is the result, any order gives the same. */
static void run(py_context *cx, walk *self, py_loop *loop, int lead) {
    extent *axes = self->axes, inner = {1, {0}};
    int sorted = 0, merged = 0, chosen;
    for (int axis = 0; axis < self->rank; axis++) {
        extent next = axes[axis];
        int at = sorted;
        if (!next.size) return;
        if (next.size == 1) continue;
        for (; at && distance(&axes[at - 1], lead) < distance(&next, lead); at--) axes[at] = axes[at - 1];
        axes[at] = next, sorted++;
    }
    for (int axis = 0; axis < sorted; axis++) {
        extent next = axes[axis];
        if (merged && continues(&axes[merged - 1], &next)) next.size *= axes[--merged].size;
        axes[merged++] = next;
    }
    if (merged) {
        chosen = --merged;
        if (!lead && chosen && axes[chosen].size < SHORT_RUN && axes[chosen - 1].size > axes[chosen].size)
            chosen--;
        inner = axes[chosen], axes[chosen] = axes[merged];
    }
    self->rank = merged;
    visit(cx, self, loop, &inner);
}

static bool widen(int rank, int64_t *shape, int own_rank, const int64_t *own) {
    while (own_rank--) {
        if (shape[--rank] == 1) shape[rank] = own[own_rank];
        if (own[own_rank] != 1 && own[own_rank] != shape[rank]) return false;
    }
    return true;
}

bool py_shape_widen(int rank, int64_t *shape, py_ref array) {
    return widen(rank, shape, PY_RANK(array), PY_SHAPE(array));
}

static py_ref misfit(py_context *cx, const char *what, py_ref a, py_ref b) {
    py_shape_text first = py_shape_shown(PY_RANK(a), PY_SHAPE(a)),
                  second = py_shape_shown(PY_RANK(b), PY_SHAPE(b));
    return py_raise(cx, &py_ValueError, "%s with shapes %s %s", what, first.text, second.text);
}

static const char unbroadcast[] = "operands could not be broadcast together";

static void fill(py_context *cx, py_ref out, py_loop *loop, int count, const py_operand *operands) {
    walk self;
    begin(&self, PY_RANK(out), PY_SHAPE(out));
    join(&self, 0, out, self.rank, self.rank);
    for (int at = 0; at < count; at++) {
        py_ref array = operands[at].array;
        if (!array)
            self.data[at + 1] = (char *)operands[at].element;
        else if (!join(&self, at + 1, array, PY_RANK(array), self.rank))
            return (void)misfit(cx, unbroadcast, out, array);
    }
    run(cx, &self, loop, 0);
}

static py_ref finished(py_context *cx, py_ref result) {
    if (cx->error) PY_CLEAR(result);
    return result;
}

py_ref py_array_map(py_context *cx, const py_type *type, py_loop *loop, int count,
                    const py_operand *operands) {
    int64_t shape[PY_MOST_AXES];
    py_ref result, before = NULL;
    for (int axis = 0; axis < type->count; axis++) shape[axis] = 1;
    for (int at = 0; at < count; at++) {
        if (!operands[at].array) continue;
        if (!py_shape_widen(type->count, shape, operands[at].array))
            return misfit(cx, unbroadcast, before, operands[at].array);
        before = operands[at].array;
    }
    if ((result = py_array_new(cx, type, shape))) fill(cx, result, loop, count, operands);
    return finished(cx, result);
}

/* Its lowest address, or that after its highest. */
static uintptr_t edge(py_ref array, bool high) {
    uintptr_t at = (uintptr_t)PY_DATA(array) + (high ? (uintptr_t)PY_DTYPE(array)->size : 0);
    for (int axis = 0; axis < PY_RANK(array); axis++)
        if ((PY_STRIDES(array)[axis] > 0) == high)
            at += (uintptr_t)((PY_SHAPE(array)[axis] - 1) * PY_STRIDES(array)[axis]);
    return at;
}

/* Whether writing one might spoil an element of the other before it is read. */
static bool interferes(py_ref a, py_ref b) {
    bool same = PY_DATA(a) == PY_DATA(b) && PY_RANK(a) == PY_RANK(b) &&
                !memcmp(PY_SHAPE(a), PY_SHAPE(b), 2 * (size_t)PY_RANK(a) * sizeof(int64_t));
    return !same && edge(a, false) < edge(b, true) && edge(b, false) < edge(a, true);
}

void py_array_apply(py_context *cx, py_ref out, py_loop *loop, int count, const py_operand *operands) {
    py_operand safe[PY_MOST_OPERANDS];
    if (!py_array_will_change(cx, out)) return;
    for (int at = 0; at < count; at++) {
        py_ref array = operands[at].array;
        safe[at] = (py_operand){array && interferes(out, array) ? py_array_copy(cx, array) : py_retain(array),
                                operands[at].element};
    }
    if (!cx->error) fill(cx, out, loop, count, safe);
    while (count--) py_release(cx, safe[count].array);
}

int64_t py_axes_mask(py_context *cx, int rank, int count, const int64_t *axes) {
    int64_t mask = 0;
    for (int at = 0; at < count; at++) {
        int64_t axis = axes[at];
        if (!py_array_axis(cx, &axis, rank)) return 0;
        if (mask >> axis & 1) return py_raise(cx, &py_ValueError, "duplicate value in 'axis'"), 0;
        mask |= 1 << axis;
    }
    return mask;
}

int64_t py_axes_span(py_ref array, int64_t mask) {
    int64_t span = 1;
    for (int axis = 0; axis < PY_RANK(array); axis++) span *= mask >> axis & 1 ? PY_SHAPE(array)[axis] : 1;
    return span;
}

/* Makes the result of collapsing these axes, and begins a walk over it and the array. */
static py_ref collapse(py_context *cx, walk *self, const py_type *type, py_ref array, int64_t mask) {
    int64_t shape[PY_MOST_AXES] = {0};
    int rank = PY_RANK(array), used = 0;
    py_ref result;
    for (int axis = 0; axis < rank; axis++)
        if (!(mask >> axis & 1) || type->count == rank)
            shape[used++] = mask >> axis & 1 ? 1 : PY_SHAPE(array)[axis];
    if (!(result = py_array_new(cx, type, shape))) return NULL;
    begin(self, rank, PY_SHAPE(array));
    join(self, 1, array, rank, rank);
    self->data[0] = PY_DATA(result);
    while (rank--)
        if (!(mask >> rank & 1))
            self->axes[rank].steps[0] = PY_STRIDES(result)[--used];
        else if (type->count == PY_RANK(array))
            used--;
    return result;
}

py_ref py_array_reduce(py_context *cx, const py_type *type, py_loop *loop, py_ref array, int64_t mask,
                       const void *first) {
    walk self;
    py_ref result = collapse(cx, &self, type, array, mask);
    if (!result) return NULL;
    size_t size = (size_t)PY_DTYPE(result)->size, bytes = (size_t)py_array_size(result) * size;
    if (bytes) memcpy(PY_DATA(result), first, size);
    for (size_t done = size; done < bytes; done *= 2)
        memcpy(PY_DATA(result) + done, PY_DATA(result), done < bytes - done ? done : bytes - done);
    run(cx, &self, loop, 1);
    return result;
}

py_ref py_array_along(py_context *cx, const py_type *type, py_loop *loop, py_ref array, int64_t axis,
                      bool one) {
    walk self;
    extent inner;
    py_ref result = py_array_axis(cx, &axis, PY_RANK(array))
                        ? collapse(cx, &self, type, array, (int64_t)one << axis)
                        : NULL;
    if (!result) return NULL;
    inner = self.axes[axis], self.axes[axis].size = 1;
    if (inner.size)
        visit(cx, &self, loop, &inner);
    else if (one)
        py_raise(cx, &py_ValueError, "attempt to get argmax or argmin of an empty sequence");
    return finished(cx, result);
}

py_ref py_array_product(py_context *cx, const py_type *type, py_loop *loop, py_ref a, py_ref b) {
    int rows = PY_RANK(a) > 1, columns = PY_RANK(b) > 1, rank = type->count, batch = rank - rows - columns;
    int a_batch = PY_RANK(a) - 1 - rows, b_batch = PY_RANK(b) - 1 - columns;
    int64_t shape[PY_MOST_AXES], depth = PY_SHAPE(b)[b_batch];
    walk self;
    py_ref result;
    for (int axis = 0; axis < batch; axis++) shape[axis] = 1;
    if (PY_SHAPE(a)[a_batch + rows] != depth || !widen(batch, shape, a_batch, PY_SHAPE(a)) ||
        !widen(batch, shape, b_batch, PY_SHAPE(b)))
        return misfit(cx, "matrices could not be multiplied", a, b);
    if (rows) shape[batch] = PY_SHAPE(a)[a_batch];
    if (columns) shape[rank - 1] = PY_SHAPE(b)[b_batch + 1];
    if (!(result = py_array_new(cx, type, shape))) return NULL;
    memset(PY_DATA(result), 0, (size_t)(py_array_size(result) * PY_DTYPE(result)->size));
    begin(&self, rank, shape);
    join(&self, 0, result, rank, rank), join(&self, 1, a, a_batch + rows, batch + rows),
        join(&self, 2, b, b_batch, batch);
    if (columns) self.axes[rank - 1].steps[2] = PY_STRIDES(b)[b_batch + 1];
    self.axes[self.rank++] = (extent){depth, {0, PY_STRIDES(a)[a_batch + rows], PY_STRIDES(b)[b_batch]}};
    run(cx, &self, loop, 2);
    return result;
}
