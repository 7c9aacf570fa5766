"""Reading an image between its pixels, at places that another tensor gives."""

import itertools
from collections.abc import Callable, Sequence
from functools import reduce as fold

from bindgen.compiler.ir.builder import Builder, reduce
from bindgen.compiler.ir.expr import Expr, apply, clamp, maximum, minimum, product, select
from bindgen.compiler.ir.tensor import Tensor, ravel, unravel
from bindgen.compiler.ir.types import INT64, MAX_DIMENSION, Refused
from bindgen.compiler.operators.convolution import biased
from bindgen.compiler.operators.node import Node, need_rank, operator
from bindgen.compiler.operators.placing import within
from bindgen.compiler.operators.products import matmul
from bindgen.compiler.operators.resizing import cubic
from bindgen.compiler.operators.shapes import same_shape
from bindgen.compiler.operators.windows import window

_MOST_AXES = 3
_MOST_SAMPLES = 4096

# An index on one axis, and its weight.
_Tap = tuple[Expr, Expr]


def _cell(place: Expr) -> Expr:
    return clamp(apply("floor", place).to(INT64), -MAX_DIMENSION, MAX_DIMENSION)


def _linear(place: Expr) -> list[_Tap]:
    part = place - apply("floor", place)
    return [(_cell(place), 1 - part), (_cell(place) + 1, part)]


def _terms(axes: Sequence[Sequence[_Tap]], read: Callable[[Sequence[Expr]], Expr]) -> list[Expr]:
    """The weighted pixels around a place."""
    return [
        fold(Expr.__mul__, [weight for _, weight in taps]) * read([i for i, _ in taps])
        for taps in itertools.product(*axes)
    ]


def _sum(terms: Sequence[Expr]) -> Expr:
    middle = len(terms) // 2
    return _sum(terms[:middle]) + _sum(terms[middle:]) if middle else terms[0]


@operator("GridSample")
def grid_sample(b: Builder, node: Node) -> Tensor:
    x, corners = need_rank(node[0], 3, 2 + _MOST_AXES), node.flag("align_corners")
    grid, sizes = need_rank(node[1], x.rank, x.rank), x.shape[2:]
    mode = node.choice("mode", "linear", "nearest", "cubic", "bilinear", "bicubic").removeprefix("bi")
    padding = node.choice("padding_mode", "zeros", "border", "reflection")
    b.same(grid.shape[0], x.shape[0], "the batch sizes")
    b.same(grid.shape[-1], len(sizes), "the numbers of coordinates and of axes")
    b.check(product(sizes) > 0, "the image is empty")

    def source(size: Expr, at: Sequence[Expr], coordinate: int) -> Expr:
        half = (grid[*at, coordinate] + 1) / 2
        return half * (size - 1) if corners else half * size - 0.5

    def bounded(i: Expr, size: Expr) -> Expr:
        if padding != "reflection":
            return i if padding == "zeros" else clamp(i, 0, size - 1)
        period = maximum(2 * size - 2, 1) if corners else 2 * size
        return minimum(i % period, period - i % period - (not corners))

    def nearest(place: Expr, size: Expr) -> Expr:
        if padding == "reflection":
            # Halves round to even after the reflection.
            low, span = (0.0, size - 1) if corners else (-0.5, size)
            phase = apply("rem", abs(place - low), (2 * span).to(place.type))
            place = minimum(phase, 2 * span - phase) + low
        i = _cell(apply("rint", place))
        return i if padding == "zeros" else clamp(i, 0, size - 1)

    def taps(place: Expr, size: Expr) -> list[_Tap]:
        part = place - apply("floor", place)
        found = (
            _linear(place)
            if mode == "linear"
            else [(_cell(place) + k, cubic(abs(part - k), -0.75)) for k in range(-1, 3)]
        )
        return [(bounded(i, size), weight) for i, weight in found]

    places = [
        b.map(
            grid.shape[:-1], grid.element.computed, lambda *at, k=k: source(sizes[k], at, len(sizes) - 1 - k)
        )
        for k in range(len(sizes))
    ]

    def element(n: Expr, c: Expr, *at: Expr) -> Expr:
        def read(pixel: Sequence[Expr]) -> Expr:
            value = x[n, c, *pixel]
            return select(within(pixel, sizes), value, 0) if padding == "zeros" else value

        axes = [(place[n, *at], size) for place, size in zip(places, sizes, strict=True)]
        if mode == "nearest":
            return read([nearest(*each) for each in axes])
        return _sum(_terms([taps(*each) for each in axes], read))

    return b.map([*x.shape[:2], *grid.shape[1:-1]], x.element, element)


