"""Java values on their way to C."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from bindgen.backends.java.names import string_literal
from bindgen.backends.java.safe import arithmetic
from bindgen.backends.java.safe.keeping import keeper, register
from bindgen.backends.java.safe.names import member_name
from bindgen.backends.java.safe.reading import helper_name
from bindgen.backends.java.safe.scope import Scope
from bindgen.backends.java.safe.surface import is_options
from bindgen.backends.java.safe.types import buffer_of, jdk, narrowing, primitive
from bindgen.backends.java.safe.values import (
    INT_MAX,
    LONG_MAX,
    SUM,
    Place,
    Value,
    as_number,
    bounds,
    condition,
    length,
    literal,
)
from bindgen.lower.steps import Step, ordered
from bindgen.model import ctype as c
from bindgen.model import expr as e
from bindgen.model import shapes
from bindgen.model.api import StructDef
from bindgen.model.slots import Arguments, Computed, Input, Requirement, Reserved


@dataclass(frozen=True, slots=True)
class Source:
    """The Java variable `text`, which holds the argument `input` or a part of it.

    An array may come as a `buffer`. A `lasting` value is copied to the heap, because C keeps the pointer.
    """

    text: str
    input: Input
    buffer: bool = False
    lasting: bool = False

    @property
    def label(self) -> str:
        return string_literal(member_name(self.input.label))


def checked(scope: Scope, value: Value, low: int, high: int, label: str) -> Value:
    """The value, refused unless it is in range."""
    value = as_number(value)
    if value.is_real or value.fits(low, high):
        return value
    value = scope.held("value", value)
    if value.is_huge:
        scope.code.add(f"BindgenMath.checkUnsigned({value.text}, {literal(high).text}, {label});")
    else:
        ends = f"{literal(low).text}, {literal(min(high, LONG_MAX)).text}"
        scope.code.add(f"BindgenMath.check({value.text}, {ends}, {label});")
    return replace(value, low=max(low, value.low), high=min(high, value.high))


def require(scope: Scope, shape: shapes.Shape, text: str, label: str) -> None:
    types = scope.unit.types
    if not (types.value(shape).is_primitive or types.nullable(shape)):
        scope.code.add(f"Objects.requireNonNull({text}, {label});")


class Writer:
    """Takes the steps of one call, or of one struct, whose fields lie at `places`."""

    def __init__(
        self,
        scope: Scope,
        arguments: Arguments,
        places: Mapping[str, Place] | None = None,
        *,
        options: bool = False,
    ) -> None:
        self._scope = scope
        self._code = scope.code
        self._places = places or {}
        self._options = options
        self._inputs = {each.name: each for each in arguments.inputs}
        exprs = [each.value for each in arguments.computed] + [
            each.condition for each in arguments.requirements
        ]
        self.measured = {name for each in exprs for name in lengths_in(each)}
        self.measured |= {
            name for each in arguments.reserved if each.count for name in lengths_in(each.count)
        }
        self.capacities: dict[str, Value] = {}

    def take(self, step: Step, sources: Mapping[str, Source]) -> None:
        scope = self._scope
        match step:
            case Input():
                self._input(sources[step.name])
            case Requirement(test):
                with self._code.when(scope.value(e.Unary("!", test)).text):
                    self._code.add(f"throw new IllegalArgumentException({_message(scope, step)});")
            case Computed():
                self._computed(step, sources)
            case Reserved(tensor=shapes.Tensor() as tensor):
                self._new_tensor(step.name, tensor)
            case Reserved():
                self._reserved(step)
            case _:
                texts = {name: each.text for name, each in sources.items()}
                for name, present in register(scope, step, self._inputs, texts).items():
                    self._store(name, present)

    def _store(self, name: str, present: str | None = None) -> None:
        """Options keep what `init` stored unless the value is `present`."""
        if name in self._places:
            with self._code.when(present if self._options else None):
                self._code.add(self._places[name].store(self._scope.values[name]))

    def _input(self, source: Source) -> None:
        name, shape = source.input.name, source.input.shape
        place = self._places.get(name)
        optional = self._options and not self._scope.unit.types.value(shape).is_primitive
        present = f"{source.text} != null" if optional else None
        if place and shapes.in_place(shape):
            if isinstance(shape, shapes.Items):
                source = self._snapshot(shape, source, nullable=optional)
            self._scope.values[name] = place.load()
            self._fill(shape, source, place.address, present)
        else:
            self._scope.values[name] = self.value(shape, source, place.width if place else None)
            self._store(name, present)

    def _computed(self, step: Computed, sources: Mapping[str, Source]) -> None:
        self.define(step, self._scope.value(step.value))
        given = [sources[name].text for name in sorted(lengths_in(step.value))]
        self._store(step.name, " || ".join(f"{each} != null" for each in given) or None)

    def define(self, step: Computed, value: Value) -> None:
        scope = self._scope
        if c.integer_of(step.ctype):
            place = self._places.get(step.name)
            measures = sorted(lengths_in(step.value))
            label = f"the length of {member_name(self._inputs[measures[0]].label)}" if measures else step.name
            value = scope.held(member_name(step.name), value)
            value = checked(
                scope, value, *bounds(step.ctype, place.width if place else None), string_literal(label)
            )
        if step.boxed:
            address = scope.local("long", f"{member_name(step.name)}Address", scope.allocate(step.ctype))
            self._code.add(Place(address, step.ctype).store(value))
            value = Value(address, low=1)
        scope.values[step.name] = scope.held(member_name(step.name), value)

    def _new_tensor(self, name: str, shape: shapes.Tensor) -> None:
        scope, java = self._scope, self._scope.unit.types.value(shape)
        sizes = ", ".join(as_number(scope.value(each)).text for each in shape.dimensions)
        tensor = scope.local(str(java), member_name(name), f"{java}.allocate({sizes})")
        scope.values[name] = self._tensor(name, tensor, f"{tensor}.buffer()", writable=True)

    def _tensor(self, name: str, text: str, elements: str, *, writable: bool) -> Value:
        scope = self._scope
        scope.tensors[name], scope.lengths[name] = text, Value(f"{text}.size()", "long", 0, INT_MAX)
        shared = f"{scope.call}.{'writable' if writable else 'readable'}({scope.scratch}, {elements})"
        return Value(scope.local("long", f"{text.rstrip('_')}Address", shared), low=1)

    def _reserved(self, step: Reserved) -> None:
        scope, header = self._scope, self._scope.unit.header
        size, align = str(header.size_of(step.ctype) or 1), header.align_of(step.ctype)
        if step.count:
            count = self.capacities[step.name] = scope.held("capacity", as_number(scope.value(step.count)))
            size = f"BindgenMath.room({count.text}, {size})"
        if step.kept:
            memory = f"{scope.call}.allocate({size}, {align})"
        else:
            memory = (
                f"{scope.scratch}.allocate({size}, {align})" if step.count else scope.allocate(step.ctype)
            )
        address = scope.values[step.name] = Value(scope.local("long", member_name(step.name), memory), low=1)
        if step.init:
            self._code.add(f"{scope.invoke(step.init, address)};")
        self._store(step.name)

    def value(self, shape: shapes.Shape, source: Source, width: int | None = None) -> Value:
        """The C value. What lies in place is put in scratch memory."""
        scope, text = self._scope, source.text
        match shape:
            case shapes.Scalar(c.Int() as ctype):
                java = primitive(ctype)
                whole = (
                    ctype
                    if ctype.size == 8
                    else c.Int(java, {"byte": 1, "short": 2, "int": 4, "long": 8}[java], True)
                )
                # A `char` is a byte's bits, whichever sign the target gives it.
                wanted = whole if ctype.name == "char" and java == "byte" and not width else ctype
                return checked(scope, Value(text, java, *bounds(whole)), *bounds(wanted, width), source.label)
            case shapes.Scalar(c.Float() as ctype):
                return Value(text, primitive(ctype))
            case shapes.Scalar() | shapes.Truth():
                return condition(text, 15)
            case shapes.Choice():
                return self._choice(shape, source, width)
            case shapes.Handle():
                return self._handle(source)
            case shapes.Text() if not shapes.in_place(shape):
                return self._text(shape, source)
            case shapes.Items() if not shapes.in_place(shape):
                return self._items(shape, source)
            case shapes.Tensor(writable=writable):
                elements = f"{text}.bindgenElements({source.label})"
                return self._tensor(source.input.name, text, elements, writable=writable)
            case shapes.Cursor():
                return self._cursor(shape, source)
            case shapes.Boxed(inner=inner, nullable=nullable):
                return self._boxed(inner, source, nullable=nullable)
        return self._boxed(shape, source, nullable=False)

    def put(self, shape: shapes.Shape, source: Source, address: str) -> None:
        if not shapes.in_place(shape):
            self._code.add(Place(address, shape.ctype).store(self.value(shape, source)))
        elif isinstance(shape, shapes.Items):
            self._fill(shape, self._snapshot(shape, source, nullable=False), address)
        else:
            self._fill(shape, source, address)

    def _choice(self, shape: shapes.Choice, source: Source, width: int | None) -> Value:
        """An integer as wide as the enum's own carries its bits, whichever of the two has a sign."""
        enum = self._scope.unit.api.enums[shape.enum]
        own = bounds(enum.integer)
        low, high = bounds(shape.ctype, width)
        if enum.integer.size == shape.ctype.size and not width:
            low, high = min(low, own[0]), max(high, own[1])
        whole = own if enum.integer.size == 8 else (-LONG_MAX - 1, LONG_MAX)
        return checked(self._scope, Value(f"{source.text}.value()", "long", *whole), low, high, source.label)

    def _handle(self, source: Source) -> Value:
        scope, given = self._scope, source.input
        how = {"always": "consume", "success": "consumeOnSuccess", None: "enter"}[given.consumed]
        if isinstance(given.shape, shapes.Handle):
            scope.handles[given.name] = source.text
        return Value(scope.local("long", _address(source), f"{scope.call}.{how}({source.text})"))

    def _text(self, shape: shapes.Text, source: Source) -> Value:
        scope, wide = self._scope, shape.encoding == "utf-16"
        how = ("countedUtf" if shape.counted else "utf") + ("16" if wide else "8")
        copy = f"{scope.scratch}.{how}({_string(shape, source)})"
        if source.lasting:
            size = f"{scope.scratch}.length() + {1 + wide}"
            copy = f"{keeper(scope, source.input.retained_by)}.copy({copy}, {size}, 2)"
        address = scope.local("long", _address(source), copy)
        self._measure(shape, source)
        return Value(address)

    def _measure(self, shape: shapes.Text, source: Source) -> None:
        """Notes the length of the text that was just copied, if an expression asks for it."""
        scope, name = self._scope, source.input.name
        if source.input.shape is shape and name in self.measured:
            units = f"{scope.scratch}.length()" + " / 2" * (shape.encoding == "utf-16")
            scope.lengths[name] = Value(scope.local("long", f"{source.text}Length", units), "long", 0, 2**33)

    def _snapshot(self, shape: shapes.Items, source: Source, *, nullable: bool) -> Source:
        """A view or copy that no other thread can resize."""
        scope, text = self._scope, source.text
        if buffer := buffer_of(shape):
            java, made = str(buffer), f"{text}.slice()" if source.buffer else f"{buffer}.wrap({text})"
        else:
            java, made = (
                str(jdk("List", scope.unit.types.value(shape.element))),
                f"BindgenWrite.snapshot({text})",
            )
        name = scope.local(java, f"{text}Items", f"{text} == null ? null : {made}" if nullable else made)
        if source.input.shape is shape:
            scope.lengths[source.input.name] = _count(shape, name, nullable=nullable)
        return replace(source, text=name)

    def _items(self, shape: shapes.Items, source: Source) -> Value:
        scope, name = self._scope, _address(source)
        narrow = narrowing(shape) if shape.numeric else ""
        if shape.numeric and not (
            source.buffer or shape.writable or shape.terminated or source.lasting or narrow
        ):
            if source.input.shape is shape:
                count = length(f"{source.text}.length")
                present = condition(f"{source.text} != null", 8)
                optional = arithmetic.conditional(present, count, literal(0))
                scope.lengths[source.input.name] = optional if shape.nullable else count
            return Value(scope.local("long", name, f"BindgenWrite.array({scope.scratch}, {source.text})"))
        items = self._snapshot(shape, source, nullable=shape.nullable)
        if shape.numeric and not (shape.terminated or source.lasting):
            how = "writable" if shape.writable else "readable"
            shared = f"{narrow}.{how}({scope.call}, " if narrow else f"{scope.call}.{how}("
            return Value(scope.local("long", name, f"{shared}{scope.scratch}, {items.text})"))
        size = f"BindgenMath.room({_count(shape, items.text, nullable=False).text}, {shape.stride})"
        memory = self._memory(source, size, scope.unit.header.align_of(shape.element.ctype))
        address = scope.local(
            "long", name, f"{items.text} == null ? 0 : {memory}" if shape.nullable else memory
        )
        self._fill(shape, items, address, f"{address} != 0" if shape.nullable else None)
        return Value(address)

    def _memory(self, source: Source, size: str, align: int) -> str:
        owner = keeper(self._scope, source.input.retained_by) if source.lasting else self._scope.scratch
        return f"{owner}.allocate({size}, {align})"

    def _boxed(self, inner: shapes.Shape, source: Source, *, nullable: bool) -> Value:
        scope, header = self._scope, self._scope.unit.header
        if source.lasting:
            memory = self._memory(source, str(header.size_of(inner.ctype)), header.align_of(inner.ctype))
        else:
            memory = scope.allocate(inner.ctype)
        address = scope.local(
            "long", _address(source), f"{source.text} == null ? 0 : {memory}" if nullable else memory
        )
        with self._code.when(f"{address} != 0" if nullable else None):
            if nullable and (plain := scope.unit.types.value(inner)).is_primitive:
                source = replace(source, text=scope.local(str(plain), "value", source.text))
            self.put(inner, source, address)
        return Value(address, low=0 if nullable else 1)

    def _cursor(self, shape: shapes.Cursor, source: Source) -> Value:
        scope, header = self._scope, self._scope.unit.header
        rest = scope.local("ByteBuffer", f"{source.text}Rest", f"{source.text}.slice()")
        address = scope.local("long", _address(source), scope.allocate(c.RecordType(shape.record)))
        places = {each.name: Place.of(address, each) for each in header.members(header.records[shape.record])}
        size = scope.lengths[source.input.name] = length(f"{rest}.remaining()")
        how = "writable" if shape.writable else "readable"
        self._code.add(places[shape.data].store(Value(f"{scope.call}.{how}({scope.scratch}, {rest})")))
        size = checked(scope, size, *bounds(places[shape.length].ctype), source.label)
        self._code.add(places[shape.length].store(size))
        self._code.add(f"{scope.call}.advance({source.text}, () -> {places[shape.position].load().text});")
        return Value(address, low=1)

    def _fill(self, shape: shapes.Shape, source: Source, address: str, present: str | None = None) -> None:
        """Writes what lies in place, or the elements of an array's snapshot."""
        scope = self._scope
        if isinstance(shape, shapes.Text):
            self._fill_text(shape, source, address, present)
            return
        with self._code.when(present):
            match shape:
                case shapes.Struct():
                    self._fill_struct(scope.unit.api.structs[shape.struct], source, address)
                case shapes.Variant():
                    self._fill_variant(shape, source, address)
                case shapes.Items():
                    self._fill_items(shape, source, address)

    def _fill_text(self, shape: shapes.Text, source: Source, address: str, present: str | None) -> None:
        scope = self._scope
        copy = self._text(shape, source)
        size = f"{scope.scratch}.length() + {2 if shape.encoding == 'utf-16' else 1}"
        room = scope.unit.header.size_of(shape.ctype)
        with self._code.when(present):
            self._code.add(f"BindgenWrite.text({copy.text}, {size}, {address}, {room}, {source.label});")

    def _fill_items(self, shape: shapes.Items, items: Source, address: str) -> None:
        scope, count = self._scope, _count(shape, items.text, nullable=False)
        if isinstance(shape.ctype, c.Array):
            most = (shape.ctype.count or 0) - shape.terminated
            checked(scope, count, 0, most, string_literal(f"the length of {member_name(items.input.label)}"))
        if shape.numeric:
            self._code.add(copied(shape, items.text, address))
            return
        index = scope.names.fresh("i")
        with self._code.block(f"for (int {index} = 0; {index} < {count.text}; {index}++)"):
            item = scope.local(
                str(scope.unit.types.value(shape.element)), "item", f"{items.text}.get({index})"
            )
            require(
                scope, shape.element, item, string_literal(f"an element of {member_name(items.input.label)}")
            )
            element = Source(item, items.input, lasting=items.lasting)
            self.put(shape.element, element, f"{address} + {shape.stride}L * {index}")

    def _fill_variant(self, shape: shapes.Variant, source: Source, address: str) -> None:
        scope, unit = self._scope, self._scope.unit
        variant = unit.api.variants[shape.variant]
        for case, name in zip(variant.cases, unit.surface.cases(variant), strict=True):
            bound = scope.names.fresh("chosen") if case.shape else ""
            with self._code.when(
                f"{source.text} instanceof {unit.types.value(shape)}.{name} {bound}".rstrip()
            ):
                self._code.add(self._places[shape.tag].store(literal(case.tag)))
                if case.shape:
                    data = scope.local(str(unit.types.value(case.shape)), "data", f"{bound}.value()")
                    require(scope, case.shape, data, source.label)
                    self.put(case.shape, Source(data, source.input), address)

    def _fill_struct(self, struct: StructDef, source: Source, address: str) -> None:
        """A slice is written here, as the argument that it stands for. Other structs have a method each."""
        scope = self._scope
        if not struct.transparent:
            name = helper_name(scope, "write", struct)
            helper = scope.struct_helper(name, lambda own: _writer(own, struct), address, source.text)
            self._code.add(f"{helper};")
            return
        assert struct.write
        outer = scope.values, scope.lengths, scope.tensors
        scope.values, scope.lengths, scope.tensors = {}, {}, {}
        inner = replace(source.input, name=struct.fields[0].name, shape=struct.write.inputs[0].shape)
        _write_fields(scope, struct, address, {inner.name: replace(source, input=inner)})
        scope.values, scope.lengths, scope.tensors = outer


