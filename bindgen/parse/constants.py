"""The values and C types of macros and `static const` variables."""

import codecs
import math
import struct
from collections.abc import Sequence
from dataclasses import dataclass

from clang.cindex import Type, TypeKind

from bindgen.model import ctype as c
from bindgen.parse.cursors import is_const, type_kind
from bindgen.parse.evaluate import Answer, Question, evaluate
from bindgen.parse.macros import NOT_CONSTANT
from bindgen.parse.types import Types, scalar
from bindgen.parse.unit import Clang

UNDEFINED = "undefined again by #undef"
WIDE_STRING = "a wide string"
OUT_OF_RANGE = "beyond the range of a double"
NOT_SCALAR = "not a number, a string or a fixed address"


@dataclass(frozen=True, slots=True)
class Value:
    type: c.CType
    value: int | float | bytes


def values(clang: Clang, types: Types, questions: Sequence[Question]) -> list[Value | str]:
    """For each question its value, or the reason that it has none."""
    found = [_value(answer, types) for answer in evaluate(clang, questions)]
    doubts = {
        index: (value, Question(doubt.format(questions[index].expression)))
        for index, value in enumerate(found)
        if isinstance(value, Value) and (doubt := _doubt(value))
    }
    answers = evaluate(clang, [question for _, question in doubts.values()])
    for (index, (value, _)), answer in zip(doubts.items(), answers, strict=True):
        if isinstance(value.value, int) and (integer := c.integer_of(value.type)):
            found[index] = Value(value.type, _wrap((answer.bits or 0) << 64 | value.value, integer))
        elif not answer.bits:
            found[index] = OUT_OF_RANGE
    return found


def _doubt(value: Value) -> str | None:
    """A second expression to ask for, where 64 bits may not have held the first."""
    match c.resolved(value.type), value.value:
        case c.Int(size=16), _:
            return "({0}) >> 64"
        case c.Float(size=size), float(number) if size > 8 and (number == 0 or math.isinf(number)):
            return "({0}) == (double)({0})"
    return None


def _wrap(bits: int, integer: c.Int) -> int:
    span = 1 << 8 * integer.size
    bits %= span
    return bits - span if integer.signed and bits >= span // 2 else bits


def _value(answer: Answer, types: Types) -> Value | str:
    if answer.type is None:
        return NOT_CONSTANT if answer.defined else UNDEFINED
    canonical = answer.type.get_canonical()
    is_array = type_kind(canonical) is TypeKind.CONSTANTARRAY
    if answer.text is not None:
        element = scalar(canonical.element_type if is_array else canonical.get_pointee())
        prefix, _, escaped = answer.text[:-1].partition('"')
        if prefix not in ("", "u8"):
            return WIDE_STRING
        if isinstance(element, c.Int) and element.size == 1:
            text = codecs.decode(escaped, "unicode_escape").encode("latin-1")
            return Value(c.Array(element, len(text) + 1), text)
    if answer.bits is None or is_array:
        return NOT_CONSTANT
    ctype = _translated(answer.type, types)
    match c.resolved(ctype) if ctype else None:
        case c.Float() if ctype:
            return Value(ctype, struct.unpack("<d", answer.bits.to_bytes(8, "little"))[0])
        case (c.Int() as integer) | c.EnumType(integer=integer) if ctype:
            return Value(ctype, _wrap(answer.bits, integer))
        case c.Bool() | c.Pointer() if ctype:
            return Value(ctype, answer.bits % (1 << 8 * canonical.get_size()))
    return NOT_SCALAR


def _translated(ctype: Type, types: Types, depth: int = 0) -> c.CType | None:
    """A type of the probing run, in terms of the declarations of the first run."""
    if basic := scalar(ctype):
        return basic
    if named := types.named(ctype.spelling.removeprefix("const ")):
        return named
    canonical = ctype.get_canonical()
    if type_kind(canonical) is TypeKind.POINTER:
        pointee = (ctype if type_kind(ctype) is TypeKind.POINTER else canonical).get_pointee()
        inner = _translated(pointee, types, depth + 1) if depth < 8 else None
        return c.Pointer(inner or c.Void(), is_const(pointee))
    if type_kind(canonical) is TypeKind.ENUM:
        return scalar(canonical.get_declaration().enum_type.get_canonical())
    return scalar(canonical)
