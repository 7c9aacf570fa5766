"""Views of constants."""

import math
import struct
from dataclasses import dataclass

from bindgen.backends.java import names
from bindgen.backends.java.javadoc import javadoc
from bindgen.backends.java.raw.types import primitive
from bindgen.model import ctype as c
from bindgen.model.header import Constant

# A class file holds 65,535 bytes of one string, and up to six for a character.
_LITERAL_LENGTH = 10_000


@dataclass(frozen=True, slots=True)
class ConstantView:
    doc: str
    deprecated: bool
    type: str
    name: str
    literal: str


def constant_view(constant: Constant) -> ConstantView:
    java, literal = constant_literal(constant)
    doc = ""
    if constant.doc or constant.deprecated is not None:
        doc = javadoc(constant.doc, deprecated=constant.deprecated, indent=4)
    return ConstantView(
        doc, constant.deprecated is not None, java, names.raw_constant(constant.name), literal
    )


def constant_literal(constant: Constant) -> tuple[str, str]:
    """The Java type and the expression of a constant's value."""
    value, plain = constant.value, c.resolved(constant.type)
    if isinstance(value, bytes):
        try:
            return "String", _text(value.decode())
        except UnicodeDecodeError:
            return "byte[]", f"{_text(value.decode('latin-1'))}.getBytes(StandardCharsets.ISO_8859_1)"
    if isinstance(value, float) or isinstance(plain, c.Float):
        return _real(float(value), "float" if primitive(plain) == "float" else "double")
    match primitive(plain):
        case None:
            return "BigInteger", f'new BigInteger("{value}")'
        case "long":
            return "long", f"{value}L" if value < 2**63 else f"0x{value:X}L"
    return "int", str(int(value)) if value < 2**31 else f"0x{value:X}"


def _text(text: str) -> str:
    starts = range(0, len(text) or 1, _LITERAL_LENGTH)
    first, *rest = (names.string_literal(text[start : start + _LITERAL_LENGTH]) for start in starts)
    return first + "".join(f".concat({each})" for each in rest)


def _real(value: float, java: str) -> tuple[str, str]:
    if math.isnan(value):
        return java, f"{java.capitalize()}.NaN"
    if math.isinf(value):
        return java, f"{java.capitalize()}.{'POSITIVE' if value > 0 else 'NEGATIVE'}_INFINITY"
    if java == "double":
        return java, repr(value)
    # Nine digits always name a float, and fewer read better. Rounding up may leave the range.
    candidates = (float(f"{value:.{digits}g}") for digits in range(1, 9))
    bits = struct.pack("f", value)
    exact = (each for each in candidates if abs(each) < 3.4028235e38 and struct.pack("f", each) == bits)
    return java, f"{next(exact, float(f'{value:.9g}'))!r}f"
