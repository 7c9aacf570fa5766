"""Structs as dataclasses, and the functions that copy them each way."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from bindgen.backends.python.safe import steps
from bindgen.backends.python.safe.context import Context, number, qualified
from bindgen.backends.python.safe.hints import hint, optional
from bindgen.backends.python.safe.reading import read, read_at
from bindgen.backends.python.safe.scope import Scope, load_field, offset
from bindgen.backends.python.safe.steps import when
from bindgen.backends.python.safe.writing import reserve, store, write
from bindgen.backends.python.source import Block, indented, literal
from bindgen.lower.steps import ordered
from bindgen.model import ctype as c
from bindgen.model import shapes, slots
from bindgen.model.api import StructDef
from bindgen.model.header import Field

_DATACLASS = "@dataclass(frozen=True, slots=True{})"


def _is_options(struct: StructDef) -> bool:
    return struct.write is not None and (struct.init is not None or struct.defaults is not None)


def struct_class(context: Context, key: str) -> Block:
    """Every field of options may be left as None, which keeps the library's default."""
    struct = context.api.structs[key]
    names, options = context.field_names(struct), _is_options(struct)
    body: list[str | Block] = [""] * bool(names)
    for field in struct.fields:
        text = qualified(hint(context, field.shape, to_c=struct.read is None, field=True), names.values())
        body.append(
            Block(
                [f"{names[field.label]}: {f'{optional(text)} = None' if options else text}"], field.doc, None
            )
        )
    doc = struct.record.doc or f"A copy of `{struct.record.name}`."
    if options:
        doc += "\n\nA field that is None keeps the library's default."
    if struct.init and struct.defaults is not None:
        body += ["", _defaults(context, key)]
    return Block(
        [_DATACLASS.format(", kw_only=True" * options), f"class {context.type_name(key)}:"], doc, body
    )


def variant_classes(context: Context, key: str) -> Iterator[Block]:
    variant = context.api.variants[key]
    for case in variant.cases:
        value = ["", f"value: {hint(context, case.shape, to_c=False, field=True)}"] if case.shape else []
        head = [_DATACLASS.format(""), f"class {context.cases[key, case.tag]}:"]
        yield Block(head, f"The `{context.type_name(key)}` with the tag {case.tag}.", [*value])
    cases = " | ".join(context.cases[key, case.tag] for case in variant.cases)
    yield Block(
        [f"{context.type_name(key)}: TypeAlias = {f'({cases})' if len(cases) > 70 else cases}"],
        variant.doc,
        None,
    )


def struct_functions(context: Context, key: str) -> Iterator[Block]:
    struct = context.api.structs[key]
    shape = shapes.Struct(c.RecordType(struct.record.name), key)
    if struct.write:
        value = hint(context, shape, to_c=True)
        head = f"def {context.private('write', key)}(call: _rt.Frame, record: int, value: {value}) -> int:"
        yield Block([head], "", [*_Writer(context, struct, struct.write).lines(), "return record"])
    if struct.read is not None:
        value = hint(context, shape, to_c=False)
        head = f"def {context.private('read', key)}(call: _rt.Frame, record: int) -> {value}:"
        yield Block([head], "", [*_reading(context, key, struct.read, context.type_name(key))])


def _fields(context: Context, struct: StructDef) -> dict[str, Field]:
    return {field.name: field for field in context.header.members(struct.record)}


def _scope(context: Context, struct: StructDef) -> Scope:
    scope = Scope(context, ["record", "value", "cls"])
    scope.values = {name: load_field("record", field) for name, field in _fields(context, struct).items()}
    return scope


def _defaults(context: Context, key: str) -> Block:
    struct = context.api.structs[key]
    assert struct.init and struct.defaults is not None
    scope, structs = _scope(context, struct), context.api.structs
    readable = tuple(
        each
        for each in struct.defaults
        if not (isinstance(each.shape, shapes.Struct) and structs[each.shape.struct].read is None)
    )
    lines = [f"record = {reserve(scope, c.RecordType(struct.record.name))}", scope.on(struct.init, "record")]
    lines += _reading(context, key, readable, "cls")
    head = ["@classmethod", "def defaults(cls) -> Self:"]
    return Block(
        head, "The values that the library starts from.", ["with _rt.Frame() as call:", *indented(lines)]
    )


def _reading(context: Context, key: str, outputs: tuple[slots.Output, ...], maker: str) -> list[str]:
    struct = context.api.structs[key]
    scope, names = _scope(context, struct), context.field_names(struct)
    lines, values = [], {}
    for each in outputs:
        if isinstance(each.shape, shapes.Variant):
            values[names[each.label]] = name = scope.local(each.label)
            lines += _read_variant(scope, each.shape, scope.value(each.source), name)
        else:
            values[names[each.label]] = read(scope, each.shape, scope.code(each.source), field=True)
    if struct.transparent:
        return [*lines, f"return {next(iter(values.values()))}"]
    if not struct.named:
        return [*lines, f"return ({', '.join(values.values())})"]
    return [*lines, f"return {maker}({', '.join(f'{name}={value}' for name, value in values.items())})"]


