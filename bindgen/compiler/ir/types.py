"""The types of scalars and of tensors' elements."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]

MAX_DIMENSION = 2**31 - 1
MAX_ELEMENTS = 2**40
MAX_RANK = 16


class Refused(Exception):
    """The input asks for what is not supported, or cannot be right. The front end adds where."""


@dataclass(frozen=True, eq=False)
class Type:
    """`dtype` is how NumPy holds it. A type with `bits` is stored as those, and computed with as float32."""

    name: str
    kind: Literal["bool", "int", "uint", "float"]
    c: str
    dtype: np.dtype[Any]
    bits: "Type | None" = None

    def __repr__(self) -> str:
        return self.name

    @property
    def size(self) -> int:
        return self.dtype.itemsize

    @property
    def is_float(self) -> bool:
        return self.kind == "float"

    @property
    def is_integer(self) -> bool:
        return self.kind in ("int", "uint")

    @property
    def computed(self) -> "Type":
        return FLOAT32 if self.bits else self

    @cached_property
    def lowest(self) -> Any:
        return -np.inf if self.is_float else 0 if self.kind == "bool" else int(np.iinfo(self.dtype).min)

    @cached_property
    def highest(self) -> Any:
        return np.inf if self.is_float else 1 if self.kind == "bool" else int(np.iinfo(self.dtype).max)


def _integer(name: str) -> Type:
    return Type(name, "uint" if name[0] == "u" else "int", f"{name}_t", np.dtype(name))


BOOL = Type("bool", "bool", "uint8_t", np.dtype(bool))
INT8, INT16, INT32, INT64 = map(_integer, ("int8", "int16", "int32", "int64"))
UINT8, UINT16, UINT32, UINT64 = map(_integer, ("uint8", "uint16", "uint32", "uint64"))
FLOAT32 = Type("float32", "float", "float", np.dtype("float32"))
FLOAT64 = Type("float64", "float", "double", np.dtype("float64"))
FLOAT16 = Type("float16", "float", "uint16_t", UINT16.dtype, UINT16)
BFLOAT16 = Type("bfloat16", "float", "uint16_t", UINT16.dtype, UINT16)

INTEGERS = (INT8, INT16, INT32, INT64, UINT8, UINT16, UINT32, UINT64)
TYPES = {each.name: each for each in (BOOL, *INTEGERS, FLOAT16, BFLOAT16, FLOAT32, FLOAT64)}
