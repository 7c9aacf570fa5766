"""How C holds, reads, writes and casts an element of each dtype."""

from typing import Any

import numpy as np

from bindgen.compiler.script.frame import Frame
from bindgen.compiler.script.library.declare import Unsupported
from bindgen.compiler.script.types import BOOL, FLOAT, INT, Array, Scalar
from bindgen.compiler.script.values import Value

MOST_AXES = 16

_STORED = {"bool": "uint8_t", "float16": "uint16_t", "float32": "float", "float64": "double"} | {
    f"{sign}int{bits}": f"{sign}int{bits}_t" for sign in ("", "u") for bits in (8, 16, 32, 64)
}
DTYPES = tuple(_STORED)
PLAIN = {BOOL: "bool", INT: "int64", FLOAT: "float64"}


def named(dtype: Any) -> str:
    """The name of whatever NumPy takes for a dtype."""
    found = np.dtype(dtype)
    if found.name not in _STORED or not found.isnative:
        raise Unsupported(f"compiled code has no arrays of {found}", "use bool, integers or floats")
    return str(found.name)


def array_type(dtype: str, rank: int) -> Array:
    if rank > MOST_AXES:
        raise Unsupported(f"an array has more than {MOST_AXES} axes", "keep its rank fixed and small")
    return Array(dtype, rank)


def dtype_of(value: Value) -> str:
    return named(value.type.dtype) if isinstance(value.type, Array | Scalar) else PLAIN[value.type]  # type: ignore[index]


def rank_of(value: Value) -> int:
    return (value.type.rank or 0) if isinstance(value.type, Array) else 0


def kind(dtype: str) -> str:
    """b, i, u or f."""
    return dtype[0]


def stored(dtype: str) -> str:
    return _STORED[dtype]


def computed(dtype: str) -> str:
    return {"bool": "bool", "float16": "float"}.get(dtype, _STORED[dtype])


def decoded(dtype: str, code: str) -> str:
    return {"bool": f"({code} != 0)", "float16": f"py_from_half({code})"}.get(dtype, code)


def encoded(dtype: str, code: object) -> str:
    return f"py_to_half({code})" if dtype == "float16" else str(code)


def at(dtype: str, address: str) -> str:
    return f"*({stored(dtype)} *)({address})"


def rounded(dtype: str, code: object) -> str:
    """The result of arithmetic in this dtype, which C may have done in a wider type."""
    return f"py_round_half((float)({code}))" if dtype == "float16" else f"({computed(dtype)})({code})"


def cast(code: object, source: str, target: str) -> str:
    if source == target:
        return str(code)
    if kind(source) == "f" and kind(target) in "iu":
        code = f"py_float_as_{'uint' if target == 'uint64' else 'int'}({code})"
    return f"py_round_half({code})" if target == "float16" else rounded(target, code)


def scalar(f: Frame, dtype: str, code: str) -> Value:
    f.include("array_math.h")
    value = f.let(Scalar(dtype), f"({Scalar(dtype).held.c})({code})")
    if dtype == "uint64":
        f.check(f"{value} < 0", "py_overflow(cx)")
    return value


def load(f: Frame, dtype: str, address: str) -> Value:
    return scalar(f, dtype, decoded(dtype, at(dtype, address)))


def settled(f: Frame, result: Value) -> Value:
    """A result with no axes is a scalar."""
    return result if rank_of(result) else load(f, dtype_of(result), f"PY_DATA({result})")


def element(f: Frame, number: Value, dtype: str) -> str:
    """C for a number as this dtype. One of Python's own must fit."""
    f.include("array_math.h")
    own = dtype_of(number)
    if number.type in (INT, FLOAT) and kind(dtype) in "iu":
        low, high = int(np.iinfo(dtype).min), min(int(np.iinfo(dtype).max), 2**63 - 1)
        inside = f"{number} >= {low}.0 && {number} < {high + 1}.0"
        if number.type == INT:
            inside = f"{number} >= {low}" + f" && {number} <= {high}" * (dtype != "uint64")
        if own != dtype and not (number.known and low <= number.constant <= high):
            f.include("array_values.h")
            f.check(f"!({inside}) && (py_fitted_slowly(cx, &py_{dtype}_dtype, {f.any(number)}), cx->error)")
    return cast(f"({computed(own)}){number}", own, dtype)
