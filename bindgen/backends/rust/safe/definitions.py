"""Enums, flag sets, structs and tagged unions, and the functions that convert structs."""

from dataclasses import dataclass

from bindgen.backends.rust.comments import doc
from bindgen.backends.rust.names import Namespace, member_namespace, string
from bindgen.backends.rust.pretty import laid_out
from bindgen.backends.rust.raw.types import primitive
from bindgen.backends.rust.safe import expressions as x
from bindgen.backends.rust.safe import spelling
from bindgen.backends.rust.safe.body import LITERAL, Body, Value, or_panic
from bindgen.backends.rust.safe.callbacks import register
from bindgen.backends.rust.safe.context import Context
from bindgen.backends.rust.safe.reading import enter_struct, read
from bindgen.backends.rust.safe.spelling import Reading
from bindgen.backends.rust.safe.writing import Operand, fill
from bindgen.lower.calls import parts
from bindgen.model import ctype as c
from bindgen.model import shapes as s
from bindgen.model.api import EnumDef, StructDef, VariantDef
from bindgen.model.slots import Output, Registration
from bindgen.model.words import pascal
from bindgen.templating import render


@dataclass(frozen=True, slots=True)
class _Member:
    name: str
    value: str
    doc: list[str]


@dataclass(frozen=True, slots=True)
class _Enum:
    name: str
    doc: list[str]
    integer: str
    members: list[_Member]
    aliases: list[_Member]
    unknown: str


@dataclass(frozen=True, slots=True)
class _Kind:
    name: str
    listed: str
    codes: list[tuple[str, int]]


def _variant_name(enum: str, label: str) -> str:
    name = pascal(label)
    return enum + name if name[:1].isdigit() or name == "Self" else name


def enum_item(context: Context, enum: EnumDef) -> str:
    names, integer = member_namespace(), primitive(enum.integer) or ""
    name, members, aliases = context.names[enum.name], [], []
    first: dict[str, str] = {}
    for each in enum.members:
        value, text = (
            x.as_number(Value("", LITERAL, number=each.value), integer),
            doc(each.doc, f"`{each.c_name}`"),
        )
        if enum.flags:
            members.append(_Member(names.claim(each.label.upper()), value, text))
        elif value in first:
            aliases.append(_Member(names.claim(each.label.upper()), first[value], text))
        else:
            first[value] = names.claim(_variant_name(name, each.label))
            members.append(_Member(first[value], value, text))
    unknown = names.claim("Unnamed" if "Unknown" in first.values() else "Unknown")
    view = _Enum(name, doc(enum.doc), integer, members, aliases, unknown)
    return render(f"rust/safe/{'flags' if enum.flags else 'enum'}.rs.j2", enum=view).rstrip()


def error_kinds(context: Context) -> str:
    names = member_namespace(("Library", "InvalidArgument", "InvalidResult"))
    seen: set[tuple[str, int]] = set()
    codes: dict[str, list[tuple[str, int]]] = {}
    for error in context.api.errors:
        new = [(string(error.family), code) for code in error.codes if (error.family, code) not in seen]
        codes.setdefault(error.name, []).extend(dict.fromkeys(new))
        seen.update((error.family, code) for code in error.codes)
    kinds = [
        _Kind(
            names.claim(name),
            " or ".join(str(code) for _, code in listed[:8]) + "…" * (len(listed) > 8),
            listed,
        )
        for name, listed in codes.items()
    ]
    spelled = {name: kind.name for name, kind in zip(codes, kinds, strict=True)}
    parents = {spelled[each.name]: spelled[each.parent] for each in context.api.errors if each.parent}
    return render("rust/safe/error_kind.rs.j2", kinds=kinds, parents=parents).rstrip()


def derives(context: Context, shapes: list[s.Shape]) -> list[str]:
    """What a type with fields of these shapes can derive."""
    inside = [part for shape in shapes for part in parts(context.api, shape)]
    handles = [part for part in inside if isinstance(part, s.Handle)]
    closures = any(isinstance(part, s.Callback) for part in inside)
    floats = any(isinstance(part.ctype, c.Float) or isinstance(part, s.Tensor) for part in inside)
    compared = not handles and not closures
    wanted = {
        "Clone": not any(each.ownership for each in handles),
        "Copy": all(spelling.is_plain(context, shape) for shape in shapes),
        "Debug": not closures,
        "PartialEq": compared,
        "Eq, Hash": compared and not floats,
    }
    listed = ", ".join(name for name, possible in wanted.items() if possible)
    return [f"#[derive({listed})]"] if listed else []


def struct_item(above: list[str], name: str, fields: list[tuple[str, str, str]]) -> str:
    """A struct of public fields, each a name, a type and a comment. It has `'a` where they use it."""
    generics = "<'a>" * any("'a" in spelled for _, spelled, _ in fields)
    lines = [laid_out(*doc(text), f"pub {field}: {spelled},", depth=1) for field, spelled, text in fields]
    opening = f"pub struct {name}{generics} {{"
    return "\n".join([*above, opening, *lines, "}"] if lines else [*above, opening + "}"])


def variant_item(context: Context, variant: VariantDef) -> str:
    cases = [
        f"{name}({spelling.given(context, case.shape, Reading(spelling.FIELD))}),"
        if case.shape
        else f"{name},"
        for case, name in zip(variant.cases, spelling.case_names(variant), strict=True)
    ]
    above = [*doc(variant.doc), *derives(context, [case.shape for case in variant.cases if case.shape])]
    generics = "<'a>" * any("'a" in case for case in cases)
    return "\n".join(
        [*above, f"pub enum {context.names[variant.name]}{generics} {{", laid_out(*cases, depth=1), "}"]
    )


