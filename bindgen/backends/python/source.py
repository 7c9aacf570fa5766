"""Python source text: literals, docstrings and long lines."""

import math
import re
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

WIDTH = 110
INDENT = "    "

_PIECE = re.compile(r'"(?:[^"\\]|\\.)*"|\blambda\b[^:]*:|[()\[\]{},]')


@dataclass(frozen=True)
class Block:
    """A class or function; or with no `body` an assignment, which its docstring follows."""

    head: Sequence[str]
    doc: str
    body: "Sequence[str | Block] | None"
    comment: str = ""

    def lines(self, depth: int, *, documented: bool = True) -> list[str]:
        lines = folded(INDENT * depth + line for line in self.head)
        if self.comment:
            lines[0] += f"  # {self.comment}"
        lines += docstring(self.doc, depth + (self.body is not None)) if documented else []
        for each in self.body or ():
            if isinstance(each, Block):
                lines += each.lines(depth + 1, documented=documented)
            else:
                lines += folded([each and INDENT * (depth + 1) + each])
        return lines


def import_order(name: str, *, folded_case: bool = False) -> tuple[int, list[tuple[int, str]], str]:
    """Constants, classes and then the rest, with numbers in order of size, as isort has them."""
    kind = 0 if len(name) > 1 and name.isupper() else 1 if name[:1].isupper() else 2
    found = re.findall(r"\d+|\D", name.lower() if folded_case else name)
    pieces = [(len(piece), piece) if piece.isdigit() else (100, piece) for piece in found]
    return kind, pieces, name


def literal(value: bool | int | float | str | bytes | None) -> str:
    match value:
        case str():
            return '"' + "".join(map(_character, value)) + '"'
        case bytes():
            return 'b"' + "".join(_character(chr(b)) if b < 128 else f"\\x{b:02x}" for b in value) + '"'
        case float() if not math.isfinite(value):
            return f'float("{value}")'
    return repr(value).replace("e+", "e")


def _character(character: str) -> str:
    return '\\"' if character == '"' else character.encode("unicode_escape").decode()


def tuple_of(items: Iterable[str]) -> str:
    listed = list(items)
    return f"({listed[0]},)" if len(listed) == 1 else f"({', '.join(listed)})"


def indented(lines: Iterable[str]) -> list[str]:
    return [INDENT + line if line else "" for line in lines]


def docstring(text: str, depth: int) -> list[str]:
    """The lines of a docstring that holds `text`, indented `depth` levels. Empty text gives none."""
    margin = INDENT * depth
    lines: list[str] = []
    for line in text.strip().expandtabs(4).splitlines():
        safe = "".join(
            each if each.isprintable() and each != "\\" else _character(each) for each in line.rstrip()
        )
        lead = safe[: len(safe) - len(safe.lstrip())][: WIDTH // 2]
        room = WIDTH - len(margin) - 3
        safe = re.sub('"(?="")', r'\\"', safe)
        lines += textwrap.wrap(
            safe, room, subsequent_indent=lead, break_long_words=False, break_on_hyphens=False
        ) or [""]
    if not lines:
        return []
    if lines[0].startswith('"'):
        lines[0] = f" {lines[0]}"
    if len(lines) == 1 and not lines[0].endswith('"') and len(margin + lines[0]) + 6 <= WIDTH:
        return [f'{margin}"""{lines[0]}"""']
    return [f'{margin}"""{lines[0]}', *(margin + line if line else "" for line in lines[1:]), f'{margin}"""']


def folded(lines: Iterable[str]) -> list[str]:
    """Code with each long line broken at its brackets, much as a formatter would."""
    return [part for line in lines for part in _fold(line)]


def _fold(line: str) -> Iterator[str]:
    groups = _groups(line) if len(line) > WIDTH else []
    if not groups:
        yield line
        return
    code = line.lstrip()
    margin = line[: -len(code)]
    fitting = [group for group in groups if group[0] < WIDTH] or groups
    first, *commas, last = groups[0] if code.startswith("def ") else max(fitting, key=lambda g: g[-1] - g[0])
    inner = margin + INDENT + line[first + 1 : last]
    is_call = line[first] == "(" and (line[first - 1].isalnum() or line[first - 1] in "_)]")
    yield line[: first + 1]
    if not commas and line[first] != "{":
        yield from _alone(inner)
    elif is_call and len(inner) <= WIDTH:
        yield inner
    else:
        for start, end in zip([first, *commas], [*commas, last], strict=True):
            if item := line[start + 1 : end].strip():
                yield from _alone(f"{margin}{INDENT}{item},")
    yield from _fold(margin + line[last:])


def _alone(line: str) -> Iterator[str]:
    """An expression within brackets, where a conditional can break at its keywords."""
    groups, margin = _groups(line), line[: -len(line.lstrip())]
    keywords = re.finditer(r'"(?:[^"\\]|\\.)*"| (if|else) ', line) if len(line) > WIDTH else ()
    cuts = [
        each.start() for each in keywords if each[1] and not any(g[0] < each.start() < g[-1] for g in groups)
    ]
    for start, end in zip([0, *cuts], [*cuts, len(line)], strict=True):
        yield from _fold(margin + line[start:end].strip())


def _groups(line: str) -> list[list[int]]:
    """The outermost brackets that hold something: where each opens, has commas and closes."""
    groups: list[list[int]] = []
    depth = 0
    for piece in _PIECE.finditer(line):
        text = piece.group()
        if text in "([{":
            depth += 1
            if depth == 1:
                groups.append([piece.start()])
        elif text in ")]}" and depth:
            depth -= 1
            if depth == 0:
                groups[-1].append(piece.start())
        elif text == "," and depth == 1:
            groups[-1].append(piece.start())
    return [
        group for group in groups if len(group) > 1 and line[group[-1]] != "," and group[-1] > group[0] + 1
    ]


def table(declaration: str, rows: Iterable[tuple[str, str]]) -> str:
    """An annotated dictionary with one entry a line."""
    lines = folded(f"{INDENT}{literal(key)}: {value}," for key, value in rows)
    return "\n".join([f"{declaration} = {{", *lines, "}"]) if lines else f"{declaration} = {{}}"
