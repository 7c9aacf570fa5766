"""Declaring several native functions that share a signature."""

from collections.abc import Callable, Hashable
from types import FunctionType
from typing import Any, AnyStr

from bindgen.compiler.script.library.declare import Function, implements, native


def _copy(template: Callable[..., Any], name: str) -> FunctionType:
    function = FunctionType(template.__code__, template.__globals__, name, template.__defaults__)
    function.__qualname__, function.__annotations__ = name, dict(template.__annotations__)
    return function


def functions(
    module: Hashable, names: str, header: str, prefix: str, *, fails: bool = True
) -> Callable[[Function], Function]:
    """The module's functions of these names that this Python has. In C, each has the prefix."""

    def register(template: Function) -> Function:
        for name in names.split():
            if hasattr(module, name):
                implements(getattr(module, name))(
                    native(header, prefix + name, fails=fails)(_copy(template, name))
                )
        return template

    return register


def _for(cls: type, annotation: Any) -> object:
    if annotation is AnyStr:
        return cls
    return annotation[cls] if getattr(annotation, "__parameters__", ()) else annotation


def text_methods(
    names: str, header: str, *, fails: bool = True, of: tuple[type, ...] = (str, bytes)
) -> Callable[[Function], Function]:
    """Methods of str and bytes, for which `AnyStr` stands. In C, each has the prefix `py_text_`."""

    def register(template: Function) -> Function:
        for cls in of:
            for name in filter(vars(cls).__contains__, names.split()):
                method = _copy(template, name)
                method.__annotations__ = {
                    key: _for(cls, each) for key, each in method.__annotations__.items()
                }
                implements((cls, name))(native(header, f"py_text_{name}", fails=fails)(method))
        return template

    return register
