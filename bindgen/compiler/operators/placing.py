"""Operators whose elements depend on their positions: borders, triangles, one-hot rows and blocks."""

from collections.abc import Sequence

from bindgen.compiler.ir.builder import Builder, reduce
from bindgen.compiler.ir.expr import Expr, clamp, const, maximum, minimum, product, select
from bindgen.compiler.ir.tensor import Tensor
from bindgen.compiler.ir.types import BOOL, INT64, MAX_DIMENSION, Refused
from bindgen.compiler.operators.node import Node, need_rank, operator
from bindgen.compiler.operators.reductions import reduced
from bindgen.compiler.operators.shapes import by_axis, checked_axes, from_front, replaced


def within(place: Sequence[Expr], sizes: Sequence[Expr]) -> Expr:
    inside = const(1, BOOL)
    for i, size in zip(place, sizes, strict=True):
        inside &= (i >= 0) & (i < size)
    return inside


def _folded_in(mode: str, i: Expr, size: Expr) -> Expr:
    """The place on an axis that padding repeats at `i`."""
    if mode == "edge":
        return clamp(i, 0, size - 1)
    if mode == "wrap":
        return i % size
    period = maximum(2 * size - 2, 1)
    phase = abs(i) if size.known and -size.data < i.low and i.high < period.data else i % period
    return minimum(phase, period - phase)


@operator("Pad")
def pad(b: Builder, node: Node) -> Tensor:
    x, mode = node[0], node.choice("mode", "constant", "reflect", "edge", "wrap")
    pads, given = node.integers(b, 1, "pads") or [], node.integers(b, 3)
    axes = checked_axes(b, [const(k) for k in range(x.rank)] if given is None else given, x.rank)
    if len(pads) != 2 * len(axes):
        raise Refused(f"there are {len(pads)} pads for {len(axes)} axes")
    for each in pads:
        b.check((each >= -MAX_DIMENSION) & (each <= MAX_DIMENSION), "a pad of {} is too large", each)
    befores, afters = (
        [b.let(each, -MAX_DIMENSION, MAX_DIMENSION) for each in by_axis(axes, half, [0] * x.rank)]
        for half in (pads[: len(axes)], pads[len(axes) :])
    )
    padded = [k for k in range(x.rank) if befores[k] != 0 or afters[k] != 0]
    if not padded:
        return x
    sides = list(zip(x.shape, befores, afters, strict=True))
    shape = b.shape([size + before + after for size, before, after in sides])
    # Negative pads crop first, and only what is left is repeated.
    kept = [b.let(size + minimum(before, 0) + minimum(after, 0)) for size, before, after in sides]
    for k in padded if mode != "constant" else ():
        b.check((kept[k] > 0) | shape[k].eq(0), f"an empty axis cannot be padded in {mode} mode")
    empty = node.optional(2) is None or node[2].size == 0
    fill = node.get("value", 0) if empty else node.scalar(b, 2)

    def element(*at: Expr) -> Expr:
        place = [i - before for i, before in zip(at, befores, strict=True)]
        if mode == "constant":
            return select(within([place[k] for k in padded], [x.shape[k] for k in padded]), x[place], fill)
        for k in padded:
            place[k] = _folded_in(mode, at[k] - maximum(befores[k], 0), kept[k]) - minimum(befores[k], 0)
        return x[place]

    return b.map(shape, x.element, element)


@operator("Trilu")
def triangle(b: Builder, node: Node) -> Tensor:
    x, k, upper = need_rank(node[0], 2), node.scalar(b, 1, 0), node.flag("upper")

    def element(*at: Expr) -> Expr:
        diagonal = at[-1] - at[-2]
        return select(diagonal >= k if upper else diagonal <= k, x[at], const(0, x.element.computed))

    return b.map(x.shape, x.element, element)


@operator("EyeLike")
def eye(b: Builder, node: Node) -> Tensor:
    x, k = need_rank(node[0], 2, 2), node.get("k")
    return b.map(x.shape, node.element("dtype", x.element), lambda i, j: (j - i).eq(k))


