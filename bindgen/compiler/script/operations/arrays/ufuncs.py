"""Arithmetic, comparisons and other functions of single elements."""

import functools
from collections.abc import Sequence
from typing import Any

import numpy as np

from bindgen.compiler.script import calls
from bindgen.compiler.script.constants import static
from bindgen.compiler.script.conversions import convert
from bindgen.compiler.script.frame import Frame
from bindgen.compiler.script.library.arrays.signals import ComplexArray
from bindgen.compiler.script.library.declare import Unsupported
from bindgen.compiler.script.operations.arrays.arguments import (
    ZERO,
    array,
    common_dtype,
    dtype_given,
    is_number,
    is_sequence,
    operand,
    rule,
)
from bindgen.compiler.script.operations.arrays.elements import (
    dtype_of,
    kind,
    named,
    rank_of,
    rounded,
    settled,
)
from bindgen.compiler.script.operations.arrays.mapping import again, converted, map_into, mapped
from bindgen.compiler.script.problems import Mismatch
from bindgen.compiler.script.types import ANY, FLOAT, INT, NONE, Array, Instance, Scalar, python_class
from bindgen.compiler.script.values import NOTHING, Value

_COMPARISONS = {
    "equal": "==",
    "not_equal": "!=",
    "less": "<",
    "less_equal": "<=",
    "greater": ">",
    "greater_equal": ">=",
}
_LIBM = "sqrt cbrt exp exp2 expm1 log log2 log10 log1p sin cos tan sinh cosh tanh rint fabs"
_INVERSES = "sin cos tan sinh cosh tanh"

