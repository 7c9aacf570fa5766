"""`print`."""

import sys
from typing import Any

from bindgen.compiler.script.library.declare import (
    Call,
    Given,
    folds,
    implements,
    native,
)


@native("printing.h", "py_print")
def _write(text: str, to_stderr: bool, flush: bool) -> None:
    raise NotImplementedError


def _line(values: tuple[object, ...], sep: str | None, end: str | None) -> str:
    return (" " if sep is None else sep).join([str(each) for each in values]) + ("\n" if end is None else end)


@implements(print)
def print_out(*values: object, sep: str | None = None, end: str | None = None, flush: bool = False) -> None:
    _write(_line(values, sep, end), False, flush)


@implements(print)
def print_to(
    *values: object, file: Any, sep: str | None = None, end: str | None = None, flush: bool = False
) -> None:
    file.write(_line(values, sep, end))


def print_error(*values: object, sep: str | None = None, end: str | None = None, flush: bool = False) -> None:
    _write(_line(values, sep, end), True, flush)


@folds(print)
def choose_stream(*values: object, **options: object) -> Call | None:
    if "file" not in options:
        return None
    file = options.pop("file")
    if file not in (None, sys.stdout, sys.stderr):
        return None
    function = print_error if file is sys.stderr else print_out
    return Call(function, *map(Given, range(len(values))), **{name: Given(name) for name in options})
