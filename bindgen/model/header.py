"""The C model: what a set of headers declares, for one target."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import TypeAlias

from bindgen.model import ctype as c
from bindgen.model.platforms import Platform, listed, platform_of
from bindgen.model.problems import Location

# Where a function stands that a contract uses from the C library, and that no bound header declares.
LIBC = Location("stdlib.h")


@dataclass(frozen=True, slots=True)
class Target:
    """A platform. `triple` is clang's name for it, such as `x86_64-linux-gnu`."""

    triple: str
    pointer_size: int
    little_endian: bool = True

    @property
    def platform(self) -> Platform | None:
        return platform_of(self.triple)

    @property
    def name(self) -> str:
        return platform.name if (platform := self.platform) else self.triple

    @property
    def is_msvc(self) -> bool:
        """Whether it is Windows by Microsoft's rules, and not by MinGW's."""
        return "windows" in self.name and not self.triple.endswith(("gnu", "gnullvm", "mingw32"))

    @property
    def long_size(self) -> int:
        return 4 if "windows" in self.name else self.pointer_size


@dataclass(frozen=True, slots=True, kw_only=True)
class Declaration:
    """`doc` is the comment's text with its markers removed. `deprecated` is the message, possibly empty.

    `platforms` names the targets of the package that declare it, where not all do.
    """

    name: str
    location: Location
    doc: str = ""
    deprecated: str | None = None
    platforms: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Exported:
    """A symbol of the library. An assembler label makes it differ from the C name."""

    symbol: str


@dataclass(frozen=True, slots=True)
class Compiled:
    """Reachable only from C source, by writing `callee(arguments)`, or `callee` for a variable.

    These are static functions and variables, declared function-like macros and function-table entries.
    """

    callee: str


@dataclass(frozen=True, slots=True)
class Instance:
    """One typed use of the variadic function `of`. Parameters after the first `fixed` are its extras."""

    of: str
    symbol: str
    fixed: int


@dataclass(frozen=True, slots=True, kw_only=True)
class Function(Declaration):
    """`errno` (the call's errno is kept) and `short` (brief, never calls back) come from the contract."""

    type: c.FunctionType
    linkage: Exported | Compiled | Instance
    errno: bool = False
    short: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class Variable(Declaration):
    """A global. A thread-local one is `Compiled`, since its address differs between threads."""

    type: c.CType
    const: bool
    linkage: Exported | Compiled


@dataclass(frozen=True, slots=True)
class Field:
    """`name` is empty for an anonymous struct or union member and for a padding bit-field.

    `platforms` is as for a declaration.
    """

    name: str
    type: c.CType
    bit_offset: int
    bit_width: int | None = None
    doc: str = ""
    platforms: tuple[str, ...] = ()

    @property
    def offset(self) -> int:
        return self.bit_offset // 8


@dataclass(frozen=True, slots=True)
class Layout:
    size: int
    align: int
    fields: tuple[Field, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class Record(Declaration):
    """A struct or union, with no layout where it is never defined.

    `name` is unique among records and enums: the tag, else the typedef that names it, else
    `parent_field`. `spelling` names the type in C source; it is empty for an anonymous member.
    """

    union: bool
    spelling: str
    layout: Layout | None


@dataclass(frozen=True, slots=True, kw_only=True)
class Constant(Declaration):
    """An enumerator, or an object-like macro or `static const` that clang can evaluate, with its C type.

    An integer is its mathematical value. A string literal is an `Array` of its characters, whose value
    is bytes without the terminator. A sentinel such as `((void *)-1)` is a pointer, whose value is its
    unsigned address. `enum` is the key in `Header.enums` of an enumerator's named enum.
    """

    type: c.CType
    value: int | float | bytes
    enum: str | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Enum(Declaration):
    """An enum with a name, chosen as for a record. `members` are keys of `Header.constants`."""

    spelling: str
    integer: c.Int
    members: tuple[str, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class Typedef(Declaration):
    type: c.CType


@dataclass(frozen=True, slots=True)
class Skipped:
    """A declaration that is not bound. `kind` is one of the report's kinds."""

    name: str
    kind: str
    reason: str
    location: Location
    platforms: tuple[str, ...] = ()


Bound: TypeAlias = Function | Variable | Record | Enum | Constant | Typedef


@dataclass(frozen=True)
class Header:
    """The bound declarations by name, in source order, and every type that they need.

    `includes` are the entry headers as absolute paths, and `files` all the bound ones. `prototypes`
    are the signatures that the request asked clang to read.
    """

    target: Target
    includes: tuple[str, ...]
    files: tuple[str, ...]
    functions: Mapping[str, Function]
    variables: Mapping[str, Variable]
    records: Mapping[str, Record]
    enums: Mapping[str, Enum]
    constants: Mapping[str, Constant]
    typedefs: Mapping[str, Typedef]
    skipped: tuple[Skipped, ...] = ()
    prototypes: Mapping[str, c.FunctionType] = field(default_factory=dict)

    def lacks(self, declaration: Declaration) -> bool:
        """Whether it is only a copy of what another of the package's targets declares."""
        return bool(declaration.platforms) and self.target.name not in declaration.platforms

    def absence(self, declaration: Declaration) -> str:
        """What users are told when they use something that this target lacks."""
        others = listed(declaration.platforms)
        return f"{declaration.name} is not available on {self.target.name}, only on {others}"

    def is_borrowed(self, ctype: c.CType) -> bool:
        """Whether it is another target's typedef or `long`, whose name means another size or sign here."""
        if isinstance(ctype, c.Int):
            return ctype.name in ("long", "unsigned long") and ctype.size != self.target.long_size
        if not isinstance(ctype, c.Alias) or ctype.name not in self.typedefs:
            return False
        own = self.typedefs[ctype.name].type
        return own is not ctype.target and c.resolved(own) != c.resolved(ctype)

    def size_of(self, ctype: c.CType) -> int | None:
        """`sizeof`, or None for an incomplete type. A flexible array takes no room."""
        match c.resolved(ctype):
            case c.Bool(size) | c.Int(size=size) | c.Float(size=size) | c.Exotic(size=size):
                return size
            case c.EnumType(integer=integer):
                return integer.size
            case c.Complex(part):
                return 2 * part.size
            case c.Pointer():
                return self.target.pointer_size
            case c.Array(element, count):
                each = self.size_of(element)
                return None if each is None else each * (count or 0)
            case c.RecordType(name):
                layout = self.records[name].layout
                return layout.size if layout else None
        return None

    def align_of(self, ctype: c.CType) -> int:
        """The alignment that memory for this type needs."""
        match ctype:
            case c.Alias(target=target, align=changed):
                return changed or self.align_of(target)
            case c.Float(align=align) | c.Exotic(align=align) | c.Complex(c.Float(align=align)):
                return align
            case c.Array(element):
                return self.align_of(element)
            case c.RecordType(name) if layout := self.records[name].layout:
                return layout.align
        return self.size_of(ctype) or 1

    def members(self, record: Record) -> Iterator[Field]:
        """The named fields as C sees them: those of anonymous members too, at their full offsets."""
        for member in record.layout.fields if record.layout else ():
            inner = c.resolved(member.type)
            if member.name:
                yield member
            elif isinstance(inner, c.RecordType):
                for nested in self.members(self.records[inner.name]):
                    yield replace(nested, bit_offset=member.bit_offset + nested.bit_offset)
