"""Operators that walk an axis in order: running totals, selections and sorting."""

from collections.abc import Callable, Sequence

from bindgen.compiler.ir.builder import Builder, reduce
from bindgen.compiler.ir.expr import Expr, Scalar, apply, const, maximum, minimum, product, select
from bindgen.compiler.ir.tensor import Tensor, pick, unravel
from bindgen.compiler.ir.types import BOOL, INT64
from bindgen.compiler.operators.node import Node, need_rank, operator
from bindgen.compiler.operators.shapes import checked_axes, replaced

_DEEPEST_HEAP = 32


class Heap:
    """The first `count` indexes in `slots`, to be taken in order. Taking k of n costs n + k log n."""

    def __init__(self, b: Builder, slots: Tensor, count: Expr, before: Callable[[Expr, Expr], Expr]) -> None:
        self._b, self._slots, self._before = b, slots, before
        self._size = b.variable(count)
        with b.loop(count // 2) as step:
            self._sink(count // 2 - 1 - step)

    def take(self) -> Expr:
        """The caller knows that one is left."""
        b, first = self._b, self._b.let(self._slots[0])
        b.assign(self._size, self._size - 1)
        b.store(self._slots, [0], self._slots[self._size])
        self._sink(const(0))
        return first

    def _sink(self, start: Expr) -> None:
        b, slots = self._b, self._slots
        at, item = b.variable(start), b.let(slots[start])
        with b.loop(_DEEPEST_HEAP):
            left = b.let(2 * at + 1)
            b.break_if(left >= self._size)
            right = b.let(minimum(left + 1, self._size - 1))
            child = b.let(select(self._before(b.let(slots[right]), b.let(slots[left])), right, left))
            moved = b.let(slots[child])
            b.break_if(~self._before(moved, item))
            b.store(slots, [at], moved)
            b.assign(at, child)
        b.store(slots, [at], item)


def less(x: Expr, y: Expr) -> Expr:
    """NaN comes after every number."""
    return (x < y) | (y.ne(y) & x.eq(x)) if x.type.is_float else x < y


def ranked(value: Callable[[Expr], Expr], *, descending: bool) -> Callable[[Expr, Expr], Expr]:
    """An order of indexes by their values, in which ties keep their places."""

    def before(i: Expr, j: Expr) -> Expr:
        x, y = (value(j), value(i)) if descending else (value(i), value(j))
        return less(x, y) | (~less(y, x) & (i < j))

    return before


@operator("TopK")
def top_k(b: Builder, node: Node) -> list[Tensor]:
    x, axis = node[0], node.axis(node[0].rank)
    k, size = b.dimension(node.get("k") if node.version < 10 else node.scalar(b, 1)), x.shape[axis]
    b.check(k <= size, "k is {}, and the axis has size {}", k, size)
    node.read.add("sorted")
    descending = bool(node.get("largest", 1))
    found, slots = b.buffer(replaced(x.shape, axis, k), INT64), b.buffer([size], INT64)
    with b.loops(replaced(x.shape, axis, 1)) as at:
        b.fill(slots, lambda i: i)
        heap = Heap(b, slots, size, ranked(lambda i: x[replaced(at, axis, i)], descending=descending))
        with b.loop(k) as rank:
            b.store(found, replaced(at, axis, rank), heap.take())
    return [b.map(found.shape, x.element, lambda *at: x[replaced(at, axis, found[at])]), found]


def _positions(b: Builder, size: Expr, keeps: Callable[[Expr], Expr]) -> Tensor:
    """The indexes below `size` for which it holds."""
    count = b.dimension(reduce("add", [size], lambda i: keeps(i).to(INT64)))
    found, filled = b.buffer([count], INT64), b.variable(0)
    with b.loop(size) as i, b.when(keeps(i)):
        b.store(found, [filled], i)
        b.assign(filled, filled + 1)
    return found


def _taken(b: Builder, x: Tensor, axis: int, positions: Tensor) -> Tensor:
    shape = replaced(x.shape, axis, positions.size)
    return b.map(shape, x.element, lambda *at: x[replaced(at, axis, positions[at[axis]])])


def _along_axis(b: Builder, node: Node) -> tuple[Tensor, int]:
    """With no axis, the input is taken as flat."""
    x = node[0]
    return (b.reshape(x, [x.size]), 0) if node.get("axis", None) is None else (x, node.axis(x.rank))


@operator("NonZero")
def nonzero(b: Builder, node: Node) -> Tensor:
    x = node[0]
    found = _positions(b, x.size, lambda i: x.flat(i).to(BOOL))
    return b.map([x.rank, found.size], INT64, lambda axis, i: pick(unravel(found[i], x.shape) or [0], axis))


@operator("Compress")
def compress(b: Builder, node: Node) -> Tensor:
    (x, axis), keeps = _along_axis(b, node), need_rank(node[1], 1, 1)
    return _taken(b, x, axis, _positions(b, minimum(keeps.size, x.shape[axis]), lambda i: keeps[i]))


@operator("Unique")
def unique(b: Builder, node: Node) -> list[Tensor]:
    x, axis = _along_axis(b, node)
    size, others = x.shape[axis], replaced(x.shape, axis, 1)
    width = product(others)

    def value(i: Expr, k: Expr) -> Expr:
        return x[replaced(unravel(k, others), axis, i)]

    def difference(i: Expr, j: Expr) -> Expr:
        """Where two slices first differ, or else their width."""

        def here(k: Expr) -> Expr:
            return select(less(value(i, k), value(j, k)) | less(value(j, k), value(i, k)), k, width)

        return b.let(minimum(reduce("min", [width], here), width))

    def before(i: Expr, j: Expr) -> Expr:
        k = difference(i, j)
        return select(k < width, less(value(i, k), value(j, k)), i < j)

    # A slice's leader is the first that equals it.
    order, leaders, tallies = (b.buffer([size], INT64) for _ in range(3))
    heap, leader = Heap(b, b.buffer([size], INT64, lambda i: i), size, before), b.variable(0)
    with b.loop(size) as step:
        i = heap.take()
        b.assign(leader, select(step.eq(0) | (difference(i, b.let(leader)) < width), i, leader))
        b.store(order, [step], i)
        b.store(leaders, [i], leader)
        b.store(tallies, [leader], tallies[leader] + 1)
    if node.flag("sorted"):
        firsts = _taken(b, order, 0, _positions(b, size, lambda step: tallies[order[step]] > 0))
    else:
        firsts = _positions(b, size, lambda i: tallies[i] > 0)
    numbers = b.buffer([size], INT64)
    with b.loop(firsts.size) as k:
        b.store(numbers, [firsts[k]], k)
    return [_taken(b, x, axis, firsts), firsts, _taken(b, numbers, 0, leaders), _taken(b, tallies, 0, firsts)]


@operator("CumSum", "CumProd")
def running(b: Builder, node: Node) -> Tensor:
    x, exclusive, backwards = need_rank(node[0], 1), node.flag("exclusive"), node.flag("reverse")
    (axis,) = checked_axes(b, [node.scalar(b, 1).to(INT64)], x.rank)
    op, start = ("add", 0) if node.op == "CumSum" else ("mul", 1)
    y = b.buffer(x.shape, x.element.computed)

    def moved(at: Sequence[Expr], change: Callable[[Expr, Expr], Scalar]) -> list[Expr]:
        pairs = enumerate(zip(at, x.shape, strict=True))
        return [select(axis.eq(k), change(i, size), i) for k, (i, size) in pairs]

    with b.loops(x.shape) as steps:
        here, earlier = list(steps), moved(steps, lambda i, _: maximum(i - 1, 0))
        if backwards:
            here, earlier = (moved(at, lambda i, size: size - 1 - i) for at in (here, earlier))
        later = apply(op, y[earlier], x[earlier if exclusive else here])
        b.store(y, here, select(pick(steps, axis) > 0, later, start if exclusive else x[here]))
    return b.cast(y, x.element)
