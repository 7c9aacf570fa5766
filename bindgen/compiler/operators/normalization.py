"""Softmax, and layer and batch normalisation."""

from collections.abc import Callable, Sequence

from bindgen.compiler.ir.builder import Builder
from bindgen.compiler.ir.expr import Expr, apply, const, product, select
from bindgen.compiler.ir.kernels import AlongAxis, LayerNorm
from bindgen.compiler.ir.tensor import Tensor
from bindgen.compiler.ir.types import BOOL, FLOAT32, INT64, Refused, Type
from bindgen.compiler.operators.node import Node, need_rank, operator, shortcut
from bindgen.compiler.operators.reductions import reduced
from bindgen.compiler.operators.shapes import elementwise, expanded, fit


@operator("Softmax", "LogSoftmax")
def softmax(b: Builder, node: Node) -> Tensor:
    x = node[0]
    first = node.axis(x.rank)
    # Before opset 13 it runs over all the axes from that one on.
    end = first + 1 if node.version >= 13 else x.rank
    marks = [const(first <= k < end, BOOL) for k in range(x.rank)]
    if node.op == "LogSoftmax":
        return log_softmax(b, x, marks)
    if x.element is FLOAT32:
        sizes = tuple(map(product, (x.shape[:first], x.shape[first:end], x.shape[end:])))
        return b.kernel(AlongAxis(Tensor(FLOAT32, x.shape), "softmax", x, sizes))
    # Floats of 16 bits are rounded at each step, as ONNX defines it.
    powers = elementwise(b, x.element, lambda each: apply("exp", each), _shifted(b, x, marks, x.element))
    total = reduced(b, powers, marks, x.element, lambda over, *_: over("add"))
    return elementwise(b, x.element, Expr.__truediv__, powers, total)


def _shifted(b: Builder, x: Tensor, marks: Sequence[Expr], element: Type) -> Tensor:
    return elementwise(
        b, element, Expr.__sub__, x, reduced(b, x, marks, x.element, lambda over, *_: over("max"))
    )


def log_softmax(b: Builder, x: Tensor, marks: Sequence[Expr]) -> Tensor:
    """The greatest's 1 is kept out of the sum, so that a probability near 1 keeps its logarithm's digits."""
    shifted = _shifted(b, x, marks, x.element.computed)

    def logarithm(over: Callable[..., Expr], *_: object) -> Expr:
        others = over("add", lambda each: select(each.eq(0), 0, apply("exp", each)))
        return apply("log1p", others + (over("add", lambda each: each.eq(0).to(INT64)) - 1))

    return elementwise(
        b, x.element, Expr.__sub__, shifted, reduced(b, shifted, marks, shifted.element, logarithm)
    )


def standardised(b: Builder, x: Tensor, axis: int, epsilon: float) -> Tensor:
    """A float32 tensor with mean 0 and variance 1 over the axes from this one on."""
    rows = b.reshape(x, [*x.shape[:axis], product(x.shape[axis:])])
    return b.reshape(b.kernel(LayerNorm(Tensor(FLOAT32, rows.shape), rows, epsilon)), x.shape)


@shortcut("LayerNormalization")
def layer_norm(b: Builder, node: Node) -> Tensor | None:
    x = node[0]
    if x.element is not FLOAT32 or node.wants(1) or node.wants(2) or node.get("stash_type") != 1:
        return None
    y = standardised(b, x, node.axis(x.rank), node.get("epsilon"))
    for function, operand in ((Expr.__mul__, node[1]), (Expr.__add__, node.optional(2))):
        if operand is not None:
            y = elementwise(b, FLOAT32, function, y, expanded(b, fit(b, operand, x.shape), x.shape))
    return y


def per_channel(b: Builder, values: Tensor, x: Tensor) -> Tensor:
    """One value for each channel of an NC... tensor, in a shape that broadcasts to it."""
    b.same(need_rank(values, 1, 1).shape[0], x.shape[1], "the numbers of channels")
    return b.reshape(values, [x.shape[1], *[1] * (x.rank - 2)])


@operator("BatchNormalization")
def batch_norm(b: Builder, node: Node) -> Sequence[Tensor]:
    x, epsilon, momentum = need_rank(node[0], 2), node.get("epsilon"), node.get("momentum")
    node.choice("spatial", 1)
    kind, training = x.element.computed, node.flag("training_mode")
    scale, bias, mean, variance = (per_channel(b, each, x) for each in node.all[1:])
    running = []
    if training:
        marks = [const(k != 1, BOOL) for k in range(x.rank)]
        before = mean, variance
        mean = reduced(b, x, marks, kind, lambda over, _, count: over("add") / count)
        squares = elementwise(b, kind, lambda each, middle: (each - middle) * (each - middle), x, mean)
        variance = reduced(b, squares, marks, kind, lambda over, _, count: over("add") / count)
        for old, new in zip(before, (mean, variance), strict=True):
            mixed = elementwise(b, old.element, lambda o, n: o * momentum + n * (1 - momentum), old, new)
            running.append(b.reshape(mixed, [x.shape[1]]))
    elif any(node.outputs[1:]):
        raise Refused("the statistics of training are supported only with training_mode")
    factor = elementwise(b, kind, lambda s, v: s / apply("sqrt", v + epsilon), scale, variance)
    return [
        elementwise(b, x.element, lambda each, m, f, c: (each - m) * f + c, x, mean, factor, bias),
        *running,
    ]
