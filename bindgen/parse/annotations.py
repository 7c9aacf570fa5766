"""What a header's text says of its declarations that the C model does not keep.

SAL expands to nothing outside Microsoft's compiler, and clang drops GCC's `access` and `malloc(f)`, or never
sees them behind `#if __GNUC__`. So these are read as written, through every definition of a macro.
"""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

from bindgen.model.header import Declaration, Function, Header, Record
from bindgen.parse import files
from bindgen.parse.comments import COMMENT, QUOTED

_MAX_DECLARATION = 16_384
_MAX_EXPANSIONS = 4

_COMMENT_OR_QUOTED = re.compile(f"({COMMENT.decode()})|{QUOTED.decode()}", re.DOTALL)
_DIRECTIVE = re.compile(r"^[ \t]*#(?:\\[ \t]*\n|[^\n])*", re.MULTILINE)
_DEFINE = re.compile(r"\s*#\s*define\s+(\w+)(?:\(([^()]*)\))?(.*)", re.DOTALL)
_ARGUMENTS = r"(?:\s*\(((?:[^()]|\((?:[^()]|\([^()]*\))*\))*)\))?"
_USE = re.compile(rf"\b([A-Za-z_]\w*){_ARGUMENTS}")
_MARK = re.compile(
    r"\b(?:_((?:In|Out|Inout|Outptr|COM_Outptr|Ret|Field|Frees_ptr|Post)(?:_[a-z_]*)?)_|(IN|OUT|INOUT)"
    r"|_*(?:attr_|attribute_)?(access|malloc|dealloc|counted_by|sized_by|noescape|ownership_[a-z]+"
    r"|(?:cf|ns|os)_(?:consumed|returns_retained|returns_not_retained))(?:_or_null)?_*)\b" + _ARGUMENTS
)


@dataclass(frozen=True, slots=True)
class Mark:
    """An annotation without its underscores: `_In_reads_(n)` is `In_reads`, with the argument `n`."""

    name: str
    arguments: tuple[str, ...]
    written: str


@dataclass(frozen=True, slots=True)
class Annotated:
    marks: tuple[Mark, ...] = ()
    comment: str = ""


class _Text:
    """A file. `code` has spaces in place of its comments and directives."""

    def __init__(self, path: str) -> None:
        self.full = files.read(path).decode(errors="replace")
        self.comments: list[str] = []
        bare = _COMMENT_OR_QUOTED.sub(self._without_comment, self.full)
        self.directives = _DIRECTIVE.findall(bare)
        self.code = _DIRECTIVE.sub(lambda found: " " * len(found[0]), bare)
        self.lines = [0, *accumulate(len(line) + 1 for line in self.full.split("\n"))]

    def _without_comment(self, found: re.Match[str]) -> str:
        if found[1]:
            self.comments.append(found[1])
        return " " * len(found[0]) if found[1] else found[0]

    def comment(self, start: int, end: int) -> str:
        return _plain(" ".join(each[1] or "" for each in _COMMENT_OR_QUOTED.finditer(self.full, start, end)))


def _plain(comment: str) -> str:
    return re.sub(r"(?m)/\*+[!<]*|\*+/|//+[!<]*|^[ \t]*\*+", "", comment).strip()