# C for each kind of dtype. `U` is an unsigned type to wrap in, and `F` the suffix of libm's function.
_EXPRESSIONS: dict[str, dict[str, str]] = {
    "add": {"b": "{0} | {1}", "iu": "(U){0} + (U){1}", "f": "{0} + {1}"},
    "subtract": {"iu": "(U){0} - (U){1}", "f": "{0} - {1}"},
    "multiply": {"b": "{0} & {1}", "iu": "(U){0} * (U){1}", "f": "{0} * {1}"},
    "divide": {"f": "{0} / {1}"},
    "floor_divide": {
        "i": "py_wrapping_divide({0}, {1})",
        "u": "{1} != 0 ? {0} / {1} : 0",
        "f": "{1} != 0 ? py_float_floor_divide({0}, {1}) : {0} / {1}",
    },
    "remainder": {
        "i": "{1} != 0 ? py_modulo({0}, {1}) : 0",
        "u": "{1} != 0 ? {0} % {1} : 0",
        "f": "py_float_modulo({0}, {1})",
    },
    "power": {
        "i": "py_signed_power(cx, {0}, {1})",
        "u": "py_wrapping_power({0}, {1})",
        "f": "powF({0}, {1})",
    },
    "left_shift": {"iu": "(uint64_t){1} < 64 ? (uint64_t){0} << ({1} & 63) : 0"},
    "right_shift": {
        "i": "(int64_t){0} >> ((uint64_t){1} < 63 ? {1} : 63)",
        "u": "(uint64_t){1} < 64 ? (uint64_t){0} >> ({1} & 63) : 0",
    },
    "bitwise_and": {"biu": "{0} & {1}"},
    "bitwise_or": {"biu": "{0} | {1}"},
    "bitwise_xor": {"biu": "{0} ^ {1}"},
    "invert": {"b": "!{0}", "iu": "~{0}"},
    "logical_and": {"biuf": "({0} != 0) & ({1} != 0)"},
    "logical_or": {"biuf": "({0} != 0) | ({1} != 0)"},
    "logical_xor": {"biuf": "({0} != 0) ^ ({1} != 0)"},
    "logical_not": {"biuf": "{0} == 0"},
    "negative": {"iu": "-(U){0}", "f": "-{0}"},
    "positive": {"iuf": "{0}"},
    "absolute": {"bu": "{0}", "i": "{0} < 0 ? -(U){0} : (U){0}", "f": "fabsF({0})"},
    "sign": {"u": "{0} != 0", "i": "({0} > 0) - ({0} < 0)", "f": "isnan({0}) ? {0} : ({0} > 0) - ({0} < 0)"},
    "square": {"iu": "(U){0} * (U){0}", "f": "{0} * {0}"},
    "reciprocal": {"f": "1 / {0}"},
    "maximum": {"biu": "{0} > {1} ? {0} : {1}", "f": "({0} > {1}) | isunordered({0}, {0}) ? {0} : {1}"},
    "minimum": {"biu": "{0} < {1} ? {0} : {1}", "f": "({0} < {1}) | isunordered({0}, {0}) ? {0} : {1}"},
    "isnan": {"biu": "0", "f": "isnan({0})"},
    "isinf": {"biu": "0", "f": "isinf({0})"},
    "isfinite": {"biu": "1", "f": "isfinite({0})"},
    "arctan2": {"f": "atan2F({0}, {1})"},
    "fmax": {"biu": "{0} > {1} ? {0} : {1}", "f": "fmaxF({0}, {1})"},
    "fmin": {"biu": "{0} < {1} ? {0} : {1}", "f": "fminF({0}, {1})"},
    "logaddexp": {"f": "{0} == {1} ? {0} + log(2) : fmaxF({0}, {1}) + log1pF(expF(-fabsF({0} - {1})))"},
    **{name: {"f": "{0} * (acosF(-1) / 180)"} for name in ("deg2rad", "radians")},
    **{name: {"f": "{0} * (180 / acosF(-1))"} for name in ("rad2deg", "degrees")},
    "hypot": {"f": "hypotF({0}, {1})"},
    "copysign": {"f": "copysignF({0}, {1})"},
    **{name: {"biu": "{0}", "f": f"{name}F({{0}})"} for name in ("floor", "ceil", "trunc")},
    **{name: {"f": f"{name}F({{0}})"} for name in _LIBM.split()},
    **{f"arc{name}": {"f": f"a{name}F({{0}})"} for name in _INVERSES.split()},
    **{name: {"biuf": f"{{0}} {symbol} {{1}}"} for name, symbol in _COMPARISONS.items()},
}
_BINARY = {
    "add": "add", "sub": "subtract", "mul": "multiply", "truediv": "divide", "floordiv": "floor_divide",
    "mod": "remainder", "pow": "power", "lshift": "left_shift", "rshift": "right_shift",
    "and": "bitwise_and", "or": "bitwise_or", "xor": "bitwise_xor",
}  # fmt: skip
_UNARY = {"neg": "negative", "pos": "positive", "abs": "absolute", "invert": "invert"}


def expression(name: str, dtype: str) -> str:
    found = next((text for kinds, text in _EXPRESSIONS[name].items() if kind(dtype) in kinds), None)
    if found is None:
        raise Unsupported(f"compiled code has no np.{name} of {dtype}", "convert it with astype first")
    wrapping = "(uint64_t)" if dtype.endswith("64") else "(uint32_t)"
    return found.replace("(U)", wrapping).replace("F(", "(" if dtype == "float64" else "f(")


@functools.cache
def _resolved(name: str, given: tuple[Any, ...]) -> tuple[str, ...]:
    dtypes = [np.dtype(each) if isinstance(each, str) else each for each in given]
    try:
        return tuple(map(named, getattr(np, name).resolve_dtypes((*dtypes, None))))
    except TypeError:
        names = " and ".join(getattr(each, "__name__", each) for each in given)
        raise Mismatch(f"np.{name} does not take {names}") from None


