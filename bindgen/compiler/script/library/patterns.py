"""`re.Pattern` and `re.Match`. Whether they work on str or bytes follows from what they are given."""

import re
import struct
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from bindgen.compiler.script.library.declare import implements, native, opaque, stands_for

_HEADER = "regex_methods.h"
# As regex_engine.h numbers them.
_SEARCH, _MATCH, _FULLMATCH, _ADVANCE = 0, 1, 2, 4
_END = 2**63 - 1
_FLAG_NAMES = tuple((int(flag), f"re.{flag.name}") for flag in (re.I, re.L, re.M, re.S, re.X, re.A))


@opaque(_HEADER, "py_regex_type")
class Code:
    def __init__(self, live: re.Pattern[Any]) -> None:
        codes = list(map(ord, live.pattern)) if isinstance(live.pattern, str) else list(live.pattern)
        self._saved = struct.pack(f"<{len(codes) + 2}I", live.flags, isinstance(live.pattern, bytes), *codes)

    def __bytes__(self) -> bytes:
        return self._saved


@native(_HEADER, "py_regex_flags", fails=False)
def _flags(code: Code) -> int:
    raise NotImplementedError


@native(_HEADER, "py_regex_groups", fails=False)
def _groups(code: Code) -> int:
    raise NotImplementedError


@native(_HEADER, "py_regex_group", fails=False)
def _named(code: Code, name: str) -> int:
    raise NotImplementedError


@native(_HEADER, "py_regex_name")
def _name(code: Code, group: int) -> str | None:
    raise NotImplementedError


@native(_HEADER, "py_regex_subject")
def _subject(code: Code, text: object) -> str | bytes:
    raise NotImplementedError


@native(_HEADER, "py_regex_match")
def _match(code: Code, text: object, start: int, end: int, how: int) -> list[int] | None:
    raise NotImplementedError


@native(_HEADER, "py_regex_last")
def _last(code: Code, text: object, start: int, end: int, how: int) -> int:
    raise NotImplementedError


@native(_HEADER, "py_regex_findall")
def _findall(code: Code, text: object, start: int, end: int, found: object) -> None:
    raise NotImplementedError


@native(_HEADER, "py_regex_split")
def _split(code: Code, text: object, most: int, found: object) -> None:
    raise NotImplementedError


@native(_HEADER, "py_regex_sub")
def _sub(code: Code, template: object, text: object, most: int, made: list[int] | None) -> Any:
    raise NotImplementedError


@native(_HEADER, "py_regex_expand")
def _expand(code: Code, template: object, text: object, spans: list[int]) -> Any:
    raise NotImplementedError


def _within(at: int, string: Any) -> int:
    return 0 if at < 0 else at if at < len(string) else len(string)


def _as_bytes(text: bytes) -> bytes:
    return text


def _as_str(text: str) -> str:
    return text


def _like(string: Any, text: Any) -> Any:
    """Gives a dynamic value the type of the subject."""
    return _as_bytes(text) if isinstance(string, bytes) else _as_str(text)


def _no_texts(string: Any) -> Any:
    if isinstance(string, bytes):
        binary: list[bytes] = []
        return binary
    texts: list[str] = []
    return texts


def _no_optional_texts(string: Any) -> Any:
    if isinstance(string, bytes):
        binary: list[bytes | None] = []
        return binary
    texts: list[str | None] = []
    return texts


