"""The static types of compiled Python."""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum
from importlib import import_module
from types import FunctionType, GeneratorType, NoneType
from typing import cast


class Held(Enum):
    """How C holds a value: its type, and its member of `py_slot`."""

    BOOL = "bool", "i"
    INT = "int64_t", "i"
    FLOAT = "double", "f"
    REF = "py_ref", "o"

    def __init__(self, c: str, member: str) -> None:
        self.c, self.member = c, member


@dataclass(frozen=True)
class Type:
    @property
    def held(self) -> Held:
        return Held.REF


@dataclass(frozen=True)
class Simple(Type):
    name: str
    literal: bool = field(default=False, compare=False)

    @property
    def held(self) -> Held:
        return _NUMBERS.get(self.name, Held.REF)

    def __str__(self) -> str:
        return self.name


_NUMBERS = {"bool": Held.BOOL, "int": Held.INT, "float": Held.FLOAT}
BOOL, INT, FLOAT, STR, BYTES = map(Simple, ("bool", "int", "float", "str", "bytes"))
# An int that is written out, such as the 0 that a total starts from. It alone gives way to a float.
LITERAL = Simple("int", literal=True)
NONE, ANY = Simple("None"), Simple("Any")
# Of what has no value: an item of a list that stays empty, or a call that always raises.
NEVER = Simple("Never")


@dataclass(frozen=True)
class Container(Type):
    """`sites` are where it may have been made, so that a later use can widen what it holds.

    One that holds `Any` may really be one of any items, which it checks as they are stored.
    """

    sites: frozenset[Hashable] = field(default=frozenset(), compare=False, kw_only=True, repr=False)


@dataclass(frozen=True)
class List(Container):
    """`python` is `list`, `tuple` or `deque`."""

    item: Type
    python: type = list

    def __str__(self) -> str:
        return f"{self.python.__name__}[{self.item}{', ...' * (self.python is tuple)}]"


@dataclass(frozen=True)
class Set(Container):
    """`python` is `set` or `frozenset`."""

    key: Type
    python: type = set

    def __str__(self) -> str:
        return f"{self.python.__name__}[{self.key}]"


@dataclass(frozen=True)
class Dict(Container):
    """`python` is `dict`, `OrderedDict`, `Counter` or `defaultdict`, whose `factory` makes missing values."""

    key: Type
    item: Type
    python: type = dict
    factory: Hashable = None

    def __str__(self) -> str:
        return f"{self.python.__name__}[{self.key}, {self.item}]"


@dataclass(frozen=True)
class Tuple(Type):
    items: tuple[Type, ...]

    def __str__(self) -> str:
        return f"tuple[{', '.join(map(str, self.items)) or '()'}]"


@dataclass(frozen=True)
class Instance(Type):
    """Of exactly a class: a plain one, a dataclass, a named tuple, an enum or an exception.

    Only a builtin exception stands for its subclasses too.
    """

    python: type

    def __str__(self) -> str:
        return self.python.__name__


@dataclass(frozen=True)
class Union(Type):
    """Two or more types, none of them a union, in the order of their names."""

    members: tuple[Type, ...]

    def __str__(self) -> str:
        return " | ".join(map(str, self.members))


@dataclass(frozen=True)
class Iterator(Type):
    item: Type

    def __str__(self) -> str:
        return f"Iterator[{self.item}]"


@dataclass(frozen=True)
class Opaque(Type):
    """An object of the runtime's, whose type there is `descriptor`."""

    python: type
    descriptor: str
    header: str

    def __str__(self) -> str:
        return self.python.__name__


@dataclass(frozen=True)
class Array(Type):
    """A NumPy array. Only an annotation may leave its dtype, such as `float32`, or its rank open."""

    dtype: str | None
    rank: int | None

    def __str__(self) -> str:
        return f"ndarray[{self.dtype or 'Any'}, rank {'Any' if self.rank is None else self.rank}]"


@dataclass(frozen=True)
class Scalar(Type):
    """A NumPy scalar. It is held as the Python number of its kind, and becomes one where its type is lost."""

    dtype: str

    @property
    def plain(self) -> Type:
        return BOOL if self.dtype == "bool" else FLOAT if self.dtype.startswith("float") else INT

    @property
    def held(self) -> Held:
        return self.plain.held

    def __str__(self) -> str:
        return f"np.{self.dtype}"


@dataclass(frozen=True)
class Function(Type):
    """One live object that is known as the code is compiled: a function, a class or a module."""

    python: Hashable

    def __str__(self) -> str:
        return str(getattr(self.python, "__qualname__", None) or getattr(self.python, "__name__", "object"))


@dataclass(frozen=True)
class Bound(Type):
    """A method and its object, which is the record's one field."""

    receiver: Type
    name: str

    def __str__(self) -> str:
        return f"{self.receiver}.{self.name}"


def parts(type_: Type) -> tuple[Type, ...]:
    """The types of what it holds, other than attributes."""
    match type_:
        case Dict(key, item):
            return key, item
        case List(item) | Set(item) | Iterator(item) | Bound(item):
            return (item,)
        case Tuple(items) | Union(items):
            return items
    return ()


def with_parts(type_: Type, new: Sequence[Type]) -> Type:
    match type_:
        case Dict():
            return replace(type_, key=new[0], item=new[1])
        case List() | Iterator():
            return replace(type_, item=new[0])
        case Set():
            return replace(type_, key=new[0])
        case Bound():
            return replace(type_, receiver=new[0])
        case Tuple():
            return Tuple(tuple(new))
        case Union():
            return union(*new)
    return type_


def within(type_: Type) -> list[Type]:
    """It and all its parts, however deep."""
    return [type_, *(inner for part in parts(type_) for inner in within(part))]


def python_class(type_: Type) -> type:
    match type_:
        case Simple(name):
            return _CLASSES.get(name, object)
        case List() | Set() | Dict() | Instance() | Opaque():
            return type_.python
        case Tuple():
            return tuple
        case Iterator():
            return GeneratorType
        case Array() | Scalar():
            numpy = import_module("numpy")
            return cast("type", numpy.ndarray if isinstance(type_, Array) else numpy.dtype(type_.dtype).type)
        case Function(python):
            return type(python)
    return FunctionType


_CLASSES = {"bool": bool, "int": int, "float": float, "str": str, "bytes": bytes, "None": NoneType}
SIMPLE = {cls: Simple(name) for name, cls in _CLASSES.items()}
NUMBERS = (BOOL, INT, FLOAT)


def members(type_: Type) -> tuple[Type, ...]:
    return type_.members if isinstance(type_, Union) else () if type_ == NEVER else (type_,)


def union(*types: Type) -> Type:
    """Exactly these. `joining.join` also merges those that are alike."""
    found = sorted(dict.fromkeys(member for each in types for member in members(each)), key=str)
    if ANY in found:
        return ANY
    return Union(tuple(found)) if len(found) > 1 else found[0] if found else NEVER


def without_none(type_: Type) -> Type:
    return union(*(member for member in members(type_) if member != NONE))


def has_default(type_: Type) -> bool:
    """Whether it is a dict that gives something for a missing key."""
    return isinstance(type_, Dict) and (bool(type_.factory) or type_.python is Counter)
