"""Values on their way to C, and the memory that they need until the call returns."""

import operator
import os
import sys
from array import array
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from .cdata import MALLOC_ALIGNMENT, backend, ffi
from .memory import ADDRESS, UINT8, UTF_16, Integer, Number, address_of, read_array, read_bytes, span
from .values import Buffer

T = TypeVar("T")
N = TypeVar("N", int, float)

_BLOCK = backend.new_array_type(backend.new_pointer_type(backend.new_primitive_type("char")), None)
_NATIVE_ORDER = "@=<" if sys.byteorder == "little" else "@=>!"
_KINDS = ("bhilqn", "BHILQN", "fd")


class BufferCursor:
    """A buffer of bytes, and the `position` that the library has read or written it up to."""

    def __init__(self, buffer: Buffer, position: int = 0) -> None:
        self.buffer = buffer
        self.position = position

    @property
    def remaining(self) -> int:
        """How many bytes lie after the position."""
        return memoryview(self.buffer).nbytes - self.position

    def __repr__(self) -> str:
        return f"<BufferCursor at {self.position}, with {self.remaining} remaining>"


class Scratch:
    """The native memory of one call. Conversions give an address and a count of elements."""

    def __init__(self) -> None:
        self.blocks: dict[int, Any] = {}
        self.afterwards: list[Callable[[], object]] = []
        self._views: list[Any] = []

    def reserve(self, size: int, count: int = 1, *, spare: int = 0, align: int = 1) -> int:
        """Zeroed memory for `count` elements and `spare` more."""
        if count < 0:
            raise ValueError(f"a length cannot be {count}")
        if align <= MALLOC_ALIGNMENT:
            return self._hold(backend.newp(_BLOCK, size * (count + spare) or 1))
        block = backend.newp(_BLOCK, size * (count + spare) + align)
        address = -(-address_of(block) // align) * align
        self.blocks[address] = block
        return address

    def address_of(self, record: Any) -> int:
        """The address of a struct that C passed by value."""
        self._views.append(record)
        return address_of(ffi.addressof(record))

    def lent_to_c(self, buffer: object) -> int:
        """The address of a contiguous buffer, which cannot be resized until the call ends."""
        block = backend.from_buffer(_BLOCK, buffer)
        self._views.append(block)
        return address_of(block) or self.reserve(1)

    def freeing(self, address: int, free: Callable[[int], object]) -> int:
        """Frees the address, unless it is null, when the call ends."""
        if address:
            self.afterwards.append(lambda: free(address))
        return address

    def text(
        self, value: object, name: str, *, wide: bool = False, path: bool = False, counted: bool = False
    ) -> tuple[int, int]:
        data = _encoded(value, name, wide, path, counted)
        if wide:
            return self._hold(backend.newp(_BLOCK, data + b"\0")), len(data) // 2
        return self._hold(backend.newp(_BLOCK, data)), len(data)

    def numbers(
        self,
        value: object,
        name: str,
        element: Number[Any] | None = None,
        *,
        writable: bool = False,
        terminated: bool = False,
        retained: bool = False,
    ) -> tuple[int, int]:
        """The caller's own memory, unless C needs a terminator or keeps it. No `element` means `void`."""
        view, size = _view(value, name, element, writable), element.size if element else 1
        if terminated or not view.nbytes or (retained and not writable):
            address = self.reserve(view.nbytes + size)
            backend.memmove(span(address, view.nbytes), view, view.nbytes)
            if writable and view.nbytes:
                self.afterwards.append(lambda: backend.memmove(view, span(address, view.nbytes), view.nbytes))
            return address, view.nbytes // size
        block = backend.from_buffer(_BLOCK, view)
        address = address_of(block)
        if address % size:
            raise ValueError(f"{name} must be aligned to {size} bytes")
        self._views.append(block)
        if retained:
            self.blocks[address] = block
        return address, view.nbytes // size

    def items(
        self,
        values: Iterable[T],
        name: str,
        stride: int,
        store: Callable[[int, T], object],
        *,
        align: int = 1,
    ) -> tuple[int, int]:
        """An array, which always ends with a zeroed element."""
        listed = _listed(values, name)
        address = self.reserve(stride, len(listed), spare=1, align=align)
        return put_items(address, len(listed), listed, name, stride, store)

    def cursor(
        self,
        cursor: BufferCursor,
        name: str,
        record: int,
        *,
        data: int,
        length: tuple[int, Integer],
        position: tuple[int, Integer],
        writable: bool = False,
    ) -> tuple[int, int]:
        """Fills the struct at `record`, whose fields are at these offsets."""
        if not isinstance(cursor, BufferCursor):
            raise TypeError(f"{name} must be a BufferCursor, not {type(cursor).__name__}")
        start = operator.index(cursor.position)
        address, size = self.numbers(cursor.buffer, name, writable=writable)
        if not 0 <= start <= size:
            raise ValueError(f"the position of {name} is {start}, outside its {size} bytes")
        ADDRESS.store(record + data, address + start)
        length[1].store(record + length[0], size - start)
        self.afterwards.append(
            lambda: setattr(cursor, "position", start + position[1].load(record + position[0]))
        )
        return record, size - start

    def lent_bytes(self, address: int, count: int) -> bytearray:
        """A buffer for a callback to fill. It is a copy, since a view could outlive the memory."""
        return self._written_back(address, count, bytearray(read_bytes(address, count)))

    def lent_array(self, address: int, count: int, element: Number[N]) -> "array[N]":
        return self._written_back(address, count * element.size, read_array(address, count, element))

    def release_memory(self) -> None:
        self.blocks.clear()
        self._views.clear()

    def _written_back(self, address: int, size: int, copy: T) -> T:
        if size:
            block = backend.from_buffer(_BLOCK, copy)  # This keeps it from being resized.
            self.afterwards.append(lambda: backend.memmove(span(address, size), block, size))
        return copy

    def _hold(self, block: Any) -> int:
        address = address_of(block)
        self.blocks[address] = block
        return address


def put_text(
    address: int,
    room: int,
    value: object,
    name: str,
    *,
    wide: bool = False,
    path: bool = False,
    counted: bool = False,
) -> tuple[int, int]:
    """Writes text to an array of `room` code units."""
    data, unit = _encoded(value, name, wide, path, counted), 2 if wide else 1
    _check_room(name, len(data) // unit, room - (not counted))
    span(address, room * unit)[:] = data.ljust(room * unit, b"\0")
    return address, len(data) // unit


def put_numbers(
    address: int, room: int, value: object, name: str, element: Number[Any] = UINT8
) -> tuple[int, int]:
    data = _view(value, name, element, writable=False).tobytes()
    _check_room(name, len(data) // element.size, room)
    span(address, room * element.size)[:] = data.ljust(room * element.size, b"\0")
    return address, len(data) // element.size


def put_items(
    address: int, room: int, values: Iterable[T], name: str, stride: int, store: Callable[[int, T], object]
) -> tuple[int, int]:
    listed = _listed(values, name)
    _check_room(name, len(listed), room)
    for index, value in enumerate(listed):
        store(address + index * stride, value)
    return address, len(listed)


def _check_room(name: str, count: int, room: int) -> None:
    if count > room:
        raise ValueError(f"{name} has a length of {count}, but there is room for {room}")


def _listed(values: Iterable[T], name: str) -> list[T]:
    if isinstance(values, str):
        raise TypeError(f"{name} must be a sequence, not one str")
    return list(values)


def _encoded(value: Any, name: str, wide: bool, path: bool, counted: bool) -> bytes:
    if path:
        value = os.fsdecode(value)
    elif not isinstance(value, str):
        raise TypeError(f"{name} must be a str, not {type(value).__name__}")
    if not counted and "\0" in value:
        raise ValueError(f"{name} holds a NUL character, at which C would end it")
    data: bytes = value.encode(UTF_16) if wide else os.fsencode(value) if path else value.encode()
    return data


def _view(value: Any, name: str, element: Number[Any] | None, writable: bool) -> memoryview:
    """A contiguous view with the right items. Where C only reads, other sequences are copied."""
    try:
        view = memoryview(value)
    except TypeError:
        if writable or isinstance(value, str) or not isinstance(value, Iterable):
            wanted = "a writable buffer" if writable else "a buffer or a sequence of numbers"
            raise TypeError(f"{name} must be {wanted}, not {type(value).__name__}") from None
        return memoryview(array((element or UINT8).code, value))
    if not _holds(view, element):
        raise TypeError(f"{name} must hold {element.name if element else 'plain data'}, not {view.format!r}")
    if writable and view.readonly:
        raise TypeError(f"{name} must be writable, which this {type(value).__name__} is not")
    if not view.c_contiguous:
        raise ValueError(f"{name} must be contiguous, in C order")
    return view


def _holds(view: memoryview, element: Number[Any] | None) -> bool:
    if element is None:
        # "O" is a reference to a Python object. Between colons it is part of a field's name.
        return "O" not in "".join(view.format.split(":")[::2])
    if view.itemsize != element.size:
        return False
    code = view.format.lstrip(_NATIVE_ORDER)
    kinds = ["bBc"] if element.size == 1 else _KINDS
    return len(code) == 1 and any(code in kind and element.code in kind for kind in kinds)
