"""`script` and `trace`. Each loads the compiler when it is first called."""

import enum
import inspect
from collections.abc import Callable
from functools import update_wrapper
from pathlib import Path
from types import FunctionType, MethodType
from typing import Any, TypeVar, cast

from bindgen.api.compiling import bundle_name
from bindgen.api.source import StrPath
from bindgen.build.output import write_output
from bindgen.model.problems import BindgenError, Problem

_Scriptable = TypeVar("_Scriptable", bound=Callable[..., Any])


def script(target: _Scriptable, /) -> _Scriptable:
    """Compiles an annotated function, method or class to C, and gives what behaves as the original does.

    It is compiled at once, or at its first use if it needs a name that is not defined yet.
    """
    return cast("_Scriptable", _scripted(target))


def _scripted(target: Any) -> Any:
    from bindgen.compiler.script.annotations import original
    from bindgen.compiler.script.host.classes import script_class
    from bindgen.compiler.script.host.functions import script_function

    if isinstance(target, staticmethod | classmethod):
        return type(target)(_scripted(target.__func__))
    if isinstance(target, property):
        get, change, delete = (each and _scripted(each) for each in (target.fget, target.fset, target.fdel))
        return property(get, change, delete, target.__doc__)
    if isinstance(target, MethodType):
        return MethodType(_scripted(target.__func__), target.__self__)
    if isinstance(target, type):
        # Such values are copied, and their methods are compiled with whatever calls them.
        is_value = issubclass(target, tuple | enum.Enum | BaseException)
        return target if is_value or original(target) is not target else script_class(target)
    if hasattr(type(target), "__bindgen_original__"):
        return target
    if isinstance(target, FunctionType) or isinstance(inspect.unwrap(target), FunctionType):
        return script_function(target)
    cause = f"{type(target).__name__} objects cannot be scripted"
    raise BindgenError(Problem(cause, "give a function, a method or a class that is written in Python"))


class Traced:
    """A compiled graph of ops. It is called as the function was, is itself an op, and prints as its graph."""

    __name__: str

    def __init__(self, graph: Callable[..., Any], text: str) -> None:
        from bindgen.compiler.script.compiled import Request
        from bindgen.compiler.script.host.functions import load_functions

        update_wrapper(self, graph)
        self._graph, self._text = graph, text
        self._function = load_functions([Request(self.__name__, graph)])[0]

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        return self._function(*args, **kwargs)

    def __str__(self) -> str:
        return self._text.rstrip()

    def __repr__(self) -> str:
        return f"<traced function {self.__name__}>"

    def __bindgen_original__(self) -> Callable[..., Any]:
        return self._graph

    def save(self, folder: StrPath, *, name: str | None = None) -> Path:
        """Writes a bundle, which `load` runs and `package` packages. `name` is the function's by default."""
        from bindgen.compiler.script.boundary.bundle import bundle_files

        files = bundle_files(bundle_name(name, self.__name__), {self.__name__: self})
        write_output(Path(folder), {"bundle": files})
        return Path(folder)


def trace(function: Callable[..., Any], /, *examples: Any) -> Traced:
    """Runs `function` once on `examples`, and compiles the graph of the ops that it calls."""
    from bindgen.compiler.script.tracing.graph import record

    if not callable(function):
        cause = f"{type(function).__name__} objects cannot be traced"
        raise BindgenError(Problem(cause, "give a function, and then an example of each of its arguments"))
    return Traced(*record(function, examples))