@stands_for(re.Pattern)
@dataclass(eq=False, repr=False)
class Pattern:
    """One that is made as the program runs. Its subclasses know enough of their groups to type a result."""

    # An annotation stands for every subclass, so each has these even if the program makes none of it.
    _code: Code
    pattern: Any = ""

    @property
    def flags(self) -> int:
        return _flags(self._code)

    @property
    def groups(self) -> int:
        return _groups(self._code)

    @property
    def groupindex(self) -> dict[str, int]:
        found: dict[str, int] = {}
        for group in range(1, self.groups + 1):
            name = _name(self._code, group)
            if name is not None:
                found[name] = group
        return found

    def _first(self, string: Any, pos: int, endpos: int, how: int) -> "Match | None":
        pos, endpos = _within(pos, string), _within(endpos, string)
        spans = _match(self._code, string, pos, endpos, how)
        return None if spans is None else Match(self, string, pos, endpos, spans, how)

    def search(self, string: Any, pos: int = 0, endpos: int = _END) -> "Match | None":
        return self._first(string, pos, endpos, _SEARCH)

    def match(self, string: Any, pos: int = 0, endpos: int = _END) -> "Match | None":
        return self._first(string, pos, endpos, _MATCH)

    def fullmatch(self, string: Any, pos: int = 0, endpos: int = _END) -> "Match | None":
        return self._first(string, pos, endpos, _FULLMATCH)

    def finditer(self, string: Any, pos: int = 0, endpos: int = _END) -> "Iterator[Match]":
        subject = _subject(self._code, string)
        return self._matches(string, subject, _within(pos, string), _within(endpos, string))

    def _matches(self, string: Any, subject: Any, pos: int, endpos: int) -> "Iterator[Match]":
        at, how = pos, _SEARCH
        while True:
            spans = _match(self._code, subject, at, endpos, how)
            if spans is None:
                return
            yield Match(self, string, pos, endpos, spans, _MATCH + how if spans[0] == at else _MATCH)
            at, how = spans[1], _ADVANCE if spans[0] == spans[1] else _SEARCH

    def _texts(self, string: Any, pos: int, endpos: int) -> Any:
        found = _no_texts(string)
        _findall(self._code, string, _within(pos, string), _within(endpos, string), found)
        return found

    def _rows(self, texts: Any) -> Any:
        return [tuple(texts[at : at + self.groups]) for at in range(0, len(texts), self.groups)]

    def findall(self, string: Any, pos: int = 0, endpos: int = _END) -> Any:
        texts, found = self._texts(string, pos, endpos), []
        if self.groups > 1:
            found.extend(self._rows(texts))
        else:
            found.extend(texts)
        return found

    def split(self, string: Any, maxsplit: int = 0) -> Any:
        found = _no_optional_texts(string)
        _split(self._code, string, maxsplit, found)
        return found

    def sub(self, repl: Any, string: Any, count: int = 0) -> Any:
        if isinstance(repl, str | bytes):
            return _like(string, _sub(self._code, repl, string, count, None))
        return self.subn(repl, string, count)[0]

    def subn(self, repl: Any, string: Any, count: int = 0) -> Any:
        if isinstance(repl, str | bytes):
            counted: list[int] = []
            return _like(string, _sub(self._code, repl, string, count, counted)), counted[0]
        parts, done, made = _no_texts(string), 0, 0
        for found in self.finditer(string):
            if count < 0:
                break
            parts.append(string[done : found.start()])
            replacement = repl(found)
            if replacement is not None:
                parts.append(replacement)
            done, made = found.end(), made + 1
            if made == count:
                break
        parts.append(string[done:])
        return string[:0].join(parts), made

    def __eq__(self, other: Any) -> bool:
        return isinstance(other, Pattern) and self.flags == other.flags and self.pattern == other.pattern

    def __hash__(self) -> int:
        return len(self.pattern) * 512 + self.flags

    def __repr__(self) -> str:
        names = "|".join([name for flag, name in _FLAG_NAMES if self.flags & flag])
        return f"re.compile({repr(self.pattern)[:200]}{', ' if names else ''}{names})"


class OneGroup(Pattern):
    def findall(self, string: Any, pos: int = 0, endpos: int = _END) -> Any:
        return self._texts(string, pos, endpos)


class NoGroups(OneGroup):
    def split(self, string: Any, maxsplit: int = 0) -> Any:
        found = _no_texts(string)
        _split(self._code, string, maxsplit, found)
        return found


class SeveralGroups(Pattern):
    def findall(self, string: Any, pos: int = 0, endpos: int = _END) -> Any:
        return self._rows(self._texts(string, pos, endpos))


@stands_for(re.Match)
class Match:
    """`_how` finds it again from its start."""

    def __init__(self, pattern: Any, string: Any, pos: int, endpos: int, spans: list[int], how: int) -> None:
        self.re, self.string, self.pos, self.endpos = pattern, string, pos, endpos
        self._code, self._spans, self._how = pattern._code, spans, how

    def _place(self, group: Any) -> int:
        number = _named(self._code, group) if isinstance(group, str) else group
        if not 0 <= number < len(self._spans) // 2:
            raise IndexError("no such group")
        return 2 * int(number)

    def _or(self, group: Any, default: Any) -> Any:
        at = self._place(group)
        return default if self._spans[at] < 0 else self.string[self._spans[at] : self._spans[at + 1]]

    def __getitem__(self, group: Any) -> Any:
        return self._or(group, None)

    def groups(self, default: Any = None) -> Any:
        return tuple([self._or(group, default) for group in range(1, len(self._spans) // 2)])

    def groupdict(self, default: Any = None) -> Any:
        return {name: self._or(group, default) for name, group in self.re.groupindex.items()}

    def start(self, group: Any = 0, /) -> int:
        return self._spans[self._place(group)]

    def end(self, group: Any = 0, /) -> int:
        return self._spans[self._place(group) + 1]

    def span(self, group: Any = 0, /) -> tuple[int, int]:
        at = self._place(group)
        return self._spans[at], self._spans[at + 1]

    def expand(self, template: Any) -> Any:
        return _like(self.string, _expand(self._code, template, self.string, self._spans))

    @property
    def lastindex(self) -> int | None:
        last = 0
        for group in range(1, len(self._spans) // 2):
            if self._spans[2 * group] >= 0:
                if last:
                    return _last(self._code, self.string, self._spans[0], self.endpos, self._how)
                last = group
        return last if last else None

    @property
    def lastgroup(self) -> str | None:
        last = self.lastindex
        return None if last is None else _name(self._code, last)

    def __repr__(self) -> str:
        return f"<re.Match object; span={self.span()}, match={repr(self[0])[:50]}>"


@implements((Match, "group"))
def _whole(self: Any, /) -> Any:
    return self.string[self._spans[0] : self._spans[1]]


@implements((Match, "group"))
def _one(self: Any, group: Any, /) -> Any:
    return self[group]


@implements((Match, "group"))
def _several(self: Any, first: Any, second: Any, /, *more: Any) -> Any:
    return tuple([self[group] for group in (first, second, *more)])
