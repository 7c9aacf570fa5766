"""A draft as TOML."""

import json
import re
import textwrap
from collections import Counter
from collections.abc import Collection, Iterator
from typing import Any

from bindgen.contract.draft.grouping import WIDTH, Line, Table
from bindgen.contract.draft.guess import Section, Values

_MAX_QUOTE = 160
_TITLES = {"errors": "Errors", "handles": "Handles", "structs": "Structs", "callbacks": "Callbacks"}
_DOUBTS = (
    "A wrong guess here could free something twice or too early, so these stay raw. Check each against the "
    "library's manual; if the rule that is commented out is true, put it in the place of `raw`."
)


def comment(text: str) -> list[str]:
    """TOML allows no control character in a comment."""
    printable = "".join(each if each.isprintable() else " " for each in text)
    return textwrap.wrap(
        printable,
        WIDTH,
        initial_indent="# ",
        subsequent_indent="# ",
        break_long_words=False,
        break_on_hyphens=False,
    )


def _sentence(evidence: str) -> str:
    return re.sub(r"(?<=; )[A-Z](?=[a-z ])", lambda first: first[0].lower(), evidence) + "."


def _key(name: str) -> str:
    return name if re.fullmatch(r"[\w-]+", name, re.ASCII) else spelled(name)


def spelled(value: Any) -> str:
    if isinstance(value, dict):
        pairs = ", ".join(f"{_key(key)} = {spelled(each)}" for key, each in value.items())
        return f"{{ {pairs} }}" if pairs else "{}"
    if isinstance(value, list):
        return f"[{', '.join(map(spelled, value))}]"
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")


def assignments(values: Values) -> Iterator[str]:
    for key, value in values.items():
        if key in ("fields", "params"):
            yield from (f"{key}.{_key(name)} = {spelled(each)}" for name, each in value.items())
        elif len(line := f"{key} = {spelled(value)}") > WIDTH and isinstance(value, list):
            yield from (f"{key} = [", *(f"    {spelled(each)}," for each in value), "]")
        else:
            yield line


def _line(line: Line) -> Iterator[str]:
    if line.evidence:
        yield from comment(_sentence(line.evidence))
    for name, quote in line.quotes:
        yield from comment(f'{name}: "{textwrap.shorten(quote, _MAX_QUOTE, placeholder=" ...")}"')
    place = ".".join(map(_key, line.place))
    for text in [f"{place} = {spelled(line.values)}"] if place else assignments(line.values):
        yield f"# {text}" if line.commented else text


def _section(section: Section) -> list[str]:
    body = [f"[{section.kind}.{_key(section.key)}]", *assignments(section.values)]
    if section.refused:
        return [
            *comment(f"{_sentence(section.evidence)} Refused: {section.refused}."),
            *(f"# {each}" for each in body),
        ]
    return [*comment(_sentence(section.evidence)), *body]


def _table(table: Table, repeated: Collection[str]) -> list[str]:
    name = f"functions.{_key(table.pattern)}"
    lines = [text for line in table.lines for text in _line(line)]
    return [
        f"[[{name}]]" if table.pattern in repeated else f"[{name}]",
        *assignments(table.narrowing),
        *lines,
    ]


def rules(sections: list[Section], tables: list[Table], doubts: list[Table]) -> list[list[str]]:
    """Paragraphs, each a list of lines."""
    paragraphs: list[list[str]] = []
    for kind, title in _TITLES.items():
        if own := [_section(each) for each in sections if each.kind == kind]:
            paragraphs += [[f"# ---- {title} ----"], *own]
    held = {each.pattern: each for each in doubts}
    for table in tables:
        if table.pattern in held:
            held[table.pattern].lines += table.lines
    tables = [each for each in tables if each.pattern not in held]
    repeated = {pattern for pattern, count in Counter(each.pattern for each in tables).items() if count > 1}
    if tables:
        paragraphs += [["# ---- Functions ----"], *(_table(each, repeated) for each in tables)]
    if doubts:
        paragraphs += [["# ---- To check ----", *comment(_DOUBTS)], *(_table(each, ()) for each in doubts)]
    return paragraphs
