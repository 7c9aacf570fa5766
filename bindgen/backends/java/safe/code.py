"""Java statements, indented and kept within the page."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

WIDTH = 120
STEP = " " * 4

_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*"|<[\w.<>\[\]?]+>|[(){}]|, |; | (?:=|\?|:|&&|\|\||\+|->) ')

# Where a line breaks, most willingly first. These end the line before the break; operators begin the next.
_TRAILING = ("; ", ", ", " -> ", " = ")
_ORDER = (("; ",), (", ",), (" -> ",), (" ? ", " : "), (" || ",), (" && ",), (" + ",))


def wrapped(line: str, margin: int) -> list[str]:
    """A statement that starts in column `margin`, as lines whose continuations are indented."""
    if margin + len(line) <= WIDTH or margin > WIDTH - 30:
        return [line]
    outer, groups = _breaks(line)
    for marks in _ORDER:
        if places := [(mark, at) for mark, at in outer if mark in marks]:
            cuts = [at + len(mark) if mark in _TRAILING else at for mark, at in places]
            first, *rest = (line[a:b].strip() for a, b in zip([0, *cuts], [*cuts, len(line)], strict=True))
            if marks[0] in ("; ", ", "):
                return [each for part in (first, *rest) for each in wrapped(part, margin)]
            return wrapped(first, margin) + [each for part in rest for each in _continued(part, margin)]
    if not groups:
        return [line]
    start, end = max(groups, key=lambda group: group[1] - group[0])
    *lines, last = _continued(line[start:end], margin, line[end:])
    return [line[:start], *lines, last]


def _continued(text: str, margin: int, tail: str = "") -> list[str]:
    """`text` one level further in. `tail` closes it, and needs room on its last line."""
    lines = wrapped(text + "\0" * len(tail), margin + 8)
    lines[-1] = lines[-1].rstrip("\0") + tail
    return [2 * STEP + each for each in lines]


def _breaks(line: str) -> tuple[list[tuple[str, int]], list[tuple[int, int]]]:
    """The marks outside all brackets, and the spans inside the outermost ones."""
    outer, groups, opened = [], [], []
    for token in _TOKEN.finditer(line):
        if token[0] in "({":
            opened.append(token.end())
        elif token[0] in ")}" and opened:
            start = opened.pop()
            if not opened and start < token.start():
                groups.append((start, token.start()))
        elif not opened:
            outer.append((token[0], token.start()))
    return outer, groups


class Code:
    """The statements of one block."""

    def __init__(self) -> None:
        self._lines: list[tuple[int, str]] = []
        self._depth = 0

    def add(self, line: str) -> None:
        self._lines.append((self._depth, line))

    def extend(self, other: "Code") -> None:
        self._lines += [(self._depth + depth, line) for depth, line in other._lines]

    @contextmanager
    def block(self, head: str, end: str | None = "}") -> Iterator[None]:
        """`head { ... }`. With no `end`, the next block's head begins with the brace."""
        self.add(f"{head} {{")
        self._depth += 1
        yield
        self._depth -= 1
        if end:
            self.add(end)

    @contextmanager
    def when(self, condition: str | None) -> Iterator[None]:
        """An `if`, or with no condition the statements alone."""
        if condition is None:
            yield
        else:
            with self.block(f"if ({condition})"):
                yield

    @contextmanager
    def followed_by(self, cleanup: str) -> Iterator[None]:
        with self.block("try", end=None):
            yield
        with self.block("} finally"):
            self.add(cleanup)

    def text(self, level: int = 1) -> str:
        """The lines, for a caller that indents them all by `level`."""
        return "\n".join(
            STEP * depth + part
            for depth, line in self._lines
            for part in wrapped(line, len(STEP) * (level + depth))
        )


def method(head: str, body: Code | str, doc: str = "", *annotations: str, level: int = 1) -> str:
    """A method whose body is a block, or one statement."""
    code = Code()
    with code.block(head):
        if isinstance(body, str):
            code.add(body)
        else:
            code.extend(body)
    return "\n".join(filter(None, (doc, *annotations, code.text(level))))
