"""How values, changes and exceptions cross between Python and a compiled function."""

import enum
import inspect
import itertools
import json
import re
import sys
import threading
import traceback
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from types import MappingProxyType
from typing import Any, NamedTuple

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.script.support import agree, comparable, compiled

INTS = st.integers(-(2**63), 2**63 - 1)
TEXT = st.text(st.characters(), max_size=8) | st.sampled_from(["\ud800", "é" * 300, "\0"])
LEAVES = st.none() | st.booleans() | INTS | st.floats() | TEXT | st.binary(max_size=4)
VALUES = st.recursive(
    LEAVES,
    lambda inner: (
        st.lists(inner) | st.tuples(inner, inner) | st.dictionaries(TEXT | INTS, inner) | st.sets(INTS)
    ),
    max_leaves=12,
)


class Colour(enum.Enum):
    RED = 1
    GREEN = 2


class Span(NamedTuple):
    start: int
    text: str


@dataclass(frozen=True)
class Mark:
    span: Span
    colour: Colour


@dataclass
class Node:
    value: int
    next: "Node | None" = None
    tags: list[str] = field(default_factory=list)


class Refused(ValueError):
    def __init__(self, code: int, why: str):
        super().__init__(f"refused: {why}", code)
        self.code = code


def same(value: Any) -> Any:
    return value


def sized(value: Any) -> tuple[bool, int]:
    return isinstance(value, (int, list)), len(value)


def wrapped(value: Any) -> list[Any]:
    return [value, value]


def shapes(a: int, /, b: float = 1.5, *rest: str, c: bool = False, **more: int) -> str:
    """Takes one of each."""
    return f"{a} {b} {rest} {c} {more}"


def keywords(a: int, b: str = "x", *, c: int | None = None) -> str:
    return f"{a}{b}{c}"


def remember(item: int, into: list[int] = []) -> int:  # noqa: B006
    into.append(item)
    return len(into)


def table(rows: dict[str, list[tuple[int, str]]]) -> int:
    return len(rows)


def either(value: list[int] | list[str] | float | None) -> str:
    return repr(value)


def change(items: list[list[int]], counts: dict[str, int], seen: set[int], node: Node, fail: bool) -> None:
    items[0].append(len(items))
    items.append(items[0])
    counts["new"] = counts.pop("old", 0) + 1
    seen.add(7)
    node.value += 1
    node.tags.append("seen")
    node.next = Node(5, node)
    if fail:
        raise KeyError("late")


def both(a: list[int], b: list[int]) -> int:
    a.append(1)
    return len(b)


def mark(span: Span, colour: Colour) -> tuple[Mark, bool]:
    return Mark(Span(span.start + 1, span.text), colour), colour is Colour.GREEN


def kinds(
    words: list[str], queue: deque[int]
) -> tuple[Counter[str], defaultdict[str, list[int]], frozenset[str]]:
    queue.appendleft(0)
    places: defaultdict[str, list[int]] = defaultdict(list)
    for at, word in enumerate(words):
        places[word].append(at)
    return Counter(words), places, frozenset(words)


def chain(length: int) -> Node:
    node = Node(0)
    for value in range(1, length):
        node = Node(value, node)
    return node


def refuse(code: int) -> None:
    try:
        print({"a": 1}["b"])
    except KeyError as error:
        raise Refused(code, "no b") from error


def decode(data: bytes) -> Any:
    return json.loads(data.decode())


def read(path: Path) -> tuple[Path, str]:
    return path.parent, path.read_text()


def patterns(given: re.Pattern[str], source: str) -> tuple[str, re.Pattern[str]]:
    return given.sub("_", "Ab"), re.compile(source, re.IGNORECASE | re.ASCII)


def count_up(log: list[str], stop: int) -> Iterator[int]:
    for value in range(stop):
        log.append(f"made {value}")
        yield value
    raise ValueError("ended")


def doubled(values: Iterator[int]) -> Iterator[int]:
    for value in values:
        yield 2 * value


def total(values: Iterable[int], more: Sequence[int], weights: Mapping[str, int]) -> int:
    return sum(values) + len(more) + sum(weights.values())


def widened(span: range) -> list[range]:
    return [span, range(span.start - 1, span.stop + 1)]


def tallies(words: list[str]) -> dict[str, int]:
    counts = defaultdict(lambda: 10)
    for word in words:
        counts[word] += 1
    return counts


def spin(steps: int) -> int:
    value = 1
    for step in range(steps):
        value = (value * 31 + step) % 1000003
    return value


