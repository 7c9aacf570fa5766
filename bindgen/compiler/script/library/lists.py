"""Methods of lists, tuples and deques."""

from collections import deque
from collections.abc import Iterable
from typing import Any

from bindgen.compiler.script.library.declare import implements


def find(sequence: Any, item: Any, start: int, stop: int) -> int:
    """The compiler has this: the position of an equal item, or -1."""
    raise NotImplementedError


def sort_by(items: Any, keys: Any, backwards: bool) -> None:
    """The compiler has this: a stable sort by a list of keys, or by the items if that is None."""
    raise NotImplementedError


@implements((list, "index"), (tuple, "index"), (deque, "index"))
def index(self: Any, item: Any, start: int = 0, stop: int = 2**63 - 1, /) -> int:
    at = find(self, item, start, stop)
    if at < 0:
        raise ValueError(
            "tuple.index(x): x not in tuple" if isinstance(self, tuple) else f"{item!r} is not in list"
        )
    return at


@implements((list, "count"), (tuple, "count"), (deque, "count"))
def count(self: Any, item: Any, /) -> int:
    return sum(1 for each in self if each == item)


@implements((list, "remove"), (deque, "remove"))
def remove(self: Any, item: Any, /) -> None:
    at = find(self, item, 0, len(self))
    if at < 0:
        raise ValueError("list.remove(x): x not in list")
    del self[at]


@implements((list, "sort"))
def sort(self: Any, *, key: Any = None, reverse: bool = False) -> None:
    if key is None:
        sort_by(self, None, reverse)
    else:
        sort_by(self, [key(each) for each in self], reverse)


@implements(sorted)
def in_order(items: Iterable[Any], /, *, key: Any = None, reverse: bool = False) -> list[Any]:
    return sorted(items, key=key, reverse=reverse)


@implements((list, "__iadd__"), (deque, "__iadd__"))
def add_in_place(self: Any, items: Iterable[Any]) -> Any:
    self.extend(items)
    return self


@implements((list, "__imul__"))
def repeat_in_place(self: Any, times: int) -> Any:
    self[:] = self * times
    return self


@implements((deque, "appendleft"))
def append_left(self: Any, item: Any, /) -> None:
    self.insert(0, item)


@implements((deque, "extendleft"))
def extend_left(self: Any, items: Iterable[Any], /) -> None:
    for item in list(items):
        self.insert(0, item)


@implements((deque, "popleft"))
def pop_left(self: Any, /) -> Any:
    if not self:
        raise IndexError("pop from an empty deque")
    return self.pop(0)


@implements((deque, "rotate"))
def rotate(self: Any, steps: int = 1, /) -> None:
    if not self:
        return
    steps %= len(self)
    for _ in range(steps if 2 * steps <= len(self) else 0):
        self.insert(0, self.pop())
    for _ in range(len(self) - steps if 2 * steps > len(self) else 0):
        self.append(self.pop(0))
