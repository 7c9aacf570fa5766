"""Python's numbers as the bytes of each data type, and back."""

from __future__ import annotations

import math
from array import array
from collections.abc import Sequence
from typing import Any

from ._enums import DataType

# The letter of each data type, or of its two parts, in the `struct` and `array` modules.
CODES: dict[DataType, Any] = dict(zip((each for each in DataType if each >= 0), "?bhiqBHIQfdfd", strict=True))
COMPLEX = (DataType.COMPLEX64, DataType.COMPLEX128)
FLOATING = (DataType.FLOAT32, DataType.FLOAT64)


def width(dtype: DataType) -> int:
    return (1 if dtype == DataType.BOOL else array(CODES[dtype]).itemsize) * (2 if dtype in COMPLEX else 1)


def packed(values: Sequence[Any], dtype: DataType) -> bytes | array[Any]:
    """Like Python's own conversions, it refuses a complex number as a real one, and what does not fit."""
    if dtype == DataType.BOOL:
        return bytes(map(bool, values))
    if dtype in COMPLEX:
        return array(CODES[dtype], [part for each in values for part in (each.real, each.imag)])
    if dtype in FLOATING:
        return array(CODES[dtype], values)
    try:
        return array(CODES[dtype], map(int, values))
    except OverflowError:
        raise OverflowError(f"asarray: a value is out of the range of {dtype.name.lower()}") from None


def unpacked(data: bytes | bytearray, dtype: DataType) -> list[Any]:
    numbers: list[Any] = memoryview(data).cast(CODES[dtype]).tolist()
    return list(map(complex, numbers[::2], numbers[1::2])) if dtype in COMPLEX else numbers


def nested(values: list[Any], shape: tuple[int, ...]) -> Any:
    for axis in range(len(shape) - 1, 0, -1):
        step = shape[axis]
        values = [values[row * step : (row + 1) * step] for row in range(math.prod(shape[:axis]))]
    return values if shape else values[0]
