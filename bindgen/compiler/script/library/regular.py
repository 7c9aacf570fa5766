"""The functions of `re`. A pattern that is known is compiled once, as the program is loaded."""

import inspect
import re
from collections.abc import Callable
from typing import Any

from bindgen.compiler.script.library import patterns
from bindgen.compiler.script.library.declare import (
    Call,
    Given,
    Unsupported,
    folds,
    implements,
    native,
    opaque,
    snapshot,
    stands_for,
)
from bindgen.compiler.script.library.patterns import Code, Pattern

stands_for(re.RegexFlag)(int)
snapshot(re.RegexFlag)(int)


@snapshot(re.Pattern)
def _saved(live: re.Pattern[Any]) -> Pattern:
    if live.flags & re.LOCALE:
        raise Unsupported("compiled code has no locales, and a pattern has re.LOCALE", "leave that flag out")
    kind = {0: patterns.NoGroups, 1: patterns.OneGroup}.get(live.groups, patterns.SeveralGroups)
    return kind(Code(live), live.pattern)


@opaque("regex_methods.h", "py_regex_cache_type")
class Cache:
    def __bytes__(self) -> bytes:
        return b""


_CACHE = Cache()


@native("regex_methods.h", "py_regex_compile")
def _cached(cache: Cache, source: object, flags: int) -> Code:
    raise NotImplementedError


def _known(original: Callable[..., Any]) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Implements a function of `re`, which is given a compiled pattern if the source and flags are known."""

    def register(function: Callable[..., Any]) -> Callable[..., Any]:
        @folds(original)
        def fold(*arguments: Any, **keywords: Any) -> Call | None:
            values: dict[int | str, Any] = {**dict(enumerate(arguments)), **keywords}  # type: ignore[dict-item]
            try:
                places = inspect.signature(function).bind(*range(len(arguments)), **{n: n for n in keywords})
                given = dict(places.arguments)
                source, flags = values[given.pop("pattern")], values.get(given.pop("flags", -1), 0)
                compiled = re.compile(source, flags)
            except (TypeError, ValueError, OverflowError, re.error):  # It is unknown, or raises as it runs.
                return None
            return Call(function, compiled, **{name: Given(place) for name, place in given.items()})

        return implements(original)(function)

    return register


@_known(re.compile)
def compiled(pattern: Any, flags: int = 0) -> Any:
    if isinstance(pattern, Pattern):
        if flags:
            raise ValueError("cannot process flags argument with a compiled pattern")
        return pattern
    return Pattern(_cached(_CACHE, pattern, flags), pattern)


@_known(re.search)
def search(pattern: Any, string: Any, flags: int = 0) -> Any:
    return compiled(pattern, flags).search(string)


@_known(re.match)
def match(pattern: Any, string: Any, flags: int = 0) -> Any:
    return compiled(pattern, flags).match(string)


@_known(re.fullmatch)
def fullmatch(pattern: Any, string: Any, flags: int = 0) -> Any:
    return compiled(pattern, flags).fullmatch(string)


@_known(re.findall)
def findall(pattern: Any, string: Any, flags: int = 0) -> Any:
    return compiled(pattern, flags).findall(string)


@_known(re.finditer)
def finditer(pattern: Any, string: Any, flags: int = 0) -> Any:
    return compiled(pattern, flags).finditer(string)


@_known(re.split)
def split(pattern: Any, string: Any, maxsplit: int = 0, flags: int = 0) -> Any:
    return compiled(pattern, flags).split(string, maxsplit)


@_known(re.sub)
def sub(pattern: Any, repl: Any, string: Any, count: int = 0, flags: int = 0) -> Any:
    return compiled(pattern, flags).sub(repl, string, count)


@_known(re.subn)
def subn(pattern: Any, repl: Any, string: Any, count: int = 0, flags: int = 0) -> Any:
    return compiled(pattern, flags).subn(repl, string, count)


@implements(re.escape)
@native("regex_methods.h", "py_regex_escape")
def escape(pattern: str) -> str:
    raise NotImplementedError


@implements(re.escape)
@native("regex_methods.h", "py_regex_escape")
def escape_bytes(pattern: bytes) -> bytes:
    raise NotImplementedError


@implements((re.error, ".msg"))
def _message(error: Any) -> str:
    return str(error).partition(" at position ")[0]


@implements((re.error, ".pos"))
def _position(error: Any) -> int | None:
    _, found, place = str(error).rpartition(" at position ")
    return int(place.split()[0]) if found else None
