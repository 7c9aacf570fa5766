"""Pooling of any rank and type. `windows.py` sends the usual cases to a kernel."""

from collections.abc import Callable, Sequence

from bindgen.compiler.ir.builder import Builder, reduce
from bindgen.compiler.ir.expr import Expr, Scalar, apply, const, product, select
from bindgen.compiler.ir.tensor import Tensor, ravel, unravel
from bindgen.compiler.ir.types import BOOL, FLOAT64, INT64, Refused
from bindgen.compiler.operators.node import Node, need_rank, operator
from bindgen.compiler.operators.reductions import reduced
from bindgen.compiler.operators.windows import Window, window


def _over(
    found: Window, at: Sequence[Expr], op: str, each: Callable[[list[Expr]], Scalar], outside: Scalar
) -> Expr:
    """Reduces `each(indexes)` over the window of the output's element `at`."""

    def term(*tap: Expr) -> Expr:
        place = found.source(at[2:], tap)
        return select(found.inside(place), each([*at[:2], *place]), outside)

    return reduce(op, found.kernel, term)


@operator("MaxPool")
def max_pool(b: Builder, node: Node) -> list[Tensor]:
    x, found, by_columns = node[0], window(b, node, node[0]), node.choice("storage_order", 0, 1)
    shape = [*x.shape[:2], *found.outputs]
    y = b.map(shape, x.element, lambda *at: _over(found, at, "max", lambda i: x[i], x.element.lowest))
    if not node.wants(1):
        return [y]

    def first(*at: Expr) -> Expr:
        def candidate(i: list[Expr]) -> Expr:
            return select(x[i].eq(y[at]) | x[i].ne(x[i]), ravel(i, x.shape), x.size)

        return _over(found, at, "min", candidate, x.size)

    offsets = b.map(shape, INT64, first)
    if not by_columns:
        return [y, offsets]

    def by_column(*at: Expr) -> Expr:
        i = unravel(offsets[at], x.shape)
        return ravel([*i[:2], *i[2:][::-1]], [*x.shape[:2], *x.shape[2:][::-1]])

    return [y, b.map(shape, INT64, by_column)]


@operator("AveragePool")
def average_pool(b: Builder, node: Node) -> Tensor:
    x, found, padded = node[0], window(b, node, node[0]), node.flag("count_include_pad")
    if padded and node.flag("ceil_mode") and max(found.dilations) > 1:
        raise Refused("ONNX and ONNX Runtime disagree on ceil_mode with count_include_pad and dilations")

    def element(*at: Expr) -> Expr:
        def counted(axis: int) -> Expr:
            def counts(tap: Expr) -> Expr:
                i, size = found.source(at[2:], [tap] * (x.rank - 2))[axis], found.inputs[axis]
                return (i < size + found.after[axis] if padded else (i >= 0) & (i < size)).to(INT64)

            return reduce("add", [found.kernel[axis]], counts)

        return _over(found, at, "add", lambda i: x[i], 0) / product([counted(k) for k in range(x.rank - 2)])

    return b.map([*x.shape[:2], *found.outputs], x.element, element)


def powered(value: Expr, p: float) -> Expr:
    """|value| to the power p, in float64 so that it seldom overflows."""
    value = abs(value.to(FLOAT64))
    return value * value if p == 2 else apply("sqrt", value) if p == 0.5 else apply("pow", value, p)


@operator("LpPool", "GlobalLpPool")
def norm_pool(b: Builder, node: Node) -> Tensor:
    x, p = need_rank(node[0], 2), node.get("p")
    if p <= 0:
        raise Refused("p must be above zero")
    if node.op == "GlobalLpPool":
        marks = [const(k > 1, BOOL) for k in range(x.rank)]
        return reduced(
            b, x, marks, x.element, lambda over, *_: powered(over("add", lambda v: powered(v, p)), 1 / p)
        )
    found = window(b, node, x)

    def element(*at: Expr) -> Expr:
        return powered(_over(found, at, "add", lambda i: powered(x[i], p), 0), 1 / p)

    return b.map([*x.shape[:2], *found.outputs], x.element, element)
