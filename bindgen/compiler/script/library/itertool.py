"""`itertools`. Each function checks its arguments at once, and leaves the rest to a generator."""

import itertools
from collections import deque
from collections.abc import Iterable, Iterator
from typing import Any

from bindgen.compiler.script.library.declare import implements


@implements((itertools.chain, "from_iterable"))
def flattened(iterables: Iterable[Any], /) -> Iterator[Any]:
    for each in iterables:
        yield from each


@implements(itertools.chain)
def chain(*iterables: Any) -> Iterator[Any]:
    return flattened(iterables)


@implements(itertools.count)
def count(start: Any = 0, step: Any = 1) -> Iterator[Any]:
    while True:
        yield start
        start = start + step


@implements(itertools.repeat)
def repeat(object: Any, times: int = 2**63 - 1) -> Iterator[Any]:
    for _ in range(times):
        yield object


@implements(itertools.cycle)
def cycle(items: Iterable[Any], /) -> Iterator[Any]:
    seen = []
    for item in items:
        seen.append(item)
        yield item
    while seen:
        yield from seen


def _sliced(items: Iterable[Any], start: int, stop: int, step: int) -> Iterator[Any]:
    """It takes no item after the last that it needs."""
    if not start and not stop:
        return
    for at, item in enumerate(items):
        if start <= at < stop and (at - start) % step == 0:
            yield item
        if at + 1 >= max(start, stop):
            return


@implements(itertools.islice)
def islice(items: Iterable[Any], start: int | None, stop: int | None, step: int | None = 1, /) -> Any:
    first, last = 0 if start is None else start, 2**63 - 1 if stop is None else stop
    stride = 1 if step is None else step
    if first < 0 or last < 0 or stride < 1:
        raise ValueError("the indices for islice() must not be negative, and its step must be positive")
    return _sliced(items, first, last, stride)


@implements(itertools.islice)
def islice_to(items: Iterable[Any], stop: int | None, /) -> Any:
    return islice(items, 0, stop)


@implements(itertools.accumulate)
def accumulate(iterable: Iterable[Any], func: Any = None, *, initial: Any = None) -> Iterator[Any]:
    totals = []
    if initial is not None:
        totals.append(initial)
        yield initial
    for item in iterable:
        if totals:
            totals[0] = totals[0] + item if func is None else func(totals[0], item)
        else:
            totals.append(item)
        yield totals[0]


@implements(itertools.pairwise)
def pairwise(items: Iterable[Any], /) -> Iterator[Any]:
    rest = iter(items)
    for previous in rest:
        for item in rest:
            yield previous, item
            previous = item
        return


@implements(itertools.groupby)
def groupby(iterable: Iterable[Any], key: Any = None) -> Iterator[Any]:
    """A group is read before it is given, and is empty once the next has been asked for."""
    marks: Any = []
    run: Any = []
    for item in iterable:
        mark = item if key is None else key(item)
        if marks and mark not in marks:
            yield marks.pop(), iter(run)
            run.clear()
            run = []
        if not marks:
            marks.append(mark)
        run.append(item)
    if marks:
        yield marks.pop(), iter(run)
        run.clear()


@implements(itertools.takewhile)
def takewhile(predicate: Any, items: Iterable[Any], /) -> Iterator[Any]:
    for item in items:
        if not predicate(item):
            return
        yield item


@implements(itertools.dropwhile)
def dropwhile(predicate: Any, items: Iterable[Any], /) -> Iterator[Any]:
    begun = False
    for item in items:
        if begun or not predicate(item):
            begun = True
            yield item


@implements(itertools.filterfalse)
def filterfalse(predicate: Any, items: Iterable[Any], /) -> Iterator[Any]:
    for item in items:
        if not (item if predicate is None else predicate(item)):
            yield item


@implements(itertools.compress)
def compress(data: Iterable[Any], selectors: Iterable[Any]) -> Iterator[Any]:
    for item, chosen in zip(data, selectors):  # noqa: B905
        if chosen:
            yield item


