"""C values on their way to Java, as expressions that copy or wrap them.

Reading frees nothing. `releasing` first tells the call what it owns, so a failure midway leaks nothing.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from bindgen.backends.java.names import string_literal
from bindgen.backends.java.safe import arithmetic
from bindgen.backends.java.safe.names import member_name
from bindgen.backends.java.safe.scope import Scope
from bindgen.backends.java.safe.types import carrier, narrowing
from bindgen.backends.java.safe.values import (
    Place,
    Value,
    as_condition,
    as_number,
    from_c,
    literal,
    to_c,
    to_java,
)
from bindgen.model import ctype as c
from bindgen.model import expr as e
from bindgen.model import shapes
from bindgen.model.api import StructDef
from bindgen.model.slots import Output


@dataclass(frozen=True)
class Reader:
    """New handles go to `manager`, or with none to the scope's call. They depend on `held` too."""

    scope: Scope
    manager: str | None = None
    held: Sequence[str] = ()

    def output(self, output: Output, source: Value | None = None, capacity: Value | None = None) -> str:
        """`source` is the output's C value where that has been evaluated. `capacity` bounds its count."""
        if isinstance(output.shape, shapes.Tensor) and output.shape.memory is None:
            assert isinstance(output.source, e.Raw)
            return self.scope.tensors[output.source.name]
        find_tag(self.scope, output)
        return self.read(output.shape, source or self.scope.value(output.source), capacity)

    def read(self, shape: shapes.Shape, value: Value, capacity: Value | None = None) -> str:
        match shape:
            case shapes.Scalar(ctype):
                return to_java(value, ctype)
            case shapes.Truth():
                return as_condition(value).text
            case shapes.Choice():
                return self._choice(shape, value)
            case shapes.Handle():
                return self._handle(shape, value.text if shape.nullable else self._present(value))
            case shapes.Struct():
                return self._struct(shape, value)
            case shapes.Variant():
                return self._variant(shape, value)
            case shapes.Tensor():
                return self._tensor(shape, value)
            case shapes.Text():
                text = self._text(shape, value, capacity)
            case shapes.Items():
                text = self._items(shape, value, capacity)
            case shapes.Boxed(inner=inner):
                address = value.text if shape.nullable else self._present(value)
                text = self.read(inner, Place(address, inner.ctype).load())
                if shape.nullable and self.scope.unit.types.value(inner).is_primitive:
                    text = f"{self.scope.unit.types.value(shape)}.valueOf({text})"
            case _:
                raise AssertionError(shape)
        return f"{value.within(9)} == 0 ? null : {text}" if shape.nullable and not value.low else text

    def _present(self, pointer: Value, count: Value | None = None) -> str:
        """The pointer, which is an error if it is null and has anything to point to."""
        if pointer.low:
            return pointer.text
        arguments = [pointer.text, *([count.text] if count else []), string_literal(self.scope.subject)]
        return f"{self.scope.unit.surface.exception}.nonNull({', '.join(arguments)})"

    def _choice(self, shape: shapes.Choice, value: Value) -> str:
        unit = self.scope.unit
        own = unit.api.enums[shape.enum].integer
        if own.size == shape.ctype.size and own.signed != shape.ctype.signed:
            value = from_c(to_c(value, own), own)
        return f"{unit.types.classes[shape.enum]}.of({value.text})"

    def _extent(
        self, shape: shapes.Text | shapes.Items, value: Value, capacity: Value | None
    ) -> tuple[str, str]:
        """The address of the first element, and the count where it is given."""
        if shape.count is None:
            return (value.text if shape.nullable else self._present(value)), ""
        count = as_number(self.scope.value(shape.count))
        address = value.text if shape.nullable else self._present(value, count)
        if isinstance(shape.ctype, c.Array) and shape.ctype.count:
            capacity = literal(shape.ctype.count)
        if capacity and capacity.text != count.text:
            return address, f"BindgenRead.within({count.text}, {capacity.text})"
        return address, count.text

    def _text(self, shape: shapes.Text, value: Value, capacity: Value | None) -> str:
        address, count = self._extent(shape, value, capacity)
        wide = shape.encoding == "utf-16"
        if not count and isinstance(shape.ctype, c.Array) and shape.ctype.count:
            count = f"BindgenRead.countToZero({address}, {1 + wide}, {shape.ctype.count})"
        if count:
            text = f"BindgenRead.{'utf16' if wide else 'utf8'}({address}, {count})"
        else:
            text = f"Memory.{'getUtf16' if wide else 'getString'}({address})"
        return f"Path.of({text})" if shape.path else text

    def _items(self, shape: shapes.Items, value: Value, capacity: Value | None) -> str:
        address, count = self._extent(shape, value, capacity)
        count = count or natural_count(shape, address)
        if shape.numeric:
            return f"{narrowing(shape) or 'BindgenRead'}.{carrier(shape.element.ctype)}s({address}, {count})"
        at = self.scope.names.fresh("at")
        element = self.read(shape.element, Place(at, shape.element.ctype).load())
        return f"BindgenRead.{shape.collection}({address}, {count}, {shape.stride}, {at} -> {element})"

    def _tensor(self, shape: shapes.Tensor, value: Value) -> str:
        scope, types = self.scope, self.scope.unit.types
        sizes = ", ".join(
            f"BindgenRead.count({as_number(scope.value(each)).text})" for each in shape.dimensions
        )
        copy = scope.local(str(types.value(shape)), "copy", f"{types.value(shape)}.allocate({sizes})")
        address = self._present(value, Value(f"{copy}.size()"))
        return f"{types.tensors['Tensor']}.bindgenFilled({copy}, {address})"

    def _handle(self, shape: shapes.Handle, address: str) -> str:
        scope = self.scope
        name = scope.unit.types.classes[shape.handle]
        match shape.ownership:
            case shapes.Owned(dependencies, retain, guard):
                known = dict.fromkeys([*map(scope.handle, dependencies), *self.held])
                parents = "".join(f", {each}" for each in known)
                if retain:
                    address = f"{name}.bindgenRetain({address})"
                if guard:
                    return f"{scope.call}.alias({name}.TYPE, {address}, {scope.handles[guard]}{parents})"
                if self.manager:
                    return f"{name}.TYPE.own({address}, {self.manager}{parents})"
                return f"{scope.call}.own({name}.TYPE, {address}{parents})"
            case shapes.Borrowed(lender, brief):
                how = "borrowUntilInvalidated" if brief else "borrow"
                return f"{name}.TYPE.{how}({address}, {scope.handle(lender)})"
            case shapes.Static():
                return f"{name}.TYPE.ofStatic({address})"
        return f"{scope.call}.loan({name}.TYPE, {address})"

    def _struct(self, shape: shapes.Struct, value: Value) -> str:
        unit = self.scope.unit
        struct = unit.api.structs[shape.struct]
        return self.scope.struct_helper(
            helper_name(self.scope, "read", struct),
            lambda own: _reader(own, struct),
            value.text,
        )

    def _variant(self, shape: shapes.Variant, value: Value) -> str:
        unit = self.scope.unit
        variant, tag = unit.api.variants[shape.variant], self.scope.values[shape.tag]
        name = unit.types.value(shape)
        text = (
            f"{unit.surface.exception}.<{name}>unknownCase({tag.text}, {string_literal(self.scope.subject)})"
        )
        for case, record in reversed(list(zip(variant.cases, unit.surface.cases(variant), strict=True))):
            data = self.read(case.shape, Place(value.text, case.shape.ctype).load()) if case.shape else ""
            test = arithmetic.binary("==", tag, literal(case.tag))
            text = f"{test.text} ? new {name}.{record}({data}) : {text}"
        return text


