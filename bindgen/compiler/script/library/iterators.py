"""The builtins that work on any iterable, and `range` where it is a value."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from types import GeneratorType
from typing import Any

from bindgen.compiler.script.library.declare import implements, snapshot, stands_for


def _each(items: Iterable[Any]) -> Iterator[Any]:
    yield from items


@implements(iter)
def iterate(items: Iterable[Any], /) -> Any:
    return items if isinstance(items, GeneratorType) else _each(items)


@implements(iter)
def until(function: Any, sentinel: Any, /) -> Iterator[Any]:
    while (item := function()) != sentinel:
        yield item


@implements(next)
def following(iterator: Iterator[Any], /, *default: Any) -> Any:
    if not default:
        return iterator.__next__()
    try:
        return iterator.__next__()
    except StopIteration:
        return default[0]


@implements((GeneratorType, "__next__"))
def step(iterator: Any, /) -> Any:
    return next(iterator)


@implements(enumerate)
def numbered(iterable: Iterable[Any], start: int = 0) -> Iterator[Any]:
    yield from enumerate(iterable, start)


@implements(reversed)
def backwards(items: Any, /) -> Iterator[Any]:
    yield from reversed(items)


@implements(map)
def mapped(function: Any, items: Iterable[Any], /) -> Iterator[Any]:
    for item in items:
        yield function(item)


@implements(filter)
def filtered(function: Any, items: Iterable[Any], /) -> Iterator[Any]:
    for item in items:
        if function is None:
            if item:
                yield item
        elif function(item):
            yield item


def transposed(rows: Any, strict: bool) -> Iterator[Any]:
    """The rows may be endless, or one iterator many times."""
    sources = [iter(row) for row in rows]
    while sources:
        items = []
        for source in sources:
            for item in source:
                items.append(item)
                break
            else:
                if strict and (items or any(True for other in sources[1:] for _ in other)):
                    raise ValueError("zip() has arguments of different lengths")
                return
        yield tuple(items)


@implements(sum)
def total_from_zero(items: Iterable[Any], /) -> Any:
    return sum(item for item in items)


@implements(sum)
def total(items: Iterable[Any], /, start: Any) -> Any:
    if isinstance(start, str | bytes):
        raise TypeError("sum() can't sum strings [use ''.join(seq) instead]")
    for item in items:
        start = start + item
    return start


@implements(any)
def some(items: Iterable[Any], /) -> bool:
    return any(item for item in items)


@implements(all)
def every(items: Iterable[Any], /) -> bool:
    return all(item for item in items)


def _extreme(
    name: str, items: Iterable[Any], key: Any, beats: Callable[[Any, Any], Any], *default: Any
) -> Any:
    found = False
    for item in items:
        mark = item if key is None else key(item)
        if not found or beats(mark, best_mark):  # type: ignore[has-type]  # noqa: F821
            found, best, best_mark = True, item, mark  # noqa: F841
    if found:
        return best
    if default:
        return default[0]
    raise ValueError(f"{name}() arg is an empty sequence")


def _less(a: Any, b: Any) -> Any:
    return a < b


def _greater(a: Any, b: Any) -> Any:
    return a > b


@implements(min)
def least(items: Iterable[Any], /, *, key: Any = None) -> Any:
    return _extreme("min", items, key, _less)


@implements(min)
def least_or(items: Iterable[Any], /, *, default: Any, key: Any = None) -> Any:
    return _extreme("min", items, key, _less, default)


@implements(min)
def least_of(first: Any, second: Any, /, *more: Any, key: Any = None) -> Any:
    return _extreme("min", (first, second, *more), key, _less)


@implements(max)
def greatest(items: Iterable[Any], /, *, key: Any = None) -> Any:
    return _extreme("max", items, key, _greater)


@implements(max)
def greatest_or(items: Iterable[Any], /, *, default: Any, key: Any = None) -> Any:
    return _extreme("max", items, key, _greater, default)


@implements(max)
def greatest_of(first: Any, second: Any, /, *more: Any, key: Any = None) -> Any:
    return _extreme("max", (first, second, *more), key, _greater)


@stands_for(range)
@dataclass(frozen=True, repr=False)
class Range:
    start: int
    stop: int
    step: int

    def __iter__(self) -> Iterator[int]:
        yield from range(self.start, self.stop, self.step)

    def __reversed__(self) -> Iterator[int]:
        yield from reversed(range(self.start, self.stop, self.step))

    def __len__(self) -> int:
        return max(0, -((self.start - self.stop) // self.step))

    def __contains__(self, item: int) -> bool:
        inside = self.start <= item < self.stop if self.step > 0 else self.stop < item <= self.start
        return inside and (item - self.start) % self.step == 0

    def __getitem__(self, at: Any) -> Any:
        if isinstance(at, slice):
            first, last, step = at.indices(len(self))
            return Range(self.start + first * self.step, self.start + last * self.step, step * self.step)
        if not -len(self) <= at < len(self):
            raise IndexError("range object index out of range")
        return self.start + at % len(self) * self.step

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Range) and self._shape() == other._shape()

    def __hash__(self) -> int:
        return hash(self._shape())

    def _shape(self) -> tuple[int, int, int]:
        return len(self), self.start * (len(self) > 0), self.step * (len(self) > 1)

    def index(self, item: int, /) -> int:
        if item not in self:
            raise ValueError(f"{item} is not in range")
        return (item - self.start) // self.step

    def __repr__(self) -> str:
        return f"range({self.start}, {self.stop}{f', {self.step}' if self.step != 1 else ''})"


@implements(range)
def range_to(stop: int, /) -> Range:
    return Range(0, stop, 1)


@implements(range)
def range_between(start: int, stop: int, step: int = 1, /) -> Range:
    if not step:
        raise ValueError("range() arg 3 must not be zero")
    return Range(start, stop, step)


@snapshot(range)
def _saved(live: range) -> Range:
    return Range(live.start, live.stop, live.step)