def speak(text: str) -> None:
    print(text, 1)


@pytest.fixture(scope="module")
def f():
    functions = [each for each in globals().values() if inspect.isfunction(each)]
    return compiled(
        *(each for each in functions if each.__module__ == __name__ and not each.__name__.startswith("test_"))
    )


@given(VALUES)
def test_any_value_comes_back_alike(f, value):
    agree(f.wrapped, wrapped, value)
    assert comparable(f.same(value)) == comparable(value)


def test_a_class_that_is_used_as_a_value_is_not_its_instances(f):
    agree(f.sized, sized, [1, 2])


def test_identity_and_cycles_are_kept(f):
    ring = [1]
    ring.append({"ring": ring})
    first, second = f.wrapped(ring)
    assert first is ring and second is ring
    shared = [0]
    assert f.both(shared, shared) == 2 and shared == [0, 1]
    wide = ()
    for _ in range(200):
        wide = (wide, wide)
    assert f.same(wide) is wide or f.same(wide)[0] is wide[0]


def test_it_looks_like_the_original(f):
    assert (f.shapes.__name__, f.shapes.__doc__, f.shapes.__wrapped__) == (
        "shapes",
        "Takes one of each.",
        shapes,
    )
    assert inspect.signature(f.shapes) == inspect.signature(shapes)


@pytest.mark.parametrize(
    ("args", "kwargs"),
    [
        ((1,), {}),
        ((1, 2.0, "x", "y"), {"c": True, "a": 3}),
        ((1,), {"b": 0.5}),
        ((), {}),
        ((1, 2.0), {"b": 1.0}),
    ],
)
def test_every_kind_of_parameter(f, args, kwargs):
    agree(f.shapes, shapes, *args, **kwargs)


def test_a_wrong_call_has_pythons_message(f):
    assert f.keywords(b="y", a=1, c=2) == "1y2" and f.keywords(1, **{"".join("c"): 3}) == "1x3"
    for args, kwargs in [((), {}), ((1, "x", 3), {}), ((1,), {"a": 1}), ((1,), {"d": 1})]:
        with pytest.raises(TypeError) as expected:
            keywords(*args, **kwargs)
        with pytest.raises(TypeError) as found:
            f.keywords(*args, **kwargs)
        assert str(found.value) == str(expected.value)


def test_a_mutable_default_is_shared_with_the_original(f):
    start = remember(0)
    assert [f.remember(1), remember(2), f.remember(3)] == [start + 1, start + 2, start + 3]


@pytest.mark.parametrize(
    ("name", "args", "error", "message"),
    [
        ("keywords", ("1",), TypeError, "keywords() argument 'a' must be int, not str"),
        ("keywords", (1.0,), TypeError, "keywords() argument 'a' must be int, not float"),
        ("keywords", (2**63,), OverflowError, "keywords() argument 'a' does not fit in 64 bits"),
        (
            "table",
            ({"k": [(1, "a"), (2, None)]},),
            TypeError,
            "argument 'rows['k'][1][1]' must be str, not None",
        ),
        ("table", ({"k": [(1,)]},), TypeError, "argument 'rows['k'][0]' must have 2 items, not 1"),
        ("table", ({1: []},), TypeError, "argument 'rows.keys()' must be str, not int"),
        ("both", ((1,), []), TypeError, "argument 'a' must be list[int], not tuple"),
        ("mark", ((1, "a"), Colour.RED), TypeError, "argument 'span' must be Span, not tuple"),
        (
            "same",
            ([1j],),
            TypeError,
            "argument 'value[0]' is of type complex, which the compiled code does not",
        ),
    ],
)
def test_a_misfit_names_its_place(f, name, args, error, message):
    with pytest.raises(error) as caught:
        f[name](*args)
    assert message in str(caught.value)


@pytest.mark.parametrize("value", [[1], ["a"], [], 2.5, None])
def test_a_union_takes_each_member(f, value):
    agree(f.either, either, value)


@pytest.mark.parametrize("fail", [False, True])
def test_the_caller_sees_changes(f, fail):
    agree(f.change, change, [[1], [2]], {"old": 1, "other": 2}, {1}, Node(1), fail)
    items, counts, node = [[1], [2]], OrderedDict(old=1, other=2), Node(1)
    inner, tags = items[0], node.tags
    f.change(items, counts, set(), node, False)
    assert items[0] is items[2] is inner and node.tags is tags and node.next.next is node
    assert counts == OrderedDict(other=2, new=2)


