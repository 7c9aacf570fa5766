"""Compiled code has classes of its own for a range, a path and the like. Python sees only the real ones."""

import ast
import copy
import re
from collections.abc import Callable, Container
from pathlib import Path
from typing import Any

from bindgen.compiler.script.frame import Closure
from bindgen.compiler.script.library.declare import CLASSES, SNAPSHOTS


def stand_ins(known: Container[type], value: object) -> list[object]:
    """What may stand for it: one of each class that the program knows, the most special first."""
    if type(value) not in SNAPSHOTS:
        return []
    made = SNAPSHOTS[type(value)](value)
    found = []
    for cls in filter(known.__contains__, type(made).__mro__):
        found.append(each := copy.copy(made))
        object.__setattr__(each, "__class__", cls)
    return found


def reviver(cls: type) -> Callable[[Any, str], object] | None:
    """Makes the real object from one with the attributes that can cross, and its repr in compiled code."""
    if revived := getattr(cls, "_revived_", None):
        return lambda own, _: revived(own)
    real = next((real for real, own in CLASSES.items() if own is not int and issubclass(cls, own)), None)
    return real and _REVIVERS.get(real, _refuse)


def factory_of(factory: Any) -> Callable[[], object] | None:
    """A defaultdict's. A lambda that compiled code made is made again, if it needs no variables."""
    if not isinstance(factory, Closure):
        return factory  # type: ignore[no-any-return]
    definition, outer = factory.definition, factory.definition.outer
    names = {node.id for node in ast.walk(definition.node) if isinstance(node, ast.Name)}
    hidden = set(definition.cells)
    while outer:
        hidden, outer = hidden | outer.locals, outer.outer
    if isinstance(definition.node, ast.Lambda) and not names & hidden:
        code = compile(ast.Expression(definition.node), definition.file, "eval")
        return eval(code, definition.function.__globals__)  # type: ignore[no-any-return]

    def missing() -> object:
        raise TypeError("the factory of this defaultdict is a closure, which cannot leave compiled code")

    return missing


def _pattern(own: Any, text: str) -> object:
    names = re.search(r", ((re\.[A-Z]+\|?)+)\)$", text)
    return re.compile(
        own.pattern, sum(re.RegexFlag[name[3:]] for name in names[1].split("|")) if names else 0
    )


def _refuse(own: object, text: str) -> object:
    raise TypeError(f"a {type(own).__name__} cannot leave compiled code")


_REVIVERS: dict[type, Callable[[Any, str], object]] = {
    range: lambda own, _: range(own.start, own.stop, own.step),
    Path: lambda own, _: Path(own._text),
    re.Pattern: _pattern,
}
