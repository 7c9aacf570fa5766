"""Enums, iterators, `errno`, C's arithmetic and the types of buffers."""

import array
import collections.abc
from collections.abc import Callable, Iterator
from enum import IntEnum
from typing import TYPE_CHECKING, Self, TypeAlias, TypeVar

from .cdata import ffi

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer

    Buffer: TypeAlias = ReadableBuffer
    Ints: TypeAlias = array.array[int]
    Floats: TypeAlias = array.array[float]
else:
    # Python 3.11 has no name for the buffer protocol, and cannot subscript `array`.
    Buffer = getattr(collections.abc, "Buffer", bytes | bytearray | memoryview | array.array)
    Ints = Floats = array.array

T = TypeVar("T")


class OpenEnum(IntEnum):
    """An enum that also holds values with no name, such as those of a newer library."""

    @classmethod
    def _missing_(cls, value: object) -> Self | None:
        if not isinstance(value, int):
            return None
        member = int.__new__(cls, value)
        member._name_ = f"UNKNOWN_{value}"
        member._value_ = value
        return member

    def __reduce_ex__(self, protocol: object) -> tuple[type[Self], tuple[int]]:
        return type(self), (int(self),)


class Finished(Exception):
    """Ends an iteration."""


def iterate(step: Callable[[], T]) -> Iterator[T]:
    while True:
        try:
            item = step()
        except Finished:
            return
        yield item


def clear_errno(_function: object) -> None:
    """Takes the function about to be called, since binding that can set `errno`."""
    ffi.errno = 0


def errno() -> int:
    return ffi.errno


def quotient(dividend: int, divisor: int) -> int:
    """C's `/`, which rounds towards zero."""
    whole = abs(dividend) // abs(divisor)
    return whole if (dividend < 0) == (divisor < 0) else -whole


def remainder(dividend: int, divisor: int) -> int:
    return dividend - divisor * quotient(dividend, divisor)
