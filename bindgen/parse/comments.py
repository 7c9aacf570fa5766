"""A file's comments, and which declaration each describes.

Clang attaches no comment to a macro, and its bindings fail on one that is not UTF-8.
"""

import re
import textwrap
from bisect import bisect_left, bisect_right
from dataclasses import dataclass

COMMENT = rb"/\*.*?(?:\*/|\Z)|//(?:\\[ \t]*\n|[^\n])*"
QUOTED = rb""""(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"""

_COMMENT_OR_QUOTED = re.compile(COMMENT + b"|" + QUOTED, re.DOTALL)
_POINTS_BACK = re.compile(rb"/[*/][*/!]<")
_DOXYGEN = re.compile(rb"/\*[*!](?!\*)|//[/!](?!/)")
_ABOUT_A_SECTION = re.compile(rb"[@\\](?:file|defgroup|addtogroup|name|mainpage|page)\b|@[{}]")
_NEXT_LINE = re.compile(rb"[ \t]*\n?[ \t]*")
_END_OF_LINE = re.compile(rb"[ \t]*+;?[ \t]*+\n[ \t]*+")
_BLANK_LINE = re.compile(rb"[ \t]*\n[ \t]*\n")
# Between a comment and its declaration stand at most `#define`, or macros that expand to nothing.
_LEAD_IN = re.compile(rb"(\s*+)(?:#[ \t]*define[ \t]+|(?:\w++(?:\([^()\n]*\))?[ \t]*+\n?[ \t]*+)*+)")
_LEAD_OUT = re.compile(rb"(?:[ \t]*+\w++(?:\([^;\n]*\))?)*+[ \t]*+[;,]?\s*+")
# Clang ends a declaration before a macro that holds its parameters, as in `int f OF((void));`.
_LAST_MACRO = re.compile(rb"[ \t]*+\w++[ \t]*+\([^;{}#]{0,4096}\)(?=[ \t]*+;)")
_MARKERS = re.compile(r"/\*(?:[*!]+(?!/)<?)?(.*?)\*+/|//[/!]*<?([^\n]*)", re.DOTALL)
_MARGIN = re.compile(r"^[ \t]*\*+(?=\s|$)")
_RULE = re.compile(r"\s*[-=*/_#]{4,}\s*")


@dataclass(slots=True)
class _Block:
    """A comment, or a run of them. A `trailing` one describes what stands before it."""

    start: int
    end: int
    trailing: bool


class Comments:
    """Offsets are in bytes, as clang gives them."""

    def __init__(self, text: bytes) -> None:
        self._text = text
        self._last_comment = b""
        self._blocks: list[_Block] = []
        for found in _COMMENT_OR_QUOTED.finditer(text):
            if found[0].startswith(b"/"):
                self._add(*found.span())
        self._starts = [block.start for block in self._blocks]

    def _add(self, start: int, end: int) -> None:
        text = self._text
        margin = self._margin(start)
        after_code = bool(margin.removeprefix(b"\xef\xbb\xbf").strip())
        points_back = _POINTS_BACK.match(text, start) is not None
        last = self._blocks[-1] if self._blocks else None
        if last and not after_code and _NEXT_LINE.fullmatch(text, last.end, start):
            if last.trailing:
                continues = points_back or len(margin) >= len(self._margin(last.start))
            else:
                both_on_one_line = b"\n" not in text[start:end] and b"\n" not in self._last_comment
                continues = both_on_one_line and not points_back
            if continues:
                last.end, self._last_comment = end, text[start:end]
                return
        self._last_comment = text[start:end]
        self._blocks.append(_Block(start, end, after_code or points_back))

    def _margin(self, offset: int) -> bytes:
        """What precedes an offset on its line, as far back as a line can reasonably reach."""
        return self._text[max(0, offset - 256) : offset].rpartition(b"\n")[2]

    def any_between(self, start: int, end: int) -> bool:
        return bisect_left(self._starts, start) < bisect_right(self._starts, end)

    def describing(self, start: int, end: int) -> str:
        """The comments right before and right after the declaration between these offsets."""
        if macro := _LAST_MACRO.match(self._text, end):
            end = macro.end()
        found = (self._before(start), self._after(end))
        if not any(found):
            found = (None, self._below(end))
        return "\n\n".join(filter(None, (self._clean(block) for block in found if block)))

    def _before(self, start: int) -> _Block | None:
        index = bisect_left(self._starts, start) - 1
        if index < 0 or (block := self._blocks[index]).trailing:
            return None
        gap = _LEAD_IN.fullmatch(self._text, block.end, start)
        if not gap or _ABOUT_A_SECTION.search(self._text, block.start, block.end):
            return None
        return block if gap[1].count(b"\n") < 2 or _DOXYGEN.match(self._text, block.start) else None

    def _after(self, end: int) -> _Block | None:
        index = bisect_left(self._starts, end)
        if index == len(self._blocks) or not (block := self._blocks[index]).trailing:
            return None
        gap = _LEAD_OUT.fullmatch(self._text, end, block.start)
        return block if gap and (b"\n" not in gap[0] or _POINTS_BACK.match(self._text, block.start)) else None

    def _below(self, end: int) -> _Block | None:
        """As zlib writes them: on the next line, and set apart from what follows."""
        index = bisect_left(self._starts, end)
        if index == len(self._blocks) or _DOXYGEN.match(self._text, (block := self._blocks[index]).start):
            return None
        adjacent = _END_OF_LINE.fullmatch(self._text, end, block.start)
        return block if adjacent and _BLANK_LINE.match(self._text, block.end) else None

    def _clean(self, block: _Block) -> str:
        lines: list[str] = []
        for found in _MARKERS.finditer(self._text[block.start : block.end].decode(errors="replace")):
            first, *rest = (found[1] or found[2] or "").split("\n")
            if found[1] is None:
                lines.append(first.removeprefix(" "))
                continue
            if all(line.lstrip().startswith("*") for line in rest if line.strip()):
                rest = [_MARGIN.sub("", line) for line in rest]
            lines += [first.strip(), *textwrap.dedent("\n".join(rest)).split("\n")[: len(rest)]]
        return "\n".join(line.rstrip() for line in lines if not _RULE.fullmatch(line)).strip()
