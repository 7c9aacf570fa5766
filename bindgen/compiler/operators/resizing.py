"""Resize and Upsample, one axis at a time, from tables of places and weights."""

from dataclasses import dataclass
from functools import reduce as fold

from bindgen.compiler.ir.builder import Builder, reduce
from bindgen.compiler.ir.expr import Expr, apply, clamp, const, maximum, minimum, select
from bindgen.compiler.ir.tensor import Tensor
from bindgen.compiler.ir.types import FLOAT32, FLOAT64, INT64, MAX_DIMENSION, Refused, Type
from bindgen.compiler.operators.node import Node, elements, operator
from bindgen.compiler.operators.shapes import by_axis, checked_axes, marked, replaced

_CROP = "tf_crop_and_resize"
_MAPPINGS = ("asymmetric", "half_pixel", "half_pixel_symmetric", "pytorch_half_pixel", "align_corners")


@dataclass(frozen=True)
class _Axis:
    """`start` and `end` are the region of interest, as fractions."""

    number: int
    size: Expr
    length: Expr
    scale: Expr
    start: Expr
    end: Expr

    def source(self, i: Expr, mapping: str, real: Type) -> Expr:
        """Where in the input an output's element lies."""
        x, size, length, scale = (each.to(real) for each in (i, self.size, self.length, self.scale))
        centred = (x + 0.5) / scale - 0.5
        match mapping:
            case "asymmetric":
                return x / scale
            case "half_pixel":
                return centred
            case "half_pixel_symmetric":
                return size / 2 * (1 - length / (scale * size)) + centred
            case "pytorch_half_pixel":
                return select(self.length > 1, centred, 0)
            case "tf_half_pixel_for_nn":
                return select(scale.eq(1), x, (x + 0.5) / scale)
            case "align_corners":
                return select(self.length > 1, x * (size - 1) / (length - 1), 0)
        start, end = self.start.to(real), self.end.to(real)
        step = select(
            self.length > 1, x * (end - start) * (size - 1) / (length - 1), (end - start) * (size - 1) / 2
        )
        return start * (size - 1) + step


def _listed(b: Builder, x: Tensor | None) -> list[Expr]:
    return [] if x is None else elements(b, x)


def _axes(b: Builder, node: Node, crops: bool) -> list[_Axis]:
    """Those that may change."""
    x, old = node[0], node.version < 11
    axes = checked_axes(b, [const(k) for k in node.get("axes", range(x.rank))], x.rank)
    scales = [const(each, FLOAT32) for each in node.get("scales", ())] or _listed(b, node.optional(2 - old))
    sizes, policy = (
        _listed(b, node.optional(3)),
        node.choice("keep_aspect_ratio_policy", "stretch", "not_larger", "not_smaller"),
    )
    if bool(scales) == bool(sizes):
        raise Refused("it must have either scales or sizes")
    if scales:
        scales = by_axis(axes, scales, [const(1, FLOAT32)] * x.rank)
        for scale in scales:
            b.check(scale > 0, "a scale is not above zero")
        lengths = [_scaled(size, scale) for size, scale in zip(x.shape, scales, strict=True)]
    else:
        lengths = list(b.shape(by_axis(axes, sizes, x.shape)))
        pairs = zip(lengths, x.shape, strict=True)
        scales = [const(1, FLOAT64) if new is size else new.to(FLOAT64) / size for new, size in pairs]
        if policy != "stretch":
            common = fold(minimum if policy == "not_larger" else maximum, [scales[k.data] for k in axes])
            marks = marked(axes, x.rank)
            scales = [select(mark, common, 1) for mark in marks]
            lengths = [
                select(m, (common * size + 0.5).to(INT64), size)
                for m, size in zip(marks, x.shape, strict=True)
            ]
    region = _listed(b, node.optional(1)) if crops else []
    starts, ends = [const(0)] * x.rank, [const(1)] * x.rank
    if region:
        starts, ends = by_axis(axes, region[: len(axes)], starts), by_axis(axes, region[len(axes) :], ends)
    found = [
        _Axis(k, size, length, b.let(scale), start, end)
        for k, (size, length, scale, start, end) in enumerate(
            zip(x.shape, b.shape(lengths), scales, starts, ends, strict=True)
        )
        if not (scale == 1 and start == 0 and end == 1)
    ]
    for axis in found:
        b.check((axis.size > 0) | axis.length.eq(0), "an empty axis cannot be resized to {}", axis.length)
    return found


def _whole(scale: Expr) -> int | None:
    return (
        int(scale.data) if scale.known and 0 < scale.data <= MAX_DIMENSION and scale.data % 1 == 0 else None
    )


def _scaled(size: Expr, scale: Expr) -> Expr:
    return size * whole if (whole := _whole(scale)) else (size.to(FLOAT32) * scale).to(INT64)