def copied(shape: shapes.Items, buffer: str, address: str) -> str:
    """The statement that copies a buffer of numbers to native memory."""
    return f"{narrowing(shape) or 'BindgenWrite'}.copy({buffer}, {address});"


def lengths_in(expr: e.Expr) -> set[str]:
    return {part.name for part in e.walk(expr) if isinstance(part, e.Length)}


def source_of(given: Input, text: str, *, buffer: bool = False) -> Source:
    return Source(text, given, buffer, lasting=given.retained_by is not None)


def _message(scope: Scope, requirement: Requirement) -> str:
    texts = [] if isinstance(requirement.pieces[0], str) else ['""']
    for piece in requirement.pieces:
        if isinstance(piece, str):
            texts.append(string_literal(piece))
        else:
            value = as_number(scope.value(piece))
            texts.append(f"Long.toUnsignedString({value.text})" if value.is_huge else value.within(SUM + 1))
    return " + ".join(texts)


def _address(source: Source) -> str:
    return f"{source.text.rstrip('_')}Address"


def _string(shape: shapes.Text, source: Source) -> str:
    return f"BindgenWrite.path({source.text})" if shape.path else source.text


def _count(shape: shapes.Items, items: str, *, nullable: bool) -> Value:
    count = length(f"{items}.remaining()" if shape.numeric else f"{items}.size()")
    return arithmetic.conditional(condition(f"{items} != null", 8), count, literal(0)) if nullable else count


