"""Each operator, builtin and method of numbers and containers, beside CPython."""

import importlib.util
import re
from collections import Counter, OrderedDict, deque

import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from tests.script.support import agree, compiled

WHOLE = (
    st.integers(-6, 6) | st.integers(-(2**63), 2**63 - 1) | st.sampled_from([-(2**63), 2**63 - 1, 2**53 + 1])
)
SMALL = st.integers(-6, 6)
WORD = st.text("abé😀", max_size=2)
JSON = st.recursive(
    st.none() | st.booleans() | SMALL | st.floats(-4, 4) | WORD,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORD, inner, max_size=2),
    max_leaves=4,
)
# By the names that the expressions use.
PARAMETERS = {
    "a b c": ("int", WHOLE),
    "m n": ("int", SMALL),
    "u": ("int", st.integers(0, 70)),
    "x y": ("float", st.floats() | st.sampled_from([0.5, -2.0, 3.0, 2.0**63, 2.0**53])),
    "p q": ("bool", st.booleans()),
    "o r": ("int | None", st.none() | WHOLE),
    "s t": ("str", WORD),
    "raw": ("bytes", st.binary(max_size=4)),
    "xs ys": ("list[int]", st.lists(SMALL, max_size=6) | st.lists(SMALL, min_size=20, max_size=40)),
    "fs": (
        "list[float]",
        st.lists(st.floats(allow_nan=False, min_value=-1e300, max_value=1e300), max_size=6),
    ),
    "bs cs": ("list[bool]", st.lists(st.booleans(), max_size=6) | st.lists(st.booleans(), min_size=20)),
    "ws": ("list[str]", st.lists(WORD, max_size=6)),
    "pairs": ("list[tuple[str, int]]", st.lists(st.tuples(WORD, SMALL), max_size=30)),
    "rows": ("list[list[int]]", st.lists(st.lists(SMALL, max_size=3), max_size=4)),
    "ts": ("tuple[int, ...]", st.lists(SMALL, max_size=5).map(tuple)),
    "d e": ("dict[str, int]", st.dictionaries(WORD, SMALL, max_size=12)),
    "ordered": ("OrderedDict[str, int]", st.dictionaries(WORD, SMALL, max_size=5).map(OrderedDict)),
    "tally other": ("Counter[str]", st.dictionaries(WORD, SMALL, max_size=5).map(Counter)),
    "g h": ("set[int]", st.sets(SMALL)),
    "queue": ("deque[int]", st.lists(SMALL, max_size=6).map(deque)),
    "v w": ("Any", JSON),
}
GROUPS = {
    "numbers": """
        a + b ; a - b ; a * b ; a / b ; a // b ; a % b ; a & b, a | b, a ^ b, ~a ; -a ; abs(a) ; a << u
        a >> u
        a >> n ; m ** u ; a ** 2 ; a // 8, a % 8, a // 7, a % 7, a % -3 ; divmod(a, b) ; pow(a, n, b)
        a ** -1
        x + y, x - y, x * y, -x, abs(x) ; x / y ; x // y ; x % y ; divmod(x, y) ; abs(x) ** y ; x ** n
        int(x)
        float(a), a + x, bool(a), bool(x) ; a < x, a <= x, a == x, a != x, x < a, x >= a, x == a
        x < y, x == y, min(x, y), max(x, y), min(a, b, c)
        p + q, p & q, p | q, p ^ q, p * x, -p, int(p), p == a
        len(range(m, n)), list(range(m, n, 2)), list(reversed(range(m, n, 3))) ; list(range(m, 4, n))
        a in range(m, 9, 2), range(m, 9, 2)[n], str(range(m)) ; o is None, o == r, o or a, o and x ; o < r""",
    "sequences": """
        xs[a] ; xs[o:r] ; xs[o:r:c] ; s[a] ; (s + t + s)[o:r:c] ; raw[a] ; raw[o:r:c] ; ts[a] ; ts[o:r]
        (m, n, u)[a] ; (m, s, x)[n] ; xs + ys, xs * n, ts + (m,), ts * n, s * n, raw * n, raw + raw
        xs == ys, xs < ys, xs >= ys, ts < (m, n), m in xs, m in ts, s in t, s < t, m in raw
        xs.append(a) ; xs.extend(ys), xs.extend(xs), xs.extend(range(m)) ; xs.insert(a, m) ; xs.pop()
        xs.pop(a)
        xs.remove(m) ; xs.index(m) ; xs.index(m, a, b) ; ts.index(m), ts.count(m) ; xs.count(m), xs.copy()
        xs.reverse(), ys.clear() ; xs.sort(), fs.sort(reverse=p), ws.sort(key=len) ; xs[a] = m ; xs[o:r] = ys
        xs[o:r:c] = ys ; ws[m:n] = s ; del xs[a] ; del ws[o:r:c] ; xs += ts ; xs *= n
        sorted(pairs), sorted(rows)
        sorted(pairs, key=lambda pair: pair[1], reverse=p) ; sum(xs), sum(fs, 0.0), sum(rows, []), sum(xs, x)
        min(xs), max(fs) ; max(ws, key=len), min(pairs) ; min(xs, default=None), max(s, t, key=len)
        any(xs), all(ws), list(reversed(ws)), list(enumerate(ws, m)), list(zip(xs, ws, s))
        tuple(xs)
        list(raw)
        list(zip(xs, ws, strict=p)) ; list(map(max, xs, ys)), list(filter(None, ws)) ; next(iter(xs))
        list(zip(*rows)), list(zip(*pairs)) ; reduce(lambda i, j: i - j, xs)
        queue.appendleft(m), queue.append(n), queue.rotate(a), queue.extendleft(xs), queue.count(m)
        queue.popleft(), queue.pop() ; list(queue), queue[n], deque(xs) == queue""",
    # A list keeps a bool in one byte, and anything else in eight.
    "bools": """
        bs[n] ; bs[o:r:c] ; bs[n] = p ; bs[o:r:c] = cs ; del bs[o:r:c] ; bs + cs, bs * n, [p] * n, [*bs, p]
        bs.insert(0, p), bs.insert(n, q), bs.append(p), bs.extend(bs) ; bs.pop(0), bs.pop(n), bs.insert(0, p)
        bs.sort(), cs.reverse(), sorted(xs, key=lambda i: i > m) ; bs.index(p), bs.count(m), bs < cs, sum(bs)
        bytes(bs), repr(bs), tuple(bs)[n], deepcopy([bs, cs]), [not i for i in bs], [(i, j) for i, *j in [cs]]
        [v, bs][1 - (v is None)][n]""",
    "mappings": """
        d[s] ; d[s] = m ; del d[s] ; d[s] += m ; s in d, len(d), d == e, d.get(s), d.get(s, m), d.copy()
        d.pop(s) ; d.pop(s, None), d.setdefault(t, m) ; d.popitem() ; d.update(e), e.update(pairs, z=m)
        d |= e
        d.clear()
        d | e, {**d, s: m, **e}, dict(pairs), dict(d, k=n), dict.fromkeys(ws, m), dict(zip(ws, xs))
        list(d.keys()), list(d.values()), list(d.items()), list(reversed(d))
        d.keys() & e.keys(), s in d.keys()
        max(d, key=d.get), sorted(d.items()) ; [d.pop(key) for key in d]
        [d.pop(key) for key in list(d)[::2]]
        ordered.move_to_end(s, p) ; ordered.popitem(last=p) ; Counter(ws), Counter(d), tally[s], tally.total()
        tally.most_common(o), list(tally.elements()) ; tally.update(ws), other.subtract(d) ; tally += other
        tally + other, tally - other, tally | other, dict(sorted((tally & other).items())) ; tally -= other
        g | h, g & h, g - h, g ^ h, g <= h, g < h, g >= h, g == h, m in g, x in g, frozenset(g) | h, set(xs)
        g.union(xs, ts), g.intersection(xs), g.difference(xs), g.symmetric_difference(xs), g.copy()
        g.issubset(xs), g.issuperset(xs), g.isdisjoint(h), {frozenset(g): m}.get(frozenset(h))
        g.add(m), h.discard(n) ; g.remove(m) ; g.update(xs), h.difference_update(xs)
        g.pop() in h or True, g.clear()
        g.intersection_update(xs), h.symmetric_difference_update(xs) ; g |= h ; g &= h ; g -= h ; g ^= h
        {(s, m): n}.get((t, n)), {m: s}.get(x), {x: s}.get(m)""",
    "dynamic": """
        v + w ; v - w ; v * w ; v / w ; v // w ; -v ; v == w, bool(v), v is None, v is True ; v < w ; v in w
        v[w] ; v[m:n] ; v[s] = m ; del v[w] ; len(v) ; list(v) ; sorted(v) ; sum(v) ; max(v) ; int(v)
        float(v)
        abs(v) ; str(v), repr(v), type(v).__name__, type(v) is int ; {v: m} ; v.append(w) ; v.pop() ; v.get(s)
        list(v.items()) ; v.count(w) ; v.copy() ; dict(v) ; list(reversed(v)) ; [(i, j) for i, j in v]
        isinstance(v, int), isinstance(v, float | str), isinstance(v, (list, dict)), callable(v)""",
}
HEADER = """
from collections import Counter, OrderedDict, deque
from copy import deepcopy
from functools import reduce
from typing import Any
"""
KNOWN = {name: each for names, each in PARAMETERS.items() for name in names.split()}


