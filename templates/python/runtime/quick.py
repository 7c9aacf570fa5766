"""The short way to C, for calls on handles that hold a ticket (see `graph`).

It takes no lock and no frame. cffi checks the types, and whatever it or this module refuses with one of
`REFUSALS` takes the general way, which either knows what to do or says what is wrong. So does a
call while a scope waits for results, a callback could throw, or a handle waits for this thread to free it.
"""

from typing import Any

from .cdata import backend, ffi
from .errors import unexpected

REFUSALS = (AttributeError, TypeError)
NULL: Any = ffi.NULL

cell = backend.newp


def listed(values: Any) -> tuple[Any, int]:
    """Items for cffi to copy, and their count, which no other thread can change."""
    if values.__class__ is not tuple:
        if values.__class__ is not list:
            raise TypeError
        values = tuple(values)
    return values, len(values)


def tickets(handles: tuple[Any, ...]) -> list[Any]:
    return [each._ticket for each in handles]


def encoded(text: Any) -> bytes:
    if text.__class__ is not str or "\0" in text:
        raise TypeError
    data: bytes = text.encode()
    return data


def read_tuple(pointer: Any, count: int) -> tuple[Any, ...]:
    if count < 0 or (count and not pointer):
        raise unexpected(f"{count} numbers at {pointer}")
    return tuple(backend.unpack(pointer, count)) if count else ()


def pointer_to(ctype: str) -> Any:
    """The type of a `cell`."""
    return backend.new_pointer_type(ffi.typeof(ctype))