def _shape(struct: StructDef) -> s.Struct:
    return s.Struct(c.RecordType(struct.record.name), struct.name)


def _named(context: Context, struct: StructDef, lifetime: str) -> str:
    return context.names[struct.name] + f"<{lifetime}>" * spelling.borrows(context, _shape(struct))


def struct_items(context: Context, struct: StructDef) -> list[str]:
    fields = zip(
        spelling.field_names(struct), spelling.field_types(context, struct), struct.fields, strict=True
    )
    above = [*doc(struct.record.doc), *derives(context, [each.shape for each in struct.fields])]
    items = [
        struct_item(
            above, context.names[struct.name], [(name, kind, each.doc) for name, kind, each in fields]
        )
    ]
    if struct.init:
        body = Body(context, or_panic)
        if context.api.library.init:
            body.add("initialize_library();")
        raw = body.let("raw", "mem::zeroed()", mutable=True, typed=context.spell(_shape(struct).ctype))
        body.add(x.call_on(body, struct.init, body.address(raw, _shape(struct).ctype)))
        result = body.attempt(f"convert::default_{context.stems[struct.name]}(&raw const {raw})")
        method = f"fn default() -> Self {{ unsafe {body.block(result)} }}"
        items.append(laid_out(f"impl Default for {_named(context, struct, spelling.ANY)} {{ {method} }}"))
    return items


def _reader(context: Context, struct: StructDef, verb: str, outputs: tuple[Output, ...]) -> str:
    body, record = Body(context), struct.record
    body.names.claim("raw")
    members = context.header.members(record)
    flexible = any(
        isinstance(plain := c.resolved(each.type), c.Array) and not plain.count for each in members
    )
    # A struct within a packed one may be misaligned.
    body.add(*([] if flexible else ["let raw = raw.read_unaligned();"]))
    enter_struct(body, record.name, "(*raw)" if flexible else "raw")
    sources, fields = {each.label: each for each in outputs}, []
    shapes = spelling.field_shapes(context, struct)
    for field, name, shape in zip(struct.fields, spelling.field_names(struct), shapes, strict=True):
        nested = context.api.structs[shape.struct] if isinstance(shape, s.Struct) else None
        if verb == "default" and nested and nested.defaults is not None:
            code = f"convert::default_{context.stems[nested.name]}({body.values[field.name].code})?"
        elif verb == "default" and (field.label not in sources or s.is_nullable(shape)):
            code = "None" if s.is_nullable(shape) else "Default::default()"
        elif verb == "default" and spelling.slice_field(context, shape) and struct.read is None:
            code = "Default::default()"
        else:
            output = sources[field.label]
            code = read(body, shape, x.evaluate(body, output.source), Reading(spelling.FIELD))
        fields.append(name if code == name else f"{name}: {code}")
    generics = "<'a>" * spelling.borrows(context, _shape(struct))
    signature = (
        f"pub(crate) unsafe fn {verb}_{context.stems[struct.name]}{generics}"
        f"(raw: *const {context.spell(_shape(struct).ctype)}) "
        f"-> Result<{_named(context, struct, spelling.FIELD)}>"
    )
    made = f"Ok({context.names[struct.name]} {{ {', '.join(fields)} }})".replace("{  }", "{}")
    return laid_out("#[inline]", f"{signature} {{ unsafe {body.block(made)} }}")


def _writer(context: Context, struct: StructDef) -> str:
    body, ctype = Body(context, borrows_scratch=True), _shape(struct).ctype
    for name in ("raw", "value"):
        body.names.claim(name)
    shapes = {each.name: each.shape for each in struct.fields}
    operands = {
        field.name: Operand(f"value.{name}", owned=spelling.owns_field(struct, field.shape))
        for field, name in zip(struct.fields, spelling.field_names(struct), strict=True)
    }

    def registered(inner: Body, step: Registration) -> dict[str, Value]:
        clone, closures = ".clone()" * (step.lifetime != "call"), {}
        for name in step.callbacks:
            shape = shapes[name]
            assert isinstance(shape, s.Callback)
            closures[name] = (
                shape,
                inner.let("closure", operands[name].code + clone),
                "Arc" if clone else "Fn",
            )
        variable, values = register(inner, step, closures)
        inner.add(f"scratch.adopt({variable}, {str(step.destroy_on_error).lower()});")
        return values

    if struct.init:
        body.add(x.call_on(body, struct.init, body.address("raw", ctype)))
    fill(body, struct, "raw", operands, registered)
    spelled = context.spell(ctype)
    signature = (
        f"pub(crate) unsafe fn write_{context.stems[struct.name]}("
        f"value: &{_named(context, struct, spelling.ANY)}, "
        f"mut raw: {spelled}, scratch: &rt::Scratch) -> Result<{spelled}>"
    )
    return laid_out("#[inline]", f"{signature} {{ unsafe {body.block('Ok(raw)')} }}")


def converters(context: Context, struct: StructDef) -> list[str]:
    items = [_writer(context, struct)] if struct.write else []
    if struct.read is not None:
        items.append(_reader(context, struct, "read", struct.read))
    if struct.init or struct.defaults is not None:
        items.append(_reader(context, struct, "default", struct.defaults or ()))
    return items


def record_fields(outputs: tuple[Output, ...]) -> list[str]:
    names = Namespace()
    return [names.claim(each.label) for each in outputs]
