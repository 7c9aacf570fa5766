"""A scripted class: a subclass whose instances live in compiled code, and whose members call it."""

import inspect
import sys
from collections.abc import Callable, Iterator
from functools import cache, cached_property, wraps
from types import FunctionType
from typing import Any

from bindgen.compiler.script.annotations import is_foreign, original
from bindgen.compiler.script.compiled import Request
from bindgen.compiler.script.host.functions import (
    COMPILING,
    Scripted,
    load_functions,
    location_of,
    open_arrays,
)
from bindgen.compiler.script.host.program import TRACERS, scripted_class
from bindgen.compiler.script.library.declare import Unsupported
from bindgen.compiler.script.live import attributes_of
from bindgen.compiler.script.problems import Undefined
from bindgen.model.problems import BindgenError, Problem

_HANDLE = "__bindgen_handle__"
# These make, save and end objects, which is Python's business.
_PYTHONS = """__init__ __post_init__ __new__ __del__ __init_subclass__ __class_getitem__ __getstate__
__setstate__ __reduce__ __reduce_ex__ __copy__ __deepcopy__ __enter__ __exit__ __setattr__ __delattr__"""
_OPERATORS = "add sub mul matmul truediv floordiv mod pow and or xor lshift rshift"
_BINARY = {f"__{side}{name}__" for name in _OPERATORS.split() for side in ("", "r", "i")} | {
    f"__{name}__" for name in ("eq", "ne", "lt", "le", "gt", "ge")
}


def script_class(cls: type) -> type:
    with COMPILING:
        if known := scripted_class(cls):
            return known  # type: ignore[no-any-return]
        home = _Home(cls)
        # Its name may still mean a class that it is about to replace.
        if original(getattr(sys.modules.get(cls.__module__), cls.__qualname__, cls)) is cls:
            try:
                home.is_ready()
            except BindgenError:
                home.scripted.__bindgen_home__ = None  # type: ignore[attr-defined]
                raise
        return home.scripted


class _Deferred:
    """Stands for a member until the class is compiled."""

    def __init__(self, home: "_Home", name: str) -> None:
        self._home, self._name = home, name

    def __get__(self, instance: object, owner: type) -> Any:
        self._home.compile()
        if vars(owner).get(self._name) is self:  # It is the compiler that asks.
            return getattr(self._home.cls, self._name)
        return getattr(owner if instance is None else instance, self._name)


class _Home:
    """The program in which the instances of one class live."""

    def __init__(self, cls: type) -> None:
        self.cls, self.fields = cls, list[str]()
        self._constructor: Any = None
        self._compiling = False
        self._members = dict(_members(cls))
        namespace = {
            **{name: _Deferred(self, name) for name in self._members},
            **{name: getattr(cls, name) for name in ("__module__", "__qualname__", "__doc__")},
            **_protocols(self),
            "__slots__": (_HANDLE,) if cls.__weakrefoffset__ else (_HANDLE, "__weakref__"),
            "__wrapped__": cls,
            "__bindgen_class__": cls,
            "__bindgen_home__": self,
        }
        namespace.setdefault("__hash__", cls.__hash__)
        self.scripted: type = type.__new__(_metaclass(type(cls)), cls.__name__, (cls,), namespace)

    def is_ready(self) -> bool:
        try:
            self.compile()
        except Undefined:
            return False
        return True

    def construct(self, /, *args: Any, **kwargs: Any) -> Any:
        if self._constructor is None:
            self.compile()
        return self._constructor(*args, **kwargs)

    def compile(self) -> None:
        with COMPILING:
            if self._constructor is not None or self._compiling:
                return
            self._compiling = True
            try:
                self._install()
            finally:
                self._compiling = False

    def _install(self) -> None:
        if open_arrays(self.cls):
            cause = f"the constructor of {self.cls.__name__} takes an array of any dtype or rank"
            fix = "say which, as in `np.ndarray[tuple[int, int], np.dtype[np.float32]]`"
            raise BindgenError(Problem(cause, fix, location_of(self.cls.__init__)))  # type: ignore[misc]
        requests = [Request(self.cls.__qualname__, self.cls)]

        def request(function: Any, owner: type | None = self.cls) -> Callable[[], Any]:
            if function is None or open_arrays(function := original(function)):
                return lambda: function and Scripted(function)
            number = len(requests)
            requests.append(Request(function.__qualname__, function, owner))
            return lambda: functions[number]

        def member(name: str, value: Any) -> Callable[[], Any]:
            if isinstance(value, property):
                parts = [request(each) for each in (value.fget, value.fset, value.fdel)]
                return lambda: property(parts[0](), parts[1](), parts[2](), value.__doc__)
            if isinstance(value, staticmethod | classmethod):
                static = request(getattr(self.cls, name), None)
                return lambda: staticmethod(static())
            method = request(value)
            return lambda: _yielding(method()) if name in _BINARY else method()

        members = {name: member(name, value) for name, value in self._members.items()}
        functions = load_functions(requests, {self.cls: self.scripted})
        program = functions[0].__bindgen_program__
        self.fields = [field.name for field in program.compiled.fields.get(self.cls, ())]
        for name, make in members.items():
            setattr(self.scripted, name, make())
        for name in self.fields:
            setattr(self.scripted, name, _attribute(program.native, self.cls, name))
        self._constructor = functions[0]

    def attributes(self, instance: Any) -> dict[str, Any]:
        """The fields that have values, and any attributes that only Python has set."""
        found = {}
        for name in self.fields:
            try:
                found[name] = getattr(instance, name)
            except AttributeError:
                continue
        return found | getattr(super(self.scripted, instance), "__dict__", {})

    def plain(self, instance: Any) -> Any:
        """An instance of the original class with the same attributes."""
        return _filled(object.__new__(self.cls), self.attributes(instance))


