"""Compiles Python functions, and gives callables that stand for them."""

import inspect
import sys
import threading
from collections import abc
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import update_wrapper
from operator import attrgetter
from types import CodeType, FunctionType, MethodType
from typing import Any, get_origin

from bindgen.compiler.script import types as t
from bindgen.compiler.script.annotations import evaluated, original, type_of_annotation
from bindgen.compiler.script.compiled import Compiled, Request
from bindgen.compiler.script.host.program import TRACERS, Program, binder
from bindgen.compiler.script.library.declare import Unsupported
from bindgen.compiler.script.problems import Undefined
from bindgen.compiler.script.program import compile_script
from bindgen.model.problems import Location

# Compiling one thing may compile another, and no two threads should compile the same.
COMPILING = threading.RLock()

# The class that owns a method, and the types that stand for some annotations.
_Variant = tuple[type | None, tuple[tuple[str, t.Type], ...]]


def load_functions(requests: Sequence[Request], residents: Mapping[type, type] | None = None) -> list[Any]:
    """They share one program, and so its state."""
    program = Program(_compiled(list(requests)), residents)
    functions = []
    for number, request in enumerate(requests):
        source = request.function
        function = program.function(number, source.__qualname__, hints(source))
        update_wrapper(function, source, updated=() if isinstance(source, type) else ("__dict__",))
        functions.append(function)
    return functions


def _compiled(requests: Sequence[Request]) -> Compiled:
    """What is being decorated cannot find its own name yet. That must not hide its other faults."""
    try:
        return compile_script(requests)
    except Undefined as undefined:
        target = requests[0].function
        name, module = target.__qualname__, sys.modules.get(target.__module__)
        others = any(name not in problem.cause for problem in undefined.problems)
        with COMPILING:
            if others and module and name.isidentifier() and not hasattr(module, name):
                setattr(module, name, target)
                try:
                    compile_script(requests)
                finally:
                    delattr(module, name)
        raise


def script_function(function: Callable[..., Any]) -> Any:
    scripted = Scripted(function)
    if scripted.is_method or _calls_a_predecessor(function):
        return scripted
    try:
        return scripted.prepare()
    except Undefined:
        return scripted


def hints(function: Callable[..., Any]) -> dict[str, object]:
    """Its annotations, less any that cannot be evaluated."""
    if isinstance(function, type):
        function = function.__init__  # type: ignore[misc]
    found, scope = {}, getattr(inspect.unwrap(function), "__globals__", {})
    for name, annotation in inspect.get_annotations(function).items():
        with suppress(Unsupported):
            found[name] = evaluated(annotation, scope)
    return found


def location_of(function: Callable[..., Any]) -> Location | None:
    code = getattr(inspect.unwrap(function), "__code__", None)
    return code and Location(code.co_filename, code.co_firstlineno)


def open_arrays(function: Callable[..., Any]) -> dict[str, t.Type]:
    """The parameters whose annotations leave an array's dtype or rank to each call."""
    found = {}
    for name, annotation in hints(function).items() if "numpy" in sys.modules else ():
        with suppress(Unsupported):
            if name != "return" and is_open(type_ := type_of_annotation(annotation)):
                found[name] = type_
    return found


def is_open(type_: t.Type) -> bool:
    return any(isinstance(each, t.Array) and None in (each.dtype, each.rank) for each in t.within(type_))


