"""Values on their way to C."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

from bindgen.backends.rust.names import string
from bindgen.backends.rust.raw.types import primitive
from bindgen.backends.rust.safe import expressions as x
from bindgen.backends.rust.safe.body import LITERAL, Body, Value, propagate, succeeded
from bindgen.backends.rust.safe.context import Context
from bindgen.backends.rust.safe.reading import enter_struct
from bindgen.backends.rust.safe.spelling import case_names, element_type, field_shapes, inner_of, slice_field
from bindgen.backends.rust.safe.traits import is_const
from bindgen.lower.steps import ordered
from bindgen.model import shapes as s
from bindgen.model.api import StructDef
from bindgen.model.expr import Length, Raw, walk
from bindgen.model.slots import Computed, Input, Registration, Requirement


@dataclass(frozen=True, slots=True)
class Operand:
    """A Rust value: a place, or with `reference` a reference to one.

    It is `owned` where text is a `String`. Its buffer is `mutable` where that is a `&mut`, and is `copied`
    where C keeps it. So is one `in_struct` that is not `const`, since nothing says that C only reads it.
    """

    code: str
    reference: bool = False
    owned: bool = False
    mutable: bool = False
    copied: bool = False
    in_struct: bool = False

    @property
    def value(self) -> str:
        return "*" * self.reference + self.code

    @property
    def borrowed(self) -> str:
        return self.code if self.reference else f"&{self.code}"

    @property
    def view(self) -> str:
        """As a `&str` or a slice."""
        return self.borrowed if self.owned else self.code

    def inside(self, name: str) -> "Operand":
        """What a pattern or an iterator finds in it."""
        return replace(self, code=name, reference=True)


def length_of(context: Context, shape: s.Shape, code: str) -> str:
    shown = slice_field(context, shape) or shape
    method = "len()"
    if isinstance(shown, s.Text) and (shown.path or shown.encoding == "utf-16"):
        method = "as_os_str().len()" if shown.path else "encode_utf16().count()"
    return f"{code}.as_ref().map_or(0, |each| each.{method})" if s.is_nullable(shown) else f"{code}.{method}"


def write(body: Body, shape: s.Shape, operand: Operand, base: str = "") -> Value:
    """The C value. A struct is given whole, and starts from `base`."""
    if not s.is_nullable(shape):
        return write_present(body, shape, operand, base)
    inner, name = body.nested(), body.names.fresh("present")
    present = x.convert(inner, write_present(inner, shape, operand.inside(name)), shape.ctype, explicit=True)
    null = x.convert(body, Value("0", LITERAL, number=0), shape.ctype)
    subject = f"&mut {operand.code}" if operand.mutable else operand.borrowed
    return body.typed(
        f"match {subject} {{ Some({name}) => {inner.expression(present)}, None => {null} }}", shape.ctype
    )


def write_present(body: Body, shape: s.Shape, operand: Operand, base: str = "") -> Value:
    context = body.context
    match shape:
        case s.Scalar(ctype):
            return body.typed(operand.value, ctype)
        case s.Truth(ctype):
            return body.typed(f"{primitive(ctype)}::from({operand.value})", ctype)
        case s.Choice(enum=name):
            enum = context.api.enums[name]
            return body.typed(f"{operand.code}.{'bits' if enum.flags else 'to_raw'}()", enum.integer)
        case s.Handle(handle=name):
            return Value(f"{operand.code}.as_raw()", pointer_of(context, name))
        case s.Text():
            return _text(body, shape, operand)
        case s.Items():
            return _items(body, shape, operand)
        case s.Boxed():
            held = inner_of(shape)
            value = x.convert(body, write(body, held, operand), held.ctype, explicit=True)
            return Value(
                body.attempt(f"{body.scratch}.copy(&[{value}])"), f"*mut {context.exact(held.ctype)}"
            )
        case s.Tensor():
            return Value(f"{operand.code}.as_slice().as_ptr()", f"*const {element_type(shape)}")
        case s.Struct():
            return _struct(body, shape, operand, base)
    raise AssertionError(f"{shape} is written by its function or its struct")


def pointer_of(context: Context, handle: str) -> str:
    """What `as_raw` gives, without aliases."""
    exact = context.exact(context.api.handles[handle].ctype)
    return "*mut " + (exact.partition(" ")[2] if exact.startswith("*") else exact)


def _array(body: Body, shape: s.Text | s.Items, values: str, spare: bool) -> Value:
    array = f"rt::array::<{body.context.spell(shape.ctype)}, _>({values}, {int(spare)})"
    return body.typed(body.attempt(array), shape.ctype)


def _text(body: Body, shape: s.Text, operand: Operand) -> Value:
    units, unit = f"{operand.code}.as_bytes()", "u8"
    if shape.path:
        units = f"rt::path_bytes({operand.view})"
    elif shape.encoding == "utf-16":
        units, unit = f"&rt::utf16({operand.view})", "u16"
    if s.in_place(shape):
        return _array(body, shape, units if shape.counted else body.attempt(f"rt::no_zero({units})"), True)
    return Value(
        body.attempt(f"{body.scratch}.{'copy' if shape.counted else 'text'}({units})"), f"*mut {unit}"
    )


def _items(body: Body, shape: s.Items, operand: Operand) -> Value:
    element = inner_of(shape)
    spelled = body.context.exact(element.ctype)
    if shape.numeric:
        if s.in_place(shape):
            return _array(body, shape, operand.view, shape.terminated)
        if operand.mutable:
            return Value(f"{operand.code}.as_mut_ptr()", f"*mut {spelled}")
        if shape.terminated or operand.copied or (operand.in_struct and not is_const(shape.ctype)):
            return Value(body.attempt(f"{body.scratch}.copy({operand.view})"), f"*mut {spelled}")
        return Value(f"{operand.code}.as_ptr()", f"*const {spelled}")
    inner, item = body.nested(propagate), body.names.fresh("item")
    each = write(inner, element, replace(operand.inside(item), mutable=False))
    converted = inner.expression(succeeded(x.convert(inner, each, element.ctype, explicit=True)))
    listed = body.attempt(f"{body.scratch}.list({operand.view}, |{item}| {converted})")
    if s.in_place(shape):
        return _array(body, shape, f"&*{listed}", shape.terminated)
    return Value(listed, f"*mut [{spelled}]")


def _struct(body: Body, shape: s.Struct, operand: Operand, base: str) -> Value:
    context = body.context
    struct, base = context.api.structs[shape.struct], base or "Default::default()"
    if struct.named:
        scratch = body.scratch if body.borrows_scratch else f"&{body.scratch}"
        call = f"convert::write_{context.stems[shape.struct]}({operand.borrowed}, {base}, {scratch})"
        return body.typed(body.attempt(call), shape.ctype)
    raw = body.let("raw", "mem::zeroed()", mutable=True, typed=context.spell(shape.ctype))
    operands = {
        each.name: operand
        if struct.transparent
        else replace(operand, code=f"{operand.code}.{k}", reference=False)
        for k, each in enumerate(struct.fields)
    }
    tensors = {name: each.code for name, each in operands.items()}
    fill(replace(body, values={}, lengths={}, tensors=tensors), struct, raw, operands)
    return body.typed(raw, shape.ctype)


def require(body: Body, requirement: Requirement) -> None:
    if x.condition(body, requirement.condition) == "true":
        return
    error = f"rt::invalid({_message(body, requirement)})"
    body.add(f"if {x.condition(body, requirement.condition, False)} {{ {body.fail(error)}; }}")


def _message(body: Body, requirement: Requirement) -> str:
    pieces = [each if isinstance(each, str) else x.evaluate(body, each) for each in requirement.pieces]
    known = [each if isinstance(each, str) or each.number is None else str(each.number) for each in pieces]
    values = [each.code for each in known if isinstance(each, Value)]
    if not values:
        return string("".join(map(str, known)))
    texts = (each.replace("{", "{{").replace("}", "}}") if isinstance(each, str) else "{}" for each in known)
    return f"&format!({string(''.join(texts))}, {', '.join(values)})"


def computed(body: Body, step: Computed) -> Value:
    value, rust = x.evaluate(body, step.value), primitive(step.ctype)
    if rust:
        code = x.fitted(body, value, rust, step.name)
        return Value(code, rust, step.ctype, number=value.number if not step.boxed else None)
    return value


def store(body: Body, record: str, raw: str, name: str, value: Value) -> None:
    place = body.context.records[record].places[name]
    code = x.convert(body, value, place.field.type)
    body.add(f"{raw}{place.path}.{place.setter}({code});" if place.setter else f"{raw}{place.path} = {code};")


def _variant(body: Body, record: str, raw: str, name: str, shape: s.Variant, operand: Operand) -> None:
    context, arms = body.context, []
    variant, path = context.api.variants[shape.variant], context.records[record].places[name].path
    for case, spelled in zip(variant.cases, case_names(variant), strict=True):
        inner, pattern = body.nested(), f"{context.names[shape.variant]}::{spelled}"
        store(inner, record, raw, shape.tag, Value(str(case.tag), LITERAL, number=case.tag))
        if case.shape:
            held = body.names.fresh("held")
            value = write(inner, case.shape, Operand(held, reference=True, owned=True))
            target = f"(&raw mut {raw}{path}).cast::<{context.spell(case.shape.ctype)}>()"
            inner.add(f"{target}.write_unaligned({x.convert(inner, value, case.shape.ctype)});")
            pattern += f"({held})"
        arms.append(f"{pattern} => {inner.block()}")
    body.add(f"match {operand.borrowed} {{ {' '.join(arms)} }}")


def fill(
    body: Body,
    struct: StructDef,
    raw: str,
    operands: Mapping[str, Operand],
    register: Callable[[Body, Registration], dict[str, Value]] | None = None,
) -> None:
    """Writes a struct's fields to the variable `raw`. In options, one that is absent is left alone."""
    assert struct.write
    context, record = body.context, struct.record.name
    options = struct.init is not None or struct.defaults is not None
    shapes = dict(zip(operands, field_shapes(context, struct), strict=True))
    optional = {name for name, shape in shapes.items() if options and s.is_nullable(shape)}
    operands = {name: replace(each, in_struct=True) for name, each in operands.items()}
    enter_struct(body, record, raw)
    body.lengths |= {name: length_of(context, shapes[name], each.code) for name, each in operands.items()}
    for step in ordered(struct.write):
        inner, guard = body.nested(), ""
        match step:
            case Input(name=name, shape=s.Variant() as shape):
                _variant(inner, record, raw, name, shape, operands[name])
            case Input(name=name) if name in optional:
                present = body.names.fresh("present")
                guard = f"let Some({present}) = {operands[name].borrowed}"
                store(
                    inner,
                    record,
                    raw,
                    name,
                    write_present(inner, shapes[name], operands[name].inside(present)),
                )
            case Input(name=name):
                base = raw + context.records[record].places[name].path
                store(inner, record, raw, name, write(inner, shapes[name], operands[name], base))
            case Requirement():
                require(inner, step)
            case Computed():
                read = {part.name for part in walk(step.value) if isinstance(part, Length | Raw)}
                guard = " || ".join(f"{operands[name].code}.is_some()" for name in sorted(read & optional))
                value = computed(inner, step)
                if step.boxed:
                    value = Value(body.attempt(f"{body.scratch}.copy(&[{value.code}])"), f"*mut {value.rust}")
                store(inner, record, raw, step.name, value)
            case Registration() if register:
                tests = [f"{operands[name].code}.is_some()" for name in step.callbacks if name in optional]
                guard = " || ".join(tests) if len(tests) == len(step.callbacks) else ""
                stored = inner.nested()
                for name, value in register(inner, step).items():
                    single = stored.nested()
                    store(single, record, raw, name, value)
                    if name in optional and len(step.callbacks) > 1:
                        stored.add(f"if {operands[name].code}.is_some() {single.block()}")
                    else:
                        stored.add(*single.statements)
                inner.statements[-1:-1] = stored.statements
            case _:
                raise AssertionError(f"{step} cannot be part of a struct")
        body.add(*([f"if {guard} {inner.block()}"] if guard else inner.statements))
