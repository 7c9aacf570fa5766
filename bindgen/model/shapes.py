"""How one value looks in a safe layer, and how it lies in C.

A backend converts a shape in two directions. Towards C it reads only the type and `nullable`: lengths are
stored and checked by separate steps. From C it also reads `count`, `memory` and `ownership`, which are None
on a value that only travels towards C. A null pointer from C that is not `nullable` is an error, but for a
text or array with a count of 0, which is empty. An empty value towards C is never a null pointer,
and one that does not fit an array in place is refused.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, TypeAlias

from bindgen.model import ctype as c
from bindgen.model.expr import Call, Expr, HandlePath, Number, joined


@dataclass(frozen=True, slots=True)
class Copied:
    """Memory that must be copied at once."""


@dataclass(frozen=True, slots=True)
class Static:
    """Memory or a handle that lasts as long as the process."""


@dataclass(frozen=True, slots=True)
class Borrowed:
    """Memory or a handle that dies with `lender`, or with the next call that invalidates it if `brief`."""

    lender: HandlePath
    brief: bool = False


@dataclass(frozen=True, slots=True)
class Lent:
    """Memory or a handle that a callback receives, and that dies when the callback returns."""


@dataclass(frozen=True, slots=True)
class Freed:
    """Memory to copy and then, unless null, to give to `free` as `SELF`."""

    free: Call


@dataclass(frozen=True, slots=True)
class Owned:
    """A handle for the caller to free, which must not outlive `dependencies`.

    With `retain` it is someone else's reference, and the handle type's `retain` is called on it first.
    `guard` names the argument whose thread guard it then shares, being another name for a shared object.
    """

    dependencies: tuple[HandlePath, ...] = ()
    retain: bool = False
    guard: str | None = None


Memory: TypeAlias = Copied | Static | Borrowed | Lent | Freed
Ownership: TypeAlias = Owned | Static | Borrowed | Lent


@dataclass(frozen=True, slots=True)
class Scalar:
    """A `bool`, an integer of up to 64 bits, a `float` or a `double`, with no typedef left."""

    ctype: c.Bool | c.Int | c.Float


@dataclass(frozen=True, slots=True)
class Truth:
    """A boolean that C keeps in an integer."""

    ctype: c.Int


@dataclass(frozen=True, slots=True)
class Choice:
    """A value of `Api.enums[enum]`: one member, or a set of them where that is a flag set."""

    ctype: c.Int
    enum: str


@dataclass(frozen=True, slots=True)
class Text:
    """A string or path. `ctype` is a pointer, or an `Array` that lies in place.

    Towards C it is always terminated, and may hold a NUL only if `counted`. From C it has `count` code
    units, or ends at the terminator (or the array's end) where `count` is None.
    """

    ctype: c.CType
    encoding: Literal["utf-8", "utf-16"] = "utf-8"
    path: bool = False
    nullable: bool = False
    counted: bool = False
    count: Expr | None = None
    memory: Memory | None = None


@dataclass(frozen=True, slots=True)
class Items:
    """An array, whose elements are `stride` bytes apart. `ctype` is a pointer, or an `Array` in place.

    Numbers are a buffer (bytes for `char` and `void`) that passes without a copy where the language can;
    anything else is a list. `terminated` arrays end with a zeroed element; from C the others have `count`
    elements. A `writable` buffer is filled by the side that receives it.

    A `collection` that is a set or a map is never a buffer. A map's elements are entries, in order.
    """

    ctype: c.CType
    element: Shape
    stride: int
    nullable: bool = False
    writable: bool = False
    terminated: bool = False
    count: Expr | None = None
    memory: Memory | None = None
    collection: Literal["list", "set", "map"] = "list"

    @property
    def numeric(self) -> bool:
        numbers = isinstance(self.element, Scalar) and not isinstance(self.element.ctype, c.Bool)
        return numbers and self.collection == "list"


ElementName: TypeAlias = Literal[
    "bool", "int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64",
    "float16", "bfloat16", "float32", "float64",
]  # fmt: skip


@dataclass(frozen=True, slots=True)
class Tensor:
    """A pointer to numbers in several dimensions, row-major and contiguous, and never null towards C.

    It is a whole argument or output of a function, or the field of a slice. `element` is what C sees
    (`uint16_t` for the 16-bit floats), and `dtype` what the bits mean. `axes` spells each of `dimensions` as
    the contract does.

    Towards C, a backend checks only `dtype` and the rank: requirements test the sizes, through `Dimension`.
    C writes to the caller's own elements if it is `writable`. From C, one with no `memory` is the very tensor
    that a `Reserved` made. Any other is copied, with `dimensions` as they are after the call; a negative one
    is an error, as is a null pointer unless one of them is 0.
    """

    ctype: c.CType
    element: Scalar
    dtype: ElementName
    dimensions: tuple[Expr, ...]
    axes: tuple[str, ...]
    writable: bool = False
    memory: Memory | None = None

    @property
    def rank(self) -> int:
        return len(self.dimensions)

    @property
    def fixed(self) -> tuple[int | None, ...]:
        """Each dimension's size where that is a constant."""
        return tuple(int(each.value) if isinstance(each, Number) else None for each in self.dimensions)

    @property
    def stride(self) -> int:
        """The size of one element."""
        return 1 if isinstance(self.element.ctype, c.Bool) else self.element.ctype.size

    @property
    def count(self) -> Expr:
        """How many elements it has."""
        return joined("*", list(self.dimensions)) if self.dimensions else Number(1)


@dataclass(frozen=True, slots=True)
class Handle:
    """A pointer to one of `Api.handles`. Towards C it is pinned for the call, in a list or struct too.

    As a callback's output it is given away to C, as by `intoRaw`.
    """

    ctype: c.CType
    handle: str
    nullable: bool = False
    ownership: Ownership | None = None


@dataclass(frozen=True, slots=True)
class Struct:
    """One of `Api.structs`, lying in place. With `dispose`, that is called on it once it has been read."""

    ctype: c.RecordType
    struct: str
    dispose: Call | None = None


@dataclass(frozen=True, slots=True)
class Boxed:
    """A pointer to one value, which the safe layer shows as the value itself."""

    ctype: c.CType
    inner: Shape
    nullable: bool = False
    memory: Memory | None = None


@dataclass(frozen=True, slots=True)
class Cursor:
    """A pointer to the `record` through which C advances in a caller's buffer of bytes.

    Before the call the fields `data` and `length` describe what remains of the buffer and `position` is 0.
    Afterwards, on failure too, the caller's cursor advances by `position`.
    """

    ctype: c.CType
    record: str
    data: str
    length: str
    position: str
    writable: bool


@dataclass(frozen=True, slots=True)
class Callback:
    """A function of type `Api.callbacks[callback]`: entry `slot` of the registration that holds it."""

    ctype: c.CType
    callback: str
    slot: int = 0
    nullable: bool = False


@dataclass(frozen=True, slots=True)
class Variant:
    """A union in place, one of `Api.variants`, whose case is in the sibling field `tag`.

    Writing it stores the tag too. Reading an unknown tag is an error.
    """

    ctype: c.RecordType
    variant: str
    tag: str


Shape: TypeAlias = (
    Scalar | Truth | Choice | Text | Items | Tensor | Handle | Struct | Boxed | Cursor | Callback | Variant
)


def is_nullable(shape: Shape) -> bool:
    return isinstance(shape, Text | Items | Handle | Boxed | Callback) and shape.nullable


def in_place(shape: Shape) -> bool:
    """Whether the value lies where it is declared, so that its C value is that address."""
    return isinstance(shape.ctype, c.Array | c.RecordType)


def layers(shape: Shape) -> Iterator[Shape]:
    """The shape, then what it points to or holds as elements. It does not enter structs."""
    yield shape
    if isinstance(shape, Items):
        yield from layers(shape.element)
    elif isinstance(shape, Boxed):
        yield from layers(shape.inner)


def described(shape: Shape) -> str:
    """The shape in a few words of no particular language."""
    match shape:
        case Scalar(c.Int(name=text) | c.Float(name=text)):
            pass
        case Scalar() | Truth():
            text = "bool"
        case Text(path=path):
            text = "path" if path else "string"
        case Items(element=element, collection=collection):
            text = f"[{described(element)}]" if collection == "list" else f"{{{described(element)}}}"
        case Tensor(dtype=dtype, axes=axes):
            text = f"{dtype}[{', '.join(axes)}]"
        case Boxed(inner=inner):
            text = described(inner)
        case Handle(handle=handle, ownership=ownership):
            text = f"{type(ownership).__name__.lower()} {handle}" if ownership else handle
        case Cursor():
            text = "cursor"
        case Choice(enum=text) | Struct(struct=text) | Callback(callback=text) | Variant(variant=text):
            pass
    return text + "?" if is_nullable(shape) else text
