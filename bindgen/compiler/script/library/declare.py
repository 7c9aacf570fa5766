"""How the library says what it provides.

Its functions are written in the subset, and compiled with the code that calls them. They are specialised for
the actual types wherever an annotation is abstract or a type variable, and `isinstance` and `is None` on a
known type are decided at compile time.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any, TypeVar

from bindgen.compiler.script.types import Opaque

Function = TypeVar("Function", bound=Callable[..., Any])
Class = TypeVar("Class", bound=type)


@dataclass(frozen=True)
class Native:
    symbol: str
    header: str
    fails: bool


IMPLEMENTATIONS: dict[Hashable, list[Callable[..., Any]]] = defaultdict(list)
NATIVES: dict[Callable[..., Any], Native] = {}
CLASSES: dict[type, type] = {}
OPAQUES: dict[type, Opaque] = {}
SNAPSHOTS: dict[type, Callable[[Any], object]] = {}
FOLDS: dict[Hashable, Callable[..., object]] = {}


def implements(*originals: Hashable) -> Callable[[Function], Function]:
    """It stands for these: a function such as `math.sqrt` or `int`, or a method such as `(str, "split")`.

    Of several, the first whose signature admits the arguments is called. An attribute is `(cls, ".name")`.
    """

    def register(function: Function) -> Function:
        for original in originals:
            IMPLEMENTATIONS[original].append(function)
        return function

    return register


def native(header: str, symbol: str, *, fails: bool = True) -> Callable[[Function], Function]:
    """The runtime defines it, so its body is `raise NotImplementedError`.

    C takes the context first if it `fails`, and then each argument converted to its annotation: a `py_value`
    for `object`, and otherwise as that type is held. `*args` is a tuple[Any, ...], and `**kwargs` a
    dict[str, Any]. A result annotated `Any` is a reference, and one annotated `None` is void.
    """

    def register(function: Function) -> Function:
        NATIVES[function] = Native(symbol, header, fails)
        return function

    return register


def stands_for(*originals: type) -> Callable[[Class], Class]:
    """Annotations and `isinstance` mean this class when they name one of those."""

    def register(cls: Class) -> Class:
        CLASSES.update(dict.fromkeys(originals, cls))
        return cls

    return register


def opaque(header: str, descriptor: str) -> Callable[[Class], Class]:
    """Its instances are the runtime's, with no attributes. Live ones are saved as `bytes(instance)`."""

    def register(cls: Class) -> Class:
        OPAQUES[cls] = Opaque(cls, descriptor, header)
        return cls

    return register


def snapshot(*originals: type) -> Callable[[Function], Function]:
    """It makes what stands for a live object of exactly one of these classes."""

    def register(function: Function) -> Function:
        SNAPSHOTS.update(dict.fromkeys(originals, function))
        return function

    return register


def folds(*originals: Hashable) -> Callable[[Function], Function]:
    """It runs at compile time, with `UNKNOWN` for each argument that is not a constant.

    It gives a `Call` to make instead, or None. It may raise `Unsupported`.
    """

    def register(function: Function) -> Function:
        FOLDS.update(dict.fromkeys(originals, function))
        return function

    return register


UNKNOWN = object()


@dataclass(frozen=True)
class Given:
    """In a `Call`, the original call's argument of this position or keyword."""

    which: int | str


class Call:
    """Arguments other than `Given` become constants."""

    def __init__(self, function: Callable[..., Any], /, *arguments: object, **keywords: object) -> None:
        self.function, self.arguments, self.keywords = function, arguments, keywords


class Unsupported(Exception):
    """What is outside the subset, and a way round it. The compiler adds the place."""

    def __init__(self, cause: str, fix: str) -> None:
        super().__init__(cause)
        self.cause, self.fix = cause, fix