def natural_count(shape: shapes.Items, address: str) -> str:
    """The count of an array that has no expression for it: up to its terminator, or all of it."""
    most = shape.ctype.count if isinstance(shape.ctype, c.Array) else None
    if not shape.terminated:
        return str(most or 0)
    return f"BindgenRead.countToZero({address}, {shape.stride}, {most or 'Integer.MAX_VALUE'})"


def find_tag(scope: Scope, output: Output) -> None:
    """The getter of a handle's union has no siblings in scope, so its tag is looked up beside it."""
    if isinstance(output.shape, shapes.Variant) and isinstance(output.source, e.Member):
        header, member = scope.unit.header, output.source
        tag = next(
            each for each in header.members(header.records[member.record]) if each.name == output.shape.tag
        )
        scope.values[tag.name] = scope.value(e.Member(member.base, member.record, tag))


def helper_name(scope: Scope, verb: str, struct: StructDef) -> str:
    return verb + scope.unit.types.classes.get(struct.name, f"{struct.name}_")


def open_struct(scope: Scope, struct: StructDef, at: str) -> None:
    """Brings the fields of the struct at `at` into scope."""
    scope.subject = struct.record.name
    for field in scope.unit.header.members(struct.record):
        if (integer := c.integer_of(field.type)) is None or integer.size <= 8:
            scope.values[field.name] = Place.of(at, field).load()


def read_fields(scope: Scope, outputs: Iterable[Output]) -> dict[str, str]:
    """Each output's expression, by label. A handle is in a variable, for its siblings to borrow from."""
    texts = {}
    for output in sorted(outputs, key=_is_borrowed):
        text = Reader(scope).output(output)
        if isinstance(output.shape, shapes.Handle) and isinstance(output.source, e.Raw):
            java = str(scope.unit.types.value(output.shape))
            text = scope.handles[output.source.name] = scope.local(
                java, f"{member_name(output.label)}Handle", text
            )
        texts[output.label] = text
    return texts


def _is_borrowed(output: Output) -> bool:
    return isinstance(output.shape, shapes.Handle) and isinstance(output.shape.ownership, shapes.Borrowed)


def _reader(scope: Scope, struct: StructDef) -> tuple[str, list[str]]:
    assert struct.read is not None
    at = scope.names.claim("at")
    open_struct(scope, struct, at)
    texts = read_fields(scope, struct.read)
    listed = ", ".join(texts[output.label] for output in struct.read)
    if struct.transparent:
        scope.code.add(f"return {listed};")
        return str(scope.unit.types.value(struct.fields[0].shape)), [f"long {at}"]
    java = scope.unit.types.struct(struct)
    makers = {"record": f"new {java}", "tuple": f"new {java.name}<>", "entry": "BindgenRead.entry"}
    scope.code.add(f"return {makers[struct.form]}({listed});")
    return str(java), [f"long {at}"]
