"""Operators that work on each element alone, with broadcasting."""

import math
from collections.abc import Callable
from functools import partial, reduce

from bindgen.compiler.ir.builder import Builder
from bindgen.compiler.ir.expr import Expr, Scalar, apply, clamp, convert, maximum, scalar, select
from bindgen.compiler.ir.tensor import Tensor, widen
from bindgen.compiler.ir.types import BOOL, FLOAT64, INT64, Refused
from bindgen.compiler.operators.node import Node, operator
from bindgen.compiler.operators.shapes import elementwise, fit

exp, expm1, log1p, tanh = (partial(apply, name) for name in ("exp", "expm1", "log1p", "tanh"))


def sigmoid(x: Expr) -> Expr:
    return 1 / (1 + exp(-x))


def softplus(x: Expr) -> Expr:
    return maximum(x, 0) + log1p(exp(-abs(x)))


def gelu(x: Expr, approximate: str = "none") -> Expr:
    if approximate == "tanh":
        # The same as x * (1 + tanh(u)) / 2, without its cancellation.
        return x * sigmoid(2 * math.sqrt(2 / math.pi) * (x + 0.044715 * x * x * x))
    return 0.5 * x * (1 + apply("erf", x * math.sqrt(0.5)))


def _hard_sigmoid(x: Expr, alpha: float, beta: float) -> Expr:
    return clamp(x * alpha + beta, 0, 1)


def _sign(x: Expr) -> Expr:
    return select(x > 0, scalar(1, x.type), select(x < 0, scalar(-1, x.type), x))


def _modulo(x: Expr, y: Expr) -> Expr:
    """With the divisor's sign."""
    rest = apply("rem", x, y)
    adjusted = select((rest < 0).ne(y < 0), rest + y, rest)
    return select(rest.eq(0), select(y < 0, scalar(-0.0, x.type), 0), adjusted)


_MATH = "Acos Acosh Asin Asinh Atan Atanh Cos Cosh Erf Exp Expm1 Log Log1p Sin Sinh Sqrt Tan Tanh"
# The result has the type of the first input. After the elements come the attributes that are named.
_FUNCTIONS: dict[str, Callable[..., Scalar]] = {
    **{name: partial(apply, name.lower()) for name in [*_MATH.split(), "Abs", "Neg", "Add", "Sub", "Mul"]},
    **{
        f"{kind}{name}": partial(apply, name.lower())
        for name in ("And", "Or", "Xor", "Not")
        for kind in ("", "Bitwise")
    },
    "Ceil": lambda x: apply("ceil", x),
    "Floor": lambda x: apply("floor", x),
    "Round": lambda x: apply("rint", x),
    "Reciprocal": lambda x: 1 / x,
    "Sign": _sign,
    "Relu": lambda x: maximum(x, 0),
    "Sigmoid": sigmoid,
    "Softplus": softplus,
    "Softsign": lambda x: x / (1 + abs(x)),
    "Mish": lambda x: x * tanh(softplus(x)),
    "HardSwish": lambda x: x * _hard_sigmoid(x, 1 / 6, 0.5),
    "HardSigmoid alpha beta": _hard_sigmoid,
    "LeakyRelu alpha": lambda x, alpha: select(x < 0, x * alpha, x),
    "ThresholdedRelu alpha": lambda x, alpha: select(x > alpha, x, 0),
    "Elu alpha": lambda x, alpha: select(x < 0, alpha * expm1(x), x),
    "Celu alpha": lambda x, alpha: select(x < 0, alpha * expm1(x / alpha), x),
    "Selu alpha gamma": lambda x, alpha, gamma: gamma * select(x > 0, x, alpha * expm1(x)),
    "Swish alpha": lambda x, alpha: x * sigmoid(x * alpha),
    "Shrink bias lambd": lambda x, bias, limit: select(x < -limit, x + bias, select(x > limit, x - bias, 0)),
}
_COMPARISONS: dict[str, Callable[..., Expr]] = {
    "Equal": Expr.eq,
    "Less": Expr.__lt__,
    "LessOrEqual": Expr.__le__,
    "Greater": Expr.__gt__,
    "GreaterOrEqual": Expr.__ge__,
    "IsNaN": lambda x: x.ne(x),
}
_SIGNATURES = {key.split()[0]: (function, key.split()[1:]) for key, function in _FUNCTIONS.items()}


@operator(*_SIGNATURES)
def simple(b: Builder, node: Node) -> Tensor:
    function, names = _SIGNATURES[node.op]
    attributes = [node.get(name) for name in names]
    return elementwise(b, node[0].element, lambda *values: function(*values, *attributes), *node.all)