def _plan(name: str, values: Sequence[Value]) -> tuple[list[str], str, str]:
    """The dtypes of the inputs and of the result, and the expression."""
    own = [dtype_of(each) for each in values]
    if name in _COMPARISONS and all(kind(each) in "iu" for each in own) and own[0] != own[1]:
        wide = "(__int128)" if "uint64" in own else "(int64_t)"
        return own, "bool", f"{wide}{{0}} {_COMPARISONS[name]} {wide}{{1}}"
    weak = not all(each.type in (INT, FLOAT) for each in values)
    given = [python_class(v.type) if weak and v.type in (INT, FLOAT) else dtype_of(v) for v in values]
    *inputs, result = _resolved(name, tuple(given))
    code = expression(name, inputs[0])
    if name == "power" and kind(result) == "f" and not is_number(values[0]) and is_number(values[1]):
        code = f"{{1}} == 2 ? {{0}} * {{0}} : {{1}} == 0.5 ? {expression('sqrt', result)} : {code}"
    return inputs, result, code


def apply(f: Frame, name: str, *arguments: Value, out: Value = NOTHING) -> Value:
    values = [operand(f, each) for each in arguments]
    dtypes, result, code = _plan(name, values)
    inputs = list(zip(values, dtypes, strict=True))
    if out.type == NONE:
        value = mapped(f, inputs, result, code)
        return value if is_number(value) else settled(f, value)
    if not isinstance(out.type, Array):
        raise Mismatch("return arrays must be of ArrayType")
    if not np.can_cast(result, dtype_of(out), "same_kind"):
        raise Mismatch(f"cannot cast the {result} result of np.{name} to {dtype_of(out)}")
    if max(map(rank_of, values)) > rank_of(out):
        raise Mismatch(f"an operand of np.{name} has more axes than its output", ValueError)
    map_into(f, out, inputs, result, code)
    return again(f, out)


def _function(name: str) -> None:
    count = getattr(np, name).nin

    @rule(getattr(np, name))
    def called(
        f: Frame, /, *arguments: Value, out: Value = NOTHING, where: Value = NOTHING, dtype: Value = NOTHING
    ) -> Value | None:
        if len(arguments) - count not in (0, 1) or any(
            each.type in (ANY, Instance(ComplexArray)) for each in arguments
        ):
            return None
        given, out = list(arguments[:count]), (*arguments[count:], out)[0]
        if wanted := dtype_given(dtype):
            given = [converted(f, operand(f, each), wanted) for each in given]
        if where.type == NONE:
            return apply(f, name, *given, out=out)
        if out.type == NONE:
            raise Unsupported("`where` without `out` leaves elements unset", "give `out`")
        return apply(f, "positive", calls.use(f, np.where, where, apply(f, name, *given), out), out=out)


def _operator(method: str, name: str, form: str = "") -> None:
    """`form` is "r" for the reflected method, and "i" for the one that works in place."""
    owners = [np.ndarray] if form == "i" else [np.ndarray, np.generic]

    @rule(*((owner, f"__{form}{method}__") for owner in owners))
    def called(f: Frame, this: Value, /, *others: Value) -> Value | None:
        for other in others:
            if other.type == ANY:
                return None
            repeats = isinstance(this.type, Scalar) and method == "mul"
            if (
                is_number(other)
                or isinstance(other.type, Array)
                or (is_sequence(f, other.type) and not repeats)
            ):
                continue
            if name in _COMPARISONS and isinstance(this.type, Array):
                cause = f"an array is compared with a '{python_class(other.type).__name__}'"
                raise Mismatch(cause, fix="use `is`, or compare with numbers")
            return static(f, NotImplemented)
        operands = (*others, this) if form == "r" else (this, *others)
        return apply(f, name, *operands, out=this if form == "i" else NOTHING)


for _name in _EXPRESSIONS:
    _function(_name)
for _method, _name in _BINARY.items():
    for _form in ("", "r", "i"):
        _operator(_method, _name, _form)
for _method, _name in (
    *_UNARY.items(),
    *zip(("eq", "ne", "lt", "le", "gt", "ge"), _COMPARISONS, strict=True),
):
    _operator(_method, _name)


