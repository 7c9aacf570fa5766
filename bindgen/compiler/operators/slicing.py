"""Operators that take tensors apart and put them together."""

from collections.abc import Sequence
from itertools import accumulate

from bindgen.compiler.ir.builder import Builder
from bindgen.compiler.ir.expr import Expr, clamp, const, maximum, select
from bindgen.compiler.ir.tensor import Tensor
from bindgen.compiler.ir.types import MAX_DIMENSION, Refused
from bindgen.compiler.operators.node import Node, need_rank, operator
from bindgen.compiler.operators.shapes import by_axis, check_indexes, checked_axes, from_front, replaced


@operator("Slice")
def slice_(b: Builder, node: Node) -> Tensor:
    x, starts, ends = node[0], node.integers(b, 1, "starts") or [], node.integers(b, 2, "ends") or []
    given = node.integers(b, 3, "axes")
    axes = checked_axes(b, [const(k) for k in range(len(starts))] if given is None else given, x.rank)
    steps = node.integers(b, 4) or [const(1)] * len(axes)
    for step in steps:
        b.check(step.ne(0), "a step is zero")
    starts, ends = by_axis(axes, starts, [0] * x.rank), by_axis(axes, ends, x.shape)
    steps = [b.let(clamp(step, -MAX_DIMENSION, MAX_DIMENSION)) for step in by_axis(axes, steps, [1] * x.rank)]
    firsts, counts = [], []
    for size, start, end, step in zip(x.shape, starts, ends, steps, strict=True):
        start, end = from_front(start, size), from_front(end, size)
        first = select(step > 0, clamp(start, 0, size), clamp(start, 0, size - 1))
        firsts.append(first if first.depth < 4 else b.let(first))
        span = select(step > 0, clamp(end, 0, size) - firsts[-1], firsts[-1] - clamp(end, -1, size - 1))
        counts.append((maximum(span, 0) + abs(step) - 1) // abs(step))
    if tuple(counts) == x.shape and all(step == 1 for step in steps):
        return x
    ranges = list(zip(firsts, steps, strict=True))
    return b.map(
        counts,
        x.element,
        lambda *at: x[[i * step + first for i, (first, step) in zip(at, ranges, strict=True)]],
    )


def part(b: Builder, x: Tensor, axis: int, start: Expr, count: Expr) -> Tensor:
    """A run along one axis, which is known to be in range."""
    return b.map(
        replaced(x.shape, axis, count), x.element, lambda *at: x[replaced(at, axis, at[axis] + start)]
    )


@operator("Split")
def split(b: Builder, node: Node) -> list[Tensor]:
    x, count = node[0], len(node.outputs)
    axis, sizes = node.axis(x.rank), node.integers(b, 1, "split")
    whole = x.shape[axis]
    if node.get("num_outputs", count) != count or (sizes and len(sizes) != count):
        raise Refused(f"it has {count} outputs, and is told to make another number")
    if not sizes:
        each = (whole + count - 1) // count if node.version >= 18 else whole // count
        sizes = [clamp(whole - each * k, 0, each) if node.version >= 18 else each for k in range(count)]
    sizes = [b.dimension(size) for size in sizes]
    starts = list(accumulate(sizes, initial=const(0)))
    b.check(starts[-1].eq(whole), "the parts add up to {}, and the axis has size {}", starts[-1], whole)
    return [part(b, x, axis, start, size) for start, size in zip(starts, sizes, strict=False)]


@operator("Concat")
def concat(b: Builder, node: Node) -> Tensor:
    return joined(b, node.all, node.axis(node[0].rank))


def joined(b: Builder, inputs: Sequence[Tensor], axis: int) -> Tensor:
    shape = inputs[0].shape
    for x in inputs:
        pairs = enumerate(zip(shape, need_rank(x, len(shape), len(shape)).shape, strict=True))
        shape = tuple(
            size if k == axis else b.same(size, other, "the other dimensions") for k, (size, other) in pairs
        )
    pieces = [x for x in inputs if x.shape[axis] != 0] or inputs[:1]
    if len(pieces) == 1:
        return pieces[0]
    starts = list(accumulate((x.shape[axis] for x in pieces), initial=const(0)))

    def element(at: Sequence[Expr], low: int, high: int) -> Expr:
        if high - low == 1:
            return pieces[low][replaced(at, axis, at[axis] - starts[low])]
        middle = (low + high) // 2
        return select(at[axis] < starts[middle], element(at, low, middle), element(at, middle, high))

    return b.map(
        replaced(shape, axis, starts[-1]), pieces[0].element, lambda *at: element(at, 0, len(pieces))
    )


@operator("Gather")
def gather(b: Builder, node: Node) -> Tensor:
    x, indexes = node.all
    axis = node.axis(x.rank)
    size, end = x.shape[axis], axis + indexes.rank
    check_indexes(b, indexes, size)

    def element(*at: Expr) -> Expr:
        return x[[*at[:axis], from_front(indexes[at[axis:end]], size), *at[end:]]]

    return b.map(replaced(x.shape, axis, *indexes.shape), x.element, element)
