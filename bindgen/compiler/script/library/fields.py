"""Turns `str.format` of a constant into plain code, which is quicker and sees properties and `__format__`."""

import itertools
import keyword
import linecache
import re
from collections.abc import Callable, Iterator
from functools import cache
from string import Formatter
from typing import Any

from bindgen.compiler.script.library.declare import Call, Given

_NAME = r"[A-Za-z_][A-Za-z_0-9]*"
_STEP = re.compile(rf"\.({_NAME})|\[([0-9]{{1,9}})\]|\[([A-Za-z_][^\]]*)\]")
_FIELD = re.compile(rf"([0-9]{{0,9}}|{_NAME})((?:{_STEP.pattern})*)")
_CONVERSIONS = {None: "", "r": "repr", "s": "str", "a": "ascii"}


class _Reader:
    """It raises ValueError or KeyError for a faulty or unusual template, which is left to run time."""

    def __init__(self, parameters: dict[int | str, str]) -> None:
        self.parameters = parameters
        self.numbers = itertools.count()
        self.automatic: set[bool] = set()

    def pieces(self, template: str, depth: int = 0) -> Iterator[str]:
        """An expression for each."""
        for literal, field, specification, conversion in Formatter().parse(template):
            if literal:
                yield ascii(literal)
            if field is not None:
                if depth and "{" in (specification or ""):
                    raise ValueError(specification)
                value = f"{_CONVERSIONS[conversion]}({self._value(field)})"
                inner = " + ".join(self.pieces(specification or "", depth + 1)) or "''"
                yield f"format({value}, {inner})"

    def _value(self, field: str) -> str:
        if not (found := _FIELD.fullmatch(field)):
            raise ValueError(field)
        first, steps = found[1], _STEP.findall(found[2])
        if not first.isidentifier():
            self.automatic.add(not first)
        if len(self.automatic) > 1 or any(keyword.iskeyword(name) for name, _, _ in steps):
            raise ValueError(field)
        which = first if first.isidentifier() else int(first) if first else next(self.numbers)
        return self.parameters[which] + "".join(
            f".{name}" if name else f"[{int(index) if index else key!a}]" for name, index, key in steps
        )


@cache
def _function(template: str, given: tuple[int | str, ...]) -> Callable[..., Any]:
    parameters = {which: f"value{at}" for at, which in enumerate(given)}
    pieces = list(_Reader(parameters).pieces(template))
    lines = [
        f"def formatted({', '.join(parameters.values())}):\n",
        *(f"    piece{at} = {piece}\n" for at, piece in enumerate(pieces)),
        "    return f'" + "".join(f"{{piece{at}}}" for at in range(len(pieces))) + "'\n",
    ]
    # The compiler reads a function's source through linecache.
    file = f"{__file__}<{(template, given)!a}>"
    linecache.cache[file] = 0, None, lines, file
    names: dict[str, Callable[..., Any]] = {}
    exec(compile("".join(lines), file, "exec"), {"__name__": __name__}, names)
    return names["formatted"]


def expand_format(template: object, /, *values: object, **named: object) -> Call | None:
    if not isinstance(template, str):
        return None
    try:
        function = _function(template, (*range(len(values)), *named))
    except (ValueError, KeyError):
        return None
    return Call(function, *(Given(at + 1) for at in range(len(values))), *map(Given, named))
