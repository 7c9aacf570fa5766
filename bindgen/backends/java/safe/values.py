"""C values as Java expressions, with what is known of their range, so that only real risks are checked."""

from __future__ import annotations

import math
import re
from dataclasses import dataclass, replace

from bindgen.backends.java.raw import types as raw
from bindgen.backends.java.safe.types import carrier, primitive
from bindgen.model import ctype as c
from bindgen.model.header import Field

PRIMARY, UNARY, SUM, EQUALITY, CONDITIONAL = 15, 14, 11, 8, 2
INT_MAX, LONG_MAX, UNSIGNED_MAX = 2**31 - 1, 2**63 - 1, 2**64 - 1

_WIDENING = ("byte", "short", "int", "long", "float", "double")
_BOXES = {"byte": "Byte.toUnsignedInt", "short": "Short.toUnsignedInt", "int": "Integer.toUnsignedLong"}


@dataclass(frozen=True, slots=True)
class Value:
    """An expression of the primitive `type`, from `low` to `high`. Above `LONG_MAX` it is unsigned bits.

    `bits` is the same value before it was widened, which is how it goes back to C.
    """

    text: str
    type: str = "long"
    low: int = 0
    high: int = UNSIGNED_MAX
    precedence: int = PRIMARY
    bits: Value | None = None

    @property
    def is_huge(self) -> bool:
        return self.high > LONG_MAX and not self.is_real

    @property
    def is_real(self) -> bool:
        return self.type in ("float", "double")

    @property
    def is_simple(self) -> bool:
        """Whether it is a name or a literal, which costs nothing to repeat."""
        return re.fullmatch(r"-?[\w.]+", (self.bits or self).text) is not None

    def within(self, precedence: int) -> str:
        return self.text if self.precedence >= precedence else f"({self.text})"

    def fits(self, low: int, high: int) -> bool:
        return low <= self.low and self.high <= high


def literal(number: int | float) -> Value:
    if isinstance(number, float):
        named = {math.inf: "Double.POSITIVE_INFINITY", -math.inf: "Double.NEGATIVE_INFINITY"}
        text = "Double.NaN" if math.isnan(number) else named.get(number, repr(number))
        return Value(text, "double", precedence=UNARY)
    if -INT_MAX - 1 <= number <= INT_MAX:
        return Value(str(int(number)), "int", number, number, UNARY)
    return Value(f"0x{number:X}L" if number > LONG_MAX else f"{number}L", "long", number, number, UNARY)


def condition(text: str, precedence: int) -> Value:
    return Value(text, "boolean", 0, 1, precedence)


def length(text: str) -> Value:
    return Value(text, "int", 0, INT_MAX)


def bounds(ctype: c.CType, width: int | None = None) -> tuple[int, int]:
    """The range of an integer, of a bit-field of `width`, or of an address."""
    integer = c.integer_of(ctype)
    if integer is None:
        return (0, 1) if isinstance(c.resolved(ctype), c.Bool) else (0, UNSIGNED_MAX)
    bits = width or 8 * integer.size
    return (-(2 ** (bits - 1)), 2 ** (bits - 1) - 1) if integer.signed else (0, 2**bits - 1)


def from_c(text: str, ctype: c.CType) -> Value:
    """The value of a call or variable that has the raw layer's type."""
    value = Value(text, carrier(ctype), *bounds(ctype))
    integer = c.integer_of(ctype)
    if integer and not integer.signed and integer.size < 8 and not raw.is_widened(integer):
        wide = "int" if integer.size < 4 else "long"
        return replace(value, text=f"{_BOXES[value.type]}({text})", type=wide, bits=value)
    return value


def as_number(value: Value) -> Value:
    if value.type != "boolean":
        return value
    return Value(f"{value.within(CONDITIONAL + 1)} ? 1 : 0", "int", 0, 1, CONDITIONAL)


def as_condition(value: Value) -> Value:
    if value.type == "boolean":
        return value
    return condition(f"{(value.bits or value).within(EQUALITY + 1)} != 0", EQUALITY)


def converted(value: Value, java: str) -> str:
    """The value as an argument of a primitive type, narrowed as by a C cast."""
    if java == "boolean":
        return as_condition(value).text
    value = as_number(value)
    if value.bits and value.bits.type == java:
        return value.bits.text
    if _WIDENING.index(value.type) <= _WIDENING.index(java):
        return value.text
    return f"({java}) {value.within(UNARY)}"


def to_c(value: Value, ctype: c.CType) -> str:
    return converted(value, carrier(ctype))


def to_java(value: Value, ctype: c.CType) -> str:
    """The value with exactly the type that shows a scalar, so that it boxes as that type."""
    java = primitive(ctype)
    if java != "boolean" and as_number(value).type != java:
        return f"({java}) {as_number(value).within(UNARY)}"
    return converted(value, java)


def offset(address: str, by: int) -> str:
    return f"{address} + {by}" if by else address


@dataclass(frozen=True, slots=True)
class Place:
    """Memory that holds a `ctype`: at `address`, or as the bit-field `field` of the struct there."""

    address: str
    ctype: c.CType
    field: Field | None = None

    @staticmethod
    def of(base: str, field: Field) -> Place:
        if field.bit_width is None:
            return Place(offset(base, field.offset), field.type)
        return Place(base, field.type, field)

    @property
    def width(self) -> int | None:
        return self.field.bit_width if self.field else None

    def load(self) -> Value:
        """Its C value, which for a struct or an array is its address."""
        if isinstance(c.resolved(self.ctype), c.Array | c.RecordType):
            return Value(self.address, low=1, precedence=PRIMARY if self.address.isidentifier() else SUM)
        if self.field is None and raw.is_widened(self.ctype):
            return from_c(f"({raw.load(self.ctype, self.address)})", self.ctype)
        if self.field is None:
            return from_c(f"Memory.get{carrier(self.ctype).capitalize()}({self.address})", self.ctype)
        low, high = bounds(self.ctype, self.width)
        reader = "signed" if low < 0 else "unsigned"
        return Value(
            f"Bits.{reader}({self.address}, {self.field.bit_offset}, {self.width})", "long", low, high
        )

    def store(self, value: Value) -> str:
        if self.field:
            return (
                f"Bits.put({self.address}, {self.field.bit_offset}, {self.width}, {as_number(value).text});"
            )
        java = raw.stored(self.ctype) if raw.is_widened(self.ctype) else carrier(self.ctype)
        return f"Memory.put{java.capitalize()}({self.address}, {converted(value, java)});"
