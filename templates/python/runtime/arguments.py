"""The looser forms that an argument may take: a number for a handle or a list, and a name for a member."""

import numbers
from collections.abc import Callable, Sequence
from enum import Enum
from typing import Any, TypeVar

from .handles import Handle
from .manager import innermost, unscoped

E = TypeVar("E", bound=Enum)
H = TypeVar("H", bound=Handle)

_EXACT: dict[type, str] = {bool: "bool", int: "int", float: "float", complex: "complex"}
_ABSTRACT = {numbers.Integral: int, numbers.Real: float, numbers.Complex: complex}
_WIDER = {"bool": "int", "uint": "int", "int": "float", "float": "complex"}


def is_number(value: object) -> bool:
    return value.__class__ in _EXACT or isinstance(value, numbers.Complex)


def makers(**functions: Callable[..., Any]) -> dict[str, Callable[..., Any]]:
    """The functions that make a handle, by the kind of number that each takes."""
    return functions


def operand(kind: type[H], value: Any, name: str = "an operand") -> H:
    """The handle, or for a number a new one that has no manager."""
    wanted = _EXACT.get(value.__class__)
    if wanted is None:
        if isinstance(value, kind):
            return value
        for abstract, exact in _ABSTRACT.items():
            if isinstance(value, abstract):
                return operand(kind, exact(value), name)
        raise TypeError(f"{name} must be a {kind.__name__} or a number, not {type(value).__name__}")
    if wanted == "int" and value >= 1 << 63:
        wanted = "uint"
    while wanted not in kind._makers:
        if (wanted := _WIDER.get(wanted)) is None:
            raise TypeError(f"{name} is a {type(value).__name__}, which a {kind.__name__} cannot hold")
    parts = (value.real, value.imag) if wanted == "complex" else (value,)
    make = kind._makers[wanted]
    made: H = make(*parts) if innermost() is None else unscoped(make, *parts)
    return made


def choice(kind: type[E], value: Any) -> E:
    """The value, or the member that it names in lower case."""
    if value.__class__ is not str:
        member: E = value
    elif value.upper() in kind.__members__ and value == value.lower():
        member = kind[value.upper()]
    else:
        names = ", ".join(repr(each.lower()) for each in kind.__members__)
        raise ValueError(f"{value!r} is not a {kind.__name__}; use one of {names}")
    return member


def many(value: Any) -> Any:
    """The numbers, of which there may be just one."""
    if value is None or value.__class__ is tuple:
        return value
    return (value,) if is_number(value) or getattr(value, "ndim", None) == 0 else value


def gathered(values: tuple[Any, ...]) -> Any:
    """Items that were given one by one, or as one sequence."""
    if len(values) != 1 or isinstance(only := values[0], Handle):
        return values
    return only if only is None or isinstance(only, Sequence) or getattr(only, "ndim", 0) > 0 else values
