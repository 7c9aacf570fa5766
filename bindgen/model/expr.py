"""Contract expressions with every name resolved.

An expression's value is a mathematical integer: a pointer is its address and a condition is 0 or 1.
Arithmetic that a backend cannot hold (64 bits is enough) is an error at run time, never a wrapped value.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TypeAlias

from bindgen.model import ctype as c
from bindgen.model.header import Field


@dataclass(frozen=True, slots=True)
class Number:
    """A literal, or the value of the header's `constant`. A float stands only alone, as a fixed argument."""

    value: int | float
    constant: str | None = None


@dataclass(frozen=True, slots=True)
class Raw:
    """The C value called `name` in this scope: a parameter, a sibling field, or one of those below.

    The C value of a struct, or of an array that lies in place, is its address.
    """

    name: str
    ctype: c.CType


# No C name holds a hyphen, so these clash with no parameter.
RESULT = "c-result"  # what the function returned
STATUS = "c-status"  # `Outcome.status`, evaluated once, right after the call
ERRNO = "c-errno"  # errno as the call left it
SELF = "c-self"  # the pointer that is being freed, retained, initialised or disposed of
MESSAGE = "c-message"  # the text of a callback's exception, as zero-terminated UTF-8
# The path of the folder that holds `Library.data`, zero-terminated. It is only ever a whole `Computed.value`.
DATA_FOLDER = "c-data-folder"


@dataclass(frozen=True, slots=True)
class Length:
    """How many elements the caller passed as `name` (code units of a text, without the terminator).

    It is 0 for an absent value.
    """

    name: str


@dataclass(frozen=True, slots=True)
class Dimension:
    """The size along `axis` of the tensor that the caller passed as `name`."""

    name: str
    axis: int


@dataclass(frozen=True, slots=True)
class Load:
    """The scalar or pointer at an address that is never null: an out-parameter after the call."""

    address: Expr
    ctype: c.CType


@dataclass(frozen=True, slots=True)
class Member:
    """A field of the `record` at `base`. It is 0 where `base` is null."""

    base: Expr
    record: str
    field: Field


@dataclass(frozen=True, slots=True)
class HandlePath:
    """The handle passed as `param`, or what that depends on through each handle type of `via` in turn."""

    param: str
    via: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Ancestor:
    """The address of a dependency. It is 0 where that is unknown, as for a handle lent to a callback."""

    path: HandlePath


@dataclass(frozen=True, slots=True)
class Call:
    """A raw call. Each argument converts to its parameter's type as a C cast would."""

    function: str
    arguments: tuple[Expr, ...]
    ctype: c.CType


@dataclass(frozen=True, slots=True)
class Unary:
    """`-`, `~` or `!`."""

    operator: str
    operand: Expr


@dataclass(frozen=True, slots=True)
class Binary:
    """`+ - * / % << >> & | ^`, a comparison, or `&&` and `||`, which short-circuit."""

    operator: str
    left: Expr
    right: Expr


@dataclass(frozen=True, slots=True)
class Conditional:
    condition: Expr
    then: Expr
    otherwise: Expr


Expr: TypeAlias = (
    Number | Raw | Length | Dimension | Load | Member | Ancestor | Call | Unary | Binary | Conditional
)

COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")


def walk(expr: Expr) -> Iterator[Expr]:
    """The expression and everything in it."""
    yield expr
    children: tuple[Expr, ...] = ()
    match expr:
        case Load(child) | Member(child) | Unary(operand=child):
            children = (child,)
        case Call(arguments=arguments):
            children = arguments
        case Binary(_, left, right):
            children = (left, right)
        case Conditional(condition, then, otherwise):
            children = (condition, then, otherwise)
    for child in children:
        yield from walk(child)


def names_in(expr: Expr) -> set[str]:
    """The C values that an expression reads."""
    return {part.name for part in walk(expr) if isinstance(part, Raw)}


def type_of(expr: Expr) -> c.CType | None:
    """The C type of a value that comes straight from C; None for the result of arithmetic."""
    match expr:
        case Raw(ctype=ctype) | Load(ctype=ctype) | Call(ctype=ctype):
            return ctype
        case Member(field=field):
            return field.type
        case Ancestor():
            return c.Pointer(c.Void())
        case Conditional(then=then):
            return type_of(then)
    return None


def joined(operator: str, parts: list[Expr]) -> Expr:
    """`parts`, of which there is at least one, joined by an associative operator as a balanced tree."""
    if len(parts) == 1:
        return parts[0]
    half = (len(parts) + 1) // 2
    return Binary(operator, joined(operator, parts[:half]), joined(operator, parts[half:]))
