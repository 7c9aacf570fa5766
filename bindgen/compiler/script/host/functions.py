"""Compiles Python functions, and gives callables that stand for them."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import update_wrapper
from typing import Any

from bindgen.compiler.script.compiled import Request
from bindgen.compiler.script.host.program import Program
from bindgen.compiler.script.program import compile_script


def load_functions(requests: Sequence[Request], residents: Mapping[type, type] | None = None) -> list[Any]:
    """They share one program, and so its state."""
    program = Program(compile_script(list(requests)), residents)
    return [_dressed(program, number, request.function) for number, request in enumerate(requests)]


def hints(function: Callable[..., Any]) -> dict[str, object]:
    """Its annotations, less any written as text that cannot be evaluated."""
    if isinstance(function, type):
        function = function.__init__  # type: ignore[misc]
    found = {}
    for name, annotation in inspect.get_annotations(function).items():
        with suppress(Exception):
            scope = getattr(inspect.unwrap(function), "__globals__", {})
            found[name] = eval(annotation, scope) if isinstance(annotation, str) else annotation
    return found


def _dressed(program: Program, number: int, original: Callable[..., Any]) -> Any:
    function = program.function(number, original.__qualname__, hints(original))
    update_wrapper(function, original, updated=() if isinstance(original, type) else ("__dict__",))
    function.__bindgen_original__ = lambda: original
    return function
