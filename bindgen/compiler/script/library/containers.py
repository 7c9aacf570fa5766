"""`bytearray`, `slice`, a deque with a `maxlen`, and other small holders of values.

What a class with `_underlying_` lacks is done to what that method gives. `_revived_` runs in CPython, and
gives the real object for one that leaves compiled code.
"""

import dataclasses
import types
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from bindgen.compiler.script.library.declare import implements, snapshot, stands_for
from bindgen.compiler.script.library.lacking import lacks


def _byte(value: int) -> int:
    if not 0 <= value < 256:
        raise ValueError("byte must be in range(0, 256)")
    return int(value)


@stands_for(bytearray)
class ByteArray:
    def __init__(self, source: Any = b"", *encoding: str) -> None:
        self._items: list[int] = list(bytes(source, *encoding))

    def _revived_(self) -> object:
        return bytearray(self._items)

    def _underlying_(self) -> bytes:
        return bytes(self._items)

    def __len__(self) -> int:
        return len(self._items)

    def __iter__(self) -> Iterator[int]:
        return iter(self._items)

    def __getitem__(self, at: Any) -> Any:
        return ByteArray(self._items[at]) if isinstance(at, slice) else self._items[at]

    def __setitem__(self, at: Any, value: Any) -> None:
        if isinstance(at, slice):
            self._items[at] = [_byte(each) for each in value]
        else:
            self._items[at] = _byte(value)

    def __delitem__(self, at: Any) -> None:
        del self._items[at]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, bytes | ByteArray) and bytes(self._items) == bytes(other)

    __hash__ = None  # type: ignore[assignment]

    def __add__(self, other: Any) -> "ByteArray":
        return ByteArray(bytes(self._items) + other)

    def __iadd__(self, other: Any) -> "ByteArray":
        self._items += b"" + other
        return self

    def __mul__(self, times: int) -> "ByteArray":
        return ByteArray(self._items * times)

    def __repr__(self) -> str:
        return f"bytearray({bytes(self._items)!r})"

    def append(self, value: int, /) -> None:
        self._items.append(_byte(value))

    def extend(self, values: Iterable[int], /) -> None:
        self._items += [_byte(each) for each in values]

    def insert(self, at: int, value: int, /) -> None:
        self._items.insert(at, _byte(value))

    def pop(self, at: int = -1, /) -> int:
        return self._items.pop(at)

    def remove(self, value: int, /) -> None:
        self._items.remove(value)

    def clear(self) -> None:
        self._items.clear()

    def reverse(self) -> None:
        self._items.reverse()

    def copy(self) -> "ByteArray":
        return ByteArray(self._items)

    def __copy__(self) -> "ByteArray":
        return self.copy()


ByteArray.__name__ = "bytearray"
snapshot(bytearray)(ByteArray)


@stands_for(slice)
@dataclass(frozen=True, repr=False)
class Slice:
    start: Any
    stop: Any
    step: Any = None

    def _revived_(self) -> object:
        return slice(self.start, self.stop, self.step)

    def indices(self, size: int, /) -> tuple[int, int, int]:
        step = 1 if self.step is None else self.step
        if not step or size < 0:
            raise ValueError("length should not be negative" if step else "slice step cannot be zero")
        low, high = (0, size) if step > 0 else (-1, size - 1)

        def bound(given: Any, default: int) -> Any:
            return default if given is None else max(given + size, low) if given < 0 else min(given, high)

        return bound(self.start, low if step > 0 else high), bound(self.stop, high if step > 0 else low), step

    def __repr__(self) -> str:
        return f"slice({self.start!r}, {self.stop!r}, {self.step!r})"


@implements(slice)
def slice_to(stop: Any, /) -> Slice:
    return Slice(None, stop)


@implements(slice)
def slice_between(start: Any, stop: Any, step: Any = None, /) -> Slice:
    return Slice(start, stop, step)


snapshot(slice)(lambda live: Slice(live.start, live.stop, live.step))


class BoundedDeque:
    def __init__(self, items: Iterable[Any], maxlen: Any) -> None:
        if maxlen is not None and maxlen < 0:
            raise ValueError("maxlen must be non-negative")
        self._items: deque[Any] = deque()
        self.maxlen = maxlen
        self.extend(items)

    def _revived_(self) -> object:
        return deque(self._items, self.maxlen)

    def _underlying_(self) -> Any:
        return self._items

    def _excess(self) -> bool:
        return self.maxlen is not None and len(self._items) > self.maxlen

    def __len__(self) -> int:
        return len(self._items)

    def __iter__(self) -> Iterator[Any]:
        return iter(self._items)

    def __getitem__(self, at: int) -> Any:
        return self._items[at]

    def __setitem__(self, at: int, item: Any) -> None:
        self._items[at] = item

    def __eq__(self, other: object) -> bool:
        return self._items == (other._items if isinstance(other, BoundedDeque) else other)

    __hash__ = None  # type: ignore[assignment]

    def __repr__(self) -> str:
        return repr(self._items)[:-1] + (")" if self.maxlen is None else f", maxlen={self.maxlen})")

    def append(self, item: Any, /) -> None:
        self._items.append(item)
        if self._excess():
            self._items.popleft()

    def appendleft(self, item: Any, /) -> None:
        self._items.appendleft(item)
        if self._excess():
            self._items.pop()

    def extend(self, items: Iterable[Any], /) -> None:
        for item in list(items):
            self.append(item)

    def extendleft(self, items: Iterable[Any], /) -> None:
        for item in list(items):
            self.appendleft(item)

    def __iadd__(self, items: Iterable[Any]) -> "BoundedDeque":
        self.extend(items)
        return self

    def insert(self, at: int, item: Any, /) -> None:
        if len(self._items) == self.maxlen:
            raise IndexError("deque already at its maximum size")
        self._items.insert(at, item)

    def copy(self) -> "BoundedDeque":
        return BoundedDeque(self._items, self.maxlen)

    def __copy__(self) -> "BoundedDeque":
        return self.copy()


snapshot(deque)(lambda live: live if live.maxlen is None else BoundedDeque(live, live.maxlen))
snapshot(types.MappingProxyType)(dict)


@stands_for(types.SimpleNamespace)
class SimpleNamespace:
    def _revived_(self) -> object:
        return types.SimpleNamespace(**vars(self))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, SimpleNamespace) and vars(self) == vars(other)

    __hash__ = None  # type: ignore[assignment]

    def __repr__(self) -> str:
        return f"namespace({', '.join([f'{name}={value!r}' for name, value in vars(self).items()])})"


@snapshot(types.SimpleNamespace)
def _saved_namespace(live: Any) -> SimpleNamespace:
    vars(made := SimpleNamespace()).update(vars(live))
    return made


class Sentinel:
    pass


@implements(object)
def sentinel() -> Sentinel:
    return Sentinel()


class Field:
    name = ""
    init = True


@snapshot(dataclasses.Field)
def _saved_field(live: Any) -> Field:
    made = Field()
    made.name, made.init = live.name, live.init
    return made


lacks(Field, dataclasses.Field)