@operator("OneHot")
def one_hot(b: Builder, node: Node) -> Tensor:
    x, depth, values = node[0], b.dimension(node.scalar(b, 1)), node[2]
    axis = node.axis(x.rank + 1)
    b.same(values.size, 2, "the number of values and 2")

    def element(*at: Expr) -> Expr:
        return select(from_front(x[replaced(at, axis)], depth).eq(at[axis]), values.flat(1), values.flat(0))

    return b.map([*x.shape[:axis], depth, *x.shape[axis:]], values.element, element)


@operator("Hardmax")
def hardmax(b: Builder, node: Node) -> Tensor:
    x, axis = node[0], node.axis(node[0].rank)
    if node.version < 13:
        x = b.reshape(x, [*x.shape[:axis], product(x.shape[axis:])])
    size = x.shape[axis]
    marks = [const(k == axis, BOOL) for k in range(x.rank)]
    top = reduced(b, x, marks, x.element, lambda over, *_: over("max"))

    def first(*at: Expr) -> Expr:
        return reduce("min", [size], lambda k: select(x[replaced(at, axis, k)].eq(top[at]), k, size))

    found = b.map(top.shape, INT64, first)
    return b.reshape(b.map(x.shape, x.element, lambda *at: found[at].eq(at[axis])), node[0].shape)


@operator("ReverseSequence")
def reverse_sequence(b: Builder, node: Node) -> Tensor:
    x, lengths = need_rank(node[0], 2), need_rank(node[1], 1, 1)
    time = node.choice("time_axis", 0, 1)
    batch = node.choice("batch_axis", 1 - time)
    check_lengths(b, lengths, x.shape[batch], x.shape[time])

    def element(*at: Expr) -> Expr:
        length = lengths[at[batch]]
        return x[replaced(at, time, select(at[time] < length, length - 1 - at[time], at[time]))]

    return b.map(x.shape, x.element, element)


def check_lengths(b: Builder, lengths: Tensor, batch: Expr, most: Expr) -> None:
    b.same(need_rank(lengths, 1, 1).shape[0], batch, "the numbers of lengths and of sequences")
    message = "a sequence's length is {}, and must be from 0 to {}"
    b.check_each(lengths, lambda each: (each >= 0) & (each.to(INT64) <= most), message, most)


@operator("DepthToSpace", "SpaceToDepth")
def blocks(b: Builder, node: Node) -> Tensor:
    x, side = need_rank(node[0], 4, 4), b.dimension(node.get("blocksize"))
    channels_inner = node.choice("mode", "DCR", "CRD") == "DCR"
    b.check(side > 0, "the block is empty")
    n, channels, height, width = x.shape
    if node.op == "DepthToSpace":
        depth = channels // (side * side)
        b.check((depth * side * side).eq(channels), "{} channels do not fill blocks of {}", channels, side)

        def spread(i: Expr, c: Expr, p: Expr, q: Expr) -> Expr:
            cell = p % side * side + q % side
            return x[i, cell * depth + c if channels_inner else c * side * side + cell, p // side, q // side]

        return b.map([n, depth, height * side, width * side], x.element, spread)
    for size in (height, width):
        b.check((size % side).eq(0), "a dimension of {} does not divide into blocks of {}", size, side)
    cells = b.reshape(x, [n, channels, height // side, side, width // side, side])
    moved = b.transpose(cells, (0, 3, 5, 1, 2, 4) if channels_inner else (0, 1, 3, 5, 2, 4))
    return b.reshape(moved, [n, channels * side * side, height // side, width // side])


@operator("OptionalHasElement")
def has_element(b: Builder, node: Node) -> Tensor:
    return b.map([], BOOL, lambda: node.optional(0) is not None)


@operator("OptionalGetElement")
def get_element(b: Builder, node: Node) -> Tensor:
    return node[0]
