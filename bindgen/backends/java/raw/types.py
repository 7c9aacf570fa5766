"""C types as the raw layer spells them, and as the transports carry them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from bindgen.backends.java.names import RawClasses
from bindgen.lower import abi
from bindgen.lower.native import Crossing
from bindgen.model import ctype as c
from bindgen.model.header import Header

_INTEGERS = {1: "byte", 2: "short", 4: "int", 8: "long"}
_CODES = {"void": "V", "boolean": "B", "byte": "B", "short": "S", "int": "I", "long": "J"}
_CODES |= {"float": "F", "double": "D"}
_MASKS = {"byte": "0xFF", "short": "0xFFFF", "int": "0xFFFFFFFF"}


def primitive(ctype: c.CType) -> str | None:
    """The Java primitive of a scalar or `void`. C's `long` is a `long` on every target."""
    plain = c.resolved(ctype)
    if isinstance(plain, c.Void):
        return "void"
    if not abi.is_scalar(plain):
        return None
    if integer := c.integer_of(plain):
        forms = integer.forms or (integer,)
        return _INTEGERS[max(8 if each.name.endswith("long") else each.size for each in forms)]
    return stored(plain)


def stored(ctype: c.CType) -> str:
    """The Java primitive with a scalar's size: `Memory.get<Stored>` reads it."""
    plain = c.resolved(ctype)
    if integer := c.integer_of(plain):
        return _INTEGERS[integer.size]
    if isinstance(plain, c.Float):
        return plain.name
    return "boolean" if isinstance(plain, c.Bool) else "long"


def _is_unsigned(ctype: c.CType) -> bool:
    integer = c.integer_of(ctype)
    return integer is not None and not integer.signed


def is_widened(ctype: c.CType) -> bool:
    """Whether Java has the integer in more bytes than this target does, and so with its true value."""
    return c.integer_of(ctype) is not None and primitive(ctype) not in (None, stored(ctype))


def _widened(ctype: c.CType, value: str) -> str:
    """A value of the `stored` type, as the `primitive`."""
    if not is_widened(ctype):
        return value
    java = primitive(ctype)
    if not _is_unsigned(ctype):
        return f"({java}) {value}"
    masked = f"{value} & {_MASKS[stored(ctype)]}{'L' * (java == 'long')}"
    return f"(short) ({masked})" if java == "short" else masked


def load(ctype: c.CType, address: str) -> str:
    """The expression that reads a scalar."""
    return _widened(ctype, f"Memory.get{stored(ctype).capitalize()}({address})")


def store(ctype: c.CType, address: str, value: str) -> str:
    """The expression that writes a scalar."""
    cast = "" if primitive(ctype) == stored(ctype) else f"({stored(ctype)}) "
    return f"Memory.put{stored(ctype).capitalize()}({address}, {cast}{value})"


@dataclass(frozen=True, slots=True)
class Value:
    """An argument or result: its type in the raw API, and its `carrier` and signature `code` in a transport.

    `outward` and `inward` are format strings that convert to and from the carrier.
    """

    java: str
    carrier: str
    code: str
    outward: str = "{}"
    inward: str = "{}"
    in_memory: bool = False


class Types:
    """Maps the types of one header."""

    def __init__(self, header: Header) -> None:
        self.header = header
        self.classes = RawClasses(header)

    def view(self, ctype: c.CType) -> str | None:
        """The view class of a struct or union."""
        plain = c.resolved(ctype)
        return self.classes.records.get(plain.name) if isinstance(plain, c.RecordType) else None

    def value(self, crossing: Crossing) -> Value:
        ctype = crossing.type
        if view := self.view(ctype):
            code = "J" if crossing.by_address else self._layout(ctype)
            return Value(view, "long", code, "{}.address()", f"new {view}({{}})", in_memory=True)
        java = primitive(ctype)
        if java is None:
            return Value("long", "long", "J", in_memory=True)
        # Narrow values travel as whole ints: code from clang relies on its caller to extend them.
        if java == "boolean":
            return Value(java, "int", "I", "{} ? 1 : 0", "(byte) {} != 0")
        own = java if java == "void" else stored(ctype)
        if own in ("byte", "short"):
            narrow = "{}" if java == own else f"({own}) {{}}"
            outward = f"{narrow} & {_MASKS[own]}" if _is_unsigned(ctype) else f"(int) {narrow}"
            return Value(java, "int", "I", outward, _widened(ctype, f"({own}) {{}}"))
        if java != own:
            return Value(java, "int", "I", "(int) {}", _widened(ctype, "{}"))
        return Value(java, java, _CODES[java])

    def arguments(self, crossings: Sequence[Crossing], fixed: int | None = None) -> list[Value]:
        """On Apple silicon, a named argument that goes on the stack takes only its own size there."""
        values = [self.value(each) for each in crossings]
        if self.header.target.name != "macos-aarch64":
            return values
        words = 0
        for index, (crossing, value) in enumerate(list(zip(crossings, values, strict=True))[:fixed]):
            size = self.header.size_of(crossing.type) or 8
            if value.code == "I" and size < 4 and words >= 8:
                narrow = _INTEGERS[size]
                outward, inward = f"({narrow}) ({value.outward})", value.inward.format("(int) {}")
                values[index] = Value(value.java, narrow, _CODES[narrow], outward, inward)
            # A struct of up to four like reals takes no integer register, and a large one is a pointer.
            if not re.fullmatch(r"F{1,4}|D{1,4}", re.sub("[{}]", "", value.code)):
                words += 2 if value.code[0] == "{" and 8 < size <= 16 else 1
        return values

    def _layout(self, ctype: c.CType) -> str:
        match c.resolved(ctype):
            case c.RecordType(name) if layout := self.header.records[name].layout:
                return "{" + "".join(self._layout(member.type) for member in layout.fields) + "}"
            case c.Array(element, count):
                return self._layout(element) * (count or 0)
        return _CODES[stored(ctype)]
