"""Where evaluation order, aliasing or a change of type could make compiled code go wrong."""

import contextlib
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any, NamedTuple

LOOP = [1]
LOOP.append(LOOP)
GROUPS = defaultdict(list, {"a": [1]})
SQUARES = range(2, 20, 3)


class Counting:
    made = 0

    def __init__(self, limit):
        self.limit, self.at = limit, 0

    def __iter__(self):
        return self

    def __next__(self):
        self.at += 1
        self.made += 2
        if self.at > self.limit:
            raise StopIteration
        return self.at + self.made


class Holder:
    def __init__(self, rows):
        self.rows = rows

    def dropped(self):
        self.rows = [[9]]
        return 0


@dataclass
class Base:
    name: str
    notes: list[float] = field(default_factory=list)


@dataclass
class Derived(Base):
    size: int = 0


class Pair(NamedTuple):
    key: str
    value: Any


class Failure(Exception):
    pass


@dataclass
class Detailed(Failure):
    line: int


def remembers(item, seen=[]):
    seen.append(item)
    return len(seen)


def shared_default(n: int) -> int:
    return -remembers(n) + remembers(n)


def order(n: int) -> list[Any]:
    xs, i = [0, 1, 2], 0
    i = xs[i] = 2
    xs[i], i = i + 5, 0
    a = b = []
    a.append(n + (n := n * 2) + n)
    holder = Holder([[1, 2]])
    return [xs, i, b, holder.rows[0][holder.dropped()], holder.rows[holder.dropped()][0], (n, (n := 0), n)]


def swapped(words: list[str]) -> tuple[str, str, list[str]]:
    a, b = "x" + words[0], "y" + words[0]
    for word in words:
        a, b = b + word, a
        words = []
    a += a
    kept = a
    a += "!"
    return a, kept, words


def changing(xs: list[int]) -> list[int]:
    for x in xs:
        if x > 0:
            xs.append(x - 2)
        elif len(xs) > 6:
            xs.clear()
    return xs


def late_binding(n: int) -> list[int]:
    functions = [lambda: i for i in range(n)] + [lambda i=i: i for i in range(n)]
    return [function() for function in functions]


def lazily(xs: list[int]) -> list[Any]:
    log = []

    def noted(x):
        log.append(x)
        return x

    found = any(noted(x) > 1 for x in xs)
    values = (noted(-x) for x in xs)
    xs = [100]
    log.append("made")
    for value in values:
        break
    return [found, log, list(values), next(map(noted, xs))]


def finally_wins(n: int) -> int:
    for i in range(3):
        try:
            try:
                return 10 // n
            finally:
                if i == 0:
                    continue
        except ZeroDivisionError:
            try:
                raise
            except ArithmeticError:
                n += 2
    return -1


def own_iterator(n: int) -> list[Any]:
    counting = Counting(n)
    return [next(counting, None), list(counting), next(counting, -1), Counting.made, 3 in Counting(2)]


def inherited(base: Base) -> list[Any]:
    base.notes.append(1.5)
    return [
        base,
        Derived("d", size=2),
        base == Base("b", [1.5]),
        isinstance(base, Derived),
        type(base).__name__,
    ]


def raising(n: int) -> list[Any]:
    try:
        raise (Failure, Failure("a", 2), Detailed(3), KeyError("k"), StopIteration(), OSError("x"))[n]
    except Detailed as error:
        return [error.line]
    except Failure as error:
        return [str(error), error.args]
    except Exception as error:
        return [repr(error), str(error)]


def constants(key: str) -> list[Any]:
    return [LOOP[1][1][0], len(GROUPS[key]), list(SQUARES), sum(SQUARES), LOOP[1] is LOOP]


def mixed(flag: bool) -> list[Any]:
    value = 1 if flag else "one"
    items = [1, 2] if flag else ["a"]
    pair = Pair("k", value)
    count = False
    count += flag
    return [
        value * 2,
        [each * 2 for each in items],
        pair,
        pair == ("k", 1),
        count,
        (1, 2) if flag else (1.5,),
    ]


