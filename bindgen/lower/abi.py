"""Which C types every foreign-function library (libffi, java.lang.foreign, rustc) passes correctly."""

from collections.abc import Iterator

from bindgen.model import ctype as c
from bindgen.model.header import Header

# The JVM takes 255 slots of arguments, two for each word, and a transport needs a few for itself.
MAX_ARGUMENT_WORDS = 100

DOUBLE = c.Float("double", 8, 8)
ADDRESS = c.Pointer(c.Void())


def is_scalar(ctype: c.CType) -> bool:
    """Whether the type is a pointer, a `bool`, an integer of up to 64 bits, a `float` or a `double`."""
    match c.resolved(ctype):
        case c.Bool() | c.Pointer():
            return True
        case c.Int(size=size) | c.EnumType(integer=c.Int(size=size)):
            return size <= 8
        case c.Float(name):
            return name in ("float", "double")
    return False


def is_plain_struct(ctype: c.CType, header: Header) -> bool:
    """Whether the type is a struct whose layout follows from the types of its members alone."""
    ctype = c.resolved(ctype)
    if not isinstance(ctype, c.RecordType):
        return False
    record = header.records[ctype.name]
    if record.union or not record.layout or not record.layout.fields:
        return False
    end, widest = 0, 1
    for member in record.layout.fields:
        if member.bit_width is not None or not _is_plain_member(member.type, header):
            return False
        align = header.align_of(member.type)
        if member.offset != _round_up(end, align):
            return False
        end, widest = member.offset + (header.size_of(member.type) or 0), max(widest, align)
    return (record.layout.size, record.layout.align) == (_round_up(end, widest), widest)


def _is_plain_member(ctype: c.CType, header: Header) -> bool:
    ctype = c.resolved(ctype)
    if isinstance(ctype, c.Array):
        return bool(ctype.count) and _is_plain_member(ctype.element, header)
    return is_scalar(ctype) or is_plain_struct(ctype, header)


def _round_up(offset: int, align: int) -> int:
    return -(-offset // align) * align


def as_parameter(ctype: c.CType) -> c.CType:
    """The type as it is passed: on every 64-bit target, a `va_list` travels as an address."""
    plain = c.resolved(ctype)
    return ADDRESS if isinstance(plain, c.Exotic) and plain.kind == "va_list" else ctype


def promoted(ctype: c.CType) -> c.CType:
    """The type after C's default argument promotions."""
    plain, integer = c.resolved(ctype), c.integer_of(ctype)
    if isinstance(plain, c.Bool) or (integer and integer.size < 4):
        return c.Int("int", 4, True)
    return DOUBLE if isinstance(plain, c.Float) and plain.name == "float" else ctype


def obstacle(signature: c.FunctionType, header: Header, *, errno: bool = False) -> str | None:
    """Why only compiled C can make this call, or None where any transport can."""
    if signature.convention != "c":
        return f"it uses the {signature.convention} calling convention"
    params = [as_parameter(param.type) for param in signature.params]
    results = [] if isinstance(c.resolved(signature.result), c.Void) else [signature.result]
    for ctype in params + results:
        # JNA loses errno on the path that passes structs.
        if not is_scalar(ctype) and (errno or not is_plain_struct(ctype, header)):
            return f"it passes {_describe(ctype, header)} by value"
    if sum(_round_up(header.size_of(each) or 0, 8) for each in params) > 8 * MAX_ARGUMENT_WORDS:
        return f"its arguments take more than {8 * MAX_ARGUMENT_WORDS} bytes"
    system_v = header.target.triple.startswith("x86_64") and "windows" not in header.target.name
    if system_v and _trips_libffi(params, results, header):
        return "libffi misplaces a struct that takes the last integer register"
    return None


def _trips_libffi(params: list[c.CType], results: list[c.CType], header: Header) -> bool:
    """Whether a struct of an integer word and a floating word takes the sixth integer register.

    The libffi in JNA then copies both words there, overwriting the first floating argument.
    """
    integers, reals = sum(not _words(each, header) for each in results), 0
    for ctype in params:
        words = _words(ctype, header)
        if words == "if" and integers == 5 and 0 < reals < 8:
            return True
        if integers + words.count("i") <= 6 and reals + words.count("f") <= 8:
            integers, reals = integers + words.count("i"), reals + words.count("f")
    return False


def _words(ctype: c.CType, header: Header) -> str:
    """System V's register for each word of a value, `i` or `f`. A value passed in memory has none."""
    size = header.size_of(ctype) or 0
    if size > 16:
        return ""
    integers = {offset // 8 for offset in _integer_offsets(ctype, 0, header)}
    return "".join("i" if word in integers else "f" for word in range(_round_up(size, 8) // 8))


def _integer_offsets(ctype: c.CType, offset: int, header: Header) -> Iterator[int]:
    match c.resolved(ctype):
        case c.RecordType(name):
            for member in header.members(header.records[name]):
                yield from _integer_offsets(member.type, offset + member.offset, header)
        case c.Array(element, count):
            for index in range(count or 0):
                yield from _integer_offsets(element, offset + index * (header.size_of(element) or 0), header)
        case c.Bool() | c.Int() | c.EnumType() | c.Pointer():
            yield offset


def _describe(ctype: c.CType, header: Header) -> str:
    match c.resolved(ctype):
        case c.RecordType(name):
            return header.records[name].spelling or name
        case c.Int(name) | c.Float(name) | c.EnumType(name) | c.Exotic(spelling=name):
            return name
        case c.Complex(part):
            return f"_Complex {part.name}"
    return "an array"
