"""Operators that reduce along axes, which may be known only at run time."""

import math
from collections.abc import Callable, Sequence

from bindgen.compiler.ir.builder import Builder, reduce
from bindgen.compiler.ir.expr import Expr, Scalar, apply, const, product, select
from bindgen.compiler.ir.kernels import AlongAxis
from bindgen.compiler.ir.tensor import Tensor
from bindgen.compiler.ir.types import BOOL, FLOAT32, FLOAT64, INT64, Type
from bindgen.compiler.operators import shapes
from bindgen.compiler.operators.node import Node, need_rank, operator


def reduced(
    b: Builder, x: Tensor, marks: Sequence[Expr], element: Type, body: Callable[..., Scalar]
) -> Tensor:
    """Keeps each marked axis as 1. `body(over, at, count)` is an element; `over(op, f)` reduces f(x)."""
    extents = [b.dimension(select(mark, size, 1)) for mark, size in zip(marks, x.shape, strict=True)]

    def element_at(*at: Expr) -> Scalar:
        def over(op: str, each: Callable[[Expr], Scalar] = lambda value: value) -> Expr:
            return reduce(op, extents, lambda *by: each(x[[i + j for i, j in zip(at, by, strict=True)]]))

        return body(over, at, product(extents))

    return b.map(
        [select(mark, 1, size) for mark, size in zip(marks, x.shape, strict=True)], element, element_at
    )


def _wide(x: Expr) -> Expr:
    return x.to(FLOAT64)


def _mean(over: Callable[..., Expr], count: Expr) -> Expr:
    return over("add", lambda x: x if x.type.is_float else _wide(x)) / count


_REDUCTIONS: dict[str, Callable[[Callable[..., Expr], Expr], Expr]] = {
    "ReduceSum": lambda over, _: over("add"),
    "ReduceProd": lambda over, _: over("mul"),
    "ReduceMin": lambda over, _: over("min"),
    "ReduceMax": lambda over, _: over("max"),
    "ReduceMean": _mean,
    "ReduceL1": lambda over, _: over("add", abs),
    "ReduceL2": lambda over, _: apply("sqrt", over("add", lambda x: _wide(x) * x)),
    "ReduceSumSquare": lambda over, _: over("add", lambda x: x * x),
    "ReduceLogSum": lambda over, _: apply("log", over("add")),
}


@operator(*_REDUCTIONS, "ReduceLogSumExp")
def reduction(b: Builder, node: Node) -> Tensor:
    x, given, keep = node[0], node.integers(b, 1, "axes"), node.flag("keepdims")
    if not node.flag("noop_with_empty_axes"):
        given = given or [const(k) for k in range(x.rank)]
    axes = shapes.checked_axes(
        b, given or [], x.rank, distinct=not keep and not all(a.known for a in given or ())
    )
    marks = shapes.marked(axes, x.rank)
    if node.op == "ReduceLogSumExp":
        y = _log_sum_exp(b, x, marks)
    elif node.op == "ReduceMean" and (fast := _average(b, x, marks)):
        y = fast
    else:
        y = reduced(b, x, marks, x.element, lambda over, _, count: _REDUCTIONS[node.op](over, count))
    count = sum(mark == 1 for mark in marks) if all(mark.known for mark in marks) else len(axes)
    return y if keep else b.reshape(y, shapes.without(b, y.shape, marks, count))


def _log_sum_exp(b: Builder, x: Tensor, marks: Sequence[Expr]) -> Tensor:
    top = reduced(b, x, marks, FLOAT64, lambda over, *_: over("max", _wide))

    def element(over: Callable[..., Expr], at: Sequence[Expr], _: Expr) -> Expr:
        total = over("add", lambda each: apply("exp", each - top[at]))
        return select(abs(top[at]).eq(math.inf), top[at], top[at] + apply("log", total))

    return reduced(b, x, marks, x.element, element)


def _average(b: Builder, x: Tensor, marks: Sequence[Expr]) -> Tensor | None:
    """The kernel's mean, if the axes are neighbours in memory."""
    if x.element is not FLOAT32 or x.data is not None or not all(mark.known for mark in marks):
        return None
    source, order = x.transposed or (x, tuple(range(x.rank)))
    axes = sorted(order[k] for k, mark in enumerate(marks) if mark == 1)
    if not axes or axes[-1] - axes[0] >= len(axes):
        return None
    outer, middle, inner = (
        source.shape[: axes[0]],
        source.shape[axes[0] : axes[-1] + 1],
        source.shape[axes[-1] + 1 :],
    )
    target = Tensor(FLOAT32, [*outer, *[1] * len(axes), *inner])
    return b.transpose(
        b.kernel(AlongAxis(target, "global_average", source, tuple(map(product, (outer, middle, inner))))),
        order,
    )


@operator("GlobalAveragePool", "GlobalMaxPool")
def global_pool(b: Builder, node: Node) -> Tensor:
    x = need_rank(node[0], 2)
    marks = [const(k > 1, BOOL) for k in range(x.rank)]
    if node.op == "GlobalMaxPool":
        return reduced(b, x, marks, x.element, lambda over, *_: over("max"))
    return _average(b, x, marks) or reduced(b, x, marks, x.element, lambda over, _, count: _mean(over, count))


@operator("ArgMax", "ArgMin")
def position_of_extreme(b: Builder, node: Node) -> Tensor:
    x, last = node[0], node.flag("select_last_index")
    axis = node.axis(x.rank)
    size, marks = x.shape[axis], [const(k == axis, BOOL) for k in range(x.rank)]
    b.check((size > 0) | product(shapes.replaced(x.shape, axis)).eq(0), "the axis is empty")
    best = reduced(b, x, marks, x.element, lambda over, *_: over(node.op[3:].lower()))

    def element(*at: Expr) -> Expr:
        def candidate(k: Expr) -> Expr:
            value = x[shapes.replaced(at, axis, k)]
            return select(value.eq(best[at]) | value.ne(value), k, 0 if last else size - 1)

        return reduce("max" if last else "min", [size], candidate)

    y = b.map(best.shape, INT64, element)
    return y if node.flag("keepdims") else b.reshape(y, shapes.replaced(y.shape, axis))
