"""C types for one target. Every size and alignment is in bytes and comes from clang."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal, TypeAlias


@dataclass(frozen=True, slots=True)
class Void:
    pass


@dataclass(frozen=True, slots=True)
class Bool:
    """`_Bool`."""

    size: int = 1


@dataclass(frozen=True, slots=True)
class Int:
    """An integer type. `name` is its one C spelling: `char`, `unsigned long`, `__int128`.

    Where the targets of a package differ on this parameter, field or constant, `forms` is what it is on each.
    """

    name: str
    size: int
    signed: bool
    forms: tuple[Int, ...] = field(default=(), compare=False, repr=False)


@dataclass(frozen=True, slots=True)
class Float:
    """`float`, `double`, `long double`, `_Float16` or `__float128`."""

    name: str
    size: int
    align: int


@dataclass(frozen=True, slots=True)
class Complex:
    part: Float


@dataclass(frozen=True, slots=True)
class Pointer:
    """`const` describes the pointee. `nullable` is None unless an annotation says which."""

    pointee: CType
    const: bool = False
    nullable: bool | None = None


@dataclass(frozen=True, slots=True)
class Array:
    """`count` is None for a flexible or incomplete array."""

    element: CType
    count: int | None


@dataclass(frozen=True, slots=True)
class RecordType:
    """A struct or union: `Header.records[name]`."""

    name: str


@dataclass(frozen=True, slots=True)
class EnumType:
    """An enum, `Header.enums[name]`, and the integer that holds it."""

    name: str
    integer: Int


@dataclass(frozen=True, slots=True)
class Alias:
    """A use of a typedef, one link of its chain. `align` is set where the typedef changes it."""

    name: str
    target: CType
    align: int | None = None


@dataclass(frozen=True, slots=True)
class Param:
    """A parameter after C's adjustments: one declared as an array or function is a pointer.

    `name` is empty where the header gives none. `count` is the bound of one declared as `T x[count]`.
    """

    name: str
    type: CType
    count: int | None = None


@dataclass(frozen=True, slots=True)
class FunctionType:
    """`convention` is "c" unless an attribute names one that differs on this target."""

    result: CType
    params: tuple[Param, ...]
    variadic: bool = False
    convention: str = "c"


@dataclass(frozen=True, slots=True)
class Exotic:
    """A type that no bound language has, which keeps its room in a struct. `spelling` is valid C."""

    kind: Literal["vector", "atomic", "va_list", "other"]
    spelling: str
    size: int
    align: int


CType: TypeAlias = (
    Void
    | Bool
    | Int
    | Float
    | Complex
    | Pointer
    | Array
    | RecordType
    | EnumType
    | Alias
    | FunctionType
    | Exotic
)


def resolved(ctype: CType) -> CType:
    """The type with its outer typedefs removed."""
    while isinstance(ctype, Alias):
        ctype = ctype.target
    return ctype


def alias_names(ctype: CType) -> list[str]:
    """The typedef names that `resolved` removes, outermost first."""
    names = []
    while isinstance(ctype, Alias):
        names.append(ctype.name)
        ctype = ctype.target
    return names


def integer_of(ctype: CType) -> Int | None:
    """The integer type of an integer or enum."""
    ctype = resolved(ctype)
    if isinstance(ctype, EnumType):
        return ctype.integer
    return ctype if isinstance(ctype, Int) else None


def callee_of(ctype: CType) -> FunctionType | None:
    """The signature behind a function pointer."""
    ctype = resolved(ctype)
    pointee = resolved(ctype.pointee) if isinstance(ctype, Pointer) else None
    return pointee if isinstance(pointee, FunctionType) else None
