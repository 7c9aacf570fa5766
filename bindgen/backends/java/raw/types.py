"""C types as the raw layer spells them, and as the transports carry them."""

from dataclasses import dataclass

from bindgen.backends.java.names import RawClasses
from bindgen.lower import abi
from bindgen.lower.native import Crossing
from bindgen.model import ctype as c
from bindgen.model.header import Header

_INTEGERS = {1: "byte", 2: "short", 4: "int", 8: "long"}
_CODES = {"void": "V", "boolean": "B", "byte": "B", "short": "S", "int": "I", "long": "J"}
_CODES |= {"float": "F", "double": "D"}


def primitive(ctype: c.CType) -> str | None:
    """The Java primitive of a scalar or `void`. C's `long` is a `long` on every target."""
    plain = c.resolved(ctype)
    if isinstance(plain, c.Void):
        return "void"
    if not abi.is_scalar(plain):
        return None
    if isinstance(plain, c.Int) and plain.name.endswith("long"):
        return "long"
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


def load(ctype: c.CType, address: str) -> str:
    """The expression that reads a scalar."""
    value = f"Memory.get{stored(ctype).capitalize()}({address})"
    widened = primitive(ctype) != stored(ctype) and _is_unsigned(ctype)
    return f"{value} & 0xFFFFFFFFL" if widened else value


def store(ctype: c.CType, address: str, value: str) -> str:
    """The expression that writes a scalar."""
    cast = "" if primitive(ctype) == stored(ctype) else "(int) "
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
        if java in ("byte", "short"):
            mask = {"byte": " & 0xFF", "short": " & 0xFFFF"}[java]
            return Value(
                java, "int", "I", f"{{}}{mask}" if _is_unsigned(ctype) else "(int) {}", f"({java}) {{}}"
            )
        if java == "long" and stored(ctype) == "int":
            return Value(java, "int", "I", "(int) {}", "{} & 0xFFFFFFFFL" if _is_unsigned(ctype) else "{}")
        return Value(java, java, _CODES[java])

    def _layout(self, ctype: c.CType) -> str:
        match c.resolved(ctype):
            case c.RecordType(name) if layout := self.header.records[name].layout:
                return "{" + "".join(self._layout(member.type) for member in layout.fields) + "}"
            case c.Array(element, count):
                return self._layout(element) * (count or 0)
        return _CODES[stored(ctype)]