@operator("Resize", "Upsample")
def resize(b: Builder, node: Node) -> Tensor:
    x, mode = node[0], node.choice("mode", "nearest", "linear", "cubic")
    mapping = node.choice("coordinate_transformation_mode", *_MAPPINGS, "tf_half_pixel_for_nn", _CROP)
    node.read |= {"nearest_mode", "cubic_coeff_a", "exclude_outside", "antialias", "extrapolation_value"}
    axes = _axes(b, node, mapping == _CROP)
    if mode == "nearest":
        y = _nearest(b, node, axes, mapping)
    else:
        y = b.cast(
            x,
            FLOAT64
            if x.element.is_integer and x.element.size > 2
            else x.element.computed
            if x.element.is_float
            else FLOAT32,
        )
        for axis in reversed(axes):
            y = _blended(b, node, y, axis, mapping)

    def element(*at: Expr) -> Expr:
        value = y[at]
        if value.type.is_float and not x.element.is_float:
            value = clamp(apply("rint", value), x.element.lowest, x.element.highest)
        for axis in axes if mapping == _CROP else ():
            place = axis.source(at[axis.number], mapping, FLOAT32)
            value = select((place < 0) | (place > axis.size - 1), node.get("extrapolation_value"), value)
        return value

    return y if y.element is x.element and mapping != _CROP else b.map(y.shape, x.element, element)


def _nearest(b: Builder, node: Node, axes: list[_Axis], mapping: str) -> Tensor:
    x, rule = node[0], node.choice("nearest_mode", "floor", "ceil", "round_prefer_floor", "round_prefer_ceil")

    def table(axis: _Axis) -> Tensor:
        def place(i: Expr) -> Expr:
            if (whole := _whole(axis.scale)) and (mapping, rule) == ("asymmetric", "floor"):
                return minimum(i // whole, axis.size - 1)
            # Ties fall as they do in ONNX Runtime only if this is worked out in float32.
            at = axis.source(i, mapping, FLOAT32)
            down, up = apply("floor", at), apply("ceil", at)
            rises = {"round_prefer_floor": at - down > 0.5, "round_prefer_ceil": at - down >= 0.5}
            chosen = select(
                axis.scale < 1 if node.version < 11 else rises.get(rule, rule == "ceil"), up, down
            )
            return clamp(chosen.to(INT64), 0, axis.size - 1)

        return b.map([axis.length], INT64, place)

    tables = {axis.number: table(axis) for axis in axes}
    shape = [tables[k].size if k in tables else size for k, size in enumerate(x.shape)]
    return b.map(
        shape, x.element, lambda *at: x[[tables[k][i] if k in tables else i for k, i in enumerate(at)]]
    )


def cubic(distance: Expr, a: float) -> Expr:
    """The weight of a sample at this distance, by Keys' cubic convolution."""
    near = ((a + 2) * distance - (a + 3)) * distance * distance + 1
    far = (((distance - 5) * distance + 8) * distance - 4) * a
    return select(distance <= 1, near, select(distance < 2, far, 0))


def _blended(b: Builder, node: Node, x: Tensor, axis: _Axis, mapping: str) -> Tensor:
    linear, smooths, excludes = (
        node.get("mode") == "linear",
        node.flag("antialias"),
        node.flag("exclude_outside"),
    )
    squeeze = minimum(axis.scale.to(FLOAT64), 1) if smooths else const(1, FLOAT64)
    reach = select(axis.length > 0, apply("ceil", (1 if linear else 2) / squeeze).to(INT64), 1)
    reach = b.dimension(reach if smooths else 1 if linear else 2)
    centres = b.map([axis.length], FLOAT64, lambda i: axis.source(i, mapping, FLOAT64))

    def place(i: Expr, tap: Expr) -> Expr:
        return clamp(apply("floor", centres[i]).to(INT64), -MAX_DIMENSION, MAX_DIMENSION) + 1 - reach + tap

    def weight(i: Expr, tap: Expr) -> Expr:
        distance = abs(place(i, tap) - centres[i]) * squeeze
        found = maximum(1 - distance, 0) if linear else cubic(distance, node.get("cubic_coeff_a", -0.75))
        return select((place(i, tap) >= 0) & (place(i, tap) < axis.size), found, 0) if excludes else found

    shape = [axis.length, 2 * reach]
    places = b.map(shape, INT64, lambda i, tap: clamp(place(i, tap), 0, axis.size - 1))
    weights = raw = b.map(shape, x.element, weight)
    if smooths or excludes:
        totals = b.map(shape[:1], x.element, lambda i: reduce("add", shape[1:], lambda tap: raw[i, tap]))
        weights = b.map(shape, x.element, lambda i, tap: select(totals[i].eq(0), 0, raw[i, tap] / totals[i]))

    def element(*at: Expr) -> Expr:
        def term(tap: Expr | int) -> Expr:
            return weights[at[axis.number], tap] * x[replaced(at, axis.number, places[at[axis.number], tap])]

        return (
            reduce("add", shape[1:], term)
            if smooths
            else fold(Expr.__add__, map(term, range(2 * reach.data)))
        )

    return b.map(replaced(x.shape, axis.number, axis.length), x.element, element)
