"""`bindgen.script`: when it compiles, and how a scripted class behaves."""

import copy
import gc
import inspect
import itertools
import pickle
import sys
import weakref
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cache

import numpy as np
import pytest

import bindgen
from tests.script.support import agree
from tests.support import ROOT
from tests.support.process import run


@dataclass
class Entry:
    word: str
    uses: list[int] = field(default_factory=list)


# It names itself, so it is compiled at its first use.
@bindgen.script
class Vocabulary:
    """Numbers words."""

    unknown = -1

    def __init__(self, words: list[str], lower: bool = False):
        self.ids = {word: at for at, word in enumerate(words)}
        self.lower = lower
        self.entries: list[Entry] = []
        self.parent: Vocabulary | None = None

    def encode(self, text: str) -> list[int]:
        return [self._find(word) for word in text.split()]

    def _find(self, word):
        return self.ids.get(word.lower() if self.lower else word, self.unknown)

    def add(self, word: str) -> "Vocabulary":
        self.ids[word] = len(self.ids)
        self.entries.append(Entry(word))
        return self

    def child(self) -> "Vocabulary":
        made = Vocabulary([])
        made.parent = self
        return made

    def uses(self) -> int:
        return sum(len(entry.uses) for entry in self.entries)

    def table(self) -> dict[str, int]:
        return self.ids

    @property
    def case(self) -> str:
        return "lower" if self.lower else "kept"

    @case.setter
    def case(self, value: str) -> None:
        self.lower = value == "lower"

    @staticmethod
    def pieces(text: str) -> int:
        return len(text.split())

    @classmethod
    def of(cls, text: str) -> "Vocabulary":
        return cls(text.split())

    def __len__(self) -> int:
        return len(self.ids)

    def __getitem__(self, word: str) -> int:
        return self.ids[word]

    def __iter__(self) -> Iterator[str]:
        yield from self.ids

    def __eq__(self, other: "Vocabulary") -> bool:
        return self.ids == other.ids


@bindgen.script
def grown(vocabulary: Vocabulary, word: str) -> Vocabulary:
    vocabulary.add(word)
    return Vocabulary([word] * defined_later())


def defined_later() -> int:
    return 1


@dataclass(order=True)
class Point:
    x: int
    y: int = 0

    def moved(self, by: int) -> "Point":
        return Point(self.x + by, self.y)


class Tally:
    def __init__(self):
        self.counts: dict[str, int] = {}

    @bindgen.script
    def count(self, word: str) -> int:
        self.counts[word] = self.counts.get(word, 0) + 1
        return self.counts[word]


def first_over(values: Iterable[int], least: int) -> int:
    for value in values:
        if value > least:
            return value
    return -1


def chosen(arrays: list[np.ndarray], scale: np.ndarray | None = None) -> np.ndarray:
    return arrays[-1] if scale is None else scale


@cache
def scripted_point():
    return bindgen.script(Point)


def test_an_instance_behaves_as_the_originals():
    words = Vocabulary(["a", "b"], lower=True)
    assert words.encode("A b c") == [0, 1, -1]
    assert words.add("c") is words and words.child().parent is words
    assert (len(words), words["c"], list(words), words.case) == (3, 2, ["a", "b", "c"], "lower")
    words.case = "kept"
    assert words.lower is False and words.encode(text="A") == [-1]
    assert Vocabulary.pieces("a b") == words.pieces("c d") == 2
    assert Vocabulary.of("a b c") == words != Vocabulary([]) and words != 1
    with pytest.raises(KeyError, match="zebra"):
        words["zebra"]
    with pytest.raises(TypeError, match="unhashable"):
        hash(words)


def test_the_class_looks_like_the_original():
    plain = Vocabulary.__wrapped__
    assert (Vocabulary.__name__, Vocabulary.__doc__, Vocabulary.unknown) == (
        "Vocabulary",
        "Numbers words.",
        -1,
    )
    assert inspect.signature(Vocabulary) == inspect.signature(plain)
    assert isinstance(Vocabulary([]), plain) and isinstance(plain([]), Vocabulary)
    assert vars(Vocabulary(["a"])) == vars(plain(["a"]))

    class Loud(Vocabulary):
        def encode(self, text):
            return super().encode(text.upper())

    assert Loud(["A"]).encode("a") == [0] and issubclass(Loud, Vocabulary)


def test_attributes_stay_linked():
    words = Vocabulary(["a"])
    words.ids["x"] = 7
    assert words.encode("x") == [7]
    ids, entries = words.ids, words.entries
    words.add("b")
    assert ids is words.ids is words.table() and ids["b"] == 2
    uses = entries[0].uses
    del ids, entries
    assert words.uses() == 0
    uses.append(1)
    words.entries.append(Entry("c", [1, 2]))
    assert words.uses() == 3
    words.ids = mine = {"m": 1}
    mine["n"] = 2
    assert words.encode("m n a") == [1, 2, -1]


