"""The objects that a program refers to are saved, and loaded by C."""

import enum
import struct
import sys
import zlib
from dataclasses import dataclass
from typing import Any, NamedTuple

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bindgen.compiler.script import state
from bindgen.compiler.script.host import program
from tests.script.support import agree, compiled
from tests.support import ROOT
from tests.support.process import run


class Kind(enum.Enum):
    WORD = "w"
    MARK = "m"


class Pair(NamedTuple):
    left: str
    right: float


@dataclass(frozen=True)
class Key:
    parts: frozenset[str]


class Link:
    def __init__(self, following):
        self.following = following


SHARED = [1, -(2**63), 2**63 - 1]
TABLES = {"a": SHARED, "b": SHARED}
MIXED = [None, True, -0.0, "é", "\U0001f600\ud800", b"\0\xff", (1, "x"), {"k": [1.5]}, {2: 3}, {4}]
RING = Link(None)
RING.following = Link(RING)
NESTED = {Key(frozenset("abc")): Pair("p", 0.5), Key(frozenset()): Pair("q", 1.5)}
KINDS = {Kind.WORD: {"one", "two", "three"}, Kind.MARK: set(".,")}
ERROR = KeyError("saved", 1)
CHAIN = None
for _ in range(3000):
    CHAIN = Link(CHAIN)


def everything() -> tuple[Any, ...]:
    length, link = 0, CHAIN
    while link is not None:
        length, link = length + 1, link.following
    return TABLES, TABLES["a"] is TABLES["b"], MIXED, RING, NESTED[Key(frozenset("cab"))], ERROR.args, length


def words(kind: Kind) -> list[str]:
    return sorted(KINDS[kind])


@pytest.fixture(scope="module")
def f():
    return compiled(everything, words)


@pytest.fixture(scope="module")
def load(f):
    """Loads the same program with other bytes for its state."""
    source = f.words.__bindgen_program__.compiled

    def load(data):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(program, "encode", lambda compiled: data)
            program.Program(source)

    load.data = state.encode(source)
    return load


def test_values_sharing_and_cycles_are_kept(f):
    agree(f.everything, everything)
    for kind in Kind:
        agree(f.words, words, kind)


def test_it_is_the_same_in_every_process(load):
    code = (
        "from tests.script.test_state import *; from bindgen.compiler.script.program import compile_script;"
        "from bindgen.compiler.script.compiled import Request;"
        "print(zlib.crc32(state.encode(compile_script([Request('a', everything), Request('b', words)]))))"
    )
    printed = run(sys.executable, "-c", code, cwd=ROOT, env={"PYTHONHASHSEED": 7}).stdout
    assert int(printed) == zlib.crc32(load.data)


def test_damage_is_refused(load):
    data = load.data
    load(data)
    for damaged in (b"", data[:10], data[:-1], data + b"\0", data[:40] + bytes([data[40] ^ 1]) + data[41:]):
        with pytest.raises(ValueError, match="damaged"):
            load(damaged)
    with pytest.raises(ValueError, match="has version 2"):
        load(data[:8] + struct.pack("<I", 2) + data[12:])


@given(st.data())
def test_a_right_checksum_is_not_trusted(load, data):
    body = load.data[16:]
    body = body[: data.draw(st.integers(0, len(body) - 1))] + data.draw(st.binary(max_size=3)) + b"\xff"
    with pytest.raises(ValueError, match="damaged"):
        load(load.data[:12] + struct.pack("<I", zlib.crc32(body)) + body)
