"""ndcore's elementwise operations, by how each promotes its operands."""

import math
from collections.abc import Callable

import numpy as np

from bindgen.compiler.frontends.graph.writer import (
    BOOL,
    Step,
    Value,
    Writer,
    alike,
    inexact,
    number_of,
    promoted,
    translates,
)

_Formula = Callable[..., Value]


def _same(names: str) -> dict[str, _Formula]:
    """Those that ONNX has under the same name."""
    return {name: lambda w, *values, name=name: w(name, *values) for name in names.split()}


def _floats_only(formula: _Formula) -> _Formula:
    return lambda w, x: formula(w, x) if x.dtype.kind == "f" else x


def _sign_bit(w: Writer, x: Value) -> Value:
    bits = np.dtype(f"i{x.dtype.itemsize}")
    return w.test("Less", w("BitCast", x, to=number_of(bits), dtype=bits), 0)


def _copy_sign(w: Writer, x: Value, sign: Value) -> Value:
    return w.where(_sign_bit(w, sign), w("Neg", w("Abs", x)), w("Abs", x))


def _ratio(w: Writer, x: Value, y: Value) -> Value:
    """|x| / |y|, which is 1 for two infinities and 0 for two zeros."""
    x, y = w("Abs", x), w("Abs", y)
    return w.where(w.test("Equal", x, y), w("Sign", x), w("Div", x, y))


def _atan2(w: Writer, y: Value, x: Value) -> Value:
    angle = w("Atan", _ratio(w, y, x))
    return _copy_sign(w, w.where(_sign_bit(w, x), w("Sub", math.pi, angle), angle), y)


def _hypot(w: Writer, x: Value, y: Value) -> Value:
    large, small = (w(op, w("Abs", x), w("Abs", y)) for op in ("Max", "Min"))
    ratio = _ratio(w, small, large)
    length = w("Mul", large, w("Sqrt", w("Add", w("Mul", ratio, ratio), 1)))
    return w.where(w("Or", w.test("IsInf", x), w.test("IsInf", y)), math.inf, length)


def _log_add_exp(w: Writer, x: Value, y: Value) -> Value:
    gap = w.where(w.test("Equal", x, y), 0, w("Abs", w("Sub", x, y)))
    return w("Add", w("Max", x, y), w("Log1p", w("Exp", w("Neg", gap))))


def _divisor(w: Writer, y: Value) -> Value:
    """An integer that is divided by zero gives zero, where ONNX would fail."""
    return y if y.dtype.kind == "f" else w.where(w.test("Equal", y, 0), 1, y)


def _floor_divide(w: Writer, x: Value, y: Value) -> Value:
    divisor, real = _divisor(w, y), x.dtype.kind == "f"
    rest = w("Mod", x, divisor, fmod=1)
    whole = w("Div", w("Sub", x, rest), divisor)
    whole = w("Round", whole) if real else whole
    crosses = w("Xor", w.test("Less", rest, 0), w.test("Less", y, 0))
    floor = w.where(w("And", crosses, w("Not", w.test("Equal", rest, 0))), w("Sub", whole, 1), whole)
    if not real:
        return w.where(w.test("Equal", y, 0), 0, floor)
    # The array API's special cases, which differ from NumPy's.
    infinite = w("Or", w.test("IsInf", x), w.test("IsInf", y))
    return w.where(w("Or", infinite, w.test("Equal", y, 0)), w("Div", x, y), floor)


_PROMOTING: dict[str, _Formula] = {
    **_same("Add Sub Mul Abs Sign Pow Max Min BitwiseAnd BitwiseOr BitwiseXor BitwiseNot"),
    **{name: _floats_only(each) for name, each in _same("Ceil Floor Round").items()},
    **dict.fromkeys(("Positive", "Real", "Conj", "Identity", "Detach"), lambda _, x: x),
    "Neg": lambda w, x: w("Neg", x) if x.dtype.kind == "f" else w("Sub", 0, x),
    "Square": lambda w, x: w("Mul", x, x),
    "Trunc": _floats_only(lambda w, x: w.where(w.test("Less", x, 0), w("Ceil", x), w("Floor", x))),
    "Relu": lambda w, x: x if x.dtype.kind == "u" else w("Relu", x),
    "FloorDivide": _floor_divide,
    "Remainder": lambda w, x, y: w("Mod", x, _divisor(w, y)),
    "LeftShift": lambda w, x, y: w("BitShift", x, y, direction="LEFT"),
    "RightShift": lambda w, x, y: w("BitShift", x, y, direction="RIGHT"),
}
_INEXACT: dict[str, _Formula] = {
    **_same("Div Reciprocal Sqrt Exp Expm1 Log Log1p Sigmoid Erf Gelu Swish Softplus"),
    **_same("Sin Cos Tan Asin Acos Atan Sinh Cosh Tanh Asinh Acosh Atanh"),
    "Log2": lambda w, x: w("Div", w("Log", x), math.log(2)),
    "Log10": lambda w, x: w("Div", w("Log", x), math.log(10)),
    "LogAddExp": _log_add_exp,
    "Atan2": _atan2,
    "Hypot": _hypot,
    "CopySign": _copy_sign,
    "SignBit": _sign_bit,
    "IsNaN": lambda w, x: w.test("IsNaN", x),
    "IsInf": lambda w, x: w.test("IsInf", x),
    "IsFinite": lambda w, x: w.test("Less", w("Abs", x), math.inf),
}


@translates(*_PROMOTING)
def promoting(w: Writer, step: Step) -> Value:
    operands = alike(w, step.all)
    if step.op == "BitwiseNot" and operands[0].dtype == BOOL:
        return w("Not", *operands)
    return w.cast(_PROMOTING[step.op](w, *map(w.wide, operands)), operands[0].dtype)


@translates(*_INEXACT)
def inexactly(w: Writer, step: Step) -> Value:
    return _INEXACT[step.op](w, *(w.cast(each, inexact(promoted(step.all))) for each in step.all))


@translates("Equal", "NotEqual", "Less", "LessOrEqual", "Greater", "GreaterOrEqual")
def compare(w: Writer, step: Step) -> Value:
    dtype = promoted(step.all, roomy=True)
    found = w.test(step.op.removeprefix("Not"), *(w.wide(w.cast(each, dtype)) for each in step.all))
    return w("Not", found) if step.op == "NotEqual" else found


@translates("And", "Or", "Xor", "Not")
def logically(w: Writer, step: Step) -> Value:
    return w(step.op, *(w.cast(each, BOOL) for each in step.all))


@translates("Where")
def where(w: Writer, step: Step) -> Value:
    return w.where(w.cast(step[0], BOOL), *alike(w, [step[1], step[2]]))


@translates("Clip")
def clip(w: Writer, step: Step) -> Value:
    x, dtype = step[0], promoted(step.inputs, roomy=True)
    y = w.wide(w.cast(x, dtype))
    for op, bound in (("Max", step.optional(1)), ("Min", step.optional(2))):
        y = y if bound is None else w(op, y, w.wide(w.cast(bound, dtype)))
    real_bound = any(each.dtype.kind == "f" for each in step.inputs if each)
    return w.cast(y, x.dtype if x.dtype.kind == "f" or (x.dtype != BOOL and not real_bound) else dtype)


@translates("Cast")
def cast(w: Writer, step: Step) -> Value:
    return w.cast(step[0], step.dtype(step[0].dtype))