def test_what_python_no_longer_holds_is_forgotten():
    words = Vocabulary([]).add("a")
    entry = weakref.ref(words.entries[0])
    len(words)
    assert entry() is None


def test_a_wrong_change_is_refused_once():
    words = Vocabulary(["a"])
    with pytest.raises(TypeError, match="Vocabulary attribute 'lower' must be bool, not str"):
        words.lower = "yes"
    words.ids["x"] = "seven"
    with pytest.raises(TypeError, match=r"undone: 'dict\['x'\]' must be int, not str"):
        words.encode("a")
    assert words.encode("a") == [0] and words.ids == {"a": 0}
    del words.lower
    assert not hasattr(words, "lower")
    with pytest.raises(AttributeError, match="lower"):
        words.encode("a")


def test_copies_and_pickles():
    words = Vocabulary(["a"]).add("b")
    words.parent, words.note = words, "Python's own"
    shallow = copy.copy(words)
    for deep in (copy.deepcopy(words), pickle.loads(pickle.dumps(words))):
        assert type(deep) is Vocabulary and deep.parent is deep and deep.note == "Python's own"
        assert deep.add("c").entries == [Entry("b"), Entry("c")] and len(words) == 2
    assert shallow is not words and len(shallow.add("d")) == len(words) == 3
    assert pickle.loads(pickle.dumps(grown)) is grown
    gone = weakref.ref(words)
    del words, shallow
    gc.collect()
    assert gone() is None


def test_functions_and_classes_use_each_other():
    words = Vocabulary(["a"])
    made = grown(words, "b")
    assert list(words) == ["a", "b"] and type(made) is Vocabulary and made.encode("b") == [0]


def test_a_dataclass():
    point = scripted_point()(1)
    assert repr(point.moved(2)) == "Point(x=3, y=0)" and point < point.moved(1) == replace(point, x=2)
    assert pickle.loads(pickle.dumps(point)) == point


def test_a_method_of_a_plain_class():
    tally = Tally()
    assert [tally.count("a"), tally.count("a")] == [1, 2] and tally.counts == {"a": 2}


def test_an_iterable_that_never_ends():
    scripted = bindgen.script(first_over)
    assert scripted(itertools.count(), 5) == 6 and scripted({9}, least=5) == 9


@pytest.mark.full
def test_each_dtype_and_rank_has_its_program():
    scripted = bindgen.script(chosen)
    small, wide = np.arange(3, dtype=np.int8), np.ones((2, 2), np.float32)
    for args in ([small],), ([wide, wide],), ([wide], small):
        agree(scripted, chosen, *args)
    agree(bindgen.trace(lambda a, b: scripted([a, b]), wide, wide), lambda a, b: b, wide, wide[:1] * 2)
    with pytest.raises(TypeError, match="argument 'arrays' must be"):
        scripted(["text"])


def test_refusals_come_at_once_or_at_first_use():
    def outside(x: int) -> int:
        return eval("x")

    with pytest.raises(
        bindgen.BindgenError, match=rf"test_scripting.py:{outside.__code__.co_firstlineno + 1}"
    ):
        bindgen.script(outside)

    @bindgen.script
    def unfinished() -> int:
        return never_defined()  # noqa: F821

    with pytest.raises(bindgen.BindgenError, match="never_defined"):
        unfinished()
    with pytest.raises(bindgen.BindgenError, match="cannot be scripted"):
        bindgen.script(len)


def test_its_own_name_hides_no_other_fault(tmp_path):
    (tmp_path / "main.py").write_text(
        PROGRAM.replace("else 1", 'else eval("1")').replace("def factorial(n):", "def f(n):")
    )
    errors = run(sys.executable, tmp_path / "main.py", env={"PYTHONPATH": ROOT}, status=1).stderr
    assert "eval" in errors.splitlines()[-2] and "stdout.write" not in errors


PROGRAM = """
import sys
import bindgen

def factorial(n):
    return 0

@bindgen.script
def factorial(n: int) -> int:
    return n * factorial(n - 1) if n else 1

sys.stdout.write(f"{factorial(5)} {'numpy' in sys.modules}\\n")
"""


def test_processes_share_one_build_and_then_need_no_compiler(tmp_path):
    script = tmp_path / "main.py"
    script.write_text(PROGRAM)
    twice = '"$0" "$1" & first=$!; "$0" "$1" && wait $first'
    assert (
        run("sh", "-c", twice, sys.executable, script, env={"PYTHONPATH": ROOT}).stdout == "120 False\n" * 2
    )
    assert run(sys.executable, script, env={"PYTHONPATH": ROOT, "PATH": tmp_path}).stdout == "120 False\n"
