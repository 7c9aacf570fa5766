"""Reading and writing at the places that a tensor of indexes gives."""

from collections.abc import Callable, Sequence

from bindgen.compiler.ir.builder import Builder
from bindgen.compiler.ir.expr import Expr, apply, select
from bindgen.compiler.ir.tensor import Tensor
from bindgen.compiler.ir.types import BOOL, FLOAT64, INT64, Refused
from bindgen.compiler.operators.node import Node, need_rank, operator
from bindgen.compiler.operators.shapes import check_indexes, from_front, replaced, same_shape

_Place = Callable[[Sequence[Expr]], Sequence[Expr]]


def _along(b: Builder, node: Node) -> _Place:
    """Each index replaces its own position on one axis."""
    x = node[0]
    indexes, axis = need_rank(node[1], x.rank, x.rank), node.axis(x.rank)
    for size, whole in zip(replaced(indexes.shape, axis), replaced(x.shape, axis), strict=True):
        b.check(size <= whole, "the indexes have a dimension of {} where the data have {}", size, whole)
    check_indexes(b, indexes, x.shape[axis])
    return lambda at: replaced(at, axis, from_front(indexes[at], x.shape[axis]))


def _by_tuples(b: Builder, x: Tensor, indexes: Tensor, batch: int) -> tuple[list[Expr], _Place]:
    """Each row of indexes picks a slice. Gives the shape of all the slices too."""
    *rows, length = need_rank(indexes, 1).shape
    if not length.known:
        raise Refused("the last dimension of the indexes must be known at compile time")
    if not 0 <= batch <= len(rows) or batch + length.data > x.rank:
        raise Refused(f"{batch} batch axes and {length} indexes do not fit a tensor of rank {x.rank}")
    same_shape(b, rows[:batch], x.shape[:batch], "the batch dimensions")
    sizes = x.shape[batch : batch + length.data]
    for k, size in enumerate(sizes):
        check_indexes(b, b.map(rows, indexes.element, lambda *at, k=k: indexes[*at, k]), size)

    def place(at: Sequence[Expr]) -> list[Expr]:
        picked = (from_front(indexes[*at[: len(rows)], k], size) for k, size in enumerate(sizes))
        return [*at[:batch], *picked, *at[len(rows) :]]

    return [*rows, *x.shape[batch + len(sizes) :]], place


@operator("GatherElements")
def gather_elements(b: Builder, node: Node) -> Tensor:
    place = _along(b, node)
    return b.map(node[1].shape, node[0].element, lambda *at: node[0][place(at)])


@operator("GatherND")
def gather_slices(b: Builder, node: Node) -> Tensor:
    shape, place = _by_tuples(b, node[0], node[1], node.get("batch_dims", 0))
    return b.map(shape, node[0].element, lambda *at: node[0][place(at)])


@operator("Scatter", "ScatterElements", "ScatterND")
def scatter(b: Builder, node: Node) -> Tensor:
    x, indexes, updates = node.all
    shape, place = (
        _by_tuples(b, x, indexes, 0) if node.op == "ScatterND" else (indexes.shape, _along(b, node))
    )
    same_shape(b, updates.shape, shape, "the updates' dimensions and those that the indexes pick")
    op = node.choice("reduction", "none", "add", "mul", "min", "max", "mean")
    if op == "mean":
        return _means(b, x, updates, place)
    if x.element is BOOL:
        op = {"add": "or", "max": "or", "mul": "and", "min": "and"}.get(op, op)
    y = b.buffer(x.shape, x.element, lambda *at: x[at])
    with b.loops(updates.shape) as at:
        target = place(at)
        b.store(y, target, updates[at] if op == "none" else apply(op, y[target], updates[at]))
    return y


def _means(b: Builder, x: Tensor, updates: Tensor, place: _Place) -> Tensor:
    if x.element is BOOL:
        raise Refused("there is no mean of bool")
    counts = b.buffer(x.shape, INT64, 1)
    with b.loops(updates.shape) as at:
        b.store(counts, place(at), counts[place(at)] + 1)
    if x.element.is_float:
        sums = b.buffer(x.shape, FLOAT64, lambda *at: x[at].to(FLOAT64) / counts[at])
        with b.loops(updates.shape) as at:
            b.store(sums, place(at), sums[place(at)] + updates[at].to(FLOAT64) / counts[place(at)])
        return b.cast(sums, x.element)

    # Quotients and remainders are summed apart, so that nothing overflows.
    def divided(value: Expr, count: Expr) -> tuple[Expr, Expr]:
        if value.type.kind == "uint" and value.type.size == 8:
            whole = value / count.to(value.type)
            return whole.to(INT64), (value - whole * count.to(value.type)).to(INT64)
        return value.to(INT64) // count, value.to(INT64) % count

    totals = [b.buffer(x.shape, INT64, lambda *at, k=k: divided(x[at], counts[at])[k]) for k in range(2)]
    with b.loops(updates.shape) as at:
        for total, more in zip(totals, divided(updates[at], counts[place(at)]), strict=True):
            b.store(total, place(at), total[place(at)] + more)
    return b.map(x.shape, x.element, lambda *at: totals[0][at] + totals[1][at] // counts[at])


@operator("TensorScatter")
def update_cache(b: Builder, node: Node) -> Tensor:
    cache, circular = need_rank(node[0], 2), node.choice("mode", "linear", "circular") == "circular"
    update, starts, axis = need_rank(node[1], cache.rank, cache.rank), node.optional(2), node.axis(cache.rank)
    if axis == 0:
        raise Refused("the axis cannot be the batch's")
    same_shape(b, replaced(update.shape, axis), replaced(cache.shape, axis), "the other dimensions")
    room, length = cache.shape[axis], update.shape[axis]
    b.check(length <= room, "an update of {} does not fit in a cache of {}", length, room)
    if starts is not None:
        b.same(need_rank(starts, 1, 1).shape[0], cache.shape[0], "the numbers of indexes and of sequences")
        message = "an update of the cache cannot start at {}"
        b.check_each(starts, lambda start: (start >= 0) & ((start <= room - length) | circular), message)

    def element(*at: Expr) -> Expr:
        step = at[axis] - (0 if starts is None else starts[at[0]])
        step = step % room if circular else step
        return select((step >= 0) & (step < length), update[replaced(at, axis, step)], cache[at])

    return b.map(cache.shape, cache.element, element)