@operator(*_COMPARISONS)
def compare(b: Builder, node: Node) -> Tensor:
    return elementwise(b, BOOL, _COMPARISONS[node.op], *node.all)


@operator("Sum", "Mean", "Min", "Max")
def combine(b: Builder, node: Node) -> Tensor:
    op, element = {"Min": "min", "Max": "max"}.get(node.op, "add"), node[0].element
    total = reduce(lambda x, y: elementwise(b, element.computed, partial(apply, op), x, y), node.all)
    count = len(node.inputs)
    return (
        elementwise(b, element, lambda x: x / count, total) if node.op == "Mean" else b.cast(total, element)
    )


@operator("Div", "Mod")
def divide(b: Builder, node: Node) -> Tensor:
    x, y = node.all
    if y.element.is_integer:
        b.check_each(y, lambda each: each.ne(0), "an integer is divided by {}")
    if node.op == "Div":
        return elementwise(b, x.element, Expr.__truediv__, x, y)
    return elementwise(b, x.element, partial(apply, "rem") if node.choice("fmod", 0, 1) else _modulo, x, y)


@operator("Pow")
def power(b: Builder, node: Node) -> Tensor:
    def raised(x: Expr, y: Expr) -> Expr:
        if y == 2 or y == 3:
            return x * x if y == 2 else x * x * x
        if x.type.is_integer and y.type.is_integer:
            return apply("ipow", x.to(INT64), y.to(INT64))
        common = x.type if x.type is y.type else FLOAT64
        return apply("pow", x.to(common), y.to(common))

    return elementwise(b, node[0].element, raised, *node.all)


@operator("BitShift")
def shift(b: Builder, node: Node) -> Tensor:
    op = "shl" if node.choice("direction", "LEFT", "RIGHT") == "LEFT" else "shr"
    return elementwise(b, node[0].element, partial(apply, op), *node.all)


@operator("Gelu")
def gaussian(b: Builder, node: Node) -> Tensor:
    approximate = node.choice("approximate", "none", "tanh")
    return elementwise(b, node[0].element, lambda x: gelu(x, approximate), node[0])


@operator("PRelu")
def parametric_relu(b: Builder, node: Node) -> Tensor:
    x, slope = node[0], fit(b, node[1], node[0].shape)
    return elementwise(b, x.element, lambda each, factor: select(each < 0, each * factor, each), x, slope)


@operator("Clip")
def clip(b: Builder, node: Node) -> Tensor:
    kind = node[0].element.computed
    low = node.get("min", kind.lowest) if node.optional(1) is None else node.scalar(b, 1)
    high = node.get("max", kind.highest) if node.optional(2) is None else node.scalar(b, 2)
    return elementwise(b, node[0].element, lambda x: clamp(x, low, high), node[0])


@operator("IsInf")
def is_infinite(b: Builder, node: Node) -> Tensor:
    negative, positive = node.flag("detect_negative"), node.flag("detect_positive")
    return elementwise(b, BOOL, lambda x: (x.eq(-math.inf) & negative) | (x.eq(math.inf) & positive), node[0])


@operator("Where")
def where(b: Builder, node: Node) -> Tensor:
    return elementwise(b, node[1].element, select, *node.all)


@operator("Cast", "CastLike")
def cast(b: Builder, node: Node) -> Tensor:
    # These matter only to floats of 8 bits.
    node.read |= {"saturate", "round_mode"}
    return b.cast(node[0], node.element("to") if node.op == "Cast" else node[1].element)


@operator("BitCast")
def bit_cast(b: Builder, node: Node) -> Tensor:
    x, element = node[0], node.element("to")
    if x.element.size != element.size:
        raise Refused(f"{x.element} and {element} differ in size")
    if BOOL in (x.element, element):
        return b.cast(x, element)
    stored = element.bits or element
    return b.map(x.shape, element, lambda *at: widen(convert("bitcast", stored, x.load(at)), element))


@operator("Identity")
def identity(b: Builder, node: Node) -> Tensor:
    return node[0]


@operator("Dropout")
def dropout(b: Builder, node: Node) -> list[Tensor]:
    node.read |= {"seed", "ratio"}
    if node.optional(2) is not None:
        drops = node.scalar(b, 2) & node.scalar(b, 1, 0.5).ne(0)
        if node[2].data is None:
            raise Refused("training_mode must be a constant, because dropping at random is not supported")
        b.check(~drops, "dropping at random, as in training, is not supported")
    return [node[0], b.map(node[0].shape, BOOL if node.version >= 10 else node[0].element, lambda *_: 1)]
