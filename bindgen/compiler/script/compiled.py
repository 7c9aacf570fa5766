"""What the compiler is asked for, and what it gives."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from inspect import Parameter
from typing import Any

from bindgen.compiler.script.types import Type
from bindgen.model.problems import Location


@dataclass(frozen=True)
class Request:
    """A function to call from outside.

    With an `owner`, it is a method, or a property's getter or setter, and an instance is its first argument.
    A class stands for its constructor. `types` replaces annotations, by the parameter's name.
    """

    name: str
    function: Callable[..., Any]
    owner: type | None = None
    types: Mapping[str, Type] = field(default_factory=dict)


@dataclass(frozen=True)
class Entry:
    """A `py_entry`. It takes every parameter: `*args` as a tuple, `**kwargs` as a dict, and no defaults."""

    name: str
    parameters: tuple[tuple[Parameter, Type], ...]
    result: Type
    doc: str
    location: Location


@dataclass(frozen=True)
class Field:
    name: str
    type: Type
    slot: int


@dataclass(frozen=True)
class Constant:
    """A live object that the code refers to. Its slot in the globals is its place among them."""

    name: str
    type: Type
    value: object


@dataclass(frozen=True)
class Compiled:
    """`source` defines `const py_program py_main`, and nothing else that is not static.

    `types` are those of `py_main.types`. They include every type of the entries, constants and `fields`,
    and every exception class. `headers` are the runtime's that the source includes; each may have a C file of
    its name. `ops` are the models and C functions that it calls. `files` are the Python files that were read.
    """

    source: str
    headers: tuple[str, ...]
    entries: tuple[Entry, ...]
    types: tuple[Type, ...]
    fields: Mapping[type, tuple[Field, ...]]
    constants: tuple[Constant, ...]
    ops: tuple[object, ...]
    files: tuple[str, ...]
