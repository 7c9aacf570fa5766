"""Pointers and their lengths, strings and paths: what goes to C, and buffers that C fills."""

import re

from bindgen.contract.draft import prose
from bindgen.contract.draft import vocabulary as v
from bindgen.contract.draft.guess import Sheet, Values
from bindgen.contract.draft.survey import (
    Call,
    Value,
    is_byte,
    is_character,
    is_const,
    is_integer,
    is_number,
    is_void,
    pointee,
)
from bindgen.contract.draft.types import Types
from bindgen.model import ctype as c

_TEXT = v.among("str string text name sql query message msg pattern utf word prefix path filename url uri")
_BINARY = v.among("data bytes raw digest iv nonce bits blob")
_PATHS = v.among("path filename filepath dir directory dirname fname folder")
_ON_DISK = v.among("open load save init create clone discover file disk ondisk read write mkdir")
_SIZED = ("In_reads", "Out_reads", "Inout_reads", "Out_writes", "Inout_updates", "counted_by", "sized_by")
_DIMENSIONS = v.among("width height stride pitch rows cols columns channels lda incx nmemb nitems")
_INPUTS = v.among("src source in input")
_OUTPUTS = v.among("dst dest destination out output")
_UNITS = v.among("frame frames uframes sframes sample samples pixel pixels")
_ELEMENT_TYPES = v.among("datatype dtype")
_COUNTS = v.among("count num n")
_CONTENTS = v.among("buf buffer data str string text content byte input array")
_LISTS = v.among("array list vec argv buf buffer data")
_OF_PARTS = v.among("block chunk min page window item elem element total")
USER_DATA = v.among("user userdata payload opaque context ctx closure cookie arg baton priv client")


def guess_extents(types: Types, call: Call, sheet: Sheet) -> set[int]:
    """Returns the positions of the lengths that were paired."""
    paired: set[int] = set()
    pointers = [
        each
        for each in call.params
        if each.target and not types.handles.of(each.type) and each.position not in sheet.guesses
    ]
    for value in pointers:
        if (items := _items(types, value)) is None or _annotated(call, sheet, value, items, paired):
            continue
        if length := _length(call, value, paired):
            paired.add(length.position)
            if is_character(value.target) and value.const and value.words & _TEXT:
                sheet.guess(
                    value.position, "Text, with a length beside it", string=True, bytes=length.reference
                )
            else:
                key = "bytes" if is_byte(value.target) else "length"
                sheet.guess(
                    value.position, "A pointer, with a length beside it", **{key: length.reference}, **items
                )
    for value in pointers:
        if value.position not in sheet.guesses and is_text(value.type) and not value.count:
            _string(call, sheet, value, paired)
    return paired


def loose_lengths(call: Call, paired: set[int]) -> list[Value]:
    """Integers that may yet be some pointer's length."""
    numbers = (each for each in call.params if is_number(each.type) and each.position not in paired)
    return [each for each in numbers if each.is_length or each.words & _DIMENSIONS]


def _items(types: Types, value: Value) -> Values | None:
    """What a rule adds to the length of an array of these, or None if there can be no such array."""
    assert value.target
    struct = types.structs.of(value.target)
    if is_byte(value.target) or is_number(value.target):
        return {}
    if struct and struct.form in ("plain", "record") and value.const:
        return {}
    if value.words & {"out"} or not (value.const or is_const(value.target) or value.mark("In")):
        return None
    if is_character(pointee(value.target)):
        return {"items": {"string": True}}
    return {} if types.handles.of(value.target) else None


def _annotated(call: Call, sheet: Sheet, value: Value, items: Values, paired: set[int]) -> bool:
    mark = value.mark(*_SIZED)
    if not mark or not mark.arguments:
        return False
    size = mark.arguments[0]
    for other in call.params:
        if size.lstrip("* ") in (other.name, f"${other.position}"):
            size = other.reference
            paired.add(other.position)
    in_bytes = "bytes" in mark.name or mark.name == "sized_by" or is_byte(value.target)
    values = {"bytes" if in_bytes else "length": int(size) if size.isdecimal() else size, **items}
    if mark.name.startswith("In_") and not value.const:
        values["readonly"] = True
    sheet.guess(value.position, "An annotation gives its length", mark.written, **values)
    return True


def _length(call: Call, value: Value, paired: set[int]) -> Value | None:
    """The integer that is named after this pointer, or else stands beside it and is no other's."""
    if value.count or (is_void(value.target) and value.words & USER_DATA):
        return None
    lengths = [
        each for each in call.params if each.is_length and each.position not in (value.position, *paired)
    ]
    lengths = lengths or _unnamed_count(call, value)
    lengths = [each for each in lengths if not each.target or _is_capacity(call, value, each)]
    if any(each.words & _DIMENSIONS for each in call.params):
        return next((each for each in lengths if is_byte(value.target) and _names(each, value)), None)
    if any(_counts_larger_units(each, value) for each in call.params):
        return None
    if not is_byte(value.target) and any("bytes" in each.words for each in lengths):
        return None
    others = [each for each in call.params if each.target and each is not value]
    free = {each.position: each for each in lengths if not any(_names(each, other) for other in others)}
    after, before = free.get(value.position + 1), free.get(value.position - 1)
    named = [each for each in lengths if _names(each, value)]
    second = free.get(value.position + 2)
    is_second = _points(call, value.position - 1) and named == [second]
    if after and second and not is_second and not _points(call, value.position + 3):
        return None  # A size and a count, as `fwrite` has.
    if named:
        return named[0]
    if is_byte(value.target) and (parallel := _parallel(call, value, free)):
        return parallel
    if is_character(value.target) and value.const and not value.words & (_BINARY | {"buf", "buffer"}):
        counts = after and after.words & _COUNTS and not after.words & {"byte", "bytes"}
        return after if after and _is_general(after, value) and not counts else None
    if before and _points(call, before.position - 1):
        before = before if not is_byte(call.params[before.position - 2].target) else None
    length = after or before
    if not length or length.words & _OF_PARTS:
        return None
    if is_byte(value.target):
        return None if _is_anothers(length, value) else length
    if pointee(value.target or c.Void()) and not value.const and length.words & {"max", "capacity"}:
        return None  # Room for pointers that C writes.
    many = v.is_plural(value.name) or value.words & _LISTS or prose.saying(prose.MANY, value.said)
    numbers = is_number(value.target) and (value.const or (length is after and not value.is_length))
    return length if (many or numbers) and (_is_general(length, value) or length.words & _COUNTS) else None


