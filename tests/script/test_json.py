"""`json`, on generated values and on damaged text."""
# ruff: noqa: SIM905

import json
from collections import deque
from typing import Any, NamedTuple

import pytest
from hypothesis import strategies as st

from tests.script.text_cases import Cases, floats, glued, ints, maybe, texts

case = Cases()
simple = st.none() | st.booleans() | ints | floats | texts


def nested(leaves, keys):
    return st.recursive(
        leaves,
        lambda inner: st.lists(inner, max_size=4) | st.dictionaries(keys, inner, max_size=4),
        max_leaves=10,
    )


documents = st.builds(json.dumps, nested(simple, texts), ensure_ascii=st.booleans(), indent=maybe(st.just(1)))
scraps = glued(
    *'{}[]",:\\ \n\t\0-+.eE019é\ufeff',
    *r'null true NaN -Infinity "a" \u \ud83d \ude00 \u00e9 \u12 \n "" 1e400'.split(),
)
damaged = st.builds(
    lambda text, at, cut, more: text[:at] + more + text[at + cut :],
    documents,
    *[st.integers(0, 9)] * 2,
    scraps,
)
strings = glued(*r"\ud83d \ude00 \u00e9 \u12 \u \ \/ \b \x a é".split(), '"', "\n").map('"'.__add__)


class Point(NamedTuple):
    x: int
    y: float


@case(documents | damaged | scraps | strings, st.booleans())
def loads(text: str, strict: bool):
    return json.loads(text, strict=strict)


@case(documents, st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32", "utf-32-le"]))
def loads_bytes(text: str, encoding: str):
    return json.loads(text.encode(encoding, "surrogatepass"))


@case(scraps | strings)
def where(text: str):
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        return error.msg, error.pos, error.lineno, error.colno


@case(
    nested(simple | st.tuples(ints, texts), texts) | nested(simple | st.just(b""), simple | st.just((1,))),
    maybe(st.integers(-1, 3)),
    maybe(st.just((",", "é"))),
    *[st.booleans()] * 4,
    messages=False,
)
def dumps(value: Any, indent: int | None, marks: tuple[str, str] | None, a: bool, b: bool, c: bool, d: bool):
    return json.dumps(
        value, indent=indent, separators=marks, ensure_ascii=a, sort_keys=b, allow_nan=c, skipkeys=d
    )


@case(st.lists(ints, max_size=3), st.dictionaries(texts, floats, max_size=3))
def dumps_typed(numbers: list[int], table: dict[str, float]):
    return json.dumps({"n": numbers, "t": table, "p": Point(1, 2.5)}, indent="\t"), json.dumps(len(numbers))


@case(st.integers(0, 2))
def refusals(which: int):
    circle: list[Any] = []
    circle.append({"a": circle})
    return json.dumps(circle if which == 0 else {1} if which == 1 else deque([1]))


@case(st.sampled_from([100, 100_000]), messages=False)
def deep(depth: int):
    value: Any = []
    for _ in range(depth):
        value = [value]
    return json.dumps(value)


@case(st.lists(st.tuples(texts, st.integers(0, 9)), max_size=3).map(lambda rows: json.dumps({"rows": rows})))
def used(text: str):
    table: dict[str, int] = {name: size + 1 for name, size in json.loads(text)["rows"]}
    return table


test_agrees_with_cpython = case.test()


@pytest.mark.parametrize("text", ["[" * 100_000, '{"a":' * 100_000], ids=["lists", "dicts"])
def test_deep_nesting_raises(text):
    with pytest.raises(RecursionError):
        case.compiled(loads)(text, True)


def test_the_ends_of_64_bits():
    for number in (2**63 - 1, 2**63, -(2**63), -(2**63) - 1, 10**30):
        case.check(loads, f"[{number}]", True)