def _read_variant(scope: Scope, shape: shapes.Variant, address: str, name: str) -> list[str]:
    context, tag = scope.context, scope.local("tag")
    lines = [f"{name}: {context.type_name(shape.variant)}", f"{tag} = {scope.values[shape.tag].text}"]
    for index, case in enumerate(context.api.variants[shape.variant].cases):
        value = read_at(scope, case.shape, address, field=True) if case.shape else ""
        made = f"{name} = {context.cases[shape.variant, case.tag]}({value})"
        lines += [f"{'elif' if index else 'if'} {tag} == {case.tag}:", *indented([made])]
    return [*lines, "else:", *indented([f'raise _rt.unexpected(f"the unknown tag {{{tag}}}")'])]


class _Writer:
    """Expressions read each field back from memory, so they see what `init` left in an absent one."""

    def __init__(self, context: Context, struct: StructDef, arguments: slots.Arguments) -> None:
        self._struct, self._arguments, self._options = struct, arguments, _is_options(struct)
        self._scope, self._fields = _scope(context, struct), _fields(context, struct)
        self._inputs: Mapping[str, slots.Input] = {each.name: each for each in arguments.inputs}
        self._lengths = steps.lengths_read(arguments.computed, arguments.requirements)
        names = context.field_names(struct)
        for each in arguments.inputs:
            item = "value" if struct.transparent else f"value.{names[each.label]}"
            self._scope.objects[each.name] = (
                item if struct.form == "record" else self._scope.local(f"{each.label}_item")
            )

    def lines(self) -> list[str]:
        scope = self._scope
        lines = [scope.on(self._struct.init, "record")] if self._struct.init else []
        if self._struct.form != "record":
            lines.append(f"{', '.join(scope.objects.values())} = value")
        for step in ordered(self._arguments):
            match step:
                case slots.Input():
                    lines += self._input(step)
                case slots.Requirement(condition):
                    lines += self._unless_absent(steps.lengths_read(condition), steps.require(scope, step))
                case slots.Computed(name, ctype, value, boxed):
                    text = steps.computed(scope, step)
                    text = f"{number(ctype)}.store({reserve(scope, ctype)}, {text})" if boxed else text
                    lines += self._unless_absent(steps.lengths_read(value), [self._store(name, text)])
                case slots.Reserved(name, ctype, count):
                    more = [scope.value(count), "spare=1"] if count else []
                    lines.append(self._store(name, reserve(scope, ctype, *more)))
                case slots.Registration():
                    _, statement, values = steps.register(scope, step, self._inputs, optional=self._options)
                    lines.append(statement)
                    for name, code in values.items():
                        stored = [self._store(name, code.text)]
                        lines += when(code.text, stored) if self._options else stored
        return lines

    def _unless_absent(self, names: set[str], lines: list[str]) -> list[str]:
        if not self._options or not names:
            return lines
        given = " or ".join(f"{self._scope.objects[name]} is not None" for name in sorted(names))
        if lines[0].startswith("if "):
            return [f"if ({given}) and ({lines[0][3:-1]}):", *lines[1:]]
        return when(given, lines)

    def _store(self, name: str, value: str) -> str:
        field = self._fields[name]
        if field.bit_width is not None:
            return f"{number(field.type)}.store_bits(record, {field.bit_offset}, {field.bit_width}, {value})"
        return f"{number(field.type)}.store({offset('record', field.offset)}, {value})"

    def _input(self, given: slots.Input) -> list[str]:
        scope, shape = self._scope, given.shape
        value, at = scope.objects[given.name], offset("record", self._fields[given.name].offset)
        if self._options and isinstance(shape, shapes.Text | shapes.Items | shapes.Handle | shapes.Boxed):
            given = replace(given, shape=replace(shape, nullable=False))
        before: list[str] = []
        if isinstance(shape, shapes.Variant):
            lines = self._variant(given, shape, value, at)
        elif isinstance(shape, shapes.Tensor):
            address, sizes = scope.local("address"), scope.local("shape")
            scope.shapes[given.name] = sizes
            taken = f'_tensors.given(call, {value}, "the tensor", {literal(shape.dtype)}, {shape.rank})'
            lines = [f"{address}, {sizes if shape.rank else '_'} = {taken}", self._store(given.name, address)]
        else:
            in_place = shapes.in_place(shape)
            written = write(scope, given, value, to=at if in_place else None)
            if written.sized and given.name in self._lengths:
                address = "_" if in_place else scope.local(f"c_{given.name}")
                scope.lengths[given.name] = length = scope.local(f"{given.label}_length")
                before = [f"{length} = 0"] * self._options
                lines = [f"{address}, {length} = {written.text}"]
                lines += [] if in_place else [self._store(given.name, address)]
            else:
                lines = [written.text if in_place else self._store(given.name, written.value)]
        if self._options and isinstance(shape, shapes.Variant):
            return [*lines[:-2], f"elif {value} is not None:", lines[-1]]
        return before + (when(f"{value} is not None", lines) if self._options else lines)

    def _variant(self, given: slots.Input, shape: shapes.Variant, value: str, at: str) -> list[str]:
        context, lines = self._scope.context, []
        for index, case in enumerate(context.api.variants[shape.variant].cases):
            body = [self._store(shape.tag, str(case.tag))]
            if case.shape:
                body.append(store(self._scope, replace(given, shape=case.shape), f"{value}.value", at))
            test = f"isinstance({value}, {context.cases[shape.variant, case.tag]})"
            lines += [f"{'elif' if index else 'if'} {test}:", *indented(body)]
        refusal = literal(f"{given.label} must be a case of {context.type_name(shape.variant)}")
        return [*lines, "else:", *indented([f"raise TypeError({refusal})"])]
