"""The functions and classes that the user named, as requests to the compiler."""

import inspect
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from types import FunctionType, MethodType
from typing import Any

from bindgen.compiler.script.boundary import adapters
from bindgen.compiler.script.compiled import Request
from bindgen.compiler.script.live import stand_in
from bindgen.model.problems import BindgenError, Problem

OWN_INSTANCE = -2


class Requests(list[Request]):
    """Each is numbered as its entry will be."""

    def __init__(self) -> None:
        super().__init__()
        self._numbers: dict[object, int] = {}

    def add(self, function: Callable[..., Any], owner: type | None = None) -> int:
        if (function, owner) not in self._numbers:
            self._numbers[function, owner] = len(self)
            self.append(Request(function.__name__, function, owner))
        return self._numbers[function, owner]

    def supply(self, key: object, value: object) -> int:
        """An entry that takes nothing and gives `value`, which `key` stands for."""
        if key not in self._numbers:
            self._numbers[key] = self.add(adapters.supplier(value))
        return self._numbers[key]


@dataclass(frozen=True)
class Member:
    """`receiver` is the entry that gives its first argument, or `OWN_INSTANCE`."""

    name: str
    entry: int
    doc: str
    receiver: int | None = None
    is_property: bool = False


@dataclass
class Export:
    """What becomes one handle: a class, or all the functions and instances."""

    name: str
    doc: str
    constructor: Member | None = None
    members: list[Member] = field(default_factory=list)


def docstring(value: object) -> str:
    """Its own, and not one that a dataclass or named tuple made up."""
    text = getattr(value, "__doc__", None)
    if not isinstance(text, str) or (isinstance(value, type) and text.startswith(f"{value.__name__}(")):
        return ""
    return "" if text == "An enumeration." else inspect.cleandoc(text)


def exports(named: Mapping[str, object], requests: Requests) -> list[Export]:
    pipeline, classes = Export("Pipeline", "Compiled Python, with its state and its models."), []
    for name, given in named.items():
        value = stand_in(given)
        if isinstance(value, type):
            constructor = Member("new", requests.add(value), docstring(vars(value).get("__init__")))
            members = _members(name, value, OWN_INSTANCE, requests)
            classes.append(Export(name, docstring(value), constructor, members))
        elif _is_function(value):
            pipeline.members.append(Member(name, requests.add(value), docstring(value)))
        elif isinstance(value, MethodType):
            pipeline.members.append(_bound(name, value, requests))
        else:
            pipeline.members += _members(
                name, type(value), requests.supply(("self", id(value)), value), requests
            )
            pipeline.doc = (
                docstring(type(value)) if len(named) == 1 and docstring(type(value)) else pipeline.doc
            )
    names = [member.name for member in pipeline.members]
    if twice := next((name for name in names if names.count(name) > 1), None):
        fix = "name their classes instead, or call one from a function of another name"
        raise BindgenError(Problem(f"two of the entries have a method `{twice}`", fix))
    return [pipeline] * bool(pipeline.members) + classes


def _is_function(value: object) -> bool:
    """A cached one counts."""
    return isinstance(value, FunctionType) or isinstance(
        getattr(value, "__dict__", {}).get("__wrapped__"), FunctionType
    )


def _bound(name: str, method: MethodType, requests: Requests) -> Member:
    owner = stand_in(method.__self__)
    if isinstance(owner, type):
        return Member(name, requests.add(method), docstring(method))
    entry = requests.add(method.__func__, type(owner))
    return Member(name, entry, docstring(method), requests.supply(("self", id(owner)), owner))


def _members(name: str, cls: type, receiver: int, requests: Requests) -> list[Member]:
    if not (members := list(_public(cls, receiver, requests))):
        fix = "name a function, or a class or instance that has methods written in Python"
        raise BindgenError(Problem(f"`{name}` is no function, and {cls.__name__} has no public methods", fix))
    return members


def _public(cls: type, receiver: int, requests: Requests) -> Iterator[Member]:
    found = {name: value for base in reversed(cls.__mro__) for name, value in vars(base).items()}
    for own, value in found.items():
        name = "call" if own == "__call__" and "call" not in found else own
        if name.startswith("_"):
            continue
        if isinstance(value, staticmethod | classmethod):
            yield Member(name, requests.add(getattr(cls, own)), docstring(value.__func__))
        elif isinstance(value, property) and value.fget:
            yield Member(name, requests.add(value.fget, cls), docstring(value), receiver, is_property=True)
        elif _is_function(function := stand_in(value)):
            yield Member(name, requests.add(function, cls), docstring(function), receiver)
