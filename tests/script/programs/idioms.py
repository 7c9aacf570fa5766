"""A parser, stages, and small helpers, written as people write them."""

from __future__ import annotations

import enum
import functools
import math
import operator
from collections import defaultdict, namedtuple
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, ClassVar, DefaultDict, List, Optional, Union

Token = namedtuple("Token", "kind text pos")


class Kind(enum.Enum):
    NUM = enum.auto()
    OP = enum.auto()

    @property
    def nice(self):
        return self.name.title()

    @classmethod
    def parse(cls, s):
        return cls[s.upper()]


@dataclass
class Number:
    v: float


@dataclass
class Binary:
    op: str
    left: Expr
    right: Expr


Expr = Union[Number, Binary]


class Parser:
    PREC: ClassVar[dict[str, int]] = {"+": 1, "-": 1, "*": 2, "/": 2}

    def __init__(self, s: str):
        self.toks = list(self.lex(s))
        self.i = 0

    @staticmethod
    def lex(s):
        i = 0
        while i < len(s):
            c = s[i]
            if c.isspace():
                i += 1
                continue
            if c.isdigit():
                j = i
                while j < len(s) and s[j] in "0123456789.":
                    j += 1
                yield Token(Kind.NUM, s[i:j], i)
                i = j
            else:
                yield Token(Kind.OP, c, i)
                i += 1

    def peek(self) -> Optional[Token]:
        return self.toks[self.i] if self.i < len(self.toks) else None

    def expr(self, p=1) -> Expr:
        t = self.peek()
        self.i += 1
        if t is None:
            raise ValueError("eof")
        left = Number(float(t.text))
        while (t := self.peek()) and self.PREC.get(t.text, 0) >= p:
            self.i += 1
            left = Binary(t.text, left, self.expr(self.PREC[t.text] + 1))
        return left


OPS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}


def value_of(e: Expr) -> float:
    match e:
        case Number(v):
            return v
        case Binary(op=op, left=a, right=b):
            return OPS[op](value_of(a), value_of(b))
    raise TypeError


def calculate(s: str) -> tuple[float, str]:
    e = Parser(s).expr()
    return value_of(e), repr(e) + Kind.parse("op").nice


def by_parity(xs: list[int]) -> dict[bool, list[int]]:
    out: DefaultDict[bool, List[int]] = defaultdict(list)
    for x in xs:
        out[x % 2 == 0].append(x)
    return out


def bigrams(s: str) -> list[tuple[str, int]]:
    d = defaultdict(lambda: defaultdict(int))
    for a, b in zip(s, s[1:]):
        d[a][b] += 1
    return [(a + b, n) for a, m in sorted(d.items(), key=lambda kv: kv[0]) for b, n in m.items()]


def appended(x: float | None, y: Optional[list[str]] = None) -> str:
    y = y or []
    y.append("n" if x is None else f"{x:.1%}")
    return ",".join(y)


def doubled(t: tuple[int, ...]) -> tuple[int, ...]:
    acc = ()
    for x in t:
        acc += (x * 2,)
    return acc


def series(n: int) -> list[int]:
    a, b, out = 0, 1, list()
    while len(out) < n:
        out += [a]
        a, b = b, a + b
    return out


def moments(m: dict[str, list[float]]) -> dict[str, tuple[float, float]]:
    r = {}
    for k, v in m.items():
        mu = sum(v) / len(v) if v else 0
        r[k] = (mu, math.sqrt(sum((x - mu) ** 2 for x in v) / max(len(v), 1)))
    return r


@dataclass(slots=True, kw_only=True)
class Settings:
    a: int = 1
    m: dict[str, Any] = field(default_factory=dict)
    t: tuple[str, ...] = ("x",)
    c: Callable[[str], str] = str.upper


def options(s: str) -> str:
    c = Settings(a=2)
    c.m["k"] = [1]
    c.m["z"] = s
    return c.c(s) + str(c.m) + str(c.t)


def checksum(b: bytes) -> int:
    h = 0x811C9DC5
    for x in b:
        h = ((h ^ x) * 0x01000193) & 0xFFFFFFFF
    return h


def batches(xs: Iterable[str], *, n: int = 2) -> Iterator[list[str]]:
    batch = []
    for x in xs:
        batch.append(x)
        if len(batch) == n:
            yield batch
            batch = []
    if batch:
        yield batch


def balanced(s: str) -> bool:
    st = []
    pairs = dict(zip(")]}", "([{"))
    for c in s:
        if c in pairs.values():
            st.append(c)
        elif c in pairs and (not st or st.pop() != pairs[c]):
            return False
    return st == []


def kind_of(v: Any) -> str:
    if type(v) is str:
        return "s"
    if type(v) in (int, float):
        return "n"
    if v is True or v is False:
        return "b"
    return type(v).__name__


def highest(xs: list[float]) -> tuple[int, float]:
    bi, bv = -1, -math.inf
    for i, v in enumerate(xs):
        if v > bv:
            bi, bv = i, v
    return bi, bv


class Base:
    def __init__(self):
        self.steps = []

    def add(self, s):
        self.steps.append(s)
        return self

    def run(self, x):
        raise NotImplementedError


class Stages(Base):
    def run(self, x):
        for s in self.steps:
            x = s.run(x)
        return x


class Upper(Base):
    def run(self, x):
        return x.upper()


class Split(Base):
    def run(self, x):
        return x.split()


def stages(s: str) -> list[str]:
    return Stages().add(Upper()).add(Stages().add(Upper())).add(Split()).run(s)


def quicksort(xs: list[int]) -> list[int]:
    if len(xs) < 2:
        return xs
    p, *r = xs
    return quicksort([x for x in r if x < p]) + [p] + quicksort([x for x in r if x >= p])


@functools.total_ordering
class Rank:
    def __init__(self, n):
        self.n = n

    def __eq__(self, o):
        return self.n == o.n

    def __lt__(self, o):
        return self.n < o.n


def orders(a: int, b: int) -> list[bool]:
    return [Rank(a) <= Rank(b), Rank(a) > Rank(b), Rank(a) >= Rank(b), Rank(a) != Rank(b)]


def listed(d: dict[str, int]) -> str:
    return ", ".join(
        "%s=%d" % kv for kv in sorted(d.items(), key=lambda kv: (-kv[1], kv[0]))
    ) + "{0[0]}".format(list(d))


def powers(n: int) -> float:
    return n**-1 + 2**n + n**0.5 + 10**-n


def ranked(rows: list[dict[str, Any]]) -> list[Any]:
    rows.sort(key=lambda r: r["s"], reverse=True)
    return [{**r, "rank": i} for i, r in enumerate(rows, 1) if r.get("ok", True)]


CASES = {
    calculate: [("1 + 2*3 - 4/8",), ("1+",)],
    by_parity: [([1, 2, 3],)],
    bigrams: [("abab c",)],
    appended: [(None,), (0.5, ["a"])],
    doubled: [((1, 2),), ((),)],
    series: [(9,)],
    moments: [({"a": [1.0, 2.0]},)],
    options: [("q",)],
    checksum: [(b"abc",)],
    batches: [(["a", "b", "c"],)],
    balanced: [("([])",), ("(]",)],
    kind_of: [("a",), (1,), (True,), (None,)],
    highest: [([1.0, 3.0],), ([],)],
    stages: [("a b",)],
    quicksort: [([3, 1, 2, 3],)],
    orders: [(1, 2), (2, 2)],
    listed: [({"a": 1, "b": 2},)],
    powers: [(2,)],
    ranked: [([{"s": 1}, {"s": 2.5, "ok": 0}, {"s": 3}],)],
}
