"""Normalising by instance, by group, by neighbouring channels and by length."""

from bindgen.compiler.ir.builder import Builder, reduce
from bindgen.compiler.ir.expr import Expr, apply, const, product, select
from bindgen.compiler.ir.tensor import Tensor
from bindgen.compiler.ir.types import BOOL, FLOAT32, FLOAT64
from bindgen.compiler.operators.node import Node, need_rank, operator
from bindgen.compiler.operators.normalization import per_channel, standardised
from bindgen.compiler.operators.pooling import powered
from bindgen.compiler.operators.reductions import reduced
from bindgen.compiler.operators.shapes import elementwise


def _standard_rows(b: Builder, x: Tensor, epsilon: float) -> Tensor:
    """Each row of a tensor of rank 3."""
    if x.element.computed is FLOAT32:
        return standardised(b, b.cast(x, FLOAT32), 2, epsilon)
    marks = [const(k == 2, BOOL) for k in range(3)]
    mean = reduced(b, x, marks, FLOAT64, lambda over, _, count: over("add") / count)
    centred = elementwise(b, FLOAT64, Expr.__sub__, x, mean)
    variance = reduced(
        b, centred, marks, FLOAT64, lambda over, _, count: over("add", lambda v: v * v) / count
    )
    return elementwise(b, FLOAT64, lambda each, v: each / apply("sqrt", v + epsilon), centred, variance)


@operator("InstanceNormalization", "GroupNormalization")
def group_norm(b: Builder, node: Node) -> Tensor:
    x, grouped = need_rank(node[0], 2), node.op == "GroupNormalization"
    batch, channels, *sizes = x.shape
    groups = b.dimension(node.get("num_groups")) if grouped else channels
    node.read.add("stash_type")
    if grouped:
        b.check(
            (groups > 0) & (channels % groups).eq(0),
            "{} channels do not divide into {} groups",
            channels,
            groups,
        )
    rows = b.reshape(x, [batch, groups, product(sizes) * (channels // groups if grouped else 1)])
    y = _standard_rows(b, rows, node.get("epsilon"))
    # Before opset 21 there is one scale and one bias for each group.
    y = y if grouped and node.version < 21 else b.reshape(y, x.shape)
    scale, bias = (per_channel(b, each, y) for each in node.all[1:])
    return b.reshape(elementwise(b, x.element, lambda each, s, c: each * s + c, y, scale, bias), x.shape)


@operator("LRN")
def local_response(b: Builder, node: Node) -> Tensor:
    x, size = need_rank(node[0], 2), b.dimension(node.get("size"))
    alpha, beta, bias = node.get("alpha"), node.get("beta"), node.get("bias")
    b.check(size > 0, "the size is zero")

    def element(n: Expr, c: Expr, *at: Expr) -> Expr:
        def square(k: Expr) -> Expr:
            other = c + k - (size - 1) // 2
            return select((other >= 0) & (other < x.shape[1]), powered(x[n, other, *at], 2), 0)

        base = (bias + alpha * reduce("add", [size], square) / size).to(x.element.computed)
        root = apply("sqrt", base)
        return x[n, c, *at] / (root * apply("sqrt", root) if beta == 0.75 else apply("pow", base, beta))

    return b.map(x.shape, x.element, element)


@operator("LpNormalization")
def unit_length(b: Builder, node: Node) -> Tensor:
    x, p, axis = node[0], node.choice("p", 2, 1), node.axis(node[0].rank)
    marks = [const(k == axis, BOOL) for k in range(x.rank)]
    norm = reduced(
        b, x, marks, FLOAT64, lambda over, *_: powered(over("add", lambda v: powered(v, p)), 1 / p)
    )
    return elementwise(b, x.element, lambda each, length: select(length.eq(0), 0, each / length), x, norm)
