"""One expression for each element of arrays and numbers that are broadcast together."""

from collections.abc import Sequence

from bindgen.compiler.script.frame import Frame
from bindgen.compiler.script.operations.arrays import loops
from bindgen.compiler.script.operations.arrays.arguments import is_number, made, operand
from bindgen.compiler.script.operations.arrays.elements import (
    array_type,
    cast,
    dtype_of,
    element,
    encoded,
    rank_of,
    rounded,
    scalar,
    stored,
)
from bindgen.compiler.script.types import Scalar
from bindgen.compiler.script.values import Value

# Each value, and the dtype that it is used as.
Inputs = Sequence[tuple[Value, str]]


def prepared(f: Frame, inputs: Inputs, result: str, expression: str) -> tuple[str, list[str]]:
    """The loop, and each `py_operand`."""
    described = [(dtype, dtype, False) if is_number(v) else (dtype_of(v), dtype, True) for v, dtype in inputs]
    operands = [
        f"{{NULL, &({stored(dtype)}){{{encoded(dtype, element(f, v, dtype))}}}}}"
        if is_number(v)
        else f"{{{v}, NULL}}"
        for v, dtype in inputs
    ]
    names = [f"x{k}" for k in range(1, len(inputs) + 1)]
    return loops.elementwise(f, described, result, expression.format(*names)), operands


def _call(f: Frame, inputs: Inputs, result: str, expression: str) -> str:
    loop, operands = prepared(f, inputs, result, expression)
    return f"{loop}, {len(inputs)}, (const py_operand[]){{{', '.join(operands)}}}"


def mapped(f: Frame, inputs: Inputs, result: str, expression: str) -> Value:
    """`expression` has {0}, {1}... for the elements. Numbers alone give a scalar."""
    expression = rounded(result, expression)
    if all(is_number(value) for value, _ in inputs):
        value = scalar(f, result, expression.format(*(f"({element(f, v, dtype)})" for v, dtype in inputs)))
        if "cx" in expression:
            f.check()
        return value
    type_ = array_type(result, max(rank_of(value) for value, _ in inputs))
    return made(f, "array_loops.h", type_, "py_array_map", _call(f, inputs, result, expression))


def map_into(f: Frame, out: Value, inputs: Inputs, result: str, expression: str) -> None:
    expression = cast(rounded(result, expression), result, dtype_of(out))
    f.emit(f"py_array_apply(cx, {out}, {_call(f, inputs, dtype_of(out), expression)});")
    f.check()


def assign(f: Frame, out: Value, value: Value) -> None:
    dtype = dtype_of(out)
    map_into(f, out, [(operand(f, value, dtype), dtype)], dtype, "{0}")


def converted(f: Frame, value: Value, dtype: str) -> Value:
    """It is itself if it has that dtype."""
    same = value.type == Scalar(dtype) if is_number(value) else dtype_of(value) == dtype
    return value if same else mapped(f, [(value, dtype)], dtype, "{0}")


def again(f: Frame, value: Value) -> Value:
    """An argument as the result."""
    return f.hold(value.type, value)