@operator("RoiAlign")
def align_regions(b: Builder, node: Node) -> Tensor:
    x, regions, images = need_rank(node[0], 4, 4), node[1], need_rank(node[2], 1, 1)
    same_shape(b, regions.shape, [images.size, 4], "the regions' dimensions and [count, 4]")
    b.check_each(
        images, lambda i: (i >= 0) & (i < x.shape[0]), "there is no image {} in a batch of {}", x.shape[0]
    )
    b.check(product(x.shape[2:]) > 0, "the image is empty")
    centred = node.choice("coordinate_transformation_mode", "output_half_pixel", "half_pixel") == "half_pixel"
    averages, ratio = node.choice("mode", "avg", "max") == "avg", node.get("sampling_ratio")
    bins, scale = b.shape([node.get("output_height"), node.get("output_width")]), node.get("spatial_scale")
    real, shape = x.element.computed, (images.size, 2)
    starts = b.map(shape, real, lambda r, axis: regions[r, 1 - axis] * scale - 0.5 * centred)

    def step(r: Expr, axis: Expr) -> Expr:
        extent = regions[r, 3 - axis] * scale - 0.5 * centred - starts[r, axis]
        return (extent if centred else maximum(extent, 1)) / select(axis.eq(0), *bins)

    steps = b.map(shape, real, step)
    samples = b.map(
        shape, INT64, lambda *at: ratio if ratio > 0 else maximum(apply("ceil", steps[at]).to(INT64), 0)
    )
    b.check_each(
        samples,
        lambda each: each <= _MOST_SAMPLES,
        "a bin would take {} samples a side, and the most is {}",
        _MOST_SAMPLES,
    )

    def element(r: Expr, c: Expr, *at: Expr) -> Expr:
        counts = [samples[r, 0], samples[r, 1]]

        def sample(*by: Expr) -> Expr:
            axes, inside = [], []
            for k, size in enumerate(x.shape[2:]):
                place = starts[r, k] + at[k] * steps[r, k] + (by[k].to(real) + 0.5) * steps[r, k] / counts[k]
                inside.append((place >= -1) & (place <= size))
                axes.append([(clamp(i, 0, size - 1), w) for i, w in _linear(clamp(place, 0, size - 1))])
            terms = _terms(axes, lambda pixel: x[images[r], c, *pixel])
            return select(inside[0] & inside[1], _sum(terms) if averages else fold(maximum, terms), 0)

        total = reduce("add" if averages else "max", counts, sample)
        return select(product(counts) > 0, total / product(counts) if averages else total, 0)

    return b.map([images.size, x.shape[1], *bins], x.element, element)


@operator("DeformConv")
def deformed_convolution(b: Builder, node: Node) -> Tensor:
    x = need_rank(node[0], 3, 2 + _MOST_AXES)
    w, offsets, mask = need_rank(node[1], x.rank, x.rank), node[2], node.optional(4)
    groups, bundles, found = node.get("group"), node.get("offset_group"), window(b, node, x, w.shape[2:])
    if not (0 < groups <= MAX_DIMENSION and 0 < bundles <= MAX_DIMENSION):
        raise Refused("the numbers of groups must be above zero")
    (batch, channels, *sizes), taps = x.shape, product(found.kernel)
    b.same(channels, w.shape[1] * groups, "the input's channels and the weights'")
    b.check(
        (channels % bundles).eq(0) & (w.shape[0] % groups).eq(0), "the channels do not divide into the groups"
    )
    same_shape(
        b,
        offsets.shape,
        [batch, bundles * taps * len(sizes), *found.outputs],
        "the offsets' dimensions and the window's",
    )
    if mask is not None:
        same_shape(
            b, mask.shape, [batch, bundles * taps, *found.outputs], "the mask's dimensions and the window's"
        )

    def patch(n: Expr, c: Expr, tap: Expr, *at: Expr) -> Expr:
        row = ravel([c // (channels // bundles), tap], [channels, taps])
        places = enumerate(found.source(at, unravel(tap, found.kernel)))
        axes = [_linear(place + offsets[n, row * len(sizes) + k, *at]) for k, place in places]
        value = _sum(_terms(axes, lambda pixel: select(within(pixel, sizes), x[n, c, *pixel], 0)))
        return value if mask is None else value * mask[n, row, *at]

    patches, depth = b.map([batch, channels, taps, *found.outputs], x.element, patch), w.shape[1] * taps
    y = matmul(
        b,
        b.reshape(w, [groups, w.shape[0] // groups, depth]),
        b.reshape(patches, [batch, groups, depth, product(found.outputs)]),
    )
    return biased(b, b.reshape(y, [batch, w.shape[0], *found.outputs]), node.optional(3), x.element)
