"""`itertools`, `heapq`, `bisect`, `operator`'s getters, `copy.deepcopy` and `html`."""

import bisect
import copy
import heapq
import html
import itertools as it
from dataclasses import dataclass
from operator import attrgetter, itemgetter

from hypothesis import strategies as st

from tests.script.text_cases import Cases, glued, maybe

case = Cases()
small = st.integers(-1, 4)
numbers = st.lists(small, max_size=5)
words = st.text("abc", max_size=4)
SECOND = itemgetter(1)


@dataclass
class Node:
    name: str
    rows: list[list[int]]
    table: dict[str, set[int]]


@case(numbers, words)
def chained(a: list[int], b: str):
    return (
        list(it.chain(a, range(2))),
        list(it.chain.from_iterable([b, b])),
        list(zip(it.count(1, 2), it.cycle(b), it.repeat("x", 5))),
        list(it.pairwise(a)),
        list(it.accumulate(a)),
        list(it.accumulate(a, max, initial=2)),
        [(key, len(list(run))) for key, run in it.groupby(b)],
        [list(run) for _, run in list(it.groupby(a, key=lambda n: n > 1))],
        list(it.takewhile(lambda n: n > 0, a)) + list(it.dropwhile(lambda n: n > 0, a)),
        list(it.filterfalse(None, a)),
        list(it.compress(b, a)),
        list(it.starmap(lambda n, c: n * c, enumerate(b))),
        list(it.zip_longest(a, b)),
        list(it.zip_longest(*[a, a[1:], a[2:]], fillvalue=0)),
    )


@case(numbers, maybe(small), maybe(small), maybe(small), messages=False)
def sliced(a: list[int], start: int | None, stop: int | None, step: int | None):
    rest = iter(a + a)
    return list(it.islice(rest, start, stop, step)), list(it.islice(rest, 1)), list(rest)


@case(words, small)
def chosen(b: str, size: int):
    return (
        list(it.product(b, range(2))),
        list(it.product(b, repeat=size)),
        list(it.product(*[b] * size)),
        list(it.combinations(b, size)),
        list(it.combinations_with_replacement(b, size)),
        list(it.permutations(b, size)),
        ["".join(each) for each in it.permutations(b)],
    )


@case(st.lists(small, max_size=12), messages=False)
def heaps(a: list[int]):
    heap = []
    for at, item in enumerate(a):
        heapq.heappush(heap, (item, str(at)))
    heapq.heapify(a)
    return heapq.heappushpop(a, 2), heapq.heapreplace(a, 3), heapq.heappop(heap), heap


@case(st.lists(small, max_size=12), small)
def best(a: list[int], count: int):
    pairs = list(enumerate(a * 20))
    return (
        heapq.nlargest(count, pairs, key=SECOND),
        heapq.nsmallest(count, pairs, SECOND),
        heapq.nlargest(2, a),
    )


@case(numbers.map(sorted), small, small, maybe(small), messages=False)
def bisected(a: list[int], x: int, low: int, high: int | None):
    bisect.insort(a, 2)
    bisect.insort_left(a, x, key=abs)
    return bisect.bisect(a, x, low, high), bisect.bisect_left(a, x), bisect.bisect_left(a, x, key=abs)


@case(words, small, messages=False)
def getters(b: str, at: int):
    nodes = [Node(each, [[at]], {}) for each in b]
    return (
        sorted(enumerate(b), key=itemgetter(1, 0)),
        [node.name for node in sorted(nodes, key=attrgetter("name"))],
        list(map(attrgetter("rows", "name"), nodes)),
        itemgetter(at)(b),
    )


@case(numbers)
def copied(a: list[int]):
    node = Node("n", [a, a], {"a": set(a)})
    other = copy.deepcopy(node)
    other.rows[0].append(9)
    other.table["a"].add(9)
    return node, other, copy.deepcopy((1, "a", [a]))


@case(
    glued(*"&&&;#xX<'\" 019fé", "amp", "lt", "not", "notin", "&#128", "&#xfffe", "&#xd800", "&#13", "9" * 30)
)
def entities(text: str):
    return html.unescape(text), html.escape(text), html.escape(text, quote=False)


test_agrees_with_cpython = case.test()
