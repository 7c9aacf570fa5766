"""Views of structs, unions and globals: all are accessors of memory at an address."""

from dataclasses import dataclass

from bindgen.backends.java import names
from bindgen.backends.java.javadoc import escape, javadoc
from bindgen.backends.java.raw.calls import Holder, holder_name
from bindgen.backends.java.raw.types import Types, load, primitive, store
from bindgen.lower.native import NativeVariable
from bindgen.lower.shim import declaration
from bindgen.model import ctype as c
from bindgen.model.header import Field, Record, Variable


@dataclass(frozen=True, slots=True)
class Accessor:
    """A method of one statement."""

    doc: str
    head: str
    statement: str


@dataclass(frozen=True, slots=True)
class RecordView:
    """`flexible` is the size in bytes of a struct with `count` elements in its flexible array."""

    name: str
    doc: str
    size: int
    align: int
    offsets: list[tuple[str, int]]
    accessors: list[Accessor]
    flexible: str | None


@dataclass(frozen=True, slots=True)
class VariableView:
    """`address` is the method that gives the global's address through `holder`."""

    address: str
    address_doc: str
    holder: Holder
    accessors: list[Accessor]


def record_view(record: Record, types: Types) -> RecordView:
    assert record.layout
    header = types.header
    offsets, accessors, flexible = [], [], None
    for member in header.members(record):
        name = names.raw_field(member.name)
        if member.bit_width is not None:
            accessors += _bit_field(name, member, types)
            continue
        offset = names.raw_offset(member.name)
        offsets.append((offset, member.offset))
        doc = _doc(member.doc, member.name, member.type, types)
        accessors += _accessors(name, doc, member.type, f"address() + {offset}", types, writable=True)
        array = c.resolved(member.type)
        if isinstance(array, c.Array) and not array.count:
            each = header.size_of(array.element)
            items = f"Math.multiplyExact(Objects.checkIndex(count, Long.MAX_VALUE), {each}L)"
            flexible = f"Math.max(SIZE, Math.addExact({offset}, {items}))"
    kind = "union" if record.union else "struct"
    doc = javadoc(record.doc, f"A view of <code>{escape(record.spelling or f'{kind} {record.name}')}</code>.")
    name = types.classes.records[record.name]
    return RecordView(name, doc, record.layout.size, record.layout.align, offsets, accessors, flexible)


def variable_view(variable: Variable, native: NativeVariable, address: str, types: Types) -> VariableView:
    name = names.raw_function(variable.name)
    symbol = names.string_literal(native.symbol)
    holder = Holder(holder_name(name), "variable", [symbol])
    if native.shimmed:
        arguments = ["MethodHandles.lookup()", symbol, '"()J"', "Link.SHIM"]
        holder = Holder(holder.name, "function", arguments, "long call()")
    doc = _doc(variable.doc, variable.name, variable.type, types)
    accessors = _accessors(name, doc, variable.type, f"{address}()", types, writable=not variable.const)
    return VariableView(address, f"Returns the address of {escape(variable.name)}.", holder, accessors)


def _doc(text: str, name: str, ctype: c.CType, types: Types, suffix: str = "") -> str:
    return javadoc(text, f"<code>{escape(declaration(ctype, name, types.header))}{suffix}</code>", indent=4)


def _note(text: str) -> str:
    return f"    /** {text} */"


def _accessors(
    name: str, doc: str, ctype: c.CType, place: str, types: Types, *, writable: bool
) -> list[Accessor]:
    """A scalar or struct is read and written. Anything else gives its address, and an array its elements."""
    whole = _pair(name, (doc, _note(f"Sets {name}.")), ctype, place, "", types)
    if whole:
        return whole[: 1 + writable]
    accessors = [Accessor(doc, f"long {name}()", f"return {place};")]
    element, count = c.resolved(ctype), 1
    if not isinstance(element, c.Array):
        return accessors
    while isinstance(element, c.Array):
        count *= element.count or 0
        element = c.resolved(element.element)
    index = f"Objects.checkIndex(index, {count}L)" if count else "index"
    place = f"{place} + {types.header.size_of(element)} * {index}"
    docs = (_note(f"Returns an element of {name}."), _note(f"Sets an element of {name}."))
    return accessors + _pair(name, docs, element, place, "long index", types)[: 1 + writable]


def _pair(
    name: str, docs: tuple[str, str], ctype: c.CType, place: str, index: str, types: Types
) -> list[Accessor]:
    if java := types.view(ctype):
        read = f"new {java}({place})"
        write = f"Memory.copy(value.address(), {place}, {types.header.size_of(ctype)}L)"
    elif (java := primitive(ctype)) and java != "void":
        read, write = load(ctype, place), store(ctype, place, "value")
    else:
        return []
    return [
        Accessor(docs[0], f"{java} {name}({index})", f"return {read};"),
        Accessor(docs[1], f"void {name}({index}{', ' if index else ''}{java} value)", f"{write};"),
    ]


def _bit_field(name: str, member: Field, types: Types) -> list[Accessor]:
    assert member.bit_width is not None
    if member.bit_width > 64:
        return []
    java, integer = primitive(member.type) or "long", c.integer_of(member.type)
    place = f"address(), {member.bit_offset}L, {member.bit_width}"
    read = f"Bits.{'signed' if integer and integer.signed else 'unsigned'}({place})"
    value = "value"
    if java == "boolean":
        read, value = f"{read} != 0", "value ? 1 : 0"
    elif java != "long":
        read = f"({java}) {read}"
    doc = _doc(member.doc, member.name, member.type, types, f" : {member.bit_width}")
    return [
        Accessor(doc, f"{java} {name}()", f"return {read};"),
        Accessor(_note(f"Sets {name}."), f"void {name}({java} value)", f"Bits.put({place}, {value});"),
    ]
