"""The rows of the raw layer's tables, as Python source."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from bindgen.backends.python.raw.spelling import Speller, record_name
from bindgen.backends.python.source import literal, tuple_of
from bindgen.lower import abi
from bindgen.lower.native import Crossing, NativeFunction, NativeLayer
from bindgen.model import ctype as c
from bindgen.model.header import Constant, Declaration, Function, Header, Instance, Record

Rows = Iterator[tuple[str, str]]


def absent(declared: Declaration, header: Header) -> str | None:
    """The row of what the header has only on other platforms."""
    return f"binding.Absent({literal(header.absence(declared))})" if header.lacks(declared) else None


def function(declared: Function, native: NativeFunction, spell: Callable[[c.CType], str]) -> str:
    if native.shimmed:

        def crossing(each: Crossing) -> str:
            plain = c.resolved(each.type)
            if not each.by_address:
                return literal(spell(each.type))
            return literal("&" + spell(plain if isinstance(plain, c.Int) else each.type))

        parts = [literal(native.symbol), crossing(native.result), tuple_of(map(crossing, native.params))]
        parts += [f"target={literal(native.target)}"] if native.target else []
        return f"binding.Shimmed({', '.join(parts)})"
    if isinstance(declared.linkage, Instance):
        fixed = replace(native.type, params=native.type.params[: native.fixed], variadic=True)
        extras = tuple_of(literal(spell(each.type)) for each in native.params[native.fixed :])
        return f"binding.Direct({literal(native.symbol)}, {literal(spell(fixed))}, extras={extras})"
    signature = literal(spell(native.type))
    if native.symbol == declared.name:
        return signature
    return f"binding.Direct({literal(native.symbol)}, {signature})"


def variables(native: NativeLayer, speller: Speller) -> Rows:
    for name, each in native.variables.items():
        declared = speller.header.variables[name]
        parts = [literal(each.symbol), literal(speller.spell(c.Pointer(declared.type)))]
        parts += ["const=True"] * declared.const + ["shimmed=True"] * each.shimmed
        yield name, absent(declared, speller.header) or f"binding.Variable({', '.join(parts)})"


def constant_value(constant: Constant) -> bool | int | float | bytes:
    return bool(constant.value) if isinstance(c.resolved(constant.type), c.Bool) else constant.value


def constants(speller: Speller) -> Rows:
    for name, each in speller.header.constants.items():
        if row := absent(each, speller.header):
            yield name, row
        elif isinstance(c.resolved(each.type), c.Pointer) and isinstance(each.value, int):
            yield name, f"binding.Sentinel({literal(speller.spell(each.type))}, 0x{each.value:X})"
        else:
            yield name, literal(constant_value(each))


def enums(speller: Speller) -> Rows:
    header = speller.header
    for name, each in header.enums.items():
        if each.integer.size <= 8:
            known = (header.constants[member] for member in each.members if member in header.constants)
            known = (member for member in known if not header.lacks(member))
            members = ", ".join(f"{literal(member.name)}: {member.value!r}" for member in known)
            integer = f"{'' if each.integer.signed else 'u'}int{8 * each.integer.size}_t"
            yield f"enum {name}", f"({literal(integer)}, {{{members}}})"


def layouts(speller: Speller) -> Rows:
    for name, record in speller.header.records.items():
        layout = record.layout
        row = f"({layout.size}, {layout.align}, {tuple_of(_fields(record, speller))})" if layout else "None"
        yield record_name(speller.header, name), row


def _fields(record: Record, speller: Speller) -> Iterator[str]:
    header, end = speller.header, 0
    by_value = abi.is_plain_struct(c.RecordType(record.name), header)
    for field in header.members(record):
        name = literal(field.name)
        if field.bit_width is not None:
            integer = c.integer_of(field.type)
            sign = "signed" if integer and integer.signed else "unsigned"
            yield f'({name}, "{sign}", {field.bit_offset}, {field.bit_width})'
            continue
        if by_value and field.offset - end >= header.align_of(field.type):
            # An anonymous member left this gap. cffi passes by value only what has none.
            yield f'("${end}", "char[{field.offset - end}]", {end})'
        end = field.offset + (header.size_of(field.type) or 0)
        yield f"({name}, {literal(speller.spell(field.type))}, {field.offset})"
