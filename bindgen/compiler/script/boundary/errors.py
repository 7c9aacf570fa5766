"""The kinds of a bundle's errors: the runtime's exceptions, and then the program's own."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from bindgen.compiler.script import types as t
from bindgen.compiler.script.boundary.names import Names, type_name
from bindgen.compiler.script.compiled import Compiled
from bindgen.model.words import snake

FIRST_OWN_KIND = 100
ROOT = "Exception"

_HEADER = Path(__file__).resolve().parents[1] / "runtime/errors.h"
_OUTSIDE_BUILTINS: dict[type, str] = {json.JSONDecodeError: "JSONDecodeError", re.error: "PatternError"}


@dataclass(frozen=True)
class Kind:
    """`constant` is its name in C. One of the program's own has a `place` among its types."""

    name: str
    constant: str
    code: int
    parent: str | None
    place: int | None = None


def error_kinds(prefix: str, compiled: Compiled, symbols: Names, titles: Names) -> Iterator[Kind]:
    def constant(name: str) -> str:
        return f"{prefix}_{symbols.add(snake(name), 'kind')}".upper()

    parents = dict(re.findall(r"X\((\w+), (\w+)\)", _HEADER.read_text("utf-8")))
    for code, (name, parent) in enumerate(parents.items(), 1):
        yield Kind(titles.add(name, ""), constant(name), code, parent if parent in parents else None)

    def builtin(cls: type) -> str | None:
        return (
            cls.__name__
            if cls.__module__ == "builtins" and cls.__name__ in parents
            else _OUTSIDE_BUILTINS.get(cls)
        )

    classes = {each.python: k for k, each in enumerate(compiled.types) if isinstance(each, t.Instance)}
    own = [
        cls
        for cls in classes
        if issubclass(cls, BaseException) and cls is not BaseException and not builtin(cls)
    ]
    names = {cls: type_name(cls.__name__, titles) for cls in own}
    for code, (cls, name) in enumerate(names.items(), FIRST_OWN_KIND):
        parent = next(filter(None, (names.get(base) or builtin(base) for base in cls.__mro__[1:])), ROOT)
        yield Kind(name, constant(name), code, parent, classes[cls])