def deep(n: int) -> int:
    value = []
    for _ in range(n):
        value = [value]
    return len(str(value))


def cycles(n: int) -> int:
    for _ in range(n):
        table = {"data": "x" * 1000}
        table["self"] = table
    return len(table)


class Closing:
    def __enter__(self):
        return 1

    def __exit__(self, *details):
        return details[0] is not None


def closing(n: int) -> int:
    with Closing() as one:
        return one // n
    return -1


class Link:
    def __init__(self):
        self.next = self

    def __eq__(self, other):
        return isinstance(other, Link) and self.next == other.next


def endless_equality() -> bool:
    return Link() == Link()


def tables(n: int) -> list[Any]:
    primes = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53, -59]
    primes.append(str(n))
    names = {0: "a", 1: "b", 2: "c", 3: "d", 4: "e", 5: "f", 6: "g", 7: "h", 8: "i"}
    return [primes, names.pop(n), names, n in {1, 3, 5, 7, 9, 11, 13, 15, 17, 19, 21, 23, 25, 27, 29, 31, 33}]


class Step:
    def run(self):
        return 0


class Unused(Step):
    def __init__(self):
        self.size = 1

    def run(self):
        return self.size


@dataclass
class Plan:
    step: Step


def planned() -> int:
    return Plan(Step()).step.run()


def quietly(xs: list[int]) -> int:
    with contextlib.suppress(IndexError, KeyError):
        return xs[0]
    return -1


def tight_loops(xs: list[int], count: int) -> tuple[list[int], list[int], int]:
    """Each may leave, skip ahead, fail or change its list in the first turn, or in a later one."""
    ys, misses = [0] * 4, 0
    for at in range(count):
        if xs[at] < 0:
            continue
        if xs[at] > 8:
            break
        ys[at] = xs[at]
    else:
        misses = -1
    for at in range(count + 1):
        try:
            ys[xs[at]] += 1
        except IndexError:
            misses += 1
    for at in range(count):
        xs[0] = at
        xs, ys = ys, xs
    return xs, ys, misses


def leaves(node):
    if isinstance(node, int):
        yield node
    else:
        for child in node:
            yield from leaves(child)


def flattened(xs: list[int]) -> list[int]:
    found, waiting = list(leaves(([xs], [[xs], xs], (xs, [[1]])))), [iter([[xs, [xs]]])]
    while waiting:
        for node in waiting.pop():
            if isinstance(node, int):
                found.append(node)
            else:
                waiting.append(iter(node))
    return found


def same_lists(n: int) -> str:
    """A list is joined with one that holds it, and with one whose type it nearly has."""
    inner, other = [], [[]]
    outer = [inner, "s"]
    for each in (inner, outer):
        each.append(n)
    (other, [[[]], n])[n].clear()
    table = [[[], [["s"], []]], [[inner]]]
    {1: table, 2: table}[n + 1].append([n])
    return repr((inner, outer, other, table))


CASES = {
    same_lists: [(0,), (1,)],
    tight_loops: [
        (xs, count) for xs in ([], [9, 1], [-1, 2, 7], [1, -2, 9], [0] * 5) for count in (0, 1, 3, 5)
    ],
    flattened: [([1, 2],), ([],)],
    shared_default: [(1,)],
    order: [(1,)],
    swapped: [(["a", "b"],)],
    changing: [([3, 1],), ([9, 9],)],
    late_binding: [(3,)],
    lazily: [([1, 2, 3],)],
    finally_wins: [(0,), (5,)],
    own_iterator: [(3,), (0,)],
    inherited: [(Base("b"),), (Derived("b"),)],
    raising: [(n,) for n in range(7)],
    constants: [("a",), ("b",)],
    mixed: [(True,), (False,)],
    deep: [(50,), (300_000,)],
    cycles: [(0,), (20_000,)],
    closing: [(0,), (1,)],
    endless_equality: [()],
    tables: [(1,), (2,), (1,), (9,)],
    planned: [()],
    quietly: [([],), ([1],)],
}