class Annotations:
    def __init__(self, header: Header) -> None:
        self._texts = {path: _Text(path) for path in header.files}

    def comments(self) -> list[str]:
        """Every comment of the bound files, without its markers."""
        return [_plain(each) for text in self._texts.values() for each in text.comments]

    def of_function(self, function: Function) -> list[Annotated]:
        """The function's own annotations, and then each parameter's."""
        nothing = [Annotated()] * (len(function.type.params) + 1)
        text, line = self._place(function)
        name = re.compile(rf"\b{re.escape(function.name)}\b[\s)]*(?:\w+\s*\(\s*(?=\())?\(")
        if not text or not (found := name.search(text.code, line, line + _MAX_DECLARATION)):
            return nothing
        cuts = _cuts(text.code, found.end())
        before = re.split(r"[;{}]", text.code[max(0, found.start() - 512) : found.start()])[-1]
        after = re.split(r"[;{]", text.code[cuts[-1] : cuts[-1] + 512])[0]
        own = Annotated(self._marks(f"{before} {after}"))
        if len(cuts) - 1 != len(function.type.params) + function.type.variadic:
            return [own, *nothing[1:]]
        ends = [cuts[0], *(_past_remark(text, cut) for cut in cuts[1:])]
        return [own] + [
            Annotated(
                self._marks(text.code[cuts[at] : cuts[at + 1]], param.name), text.comment(*ends[at : at + 2])
            )
            for at, param in enumerate(function.type.params)
        ]

    def of_field(self, record: Record, name: str) -> tuple[Mark, ...]:
        text, line = self._place(record)
        body = text.code[line : line + _MAX_DECLARATION].partition("{")[2].partition("}")[0] if text else ""
        declared = re.compile(rf"(?<![(\w]){re.escape(name)}\b")
        return next((self._marks(each, name) for each in body.split(";") if declared.search(each)), ())

    def _place(self, declaration: Declaration) -> tuple[_Text | None, int]:
        text = self._texts.get(declaration.location.file)
        return text, text.lines[min(declaration.location.line, len(text.lines)) - 1] if text else 0

    def _marks(self, code: str, own_name: str = "") -> tuple[Mark, ...]:
        for _ in range(_MAX_EXPANSIONS):
            if self._macros.keys().isdisjoint(re.findall(r"\w+", code)) or len(code) > _MAX_DECLARATION:
                break
            code = _USE.sub(self._expanded, code)
        return tuple(
            Mark(
                each[1] or each[3] or each[2].capitalize(),
                tuple(part.strip() for part in _unwrapped(each[4] or "").split(",") if part.strip()),
                " ".join(each[0].split()),
            )
            for each in _MARK.finditer(code)
            if each[0].strip() != own_name
        )

    def _expanded(self, use: re.Match[str]) -> str:
        if use[1] not in self._macros:
            return use[0]
        names, body = self._macros[use[1]]
        given = (use[2] or "").split(",", max(len(names) - 1, 0))
        values = dict(zip(names, given, strict=False))
        return re.sub(r"\w+", lambda word: values.get(word[0], word[0]), body)

    @cached_property
    def _macros(self) -> dict[str, tuple[list[str], str]]:
        """The macros that lead to an annotation in some branch, with their parameters."""
        bodies: dict[str, list[tuple[list[str], str]]] = defaultdict(list)
        for directive in (each for text in self._texts.values() for each in text.directives):
            if (found := _DEFINE.match(directive)) and not _MARK.fullmatch(found[1]):
                names = re.findall(r"\w+", (found[2] or "").replace("...", "__VA_ARGS__"))
                bodies[found[1]].append((names, found[3].replace("\\", " ")))
        useful: dict[str, tuple[list[str], str]] = {}
        for _ in range(_MAX_EXPANSIONS):
            for name, definitions in bodies.items():
                for names, body in definitions if name not in useful else ():
                    if _MARK.search(body) or not useful.keys().isdisjoint(re.findall(r"\w+", body)):
                        useful.setdefault(name, (names, body))
        return useful


def _unwrapped(arguments: str) -> str:
    """glibc writes `__attr_access ((__read_only__, 1))`."""
    found = re.fullmatch(r"\s*\(([^()]*)\)\s*", arguments)
    return found[1] if found else arguments


def _cuts(code: str, start: int) -> list[int]:
    """Where a parameter list starts, and the offset after each of its commas and its closing parenthesis."""
    cuts, depth = [start], 0
    for found in re.compile(r"[(),]").finditer(code, start, start + _MAX_DECLARATION):
        if depth == 0 and found[0] != "(":
            cuts.append(found.end())
        depth += {"(": 1, ")": -1, ",": 0}[found[0]]
        if depth < 0:
            break
    return cuts


def _past_remark(text: _Text, cut: int) -> int:
    """A comment that ends the line after a parameter's comma is still that parameter's."""
    end = text.full.find("\n", cut)
    return end if end >= 0 and not text.code[cut:end].strip(" \t;") else cut
