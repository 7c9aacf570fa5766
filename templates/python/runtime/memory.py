"""Reading native memory. In the safe layer a pointer is its address, an `int`."""

import operator
import os
import sys
from array import array
from collections.abc import Callable
from pathlib import Path
from typing import Any, Generic, TypeVar

from .cdata import backend, ffi, read_bits, write_bits
from .errors import unexpected

T = TypeVar("T")
N = TypeVar("N", int, float)

UTF_16 = "utf-16-le" if sys.byteorder == "little" else "utf-16-be"

_cast = backend.cast
_CHARS = backend.new_pointer_type(backend.new_primitive_type("char"))
_UINTPTR = backend.new_primitive_type("uintptr_t")


class Number(Generic[N]):
    """A C number type. `code` is its letter in the `array` module."""

    def __init__(self, name: str, code: str) -> None:
        primitive = backend.new_primitive_type(name)
        self.name = name
        self.code = code
        self.size: int = backend.sizeof(primitive)
        self._pointer = backend.new_pointer_type(primitive)

    def load(self, address: int) -> N:
        value: N = _cast(self._pointer, address)[0]
        return value

    def store(self, address: int, value: N) -> int:
        """Refuses a value that does not fit. Like all that stores, it returns the address."""
        _cast(self._pointer, address)[0] = value
        return address

    def fit(self, value: N) -> N:
        """The value as a plain number, which must fit."""
        fitted: N = backend.newp(self._pointer, value)[0]
        return fitted


class Integer(Number[int]):
    def __init__(self, name: str, code: str) -> None:
        super().__init__(name, code)
        self._span = 1 << 8 * self.size
        self._lowest = -self._span // 2 if code.islower() else 0

    def fit(self, value: int) -> int:
        value = operator.index(value)
        if not 0 <= value - self._lowest < self._span:
            raise OverflowError(f"{value} does not fit in {self.name}")
        return value

    def cast(self, value: int) -> int:
        """As a C cast, which wraps."""
        return (operator.index(value) - self._lowest) % self._span + self._lowest

    def load_bits(self, record: int, offset: int, width: int) -> int:
        return read_bits(record, offset, width, signed=self._lowest < 0)

    def store_bits(self, record: int, offset: int, width: int, value: int) -> None:
        write_bits(record, offset, width, operator.index(value), signed=self._lowest < 0)


INT8, UINT8 = Integer("int8_t", "b"), Integer("uint8_t", "B")
INT16, UINT16 = Integer("int16_t", "h"), Integer("uint16_t", "H")
INT32, UINT32 = Integer("int32_t", "i"), Integer("uint32_t", "I")
INT64, UINT64 = Integer("int64_t", "q"), Integer("uint64_t", "Q")
ADDRESS = Integer("uintptr_t", "L")
FLOAT: Number[float] = Number("float", "f")
DOUBLE: Number[float] = Number("double", "d")


def address_of(pointer: Any) -> int:
    return int(_cast(_UINTPTR, pointer))


def span(address: int, size: int) -> Any:
    """A writable buffer over native memory, which only the runtime may see."""
    return backend.buffer(_cast(_CHARS, address), size)


def present(address: int) -> int:
    if not address:
        raise unexpected("a null pointer where its contract promises a value")
    return address


def by_value(ctype: str, address: int) -> Any:
    """A copy of the struct at an address, for cffi to pass."""
    pointer = ffi.typeof(f"{ctype} *")
    return ffi.new(pointer, _cast(pointer, address)[0])[0]


def _checked(address: int, count: int) -> int:
    if count < 0:
        raise unexpected(f"a length of {count}")
    return present(address) if count else address


def count_to_zero(address: int, stride: int, limit: int = sys.maxsize) -> int:
    """How many elements come before one that is all zeros."""
    count, zero = 0, bytes(stride)
    while count < limit and span(present(address) + count * stride, stride)[:] != zero:
        count += 1
    return count


def read_bytes(address: int, count: int) -> bytes:
    data: bytes = span(address, count)[:] if _checked(address, count) else b""
    return data


def read_array(address: int, count: int, element: Number[N]) -> "array[N]":
    numbers: array[N] = array(element.code)
    if _checked(address, count):
        numbers.frombytes(span(address, count * element.size))
    return numbers


def read_items(address: int, count: int, stride: int, read: Callable[[int], T]) -> list[T]:
    _checked(address, count)
    return [read(address + index * stride) for index in range(count)]


def _units(address: int, count: int | None, limit: int) -> bytes:
    if count is not None:
        return read_bytes(address, min(count, limit))
    data: bytes = backend.string(_cast(_CHARS, present(address)), -1 if limit == sys.maxsize else limit)
    return data


def read_text(address: int, count: int | None = None, *, limit: int = sys.maxsize, wide: bool = False) -> str:
    """Text of `count` code units, or up to its terminator. What is not valid becomes U+FFFD."""
    if not wide:
        return _units(address, count, limit).decode("utf-8", "replace")
    units = count_to_zero(address, 2, limit) if count is None else min(count, limit)
    return read_bytes(address, 2 * units).decode(UTF_16, "replace")


def read_path(
    address: int, count: int | None = None, *, limit: int = sys.maxsize, wide: bool = False
) -> Path:
    if wide:
        return Path(read_text(address, count, limit=limit, wide=True))
    return Path(os.fsdecode(_units(address, count, limit)))


def read_message(address: int) -> str:
    return read_text(address) if address else ""