def _writer(scope: Scope, struct: StructDef) -> tuple[str, list[str]]:
    assert struct.write
    at, whole = scope.names.claim("at"), scope.names.claim("struct")
    scope.subject = struct.record.name
    fields = dict(zip((each.name for each in struct.fields), scope.unit.surface.fields(struct), strict=True))
    accessors = dict(zip(fields, scope.unit.surface.accessors(struct), strict=True))
    sources = {}
    for given in struct.write.inputs:
        field = fields[given.name]
        source = sources[given.name] = source_of(
            given, scope.local(str(field.type), field.name, f"{whole}.{accessors[given.name]}()")
        )
        if not is_options(struct):
            require(scope, given.shape, source.text, source.label)
    _write_fields(scope, struct, at, sources)
    return "void", [f"long {at}", f"{scope.unit.types.struct(struct)} {whole}"]


def _write_fields(scope: Scope, struct: StructDef, at: str, sources: Mapping[str, Source]) -> None:
    assert struct.write
    places = {each.name: Place.of(at, each) for each in scope.unit.header.members(struct.record)}
    scope.values |= {name: place.load() for name, place in places.items() if _is_loadable(place)}
    if struct.init:
        scope.code.add(f"{scope.invoke(struct.init, Value(at, low=1))};")
    writer = Writer(scope, struct.write, places, options=is_options(struct))
    for step in ordered(struct.write):
        writer.take(step, sources)


def _is_loadable(place: Place) -> bool:
    integer = c.integer_of(place.ctype)
    return integer is None or integer.size <= 8
