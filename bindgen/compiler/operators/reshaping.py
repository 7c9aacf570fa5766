"""Operators that make tensors from shapes, or give the same elements another shape."""

import numpy as np

from bindgen.compiler.ir.builder import Builder
from bindgen.compiler.ir.expr import Expr, apply, const, maximum, minimum, product, select
from bindgen.compiler.ir.tensor import Tensor, constant, pick
from bindgen.compiler.ir.types import FLOAT32, FLOAT64, INT64, Refused
from bindgen.compiler.operators import shapes
from bindgen.compiler.operators.node import Node, elements, only, operator


@operator("Constant")
def literal(b: Builder, node: Node) -> Tensor:
    if len(node.attributes) != 1:
        raise Refused("it must have one value")
    (name,) = node.attributes
    value = node.get(name)
    if isinstance(value, Tensor):
        return value
    if name.startswith("value_string"):
        raise Refused("the element type string is not supported")
    return constant(np.array(value), INT64 if name.startswith("value_int") else FLOAT32)


@operator("ConstantOfShape")
def filled(b: Builder, node: Node) -> Tensor:
    value = node.get("value", None) or constant(np.zeros(1), FLOAT32)
    return b.map(elements(b, node[0]), value.element, lambda *_: only(b, value))


@operator("Shape")
def shape_of(b: Builder, node: Node) -> Tensor:
    sizes = node[0].shape[node.get("start", 0) : node.get("end", None)]
    return b.map([len(sizes)], INT64, lambda k: pick(sizes or [0], k))


@operator("Size")
def size_of(b: Builder, node: Node) -> Tensor:
    return b.map([], INT64, lambda: node[0].size)


@operator("Range")
def sequence(b: Builder, node: Node) -> Tensor:
    node.choice("stash_type", 1)
    element, (start, limit, step) = node[0].element, (node.scalar(b, k) for k in range(3))
    b.check(step.ne(0), "the step is zero")
    if element.is_float:
        count = apply("ceil", (limit.to(FLOAT64) - start) / step).to(INT64)
    else:
        start, limit, step = start.to(INT64), limit.to(INT64), step.to(INT64)
        span = select(step > 0, limit - start, start - limit)
        b.check(select(step > 0, limit > start, limit < start).eq(span > 0), "the range is too long")
        count = (maximum(span, 0) + (abs(step) - 1)) // abs(step)
    return b.map([maximum(count, 0)], element, lambda k: start + k * step)


@operator("Reshape")
def reshape(b: Builder, node: Node) -> Tensor:
    x, sizes, copies = node[0], elements(b, node[1]), not node.flag("allowzero")
    for axis, size in enumerate(sizes if copies else ()):
        original = x.shape[axis] if axis < x.rank else const(0)
        if size.known or size.low < 0:
            sizes[axis] = select(size.eq(0), original, size)
        elif size is not original:
            # Keeping a computed size as it is lets the shapes that follow be compared.
            b.check(
                (size > 0) | original.eq(0),
                "a size that was computed as 0 would copy a dimension of {}",
                original,
            )
    unknown = [size.eq(-1) for size in sizes]
    b.check(sum((each.to(INT64) for each in unknown), const(0)) <= 1, "more than one size is -1")
    given = product(b.shape([select(flag, 1, size) for flag, size in zip(unknown, sizes, strict=True)]))
    rest = x.size // given
    if rest.free - x.size.free or not all(each.known for each in unknown):
        rest = b.let(minimum(rest, x.size))
    return b.reshape(x, [select(flag, rest, size) for flag, size in zip(unknown, sizes, strict=True)])


@operator("Flatten")
def flatten(b: Builder, node: Node) -> Tensor:
    x = node[0]
    axis = x.rank if node.get("axis") == x.rank else node.axis(x.rank)
    return b.reshape(x, [product(x.shape[:axis]), product(x.shape[axis:])])


@operator("Squeeze")
def squeeze(b: Builder, node: Node) -> Tensor:
    x, axes = node[0], node.integers(b, 1, "axes")
    if axes is None:
        for size in x.shape:
            b.check(size.known or size.ne(1), "with no axes given, a dimension that varies may not be 1")
        return b.reshape(x, [size for size in x.shape if size != 1])
    marks = shapes.marked(shapes.checked_axes(b, axes, x.rank), x.rank)
    for mark, size in zip(marks, x.shape, strict=True):
        b.check(~mark | size.eq(1), "a dimension of {} cannot be squeezed", size)
    return b.reshape(x, shapes.without(b, x.shape, marks, len(axes)))


@operator("Unsqueeze")
def unsqueeze(b: Builder, node: Node) -> Tensor:
    x, axes = node[0], node.integers(b, 1, "axes") or []
    rank = len(b.shape([1] * (x.rank + len(axes))))
    return b.reshape(x, shapes.with_ones(b, x.shape, shapes.marked(shapes.checked_axes(b, axes, rank), rank)))


@operator("Transpose")
def transpose(b: Builder, node: Node) -> Tensor:
    return b.transpose(node[0], node.get("perm", None) or range(node[0].rank)[::-1])


@operator("Expand")
def expand(b: Builder, node: Node) -> Tensor:
    return shapes.expanded(b, node[0], shapes.broadcast(b, node[0].shape, b.shape(elements(b, node[1]))))


@operator("Tile")
def tile(b: Builder, node: Node) -> Tensor:
    x, repeats = node[0], [b.dimension(each) for each in elements(b, node[1])]
    if len(repeats) != x.rank:
        raise Refused(f"there are {len(repeats)} repeats for {x.rank} axes")

    def element(*at: Expr) -> Expr:
        return x[[i if count == 1 else i % size for i, size, count in zip(at, x.shape, repeats, strict=True)]]

    return b.map([size * count for size, count in zip(x.shape, repeats, strict=True)], x.element, element)
