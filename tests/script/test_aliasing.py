"""Nested containers of mixed types stay the same objects, however they are reached. CPython is the oracle."""

import random
import runpy

import pytest

from tests.script.support import agree, compiled

PRELUDE = """
class Box:
    def __init__(self, held): self.held = held
def each(x, y, n):
    yield x if n else [y][0]
    yield y
def touch(x):
    if isinstance(x, list | tuple):
        for child in x:
            touch(child)
    if isinstance(x, list) and x:
        x.append(x[0]) if len(x) < 3 else x.reverse()
"""
STEPS = (
    "touch({x})",
    "for v in ({x}, {y}): v.reverse(); out.append(v is {x})",
    "v = {x} if n else {y}; v.append({item}); out.append(v is {x})",
    "for v in [{x}, {y}]: v.append(n)",
    "v = {x}\n    while isinstance(v, list) and v: out.append(v is {y}); v = v[0]",
    "d = {{1: {x}, 2: {y}}}; d[n + 1].append({item})",
    "({x}, {y}, {z})[n].clear()",
    "out.append((({x}, n) + ({y},) * n)[-2 * n] is {z})",
    "v = ({x} + [{y}])[-1]; v.append({item}); out.append(v is {y})",
    "v = [{x}] * 2; v[n:] = [{y}]; v.insert(0, {z}); v.pop().append(n)",
    "d = {{0: {x}}} | {{1: {y}}}; d.setdefault(2, {z}).append(n); d.get(n, {z}).reverse()",
    "first, *rest = sorted([{x}, {y}], key=len); first.append({item}); rest[0].clear()",
    "for v, w in zip(({x}, {y}), [{z}, {x}]): v.append(n); out.append(w is {z})",
    "box = Box({x}); box.held = {y} if n else box.held; box.held.append({item})",
    "next(each({x}, {y}, n)).append({item}); max({x}, {z}, key=len).reverse()",
    "v = tuple([{x}, {y}])[n:]; v[0].append({item}); list(v).copy()[-1].reverse()",
    """w = [iter([{x}, [{y}]])]
    while w:
        for v in w.pop():
            if isinstance(v, list | tuple): w.append(iter(v)); out.append(v is {z})""",
)


def literal(chance, depth, names):
    if not depth or chance.random() < 0.3:
        return chance.choice([*names, "n", "'s'"])
    items = "".join(f"{literal(chance, depth - 1, names)}, " for _ in range(chance.randint(0, 2)))
    return chance.choice([f"[{items}]", f"[{items}]", f"({items})"])


def function(chance, name):
    """Its types stay under the depth at which they become `Any`."""
    lines = ["out = []"]
    for variable, depth, names in (("a", 1, ""), ("b", 1, "a"), ("c", 2, "a")):
        items = (literal(chance, depth, names) for _ in range(chance.randint(0, 2)))
        lines.append(f"{variable} = [{', '.join(items)}]")
    for step in chance.choices(STEPS, k=2):
        x, y, z = chance.choices("abc", k=3)
        lines.append(step.format(x=x, y=y, z=z, item=literal(chance, 1, "")))
    return "\n    ".join([f"def {name}(n: int):", *lines, "return repr((a, b, c, out))\n"])


@pytest.mark.parametrize(
    ("seed", "count"), [(0, 4), *(pytest.param(seed, 60, marks=pytest.mark.full) for seed in range(1, 5))]
)
def test_generated_programs(seed, count, tmp_path):
    chance, names = random.Random(seed), [f"f{number}" for number in range(count)]
    (path := tmp_path / "nested.py").write_text(PRELUDE + "".join(function(chance, each) for each in names))
    originals = list(map(runpy.run_path(path).get, names))
    for found, original in zip(compiled(*originals), originals, strict=True):
        for n in (0, 1):
            assert isinstance(agree(found, original, n), str)
