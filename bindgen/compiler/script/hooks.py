"""The special methods that the runtime calls, as when it sorts or shows a list of instances."""

import inspect
from typing import TYPE_CHECKING

from bindgen.compiler.script import annotations, classes
from bindgen.compiler.script.functions import Written
from bindgen.compiler.script.library.objects import unordered
from bindgen.compiler.script.types import ANY, BOOL, INT, NEVER, STR, Instance, Type
from bindgen.compiler.script.values import Conversion
from bindgen.model.problems import Location

if TYPE_CHECKING:
    from bindgen.compiler.script.program import Program

_UNARY: dict[str, tuple[str, Type]] = {
    "repr": ("__repr__", STR),
    "str": ("__str__", STR),
    "hash": ("__hash__", INT),
    "truth": ("__bool__", BOOL),
    "length": ("__len__", INT),
}
# With what stands for an answer of NotImplemented.
_BINARY = {"equal": ("__eq__", "a is b"), "less": ("__lt__", "unordered(a, b)")}


def hooks(program: "Program", type_: Instance) -> dict[str, str]:
    """C functions, by the members of `py_type` that they fill."""
    found = {}
    for hook, (method, _) in (*_UNARY.items(), *_BINARY.items()):
        if inspect.isfunction(function := annotations.original(classes.member(type_.python, method))):
            if not program.definition(function).in_library:
                program.location = Location(function.__code__.co_filename, function.__code__.co_firstlineno)
            found[hook] = (_unary if hook in _UNARY else _binary)(program, type_, hook)
    return found


def _unary(program: "Program", type_: Instance, hook: str) -> str:
    method, result = _UNARY[hook]
    definition = program.made_up(f"def {hook}(a): return convert(a.{method}())", convert=Conversion(result))
    version = program.version(definition, [type_], None, False)
    name = program.function(version)
    call = f"{name}(cx, self)" + ", 0" * (program.result(version) == NEVER and result != STR)
    return _written(
        program,
        f"{name}_hook",
        f"{result.held.c} {name}_hook(py_context *cx, py_ref self)",
        [f"return {call};"],
    )


def _binary(program: "Program", type_: Instance, hook: str) -> str:
    method, otherwise = _BINARY[hook]
    program.known.note("dynamic", type_)
    text = f"def {hook}(a, b): r = a.{method}(b); return {otherwise} if r is NotImplemented else bool(r)"
    name = program.function(
        program.version(program.made_up(text, unordered=unordered), [type_, ANY], None, False)
    )
    steps = [
        "py_ref boxed = py_box(cx, other);",
        f"bool result = !cx->error && {name}(cx, self, boxed);",
        "py_release(cx, boxed);",
        "return result;",
    ]
    return _written(
        program, f"{name}_hook", f"bool {name}_hook(py_context *cx, py_ref self, py_value other)", steps
    )


def _written(program: "Program", name: str, head: str, steps: list[str]) -> str:
    program.written[name] = Written(
        [f"static {head};"],
        [
            f"static {head} {{",
            "    if (PY_TOO_DEEP(cx)) return 0;",
            *(f"    {each}" for each in steps),
            "}",
            "",
        ],
    )
    return name
