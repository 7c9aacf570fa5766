"""What each scalar operation means, in NumPy. `emit/scalars.py` spells the same in C.

Every one is total. Integers wrap, dividing one by zero gives zero, and a float that becomes an integer
saturates, with zero for NaN.
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from bindgen.compiler.ir.types import INT32, INT64, UINT32, UINT64, Array, Type

# Functions of floats, under their names in <math.h>.
MATH: dict[str, Callable[..., Any]] = {
    **{name: getattr(np, name) for name in ("exp", "expm1", "log", "log1p", "log2", "sqrt", "rint")},
    **{name: getattr(np, name) for name in ("floor", "ceil", "trunc", "sin", "cos", "tan", "sinh", "cosh")},
    **{f"a{name}": getattr(np, f"arc{name}") for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh")},
    "tanh": np.tanh,
    "erf": np.vectorize(math.erf, otypes=[float]),
    "atan2": np.arctan2,
    "pow": np.power,
}
COMPARISONS: dict[str, Callable[..., Any]] = {"lt": np.less, "le": np.less_equal, "eq": np.equal}


def _divide(a: Array, b: Array) -> Any:
    return a / b if a.dtype.kind == "f" else (a - np.fmod(a, b)) // b


def _integer_power(base: Array, exponent: Array) -> Any:
    whole = np.power(base, np.where(exponent < 0, exponent & 1, exponent))
    return np.where((exponent < 0) & (np.abs(base) != 1), 0, whole)


def _widen_bfloat16(bits: Array) -> Any:
    return np.asarray(bits.astype(np.uint32) << 16).view(np.float32)


def _narrow_bfloat16(value: Array) -> Any:
    bits = value.view(np.uint32)
    return np.where(np.isnan(value), bits >> 16 | 0x40, (bits + 0x7FFF + (bits >> 16 & 1)) >> 16)


def _round_to_odd(value: Array) -> Any:
    """A float32 from which narrowing again gives what one rounding of the float64 would."""
    near = value.astype(np.float32)
    bits = near.view(np.uint32) - (np.abs(near) > np.abs(value))
    return np.asarray(bits | (near != value)).view(np.float32)


OPERATIONS: dict[str, Callable[..., Any]] = {
    **MATH,
    **COMPARISONS,
    "add": np.add,
    "sub": np.subtract,
    "mul": np.multiply,
    "div": _divide,
    "floordiv": np.floor_divide,
    "rem": np.fmod,
    "ipow": _integer_power,
    "neg": np.negative,
    "abs": np.abs,
    "min": np.minimum,
    "max": np.maximum,
    "and": np.bitwise_and,
    "or": np.bitwise_or,
    "xor": np.bitwise_xor,
    "not": np.invert,
    "shl": np.left_shift,
    "shr": np.right_shift,
    "select": np.where,
    "widen_float16": lambda bits: bits.view(np.float16),
    "narrow_float16": lambda value: value.astype(np.float16).view(np.uint16),
    "widen_bfloat16": _widen_bfloat16,
    "narrow_bfloat16": _narrow_bfloat16,
    "round_to_odd": _round_to_odd,
}


def saturation_type(target: Type) -> Type:
    """The integer type at whose limits a float stops on its way to `target`."""
    return target if target in (INT64, UINT64) else INT64 if target is UINT32 else INT32


def compute(op: str, result: Type, *args: Array) -> Array:
    with np.errstate(all="ignore"):
        if op == "bitcast":
            return args[0].view(result.dtype)
        value = args[0] if op == "cast" else np.asarray(OPERATIONS[op](*args))
        if op == "cast" and value.dtype.kind == "f" and result.is_integer:
            wide, value = saturation_type(result), value.astype(np.float64)
            above = value >= float(wide.highest + 1)
            inside = np.where(above | np.isnan(value), 0, np.maximum(value, wide.lowest)).astype(wide.dtype)
            value = np.where(above, np.asarray(wide.highest, wide.dtype), inside)
        return value.astype(result.dtype, copy=False)
