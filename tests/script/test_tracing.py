"""`bindgen.trace`, and saving and loading what it gives."""

import json
import re
import sys
import tarfile
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest

import bindgen
from tests.support import ROOT
from tests.support.process import bindgen as command_line
from tests.support.process import run

FROZEN = Path(__file__).with_name("format1") / "labeller.tar.xz"


class Counted(NamedTuple):
    words: list[str]
    count: int


@dataclass
class Summary:
    ids: list[int]
    count: int


class Text:
    """One class, so that its ops are one program."""

    def __init__(self, words: list[str]):
        self.ids = {word: at for at, word in enumerate(words)}
        self.calls = 0

    def split(self, text: str, separator: str = " ") -> Counted:
        return Counted(text.split(separator), text.count(separator) + 1)

    def halves(self, words: list[str]) -> tuple[list[str], list[str]]:
        return words[: len(words) // 2], words[len(words) // 2 :]

    def encode(self, words: list[str]) -> list[int]:
        return [self.ids[word] for word in words]

    def first(self, words: list[str]) -> str | None:
        return words[0] if words else None

    def every(self, words: list[str]) -> tuple[str, ...]:
        return tuple(words)

    def extend(self, words: list[str]) -> None:
        words.append("a")

    def tick(self) -> int:
        self.calls += 1
        return self.calls


@pytest.fixture(scope="module")
def text():
    return bindgen.script(Text)(["a", "b", "c"])


@pytest.fixture(scope="module")
def pipeline(text):
    def summarise(line, separator=" "):
        """Says what is in a line."""
        counted = text.split(line, separator=separator)
        left, right = text.halves(counted.words)
        found = {name: text.encode(half) for name, half in zip(("left", "right"), (left, right), strict=True)}
        return Summary(text.encode(["a", "c"]), counted[1]), found

    return summarise


@pytest.fixture(scope="module")
def traced(pipeline):
    return bindgen.trace(pipeline, "a b", " ")


def test_it_answers_as_the_function_does(traced, pipeline):
    for args in [("c",), ("a,b,c,a", ",")]:
        assert traced(*args) == pipeline(*args)
    assert traced(line="b b") == pipeline("b b")
    assert (traced.__name__, traced.__doc__) == ("summarise", "Says what is in a line.")
    with pytest.raises(KeyError, match="zebra"):
        traced("zebra")


def test_it_prints_its_graph(traced):
    assert str(traced).splitlines()[:4] == [
        "def summarise(line: str, separator: str = ' '):",
        "    v1 = text.split(line, separator=separator)",
        "    v2 = text.halves(v1.words)",
        "    v3, v4 = v2",
    ]


def test_it_is_an_op_and_a_call_without_inputs_is_recorded(traced, text):
    outer = bindgen.trace(lambda line: [traced(line)[0].count, text.tick(), text.calls, text.ids["c"]], "a")
    assert outer("a b c") == [3, text.calls + 1, text.calls + 1, 2]
    assert outer("a") == [1, text.calls + 2, text.calls + 2, 2]


KEPT = []
MISUSES = {
    "branches on": lambda text, x: x if text.split(x).count else "",
    "takes the length of": lambda text, x: len(text.split(x).words),
    "iterates over the result of `split`": lambda text, x: list(text.split(x).words),
    "iterates over the result of `every`": lambda text, x: [*text.every([x])],
    "indexes": lambda text, x: text.split(x).words[0],
    "does arithmetic on": lambda text, x: 1 + text.split(x).count,
    "makes text of the input `x`": lambda text, x: f"{x}",
    "hashes": lambda text, x: {"a": 1}[x],
    "compares": lambda text, x: x == "a",
    "uses `.lower` of": lambda text, x: x.lower(),
    "asks for the type of the input": lambda text, x: isinstance(x, str),
    "asks for the type of the result": lambda text, x: type(text.split(x)),
    "uses `is` on the result of `first`": lambda text, x: 0 if text.first([x]) is None else 1,
    "uses `is` on the input": lambda text, x: x is True,
    "makes an array of": lambda text, x: np.asarray(x),
    "makes a number of": lambda text, x: range(text.tick()),
    "uses a traced value": lambda text, x: " ".join([x]),
    "changes an argument": lambda text, x: text.extend([x]),
    "puts a traced value in a Text": lambda text, x: holding(x),
    "sets `.calls`": lambda text, x: setattr(text, "calls", 0),
    "is kept after": lambda text, x: KEPT.append(x),
}


def holding(value):
    holder = Text([])
    holder.calls = value
    return holder


@pytest.mark.parametrize("cause", MISUSES)
def test_plain_python_cannot_use_a_traced_value(text, cause):
    misuse = MISUSES[cause]
    with pytest.raises(bindgen.BindgenError, match=re.escape(cause)) as caught:
        bindgen.trace(lambda x: misuse(text, x), "a b")
    (problem,) = caught.value.problems
    assert problem.location.file == __file__
    assert problem.location.line == misuse.__code__.co_firstlineno or cause.startswith(("puts", "is kept"))


def test_nor_hide_that_it_did(text):
    def swallowing(x):
        try:
            return len(x)
        except Exception:
            return 0

    def guarding(x):
        try:
            return text.encode([x])
        except KeyError:
            return []

    def matching(x):
        match text.split(x).words:
            case [_]:
                return 1
        return 0

    def nesting(x):
        return bindgen.trace(lambda y: text.encode([x, y]), "a")

    causes = {swallowing: "length", guarding: "inside `try`", matching: "length", nesting: "another trace"}
    for function, cause in causes.items():
        with pytest.raises(bindgen.BindgenError, match=cause):
            bindgen.trace(function, "a")


def test_examples_must_fit_and_show_their_types():
    with pytest.raises(bindgen.BindgenError, match="do not fit"):
        bindgen.trace(lambda a, b: a, 1)
    with pytest.raises(bindgen.BindgenError, match="the type of `a` is not known: an empty list"):
        bindgen.trace(lambda a: a, [])


@pytest.mark.full
def test_a_saved_bundle_runs_elsewhere(traced, tmp_path):
    traced.save(tmp_path / "saved")
    code = "import bindgen; summary, found = bindgen.load('saved')('a b c'); print(summary.count, found)"
    printed = run(sys.executable, "-c", code, cwd=tmp_path, env={"PYTHONPATH": ROOT}).stdout
    assert printed == "3 {'left': [0], 'right': [1, 2]}\n"


@pytest.mark.full
def test_it_is_an_entry_to_compile(tmp_path):
    page = (ROOT / "docs/tracing.md").read_text("utf-8")
    (tmp_path / "tokens.py").write_text(re.findall(r"```python\n(.*?)```", page, re.DOTALL)[0])
    command_line("compile", "tokens.py:pipeline", cwd=tmp_path)
    signature = json.loads((tmp_path / "bindings/c/signature.json").read_text())
    (method,) = signature["classes"][0]["methods"]
    assert (method["name"], method["parameters"][0]["type"], method["result"]) == (
        "pipeline",
        "str",
        "list[int]",
    )


@pytest.mark.full
def test_a_bundle_of_the_first_format_still_runs(tmp_path):
    with tarfile.open(FROZEN) as archive:
        archive.extractall(tmp_path, filter="data")
    labeller = bindgen.load(tmp_path)
    assert labeller("b a") == labeller.label("b a") == [1, 0]
    with pytest.raises(KeyError, match="zebra"):
        labeller("zebra")


def test_what_is_no_bundle_is_refused(tmp_path):
    contents = {"": "damaged", '{"version": 1}': "damaged", '{"version": 2, "classes": []}': "has version 2"}
    with pytest.raises(bindgen.BindgenError, match="no pipeline's bundle"):
        bindgen.load(tmp_path)
    for content, cause in contents.items():
        (tmp_path / "signature.json").write_text(content)
        with pytest.raises(bindgen.BindgenError, match=cause):
            bindgen.load(tmp_path)


@pytest.mark.full
def test_the_manuals_examples(tmp_path):
    printed = ""
    page = (ROOT / "docs/tracing.md").read_text("utf-8")
    for number, (kind, block) in enumerate(re.findall(r"```(\w+)\n(.*?)```", page, re.DOTALL)):
        if kind == "python":
            (script := tmp_path / f"example{number}.py").write_text(block)
            printed = run(sys.executable, script, cwd=tmp_path, env={"PYTHONPATH": ROOT}).stdout
        elif kind == "sh":
            command = f'bindgen() {{ "$0" -m bindgen "$@"; }}\n{block}'
            run("bash", "-ec", command, sys.executable, cwd=tmp_path, env={"PYTHONPATH": ROOT})
        else:
            assert block == printed
    assert printed