class Scripted:
    """A function that is compiled as it is used.

    It may use a name that is not defined yet. Or it needs a program for each class of `self`, for each dtype
    and rank of an array, or for an `Iterable` that is an iterator, which it must not read to the end first.
    """

    __wrapped__: Callable[..., Any]
    __qualname__: str

    # This puts no Python frame between the caller and the compiled code.
    __call__ = property(attrgetter("_target"))

    def __init__(self, function: Callable[..., Any]) -> None:
        update_wrapper(self, function)
        self._parameters = list(inspect.signature(function).parameters.values())
        scope = function.__qualname__.rpartition(".")[0]
        first = self._parameters[0] if self._parameters else None
        in_class = bool(scope) and not scope.endswith("<locals>") and isinstance(function, FunctionType)
        self.is_method = bool(
            in_class and first and (first.name == "self" or first.annotation is first.empty)
        )
        self._bind = binder(function.__qualname__, self._parameters)
        self._target: Callable[..., Any] = self._dispatch
        self._variants: dict[_Variant, Any] = {}
        self._open: dict[str, t.Type] | None = None
        self._iterables: dict[str, object] = {}

    def __get__(self, instance: object, owner: type | None = None) -> Any:
        return self if instance is None else MethodType(self, instance)

    def __reduce__(self) -> str:
        return self.__qualname__

    def __repr__(self) -> str:
        return f"<scripted function {self.__qualname__}>"

    def __bindgen_original__(self) -> Callable[..., Any]:
        return self.__wrapped__

    def prepare(self) -> Any:
        """Compiles what it can, and gives the quickest thing to call."""
        opened = open_arrays(self.__wrapped__)
        self._iterables = {
            name: annotation
            for name, annotation in hints(self.__wrapped__).items()
            if (get_origin(annotation) or annotation) is abc.Iterable and name != "return"
        }
        if not (opened or self.is_method):
            usual = self._variant((None, ()))
            self._target = self._dispatch if self._iterables else usual
        self._open = opened
        return self if self._target == self._dispatch else self._target

    def _dispatch(self, /, *args: Any, **kwargs: Any) -> Any:
        if TRACERS:
            return TRACERS[0](self, *args, **kwargs)
        return self.__bindgen_run__(*args, **kwargs)

    def __bindgen_run__(self, /, *args: Any, **kwargs: Any) -> Any:
        function, args = self.__bindgen_choose__(args, kwargs)
        return function.__bindgen_run__(*args, **kwargs)

    def __bindgen_choose__(
        self, args: tuple[Any, ...], kwargs: Mapping[str, Any]
    ) -> tuple[Any, tuple[Any, ...]]:
        """The compiled function for this call, and its positional arguments."""
        if self._open is None:
            self.prepare()
        types: dict[str, t.Type] = {}
        for parameter, value in zip(self._parameters, self._bind(*args, **kwargs), strict=True):
            name = parameter.name
            if self._open and name in self._open:
                variadic = parameter.kind is parameter.VAR_POSITIONAL
                declared = t.List(self._open[name], tuple) if variadic else self._open[name]
                types[name] = self._closed(name, declared, value)
            elif name in self._iterables and isinstance(value, abc.Iterator):
                types[name] = t.Iterator(t.parts(type_of_annotation(self._iterables[name]))[0])
        owner = None
        if self.is_method and args:
            owner = args[0] if isinstance(args[0], type) else original(type(args[0]))
        function = self._variant((owner, tuple(types.items())), of_class=bool(args) and owner is args[0])
        return function, args[1:] if args and owner is args[0] and owner else args

    def _variant(self, variant: _Variant, *, of_class: bool = False) -> Any:
        if variant not in self._variants:
            with COMPILING:
                if variant not in self._variants:
                    (owner, types), function = variant, self.__wrapped__
                    if of_class and owner:
                        function, owner = MethodType(function, original(owner)), None
                    request = Request(self.__qualname__, function, owner, dict(types))
                    self._variants[variant] = load_functions([request])[0]
        return self._variants[variant]

    def _closed(self, name: str, type_: t.Type, value: Any) -> t.Type:
        match type_:
            case _ if not is_open(type_):
                return type_
            case t.Array(dtype, rank) if isinstance(value, sys.modules["numpy"].ndarray):
                return t.Array(dtype or value.dtype.name, value.ndim if rank is None else rank)
            case t.Array(dtype, rank) if value is ...:
                return t.Array(dtype or "float64", 1 if rank is None else rank)
            case t.Union(members):
                fitting = [each for each in members if isinstance(value, t.python_class(each))]
                others = [each for each in members if not is_open(each)]
                return self._closed(name, (fitting or others or members)[0], value)
            case t.Tuple(items) if isinstance(value, tuple) and len(value) == len(items):
                return t.Tuple(tuple(self._closed(name, *pair) for pair in zip(items, value, strict=True)))
            case t.List() | t.Dict() if isinstance(value, list | tuple | dict):
                # The first stands for all, and `...` for the items of an empty one.
                first = next(iter(value.values() if isinstance(value, dict) else value), ...)
                *key, item = t.parts(type_)
                return t.with_parts(type_, [*key, self._closed(name, item, first)])
            case _ if value is ... or isinstance(type_, t.Iterator):
                return t.with_parts(type_, [self._closed(name, part, ...) for part in t.parts(type_)])
        raise TypeError(
            f"{self.__qualname__}() argument '{name}' must be {type_}, not {type(value).__name__}"
        )


def _calls_a_predecessor(function: Callable[..., Any]) -> bool:
    """Whether it uses its own name, which still means what it is about to replace."""

    def uses(code: CodeType) -> bool:
        return name in code.co_names or any(
            uses(each) for each in code.co_consts if isinstance(each, CodeType)
        )

    name = function.__name__
    known = getattr(function, "__globals__", {}).get(name, function)
    return original(known) is not function and uses(function.__code__)
