"""Quantising to integers, and products of quantised tensors."""

from collections.abc import Callable, Sequence
from functools import reduce as fold

from bindgen.compiler.ir.builder import Builder
from bindgen.compiler.ir.expr import Expr, apply, clamp, const, minimum, product
from bindgen.compiler.ir.tensor import Tensor, rounded
from bindgen.compiler.ir.types import FLOAT32, FLOAT64, INT32, UINT8, Refused, Type
from bindgen.compiler.operators.convolution import biased, convolved
from bindgen.compiler.operators.node import Node, element_type, need_rank, operator
from bindgen.compiler.operators.products import matmul
from bindgen.compiler.operators.shapes import elementwise, fit, replaced, same_shape
from bindgen.compiler.operators.slicing import part

# float32 adds this many products of two 9-bit integers exactly, so the float kernels serve.
_EXACT_DEPTH = 256
_MOST_PARTS = 64


def _parameter(b: Builder, node: Node, position: int) -> Callable[[Sequence[Expr]], Expr | int]:
    """A scale or zero point, for the whole tensor, along an axis or by blocks."""
    x, values, block = node[0], node.optional(position), b.dimension(node.get("block_size", 0))
    node.read.add("axis")
    if values is None:
        return lambda _: 0
    if values.size == 1:
        return lambda _: values.flat(0)
    axis = node.axis(x.rank, default=1)
    if block != 0:
        blocks = replaced(x.shape, axis, (x.shape[axis] + block - 1) // block)
        same_shape(b, values.shape, blocks, "the numbers of scales and of blocks")
        return lambda at: values[replaced(at, axis, at[axis] // block)]
    count = fit(b, need_rank(values, 1, 1), [x.shape[axis]]).size
    return lambda at: values[at[axis] if count is x.shape[axis] else minimum(at[axis], count - 1)]


def _stated(node: Node, name: str, default: Type) -> Type:
    return element_type(number) if (number := node.get(name, 0)) else default


def _saturated(value: Expr, zero: Expr | int, element: Type) -> Expr:
    return clamp(apply("rint", value) + zero, element.lowest, element.highest)


@operator("QuantizeLinear")
def quantize(b: Builder, node: Node) -> Tensor:
    x, scale, zero = node[0], _parameter(b, node, 1), _parameter(b, node, 2)
    element = _stated(node, "output_dtype", node[2].element if node.optional(2) else UINT8)
    precision = _stated(node, "precision", node[1].element if node[1].element.is_float else FLOAT64)
    if not element.is_integer or not precision.is_float:
        raise Refused(f"quantising to {element} by way of {precision} is not supported")
    node.read.add("saturate")

    def each(*at: Expr) -> Expr:
        ratio = rounded(rounded(x[at], precision) / rounded(scale(at), precision), precision)
        return _saturated(ratio, zero(at), element)

    return b.map(x.shape, element, each)


@operator("DequantizeLinear")
def dequantize(b: Builder, node: Node) -> Tensor:
    x, scale, zero = node[0], _parameter(b, node, 1), _parameter(b, node, 2)
    element = _stated(node, "output_dtype", node[1].element)
    return b.map(x.shape, element, lambda *at: (x[at].to(FLOAT32) - zero(at)) * scale(at))


def _along(b: Builder, values: Tensor, trailing: int) -> Tensor:
    """A vector is for the axis that has `trailing` axes after it."""
    if values.size == 1:
        return b.reshape(values, [])
    return b.reshape(values, [*values.shape, *[1] * trailing]) if values.rank == 1 else values


def _centred(b: Builder, x: Tensor, zero: Tensor | None, trailing: int, element: Type) -> Tensor:
    if zero is None:
        return b.cast(x, element)
    zero = fit(b, _along(b, zero, trailing), x.shape)
    return elementwise(b, element, lambda each, z: each.to(element) - z.to(element), x, zero)


def _integer_product(
    b: Builder, x: Tensor, x_zero: Tensor | None, y: Tensor, y_zero: Tensor | None
) -> Tensor:
    depth = b.same(
        need_rank(x, 1).shape[-1], need_rank(y, 1).shape[max(y.rank - 2, 0)], "the inner dimensions"
    )
    fast = depth.known and 0 < depth.data <= _EXACT_DEPTH * _MOST_PARTS
    x, y = (
        _centred(b, x, x_zero, 1, FLOAT32 if fast else INT32),
        _centred(b, y, y_zero, 0, FLOAT32 if fast else INT32),
    )
    if not fast:
        return matmul(b, x, y)
    sums = []
    for start in range(0, depth.data, _EXACT_DEPTH):
        run = const(start), minimum(depth - start, _EXACT_DEPTH)
        sums.append(
            b.cast(matmul(b, part(b, x, x.rank - 1, *run), part(b, y, max(y.rank - 2, 0), *run)), INT32)
        )
    return fold(lambda total, more: elementwise(b, INT32, Expr.__add__, total, more), sums)


def _integer_convolution(
    b: Builder, node: Node, x: Tensor, x_zero: Tensor | None, w: Tensor, w_zero: Tensor | None
) -> Tensor:
    need_rank(w, need_rank(x, 3).rank, x.rank)
    # The kernel for full 3x3 windows is Winograd's, which rounds.
    direct = any(size != 3 for size in w.shape[2:]) or (w.shape[1] == 1 and node.get("group") > 1)
    fast = w.fixed_shape is not None and direct and product(w.shape[1:]).data <= _EXACT_DEPTH
    element = FLOAT32 if fast else INT32
    x, w = _centred(b, x, x_zero, x.rank - 2, element), _centred(b, w, w_zero, w.rank - 1, element)
    return b.cast(convolved(b, node, x, w), INT32)


def _requantized(b: Builder, node: Node, sums: Tensor, x_scale: Tensor, w_scale: Tensor) -> Tensor:
    scale, zero, element = node.scalar(b, 6), node.scalar(b, 7), node[7].element
    factors = elementwise(b, FLOAT32, lambda one, other: one * other / scale, x_scale, w_scale)
    fit(b, factors, sums.shape)
    return elementwise(
        b, element, lambda each, factor: _saturated(each * factor, zero, element), sums, factors
    )


@operator("MatMulInteger")
def integer_product(b: Builder, node: Node) -> Tensor:
    return _integer_product(b, node[0], node.optional(2), node[1], node.optional(3))


@operator("QLinearMatMul")
def quantized_product(b: Builder, node: Node) -> Tensor:
    sums = _integer_product(b, node[0], node[2], node[3], node[5])
    return _requantized(b, node, sums, _along(b, node[1], 1), _along(b, node[4], 0))


@operator("ConvInteger")
def integer_convolution(b: Builder, node: Node) -> Tensor:
    return _integer_convolution(b, node, node[0], node.optional(2), node[1], node.optional(3))


@operator("QLinearConv")
def quantized_convolution(b: Builder, node: Node) -> Tensor:
    sums = biased(
        b, _integer_convolution(b, node, node[0], node[2], node[3], node[5]), node.optional(8), INT32
    )
    return _requantized(b, node, sums, b.reshape(node[1], []), _along(b, node[4], sums.rank - 2))
