"""`heapq` and `bisect`. A heap's items end in the places that CPython gives them."""

import bisect
import heapq
from collections.abc import Iterable
from typing import Any

from bindgen.compiler.script.library.declare import implements


def _rise(heap: Any, at: int, top: int) -> None:
    while at > top and heap[at] < heap[above := (at - 1) // 2]:
        heap[at], heap[above] = heap[above], heap[at]
        at = above


def _settle(heap: Any, top: int) -> None:
    """An item that goes to the bottom first, and then rises, is compared less often than one that sinks."""
    at = top
    while (below := 2 * at + 1) < len(heap):
        if below + 1 < len(heap) and not heap[below] < heap[below + 1]:
            below += 1
        heap[at], heap[below] = heap[below], heap[at]
        at = below
    _rise(heap, at, top)


@implements(heapq.heappush)
def push(heap: list[Any], item: Any, /) -> None:
    heap.append(item)
    _rise(heap, len(heap) - 1, 0)


@implements(heapq.heapreplace)
def replace(heap: list[Any], item: Any, /) -> Any:
    least = heap[0]
    heap[0] = item
    _settle(heap, 0)
    return least


@implements(heapq.heappop)
def pop(heap: list[Any], /) -> Any:
    last = heap.pop()
    return replace(heap, last) if heap else last


@implements(heapq.heappushpop)
def push_and_pop(heap: list[Any], item: Any, /) -> Any:
    return replace(heap, item) if heap and heap[0] < item else item


@implements(heapq.heapify)
def heapify(heap: list[Any], /) -> None:
    for top in reversed(range(len(heap) // 2)):
        _settle(heap, top)


def _first(count: int, items: Iterable[Any], key: Any, largest: bool) -> Any:
    """Once it knows of enough items, it passes over each that is no better than the last of those."""
    marks: Any = []
    kept, full = [], False
    for item in items if count > 0 else ():
        mark = item if key is None else key(item)
        if full and not (marks[count - 1] < mark if largest else mark < marks[count - 1]):
            continue
        kept.append(item)
        marks.append(mark)
        if len(kept) // 2 > count + 16:
            order = sorted(range(len(kept)), key=lambda at: marks[at], reverse=largest)[:count]
            kept[:], marks[:], full = [kept[at] for at in order], [marks[at] for at in order], True
    return [kept[at] for at in sorted(range(len(kept)), key=lambda at: marks[at], reverse=largest)[:count]]


@implements(heapq.nlargest)
def largest(n: int, iterable: Iterable[Any], key: Any = None) -> Any:
    return _first(n, iterable, key, True)


@implements(heapq.nsmallest)
def smallest(n: int, iterable: Iterable[Any], key: Any = None) -> Any:
    return _first(n, iterable, key, False)


def _place(items: Any, wanted: Any, low: int, high: int | None, key: Any, after: bool) -> int:
    if low < 0:
        raise ValueError("lo must be non-negative")
    end = len(items) if high is None or high == -1 else high
    while low < end:
        middle = low + (end - low) // 2
        mark = items[middle] if key is None else key(items[middle])
        if not wanted < mark if after else mark < wanted:
            low = middle + 1
        else:
            end = middle
    return low


@implements(bisect.bisect_left)
def left(a: Any, x: Any, lo: int = 0, hi: int | None = None, *, key: Any = None) -> int:
    return _place(a, x, lo, hi, key, False)


@implements(bisect.bisect_right)
def right(a: Any, x: Any, lo: int = 0, hi: int | None = None, *, key: Any = None) -> int:
    return _place(a, x, lo, hi, key, True)


@implements(bisect.insort_left)
def insert_left(a: Any, x: Any, lo: int = 0, hi: int | None = None, *, key: Any = None) -> None:
    a.insert(_place(a, x if key is None else key(x), lo, hi, key, False), x)


@implements(bisect.insort_right)
def insert_right(a: Any, x: Any, lo: int = 0, hi: int | None = None, *, key: Any = None) -> None:
    a.insert(_place(a, x if key is None else key(x), lo, hi, key, True), x)