@rule(np.where)
def where(f: Frame, condition: Value, x: Value, y: Value, /) -> Value | None:
    if ANY in (x.type, y.type):
        return None
    values = [operand(f, each) for each in (x, y)]
    dtype = common_dtype(values)
    # Here a Python int that does not fit wraps.
    inputs = [(converted(f, each, "int64") if each.type == INT else each, dtype) for each in values]
    return mapped(f, [(array(f, condition), "bool"), *inputs], dtype, "{0} ? {1} : {2}")


@rule("clip")
def clip(
    f: Frame,
    a: Value,
    a_min: Value = NOTHING,
    a_max: Value = NOTHING,
    out: Value = NOTHING,
    *,
    min: Value = NOTHING,
    max: Value = NOTHING,
) -> Value | None:
    if any(each.type == ANY for each in (a, a_min, a_max, min, max)):
        return None
    a = converted(f, a, dtype_of(a)) if is_number(a) else array(f, a)
    limits = {
        "maximum": min if a_min.type == NONE else a_min,
        "minimum": max if a_max.type == NONE else a_max,
    }
    given = {name: operand(f, each) for name, each in limits.items() if each.type != NONE}
    dtype, code = common_dtype([a, *given.values()]), "{0}"
    inputs = [(a, dtype)]
    for name, limit in given.items():
        if limit.type == INT and kind(dtype) in "iu" and dtype != "int64":
            # A limit that is beyond the dtype's own has no effect.
            edge, beyond = (np.iinfo(dtype).min, "<") if name == "maximum" else (np.iinfo(dtype).max, ">")
            limit = limit if edge >= 2**63 else f.let(INT, f"{limit} {beyond} {edge} ? {edge} : {limit}")
        code = f"({expression(name, dtype).format(code, f'{{{len(inputs)}}}')})"
        inputs.append((limit, dtype))
    if out.type != NONE:
        return apply(f, "positive", mapped(f, inputs, dtype, code), out=out)
    value = mapped(f, inputs, dtype, code)
    return value if is_number(value) else settled(f, value)


@rule("round", np.around)
def around(f: Frame, a: Value, decimals: Value = ZERO) -> Value:
    a, places = operand(f, a), convert(f, decimals, INT)
    dtype = dtype_of(a)
    if places.constant == 0:
        return apply(f, "positive" if kind(dtype) in "iu" else "rint", a)
    real = dtype if kind(dtype) == "f" else "float64"
    scale = f.let(FLOAT, f"pow(10, fabs((double){places}))")
    up, down = (expression("rint", real).format(rounded(real, f"{{0}} {by} {{1}}")) for by in "*/")
    code = f"{{2}} ? {down} * {{1}} : {up} / {{1}}"
    inputs = [(a, real), (scale, real), (f.let(INT, f"{places} < 0"), "bool")]
    if kind(dtype) != "f":
        code, inputs = (
            f"{{2}} ? (uint64_t)py_float_as_int({down} * {{1}}) : (uint64_t){{0}}",
            [(a, dtype), *inputs[1:]],
        )
    value = mapped(f, inputs, dtype, code)
    return value if is_number(value) else settled(f, value)


@rule(round)
def round_scalar(f: Frame, number: Value, ndigits: Value = NOTHING) -> Value | None:
    return around(f, number, ndigits) if isinstance(number.type, Scalar) and ndigits.type != NONE else None


@rule("astype")
def astype(f: Frame, a: Value, dtype: Value, *, copy: Value = NOTHING) -> Value:
    wanted = dtype_given(dtype) or "float64"
    if copy.type != NONE and not copy.known:
        raise Unsupported("`copy` must be known as the code is compiled", "write it out in the call")
    if copy.constant is False and dtype_of(a) == wanted:
        return again(f, a)
    return mapped(f, [(a, wanted)], wanted, "{0}")