def _members(cls: type) -> Iterator[tuple[str, Any]]:
    """Those to call from outside. A private one is compiled with its callers, and is Python's otherwise."""
    found = {name: value for base in reversed(cls.__mro__) for name, value in vars(base).items()}
    for name, value in found.items():
        function = original(value.fget if isinstance(value, property) else getattr(value, "__func__", value))
        if not isinstance(function, FunctionType) or is_foreign(function) or name in _PYTHONS.split():
            continue
        generated = inspect.unwrap(function).__code__.co_filename == "<string>"
        if not generated and (not name.startswith("_") or name.endswith("__")):
            yield name, value


def _attribute(native: Any, cls: type, name: str) -> property:
    """Until it is assigned, the class may have a value for it, or a `cached_property`."""
    default: Any = inspect.getattr_static(cls, name, native)

    def get(instance: object) -> Any:
        try:
            value = native.get(name, instance)
        except AttributeError:
            if isinstance(default, cached_property):
                native.set(name, instance, default.func(instance))
                return get(instance)
            if default is native or hasattr(default, "__get__"):
                raise
            value = default
        return TRACERS[0].read(instance, name, value) if TRACERS else value

    def change(instance: object, *value: object) -> None:
        if TRACERS:
            TRACERS[0].write(instance, name)
        native.set(name, instance, *value)

    return property(get, change, change)


def _yielding(method: Any) -> Callable[[Any, Any], Any]:
    """An operator leaves an operand that it cannot take to that operand's own method."""

    @wraps(method)
    def operator(self: object, other: object) -> Any:
        try:
            return method(self, other)
        except TypeError as error:
            if str(error).startswith(f"{method.__qualname__}() argument "):
                return NotImplemented
            raise

    return operator


def _filled(instance: Any, attributes: dict[str, Any]) -> Any:
    for name, value in attributes.items():
        object.__setattr__(instance, name, value)
    return instance


def restored(cls: type) -> Any:
    """An empty instance, for pickle and copy. Pickles name this function."""
    scripted = script_class(original(cls))
    vars(scripted)["__bindgen_home__"].compile()
    return object.__new__(scripted)


def _protocols(home: _Home) -> dict[str, Any]:
    cls: Any = home.cls

    def new(_: type, /, *args: Any, **kwargs: Any) -> Any:
        return home.construct(*args, **kwargs)

    @wraps(cls.__init__)
    def init(self: Any, /, *args: Any, **kwargs: Any) -> None:
        """`new` has run the compiled one."""

    def reduce(self: Any, protocol: int) -> tuple[Any, ...]:
        named = getattr(sys.modules.get(cls.__module__), cls.__qualname__, None)
        state = home.plain(self).__getstate__() if hasattr(cls, "__setstate__") else home.attributes(self)
        return restored, (home.scripted if named is home.scripted else cls,), state

    def set_state(self: Any, state: Any) -> None:
        if hasattr(cls, "__setstate__"):
            cls.__setstate__(plain := object.__new__(cls), state)
            state = attributes_of(plain)
        _filled(self, state)

    def plain(self: Any) -> Any:
        try:
            return home.plain(self)
        except TypeError as error:
            cause = f"an instance of the scripted class {cls.__name__} cannot be copied: {error}"
            raise Unsupported(cause, "keep only data in its attributes, and make that a method") from None

    made = {
        "__new__": new,
        "__init__": init,
        "__bindgen_original__": plain,
        "__dict__": property(home.attributes),
    }
    own = (cls.__reduce__, cls.__reduce_ex__) != (object.__reduce__, object.__reduce_ex__)
    return made | {"__setstate__": set_state} | ({} if own else {"__reduce_ex__": reduce})


@cache
def _metaclass(base: Any) -> type:
    class Meta(base):  # type: ignore[misc]
        def __new__(cls, name: str, bases: tuple[type, ...], namespace: dict[str, Any], **more: Any) -> Any:
            """A subclass is an ordinary one of the original, and may be scripted in its turn."""
            return base(name, tuple(map(original, bases)), namespace, **more)

        def __instancecheck__(cls, instance: object) -> bool:
            return cls.__bindgen_class__ in type(instance).__mro__

        def __subclasscheck__(cls, subclass: type) -> bool:
            return cls.__bindgen_class__ in subclass.__mro__

    return Meta