def _unnamed_count(call: Call, value: Value) -> list[Value]:
    """The last parameter of `read(file, void *, uint64_t)`."""
    rest = call.params[value.position :]
    integer = c.integer_of(rest[0].type) if len(rest) == 1 and not rest[0].name else None
    moves = call.words[-1:] in (("read",), ("write",), ("fread",), ("fwrite",))
    return rest if moves and is_void(value.target) and integer and not integer.signed else []


def _counts_larger_units(other: Value, value: Value) -> bool:
    """Frames and pixels span several elements, and so may an element whose type is an argument."""
    if other.target or not is_number(other.type):
        return False
    words = other.words | {word for name in c.alias_names(other.type) for word in v.parts(name)}
    if words & _ELEMENT_TYPES:
        return is_void(value.target)
    return (
        other.is_length and abs(other.position - value.position) == 1 and bool(words & _UNITS - value.words)
    )


def _parallel(call: Call, value: Value, free: dict[int, Value]) -> Value | None:
    """In `(src, dst, packedSize, dstSize)`, the length that is left for the first of the two."""
    rest = call.params[value.position :]
    fits = len(rest) >= 3 and is_byte(rest[0].target) and rest[2].is_length and _names(rest[2], rest[0])
    return free.get(value.position + 2) if fits and not call.deprecated else None


def _is_anothers(length: Value, value: Value) -> bool:
    """Whether a length beside some bytes measures what flows the other way, or counts larger items."""
    ways = ((_INPUTS, _OUTPUTS), (_OUTPUTS, _INPUTS))
    if any(length.words & one and value.words & other for one, other in ways):
        return True
    stem = (v.measured(length.name) or "").rstrip("s")
    return bool(length.words & _COUNTS) and stem != "char" and not _is_general(length, value)


def _points(call: Call, position: int) -> bool:
    return 1 <= position <= len(call.params) and call.params[position - 1].target is not None


def _names(length: Value, value: Value) -> bool:
    stem, own = (v.measured(length.name) or "").rstrip("s"), "".join(v.parts(value.name))
    return (
        bool(stem)
        and re.fullmatch(rf"[pz]?{re.escape(stem)}(?:s|es|buf|buffer|data|ptr|array)?", own) is not None
    )


def _is_capacity(call: Call, buffer: Value, length: Value) -> bool:
    """A length behind a pointer limits a buffer only if C reads it first."""
    about = [*length.said, *(each for each in call.doc.general if length.name and length.name in each)]
    return is_byte(buffer.target) and bool(
        length.mark("Inout") or prose.saying(prose.READ_AND_WRITTEN, about)
    )


def _string(call: Call, sheet: Sheet, value: Value, paired: set[int]) -> None:
    mark = value.mark("In_z", "In_opt_z")
    if mark:
        sheet.guess(value.position, "An annotation says that it is a string", mark.written, string=True)
        return
    loose = loose_lengths(call, paired)
    beside = any(abs(each.position - value.position) == 1 for each in loose)
    if (
        not value.const
        or value.words & _BINARY
        or (loose and not value.words & _TEXT)
        or (beside and not value.name)
    ):
        return
    if any(
        each.position == value.position + 1 and not each.words & (_COUNTS | _OF_PARTS) for each in loose
    ) or value.words & {"end", "begin"}:
        return
    if _may_be_measured(call, value):
        return
    if value.words & _INPUTS and any("bytes" in each.values for each in sheet.guesses.values()):
        return  # What is turned into bytes may be bytes too.
    last = v.parts(value.name)[-1:]
    if set(last) & _PATHS and call.has(_ON_DISK):
        sheet.guess(value.position, "It is named as a path, in a function that works on files", path=True)
    else:
        sheet.guess(value.position, "Constant characters with no length are a string", string=True)


def _may_be_measured(call: Call, value: Value) -> bool:
    """An integer with no name after characters with none may be their length, unless its use is plain."""
    after = call.params[value.position : value.position + 1]
    if value.name or not after or after[0].name or not is_integer(after[0].type):
        return False
    kind = "".join(c.alias_names(after[0].type)[:1])
    return not call.has(_ON_DISK) and (not kind or re.search(r"int\d*(?:_t)?$|size|len", kind) is not None)


def _is_general(length: Value, value: Value) -> bool:
    """Whether a length's name says nothing of what it measures, or only abbreviates this pointer's."""
    stem = v.measured(length.name) or ""
    return stem in _CONTENTS or "".join(v.parts(value.name)).startswith(stem)


def is_text(ctype: c.CType) -> bool:
    """A pointer to characters. A typedef of one may be a token, unless its name says otherwise."""
    names = c.alias_names(ctype)
    return is_character(pointee(ctype)) and (
        not names or bool(re.search("str|char|text|sptr", names[0].lower()))
    )
