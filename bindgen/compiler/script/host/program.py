"""A compiled program, loaded into this Python."""

import os
import sys
from collections import defaultdict
from collections.abc import Callable, Mapping
from functools import partial
from importlib import import_module
from importlib.machinery import ExtensionFileLoader, ModuleSpec
from importlib.util import module_from_spec
from inspect import Parameter, Signature
from typing import Any, Protocol, get_args, get_origin
from weakref import WeakSet

from bindgen.compiler.script import types as t
from bindgen.compiler.script.boundary.ops import packed_ops
from bindgen.compiler.script.compiled import Compiled
from bindgen.compiler.script.host.build import LIBRARY, build
from bindgen.compiler.script.host.errors import make_error
from bindgen.compiler.script.host.stand_ins import factory_of, reviver, stand_ins
from bindgen.compiler.script.live import is_op
from bindgen.compiler.script.state import encode
from bindgen.model.problems import BindgenError, Problem


class Tracer(Protocol):
    def __call__(self, op: Any, /, *args: Any, **kwargs: Any) -> Any: ...

    def read(self, instance: object, name: str, value: object) -> object: ...

    def write(self, instance: object, name: str) -> None: ...


# While this is not empty, its first item takes each call of an op, and sees each use of an attribute.
TRACERS: list[Tracer] = []
# Every program's native side, so that a leak check can free them.
LOADED: "WeakSet[Program]" = WeakSet()

MOST_THREADS = 256

_BY_POSITION = (Parameter.POSITIONAL_ONLY, Parameter.POSITIONAL_OR_KEYWORD)
_VARIADIC = (Parameter.VAR_POSITIONAL, Parameter.VAR_KEYWORD)


class Program:
    """`residents` gives the scripted class of each class whose instances live in this program."""

    def __init__(self, compiled: Compiled, residents: Mapping[type, type] | None = None) -> None:
        self.compiled = compiled
        state = encode(compiled)
        folder = build(compiled, list(packed_ops(compiled, "host")))
        loader = ExtensionFileLoader("program", str(folder / LIBRARY))
        try:
            self._module = module_from_spec(ModuleSpec("program", loader, origin=loader.path))
        except ImportError as error:
            fix = f"give each op every source and library that it calls, or else delete {folder}"
            raise BindgenError(Problem(f"the compiled code cannot be loaded: {error}", fix)) from None
        loader.exec_module(self._module)

        described = tuple(_describe(type_, residents or {}) for type_ in compiled.types)
        places = list(enumerate(compiled.types))
        classes = {
            cls: place
            for place, type_ in places
            if isinstance(type_, t.Instance)
            or (isinstance(type_, t.Opaque) and not hasattr(type_.python, "__bindgen_op__"))
            for cls in (type_.python, scripted_class(type_.python) or type_.python)
        }
        functions = {type_.python: place for place, type_ in places if isinstance(type_, t.Function)}
        ops = {slot: each.value for slot, each in enumerate(compiled.constants) if is_op(each.value)}
        helpers = partial(make_error, compiled.files), partial(stand_ins, classes), TRACERS
        threads = min(len(os.sched_getaffinity(0)), MOST_THREADS)
        self.native = self._module.Program(
            described, classes, functions, *helpers, state, ops, bytes(folder), threads
        )
        LOADED.add(self)

    def function(self, number: int, name: str, hints: Mapping[str, object]) -> Any:
        """The entry of that number. `hints` are its parameters' annotations."""
        parameters = [parameter for parameter, _ in self.compiled.entries[number].parameters]
        names = tuple(sys.intern(parameter.name) for parameter in parameters)
        variadic = any(parameter.kind in _VARIADIC for parameter in parameters)
        function = self._module.Function(
            self.native,
            number,
            names,
            {each.name: each.default for each in parameters if each.default is not each.empty},
            bytes(_is_abstract(hints.get(each)) for each in names),
            f"{name}() argument",
            binder(name, parameters),
            sum(parameter.kind is Parameter.POSITIONAL_ONLY for parameter in parameters),
            -1 if variadic else sum(parameter.kind in _BY_POSITION for parameter in parameters),
        )
        function.__bindgen_program__, function.__bindgen_entry__ = self, self.compiled.entries[number]
        return function


def binder(name: str, parameters: list[Parameter]) -> Callable[..., tuple[Any, ...]]:
    """A function of these parameters that returns their values, so that Python refuses a wrong call."""
    bare = [each.replace(annotation=each.empty, default=each.empty) for each in parameters]
    namespace: dict[str, Any] = {}
    exec(f"def bind{Signature(bare)}: return ({''.join(f'{each.name}, ' for each in bare)})", namespace)
    bind: Callable[..., tuple[Any, ...]] = namespace["bind"]
    given = [each for each in parameters if each.default is not each.empty]
    bind.__defaults__ = tuple(each.default for each in given if each.kind in _BY_POSITION)
    bind.__kwdefaults__ = {each.name: each.default for each in given if each.kind not in _BY_POSITION}
    bind.__qualname__ = name
    return bind


def _is_abstract(annotation: object) -> bool:
    origin = get_origin(annotation) or annotation
    abstract = isinstance(origin, type) and origin.__module__ == "collections.abc"
    return abstract or any(map(_is_abstract, get_args(annotation)))


def scripted_class(cls: type) -> Any:
    """The class that `script` made of this one, or None."""
    subclasses: list[type] = type.__subclasses__(cls)
    return next((each for each in subclasses if vars(each).get("__bindgen_home__")), None)


def _shown_as(cls: type) -> type:
    """Instances that any program makes of a scripted class are the scripted class's."""
    scripted: type | None = scripted_class(cls)
    return scripted if scripted and vars(scripted)["__bindgen_home__"].is_ready() else cls


def _describe(type_: t.Type, residents: Mapping[type, type]) -> tuple[str, object, object, bool, bool]:
    """The start of a `shape` of `native/bridge.h`, and whether it is or holds a function."""
    text = str(type_)
    match type_:
        case t.Instance(python) if python in residents:
            return text, residents[python], None, True, False
        case t.Instance(python):
            return text, _shown_as(python), reviver(python), False, False
        case t.Dict(python=python, factory=factory) if python is defaultdict:
            return text, python, partial(defaultdict, factory_of(factory)), False, isinstance(factory, t.Type)
        case t.List(python=python) | t.Dict(python=python):
            return text, None if python in (list, tuple, dict) else python, None, False, False
        case t.Scalar(dtype):
            return text, import_module("numpy").dtype(dtype).type, None, False, False
        case t.Simple() | t.Set() | t.Tuple() | t.Union() | t.Iterator() | t.Opaque() | t.Array():
            return text, None, None, False, False
    return text, type_.python if isinstance(type_, t.Function) else None, None, False, True
