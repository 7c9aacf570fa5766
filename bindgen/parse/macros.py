"""Macro definitions, and which of them are worth handing to clang as expressions."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from clang.cindex import Cursor

from bindgen.model.problems import Location
from bindgen.parse.comments import COMMENT, QUOTED
from bindgen.parse.files import Files, SourceFile
from bindgen.parse.limits import MAX_MACRO_DEPTH, MAX_MACRO_TOKENS

FUNCTION_LIKE = "a function-like macro, whose types the header does not give"
EMPTY = "an empty macro"
NOT_CONSTANT = "not a constant expression"
VARIES = "its value depends on where or when it is compiled"
TOO_LONG = f"expands to more than {MAX_MACRO_TOKENS} tokens"
TOO_DEEP = f"nested more than {MAX_MACRO_DEPTH} levels deep"

_VARYING = {
    *("__LINE__", "__FILE__", "__FILE_NAME__", "__BASE_FILE__", "__INCLUDE_LEVEL__", "__COUNTER__"),
    *("__DATE__", "__TIME__", "__TIMESTAMP__", "__func__", "__FUNCTION__", "__PRETTY_FUNCTION__"),
    *("__builtin_LINE", "__builtin_COLUMN", "__builtin_FILE", "__builtin_FUNCTION"),
}
_SPLICE = re.compile(rb"\\[ \t]*\n")
_TOKEN = re.compile(b"(" + COMMENT + b")|" + QUOTED + rb"|[\w$\x80-\xff]+|\S", re.DOTALL)
_CLOSERS = {"(": ")", "[": "]", "{": "}"}


def is_balanced(tokens: Iterable[str]) -> bool:
    expected = []
    for token in tokens:
        if token in _CLOSERS:
            expected.append(_CLOSERS[token])
        elif token in (")", "]", "}") and (not expected or expected.pop() != token):
            return False
    return not expected


@dataclass(frozen=True, slots=True)
class Macro:
    """`tokens` follow the name. `start` and `end` are offsets in the file."""

    name: str
    file: SourceFile
    location: Location
    start: int
    end: int
    function_like: bool
    tokens: tuple[str, ...]

    @property
    def doc(self) -> str:
        return self.file.comments.describing(self.start, self.end)


@dataclass(frozen=True, slots=True)
class _Expansion:
    """What a macro comes to with the macros in it expanded: roughly its size, and any fault."""

    length: int
    depth: int
    fault: str | None


class Macros:
    """The last definition of each name."""

    def __init__(self, definitions: Iterable[Cursor], files: Files) -> None:
        self._files = files
        self._cursors: dict[str, Cursor] = {}
        self._bound: dict[str, None] = {}
        for cursor in definitions:
            self._cursors[cursor.spelling] = cursor
            if files.is_bound(cursor):
                self._bound[cursor.spelling] = None
        self._macros: dict[str, Macro] = {}
        self._expansions: dict[str, _Expansion] = {}

    def bound(self) -> Iterator[Macro]:
        return map(self._macro, self._bound)

    def _macro(self, name: str) -> Macro:
        if name not in self._macros:
            cursor = self._cursors[name]
            file, location = self._files.place(cursor)
            start, end = cursor.location.offset, cursor.extent.end.offset
            text = _SPLICE.sub(b"", file.text[start:end])
            body = text[len(name.encode()) :]
            tokens = tuple(each[0].decode(errors="replace") for each in _TOKEN.finditer(body) if not each[1])
            self._macros[name] = Macro(name, file, location, start, end, body.startswith(b"("), tokens)
        return self._macros[name]

    def fault(self, macro: Macro) -> str | None:
        """Why a macro cannot be a constant, where its tokens alone show that."""
        if macro.function_like:
            return FUNCTION_LIKE
        return self._expansion(macro.name).fault if macro.tokens else EMPTY

    def _expansion(self, root: str) -> _Expansion:
        entered = set()
        pending = [root]
        while pending:
            name = pending[-1]
            tokens = self._macro(name).tokens
            if name in self._expansions:
                pending.pop()
            elif name in entered:
                self._expansions[name] = self._measure(tokens)
            else:
                entered.add(name)
                pending += [token for token in tokens if token in self._cursors and token not in entered]
        return self._expansions[root]

    def _measure(self, tokens: tuple[str, ...]) -> _Expansion:
        inner = [self._expansions[token] for token in tokens if token in self._expansions]
        length = min(len(tokens) + sum(each.length - 1 for each in inner), MAX_MACRO_TOKENS + 1)
        depth = _depth(tokens) + max((each.depth for each in inner), default=0)
        fault = next((each.fault for each in inner if each.fault), None)
        if not is_balanced(tokens) or {";", "_Pragma", '"', "'"}.intersection(tokens):
            fault = NOT_CONSTANT
        elif _VARYING.intersection(tokens):
            fault = VARIES
        elif length > MAX_MACRO_TOKENS:
            fault = TOO_LONG
        elif depth > MAX_MACRO_DEPTH:
            fault = TOO_DEEP
        return _Expansion(length, depth, fault)


def _depth(tokens: Iterable[str]) -> int:
    """How far brackets and runs of prefix operators nest. Clang recurses on both."""
    deepest = brackets = prefixes = 0
    for token in tokens:
        brackets += (token in _CLOSERS) - (token in _CLOSERS.values())
        prefixes = prefixes + 1 if token in ("!", "~", "-", "+", "*", "&") else 0
        deepest = max(deepest, brackets + prefixes)
    return deepest