def texts(group):
    return [each.strip() for line in GROUPS[group].strip().splitlines() for each in line.split(" ; ")]


def names_in(text):
    return [name for name in dict.fromkeys(re.findall(r"(?<![.\w])\w+", text)) if name in KNOWN]


@pytest.fixture(scope="module")
def modules(tmp_path_factory):
    found = {}
    for group in GROUPS:
        source = HEADER
        for number, text in enumerate(texts(group)):
            parameters = ", ".join(f"{name}: {KNOWN[name][0]}" for name in names_in(text))
            is_statement = re.match(r"del |[\w\[\]:]+ [-+*|&^]?= ", text)
            source += f"def f{number}({parameters}):\n    {text if is_statement else f'return {text}'}\n"
        path = tmp_path_factory.mktemp("builtins") / f"{group}.py"
        path.write_text(source, encoding="utf-8")
        spec = importlib.util.spec_from_file_location(group, path)
        spec.loader.exec_module(module := importlib.util.module_from_spec(spec))
        found[group] = [getattr(module, f"f{number}") for number in range(len(texts(group)))]
    return found


@pytest.mark.parametrize("examples", [20, pytest.param(300, marks=pytest.mark.full)])
@pytest.mark.parametrize(
    ("group", "number"),
    [
        pytest.param(group, number, id=text[:30])
        for group in GROUPS
        for number, text in enumerate(texts(group))
    ],
)
def test_it_gives_cpythons_answer(modules, group, number, examples):
    function, original = compiled(*modules[group])[number], modules[group][number]

    @settings(
        max_examples=examples,
        phases=[Phase.generate],
        derandomize=True,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )
    @given(st.tuples(*(KNOWN[name][1] for name in names_in(texts(group)[number]))))
    def check(arguments):
        agree(function, original, *arguments)

    check()