@implements(itertools.starmap)
def starmap(function: Any, rows: Iterable[Any], /) -> Iterator[Any]:
    for row in rows:
        yield function(*row)


def _longer(first: Any, second: Any, fillvalue: Any) -> Iterator[Any]:
    rest = iter(second)
    for item in first:
        yield item, next(rest, fillvalue)
    for item in rest:
        yield fillvalue, item


def _longest(sources: Any, fillvalue: Any) -> Iterator[Any]:
    while True:
        row, filled = [], 0
        for source in sources:
            for item in source:
                row.append(item)
                break
            else:
                row.append(fillvalue)
                filled += 1
        if filled == len(sources):
            return
        yield tuple(row)


@implements(itertools.zip_longest)
def zip_longest(*iterables: Any, fillvalue: Any = None) -> Any:
    """Two iterables are the usual case, and each then keeps the type of its items."""
    if len(iterables) == 2:
        return _longer(iterables[0], iterables[1], fillvalue)
    return _longest([iter(each) for each in iterables], fillvalue)


def _pairs(first: Any, second: Any) -> Iterator[Any]:
    for a in first:
        for b in second:
            yield a, b


def _counted(pools: Any) -> Iterator[Any]:
    places, more = [0] * len(pools), all(pools)
    while more:
        yield tuple([pools[at][place] for at, place in enumerate(places)])
        more = False
        for at in reversed(range(len(pools))):
            places[at] = (places[at] + 1) % len(pools[at])
            if more := places[at] > 0:
                break


@implements(itertools.product)
def product(*iterables: Any) -> Any:
    if len(iterables) == 2:
        return _pairs(list(iterables[0]), list(iterables[1]))
    return repeated_product(*iterables, repeat=1)


@implements(itertools.product)
def repeated_product(*iterables: Any, repeat: int) -> Any:
    if repeat < 0:
        raise ValueError("repeat argument cannot be negative")
    return _counted([list(each) for each in iterables] * repeat)


def _choices(pool: Any, size: int, gap: int | None) -> Iterator[Any]:
    """Each place is at least `gap` after the one before it. With no gap, they need only differ."""
    places: list[int] = []
    candidate = 0
    while True:
        if len(places) == size:
            yield tuple([pool[place] for place in places])
        elif candidate + (size - len(places) - 1) * (gap or 0) < len(pool):
            if gap is None and candidate in places:
                candidate += 1
            else:
                places.append(candidate)
                candidate = 0 if gap is None else candidate + gap
            continue
        if not places or (gap is None and size > len(pool)):
            return
        candidate = places.pop() + 1


def _chosen(pool: Any, size: int, gap: int | None) -> Any:
    if size < 0:
        raise ValueError("r must be non-negative")
    return _choices(pool, size, gap)


@implements(itertools.combinations)
def combinations(iterable: Iterable[Any], r: int) -> Any:
    return _chosen(list(iterable), r, 1)


@implements(itertools.combinations_with_replacement)
def combinations_with_replacement(iterable: Iterable[Any], r: int) -> Any:
    return _chosen(list(iterable), r, 0)


@implements(itertools.permutations)
def permutations(iterable: Iterable[Any], r: int | None = None) -> Any:
    pool = list(iterable)
    return _chosen(pool, len(pool) if r is None else r, None)


def _branch(source: Any, queues: Any, own: Any) -> Iterator[Any]:
    while True:
        if not own:
            for item in source:
                for queue in queues:
                    queue.append(item)
                break
            else:
                return
        yield own.popleft()


@implements(itertools.tee)
def tee(items: Iterable[Any], n: int = 2, /) -> Any:
    if n < 0:
        raise ValueError("n must be >= 0")
    source, queues = iter(items), [deque() for _ in range(n)]  # type: ignore[var-annotated]
    return tuple([_branch(source, queues, own) for own in queues])