def test_results_are_of_the_users_classes(f):
    for colour in Colour:
        agree(f.mark, mark, Span(1, "a"), colour)
    agree(f.kinds, kinds, ["a", "b", "a"], deque([1]))
    assert f.kinds([], deque())[1]["new"] == []


def test_the_librarys_classes_cross_as_pythons(f):
    agree(f.widened, widened, range(1, 9, 2))
    agree(f.read, read, Path(__file__))
    agree(f.patterns, patterns, re.compile("a", re.IGNORECASE), "(b)")
    counts = f.tallies(["a"])
    assert (counts["a"], counts["b"]) == (11, 10)


def test_nesting_has_a_limit(f):
    assert f.chain(2000).value == 1999
    with pytest.raises(RecursionError):
        f.chain(20_000)
    deep = []
    for _ in range(20_000):
        deep = [deep]
    with pytest.raises(RecursionError):
        f.same(deep)


def test_an_exception_is_the_original_with_its_place(f):
    with pytest.raises(Refused) as caught:
        f.refuse(3)
    error = caught.value
    assert (error.args, error.code, repr(error.__cause__)) == (("refused: no b", 3), 3, "KeyError('b')")
    last = traceback.extract_tb(error.__traceback__)[-1]
    assert (last.filename, last.name) == (__file__, "refuse")
    assert last.line == 'raise Refused(code, "no b") from error'
    assert last.line in "".join(traceback.format_exception(error))


@pytest.mark.parametrize(
    ("function", "args", "names"),
    [
        (decode, [b"a\xff"], "start end reason encoding"),
        (decode, [b"ab\xe2\x82"], "start end reason encoding"),
        (decode, [b"[1,\n?"], "msg pos lineno colno"),
        (read, [Path("it's: missing")], "errno strerror filename"),
        (patterns, [re.compile(""), "a("], "msg pos"),
    ],
)
def test_the_librarys_exceptions_have_their_attributes(f, function, args, names):
    expected = agree(f[function], function, *args)
    with pytest.raises(type(expected)) as caught:
        f[function](*args)
    assert str(caught.value) == str(expected)
    for name in names.split():
        assert getattr(caught.value, name) == getattr(expected, name)


def test_a_generator_is_lazy(f):
    log = []
    values = f.count_up(log, 2)
    assert log == [] and next(values) == 0 and log == ["made 0"]
    log.append("mine")
    assert next(values) == 1 and log == ["made 0", "mine", "made 1"]
    with pytest.raises(ValueError, match="ended"):
        next(values)
    assert list(values) == []
    assert list(itertools.islice(f.doubled(f.doubled(itertools.count())), 3)) == [0, 4, 8]


def test_a_generator_that_is_dropped_gives_back_its_changes(f):
    log = ["x"] * 100_000
    values = f.count_up(log, 5)
    next(values)
    del values
    assert log[-1] == "made 0"


def test_an_iterators_exception_passes_through(f):
    error = ConnectionError("gone")

    def failing():
        yield 1
        raise error

    with pytest.raises(ConnectionError) as caught:
        list(f.doubled(failing()))
    assert caught.value is error
    with pytest.raises(TypeError, match="must be int, not str"):
        list(f.doubled(iter("a")))


def test_abstract_parameters_take_what_they_say(f):
    assert f.total((n for n in range(4)), range(3), MappingProxyType({"a": 10})) == 19
    assert f.total({1, 2}, (1,), Counter("aa")) == 6


def test_printing_goes_to_pythons_stream(f, capsys):
    f.speak("é✓")
    assert capsys.readouterr().out == "é✓ 1\n"


def test_many_threads(f):
    def work(seed):
        log = []
        return f.spin(2000 + seed), list(itertools.islice(f.count_up(log, 9), 3)), len(log), f.chain(50).value

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(work, range(200))) == [(spin(2000 + n), [0, 1, 2], 3, 49) for n in range(200)]


def test_other_threads_run_during_a_long_call(f):
    """With a long switch interval, the other thread can run only if the call lets go of the lock."""
    calling, seen, start = [False], [], threading.Event()
    other = threading.Thread(target=lambda: (start.wait(), seen.append(calling[0])))
    other.start()
    interval = sys.getswitchinterval()
    sys.setswitchinterval(100)
    try:
        calling[0] = True
        start.set()
        for _ in range(200):
            if not seen:
                f.spin(1_000_000)
        calling[0] = False
    finally:
        sys.setswitchinterval(interval)
    other.join()
    assert seen == [True]
