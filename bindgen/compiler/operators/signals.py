"""Fourier transforms, as direct sums in float64, and mel filters."""

import math
from collections.abc import Callable

from bindgen.compiler.ir.builder import Builder, reduce
from bindgen.compiler.ir.expr import Expr, apply, const, maximum, minimum, select
from bindgen.compiler.ir.tensor import Tensor, pick
from bindgen.compiler.ir.types import FLOAT32, FLOAT64, Refused
from bindgen.compiler.operators.node import Node, need_rank, operator
from bindgen.compiler.operators.shapes import by_axis, checked_axes


def _transform(b: Builder, length: Expr, parts: Expr, sign: int) -> Callable[..., Expr]:
    """Gives `term(read, j, k, part)`: what sample j, which is `read(part)`, adds to frequency k."""
    b.check(length > 0, "the transform's length is zero")
    b.check(parts.eq(1) | parts.eq(2), "the last dimension is {}, and must be 1 or 2", parts)

    def root(i: Expr, part: Expr) -> Expr:
        angle = i.to(FLOAT64) * (sign * 2 * math.pi) / length
        return select(part.eq(0), apply("cos", angle), apply("sin", angle))

    roots = b.map([length, 2], FLOAT64, root)

    def term(read: Callable[[int], Expr], j: Expr, k: Expr, part: Expr) -> Expr:
        turn = j * k % length
        turned = select(part.eq(0), -roots[turn, 1], roots[turn, 0])
        return read(0) * roots[turn, part] + select(parts.eq(2), read(1) * turned, 0)

    return term


@operator("DFT")
def fourier(b: Builder, node: Node) -> Tensor:
    x, inverse, half = need_rank(node[0], 2), node.flag("inverse"), node.flag("onesided")
    (axis,) = checked_axes(
        b, [const(node.get("axis")) if node.version < 20 else node.scalar(b, 2, -2)], x.rank
    )
    b.check(axis < x.rank - 1, "the last axis holds real and imaginary parts, and cannot be transformed")
    if inverse and not half and x.element is FLOAT32:
        raise Refused("a two-sided inverse in float32 does not round as ONNX's does; cast it to float64")
    size, to_real = b.dimension(pick(x.shape, axis)), inverse and half
    length = b.dimension(node.scalar(b, 1, 2 * size - 2 if to_real else size))
    term = _transform(b, length, x.shape[-1], 1 if inverse else -1)

    def element(*at: Expr) -> Expr:
        def each(j: Expr) -> Expr:
            found = term(lambda part: x[*by_axis([axis], [j], at[:-1]), part], j, pick(at[:-1], axis), at[-1])
            # The frequencies that are left out mirror those between the first and the middle.
            return select(j.eq(0) | (2 * j).eq(length), found, 2 * found) if to_real else found

        total = reduce("add", [minimum(size, length // 2 + 1 if to_real else length)], each)
        return total / length if inverse else total

    sizes = by_axis([axis], [length // 2 + 1 if half and not inverse else length], x.shape[:-1])
    return b.map([*sizes, 1 if to_real else 2], x.element, element)


@operator("STFT")
def short_time_fourier(b: Builder, node: Node) -> Tensor:
    x, hop, window = need_rank(node[0], 3, 3), b.dimension(node.scalar(b, 1)), node.optional(2)
    length = b.dimension(node.scalar(b, 3, x.shape[1] if window is None else window.size))
    if window is not None:
        b.same(need_rank(window, 1, 1).size, length, "the window's length and the frame's")
    b.check(hop > 0, "frame_step is zero")
    b.check(length <= x.shape[1], "a frame of {} does not fit in a signal of {}", length, x.shape[1])
    term = _transform(b, length, x.shape[2], -1)

    def element(n: Expr, frame: Expr, k: Expr, part: Expr) -> Expr:
        def each(j: Expr) -> Expr:
            return term(lambda p: x[n, frame * hop + j, p], j, k, part) * (1 if window is None else window[j])

        return reduce("add", [length], each)

    bins = length // 2 + 1 if node.flag("onesided") else length
    return b.map([x.shape[0], (x.shape[1] - length) // hop + 1, bins, 2], x.element, element)


@operator("MelWeightMatrix")
def mel_filters(b: Builder, node: Node) -> Tensor:
    count, length, rate = (b.dimension(node.scalar(b, k)) for k in range(3))
    low, high = (apply("log1p", node.scalar(b, k).to(FLOAT64) / 700) for k in (3, 4))

    def edge(i: Expr) -> Expr:
        return apply(
            "floor", 700 * apply("expm1", low + i * (high - low) / (count + 2)) * (length + 1) / rate
        )

    edges = b.map([count + 2], FLOAT64, edge)

    def element(j: Expr, i: Expr) -> Expr:
        left, middle, right = (edges[i + k] for k in range(3))
        slope = select(j < middle, (j - left) / (middle - left), (right - j) / (right - middle))
        return select(j.eq(middle), 1, maximum(slope, 0))

    return b.map([length // 2 + 1, count], node.element("output_datatype"), element)
