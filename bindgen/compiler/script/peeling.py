"""Writes the first turn of a tight loop over lists apart from the others.

A C compiler cannot move a list's length or address out of a loop when a check comes before it. Once the first
turn has read them, it need not read them again.
"""

import re
from collections.abc import Iterator
from itertools import pairwise

# In lines of C.
LONGEST = 60

_LABEL = re.compile(r"(l\d+):;")
_TARGET = re.compile(r"(?<=goto )l\d+(?=;( })?$)")
_CLAIM = re.compile(r"py_will_change\(cx, (\w+)\);")


def peeled(lines: list[str]) -> list[str]:
    """A function's body, whose labels are all unindented lines of their own."""
    written, done = [], 0
    for first, last in _innermost_loops(lines):
        body = lines[first + 1 : last + 1]
        if _is_tight(body):
            written += [*lines[done : first + 1], *_twice(lines[first][:-2], body)]
            done = last + 1
    return written + lines[done:]


def _target(line: str) -> str | None:
    return found[0] if (found := _TARGET.search(line)) else None


def _innermost_loops(lines: list[str]) -> Iterator[tuple[int, int]]:
    """The places of each one's label and of the last jump back to it."""
    labels: dict[str | None, int] = {}
    ends = {}
    for at, line in enumerate(lines):
        if label := _LABEL.fullmatch(line):
            labels[label[1]] = at
        elif (target := _target(line)) in labels:
            ends[labels[target]] = at
    for first, following in pairwise([*sorted(ends), len(lines)]):
        if ends[first] < following:
            yield first, ends[first]


def _is_tight(body: list[str]) -> bool:
    """A call, after which the error is tested, may change any list."""
    text = "\n".join(body)
    return len(body) <= LONGEST and "py_index(" in text and "cx->error" not in text


def _twice(start: str, body: list[str]) -> list[str]:
    inner = [label[1] for line in body if (label := _LABEL.fullmatch(line))]
    again, end = {start: f"{start}_again"}, f"{start}_end"
    first = _renamed(body, {name: f"{name}_first" for name in inner} | again)
    settled = set(_settled_claims(body, {start, *inner}))
    others = _renamed([line for line in body if line not in settled], again)
    return [*first, f"goto {end};", f"{again[start]}:;", *others, f"{end}:;"]


def _renamed(lines: list[str], names: dict[str, str]) -> list[str]:
    return [
        f"{names.get(label[1], label[1])}:;"
        if (label := _LABEL.fullmatch(line))
        else _TARGET.sub(lambda found: names.get(found[0], found[0]), line)
        for line in lines
    ]


def _settled_claims(body: list[str], labels: set[str]) -> Iterator[str]:
    """Those that the first turn is sure to make, of a variable that the loop does not assign."""
    text = "\n".join(body)
    for line in body:
        if _target(line) in labels:
            return
        if (claim := _CLAIM.fullmatch(line)) and not re.search(rf"&{claim[1]}\b|\b{claim[1]} =", text):
            yield line
