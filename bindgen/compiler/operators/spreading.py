"""The reverse of a sliding window: each position adds a patch to the output."""

import itertools
import math
from collections.abc import Callable, Sequence
from functools import reduce as fold

import numpy as np

from bindgen.compiler.ir.builder import Builder, reduce
from bindgen.compiler.ir.expr import Expr, const, maximum, product, select
from bindgen.compiler.ir.tensor import Tensor, constant, ravel
from bindgen.compiler.ir.types import FLOAT32, MAX_DIMENSION, Refused
from bindgen.compiler.operators.convolution import biased, convolved
from bindgen.compiler.operators.node import Node, elements, need_rank, operator
from bindgen.compiler.operators.placing import within
from bindgen.compiler.operators.products import matmul
from bindgen.compiler.operators.shapes import same_shape
from bindgen.compiler.operators.windows import Window, per_axis

_UNROLLED = 9


def _overlaid(found: Window, at: Sequence[Expr], patch: Callable[[list[Expr], list[Expr]], Expr]) -> Expr:
    """The sum of `patch(position, tap)` over all that `found` would have read from `at`."""
    axes = list(zip(at, found.before, found.strides, found.dilations, strict=True))
    # Without dilation only one tap in every stride can land here.
    counts = [
        (size + s - 1) // s if d == 1 else size for size, (_, _, s, d) in zip(found.kernel, axes, strict=True)
    ]

    def term(*steps: Expr) -> Expr:
        position, tap, lands = [], [], within([], [])
        for step, (i, before, stride, dilation) in zip(steps, axes, strict=True):
            place = i + before
            if dilation == 1:
                position.append(place // stride - step)
                tap.append(place % stride + step * stride)
                lands &= tap[-1] < found.kernel[len(tap) - 1]
            else:
                position.append((place - step * dilation) // stride)
                tap.append(step)
                lands &= ((place - step * dilation) % stride).eq(0)
        return select(lands & within(position, found.outputs), patch(position, tap), 0)

    if all(each.known for each in counts) and 0 < math.prod(each.data for each in counts) <= _UNROLLED:
        steps = itertools.product(*(map(const, range(each.data)) for each in counts))
        return fold(Expr.__add__, itertools.starmap(term, steps))
    return reduce("add", counts, term)


def _reversed_window(b: Builder, node: Node, sizes: Sequence[Expr], kernel: Sequence[Expr]) -> Window:
    """The convolution that the node transposes, so that `inputs` is the node's output."""
    count = len(sizes)
    if node.get("kernel_shape", None):
        same_shape(b, kernel, per_axis(node, "kernel_shape", count), "the kernel's sizes")
    strides, dilations = per_axis(node, "strides", count), per_axis(node, "dilations", count)
    pads, extra = per_axis(node, "pads", 2 * count, 0), per_axis(node, "output_padding", count, 0)
    mode = node.choice("auto_pad", "NOTSET", "VALID", "SAME_UPPER", "SAME_LOWER")
    stated = b.shape(node.get("output_shape", [])[-count:])
    if stated and len(stated) != count:
        raise Refused(f"output_shape must have {count} sizes")
    lengths, before = [], []
    for k, size in enumerate(sizes):
        b.check(kernel[k] > 0, "the kernel is empty")
        full = (size - 1) * strides[k] + extra[k] + b.dimension((kernel[k] - 1) * dilations[k] + 1)
        if stated or mode.startswith("SAME"):
            lengths.append(stated[k] if stated else size * strides[k])
            before.append((b.dimension(maximum(full - lengths[k], 0)) + (mode != "SAME_UPPER")) // 2)
        else:
            before.append(const(pads[k] * (mode == "NOTSET")))
            lengths.append(full - sum(pads[k::count]) * (mode == "NOTSET"))
    return Window(b.shape(lengths), sizes, kernel, strides, dilations, before, ())


@operator("ConvTranspose")
def transposed_convolution(b: Builder, node: Node) -> Tensor:
    x, groups = need_rank(node[0], 3), node.get("group")
    (_, channels, *sizes), w = x.shape, need_rank(node[1], x.rank, x.rank)
    if not 0 < groups <= MAX_DIMENSION:
        raise Refused(f"there cannot be {groups} groups")
    b.same(channels, w.shape[0], "the input's channels and the weights'")
    b.check((w.shape[0] % groups).eq(0), "{} channels do not divide into {} groups", channels, groups)
    found = _reversed_window(b, node, sizes, w.shape[2:])
    y = _by_phases(b, x, w, groups, found) or _by_patches(b, x, w, groups, found)
    return biased(b, b.transpose(y, [0, x.rank - 1, *range(1, x.rank - 1)]), node.optional(2), x.element)


def _by_phases(b: Builder, x: Tensor, w: Tensor, groups: int, found: Window) -> Tensor | None:
    """The outputs at each offset within a stride are an ordinary convolution. Channels come last."""
    if w.element is not FLOAT32 or w.data is None or not w.data.size or max(found.dilations) > 1:
        return None
    (channels, each, *kernel), strides = w.data.shape, found.strides
    if any(size < stride for size, stride in zip(kernel, strides, strict=True)):
        return None
    axes = [(-(-size // stride), stride) for size, stride in zip(kernel, strides, strict=True)]
    taps, phases = [count for count, _ in axes], math.prod(strides)
    data = np.pad(
        w.data, [(0, 0), (0, 0), *((0, -size % stride) for size, stride in zip(kernel, strides, strict=True))]
    )
    data = data.reshape(groups, channels // groups, each, *itertools.chain(*axes))
    data = np.flip(data, tuple(range(3, data.ndim, 2)))
    data = data.transpose(0, *range(4, data.ndim, 2), 2, 1, *range(3, data.ndim, 2))
    weights = constant(data.reshape(-1, channels // groups, *taps), FLOAT32)
    plain = Node("Conv", 1, (), (), {"group": groups, "pads": [count - 1 for count in taps] * 2})
    z = convolved(b, plain, x, weights)

    def element(n: Expr, *at: Expr) -> Expr:
        places, m = [i + before for i, before in zip(at[:-1], found.before, strict=True)], at[-1]
        cell = [i // stride for i, stride in zip(places, strides, strict=True)]
        phase = ravel([i % stride for i, stride in zip(places, strides, strict=True)], [*map(const, strides)])
        return select(
            within(cell, z.shape[2:]), z[n, (m // each * phases + phase) * each + m % each, *cell], 0
        )

    return b.map([x.shape[0], *found.inputs, each * groups], FLOAT32, element)


def _by_patches(b: Builder, x: Tensor, w: Tensor, groups: int, found: Window) -> Tensor:
    """Channels come last."""
    depth, each, kernel, last = w.shape[0] // groups, w.shape[1], w.shape[2:], [0, *range(2, x.rank), 1]
    pixels, weights = b.transpose(x, last), b.transpose(w, last)
    if groups == 1:
        patches = matmul(b, pixels, b.reshape(weights, [depth, product(kernel) * each]))

    def element(n: Expr, *at: Expr) -> Expr:
        def patch(position: list[Expr], tap: list[Expr]) -> Expr:
            if groups == 1:
                return patches[n, *position, ravel(tap, kernel) * each + at[-1]]
            first, m = at[-1] // each * depth, at[-1] % each
            return reduce(
                "add", [depth], lambda c: pixels[n, *position, first + c] * weights[first + c, *tap, m]
            )

        return _overlaid(found, at[:-1], patch)

    return b.map([x.shape[0], *found.inputs, each * groups], x.element.computed, element)


@operator("Col2Im")
def columns_to_image(b: Builder, node: Node) -> Tensor:
    x, sizes, kernel = need_rank(node[0], 3, 3), b.shape(elements(b, node[1])), b.shape(elements(b, node[2]))
    if len(kernel) != (count := len(sizes)):
        raise Refused(f"the image has {count} axes, and the block has {len(kernel)}")
    strides, dilations = per_axis(node, "strides", count), per_axis(node, "dilations", count)
    pads, taps = per_axis(node, "pads", 2 * count, 0), product(kernel)
    rooms = (size + sum(pads[k::count]) - (kernel[k] - 1) * dilations[k] - 1 for k, size in enumerate(sizes))
    positions = b.shape(
        [b.dimension(room) // stride + 1 for room, stride in zip(rooms, strides, strict=True)]
    )
    b.check(
        (taps > 0) & (x.shape[1] % taps).eq(0), "{} rows do not divide into blocks of {}", x.shape[1], taps
    )
    b.same(x.shape[2], product(positions), "the numbers of columns and of blocks")
    found = Window(sizes, positions, kernel, strides, dilations, [const(pad) for pad in pads[:count]], ())

    def element(n: Expr, c: Expr, *at: Expr) -> Expr:
        return _overlaid(found, at, lambda p, tap: x[n, c * taps + ravel(tap, kernel), ravel(p, positions)])

    return b.map([x.shape[0], x.shape[1] // taps, *sizes], x.element, element)


@operator("MaxUnpool")
def unpool(b: Builder, node: Node) -> Tensor:
    x, indexes = need_rank(node[0], 3), node[1]
    same_shape(b, indexes.shape, x.shape, "the indexes' dimensions and the values'")
    kernel = [const(each) for each in per_axis(node, "kernel_shape", x.rank - 2)]
    lengths = _reversed_window(b, node, x.shape[2:], kernel).inputs
    shape = b.shape(node.integers(b, 2) or [*x.shape[:2], *lengths])
    y = b.buffer([product(shape)], x.element)
    b.check_each(
        indexes, lambda i: (i >= 0) & (i < y.size), "the index {} is out of range for {} elements", y.size
    )
    with b.loops(x.shape) as at:
        b.store(y, [indexes[at]], x[at])
    return b.reshape(y, shape)
