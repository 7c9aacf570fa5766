"""The steps before a call: marshal, compute, check, reserve and register."""

from dataclasses import dataclass, field, replace

from bindgen.backends.rust.safe import expressions as x
from bindgen.backends.rust.safe import spelling, tensors, writing
from bindgen.backends.rust.safe.body import WHOLE, Body, Value
from bindgen.backends.rust.safe.callbacks import register
from bindgen.backends.rust.safe.signature import Parameter, Signature
from bindgen.lower.steps import CallSteps
from bindgen.model import ctype as c
from bindgen.model import shapes as s
from bindgen.model.slots import Computed, Input, Registration, Requirement, Reserved

_ADAPTERS = {
    "Operand": "operand",
    "MaybeOperand": "maybe_operand",
    "OneOrMany": "list",
    "MaybeOneOrMany": "maybe_list",
}


@dataclass
class Prepared:
    """What is left for after the call.

    `advances` run at once. `copies` hold retained inputs, by name, and `storage` is for a new handle.
    """

    advances: list[str] = field(default_factory=list)
    copies: dict[str, str] = field(default_factory=dict)
    storage: list[str] = field(default_factory=list)
    registrations: list[tuple[Registration, str]] = field(default_factory=list)
    commits: list[str] = field(default_factory=list)


def link_of(shape: s.Shape, name: str) -> str:
    """Code for the link of a handle, which may be absent."""
    if s.is_nullable(shape):
        return f"{name}.as_ref().map_or(rt::Link::NONE, |each| each.to_link())"
    return f"{name}.to_link()"


def _cursor(body: Body, prepared: Prepared, shape: s.Cursor, name: str) -> Value:
    ctype, places = c.RecordType(shape.record), body.context.records[shape.record].places
    rest = body.let("rest", f"rt::{'unwritten' if shape.writable else 'unread'}({name})")
    raw = body.let(f"raw_{name}", "mem::zeroed()", mutable=True, typed=body.context.spell(ctype))
    writing.store(body, shape.record, raw, shape.data, Value(rest, "*mut [u8]"))
    length = body.typed("", places[shape.length].field.type).rust
    fitted = x.fitted(body, Value(f"{rest}.len()", "usize"), length, shape.length)
    writing.store(body, shape.record, raw, shape.length, Value(fitted, length))
    moved = Value(x.as_number(x.member(body, shape.record, raw, shape.position), "u64"), "u64")
    prepared.advances.append(f"{name}.set_position({name}.position() + {moved.code});")
    return body.address(raw, ctype)


def _input(body: Body, prepared: Prepared, parameter: Parameter) -> Value:
    context, given, shape, name = body.context, parameter.input, parameter.shape, parameter.name
    if isinstance(shape, s.Cursor):
        return _cursor(body, prepared, shape, name)
    if isinstance(shape, s.Tensor):
        return tensors.given(body, given.name, name, shape)
    if parameter.adapter:
        adapted = f"{name}.{_ADAPTERS[parameter.adapter]}()"
        body.add(f"let {name} = {body.attempt(adapted) if isinstance(shape, s.Handle) else adapted};")
    if parameter.type == "impl AsRef<Path>":
        body.add(f"let {name} = {name}.as_ref();")
    if parameter.type.startswith("impl AsTensor<"):
        body.add(f"let {name} = {name}.as_tensor();")
    if isinstance(shape, s.Handle):
        body.links[given.name] = link_of(shape, name)
    if given.consumed and s.is_nullable(shape):
        body.add(f"if let Some(handle) = &{name} {{ rt::assert_unneeded(handle); }}")
    elif given.consumed:
        body.add(f"rt::assert_unneeded(&{name});")
    body.lengths[given.name] = writing.length_of(context, shape, name)
    kept = bool(given.retained_by) and not isinstance(shape, s.Handle)
    if kept:
        prepared.copies[given.name] = body.let("kept", "rt::Scratch::movable()")
        body = replace(body, scratch=prepared.copies[given.name])
    reference = spelling.by_reference(context, shape) and not s.is_nullable(shape)
    operand = writing.Operand(name, reference, mutable=parameter.mutable, copied=kept)
    if isinstance(shape, s.Boxed) and not shape.nullable and not kept:
        shape = spelling.inner_of(shape)
        code = x.convert(body, writing.write(body, shape, operand), shape.ctype, explicit=True)
        return body.address(body.let(f"raw_{name}", code, mutable=True), shape.ctype)
    value = writing.write(body, shape, operand)
    if value.rust == WHOLE:
        return body.address(body.bind(f"raw_{name}", value).code, shape.ctype, mutable=False)
    simple = isinstance(shape, s.Scalar | s.Truth | s.Choice | s.Handle) and not s.is_nullable(shape)
    return value if simple and not given.consumed else body.bind(f"raw_{name}", value)


def _reserved(body: Body, prepared: Prepared, step: Reserved) -> Value:
    if step.tensor:
        return tensors.reserved(body, step.name, step.tensor)
    spelled, pointer = body.context.spell(step.ctype), f"*mut {body.context.exact(step.ctype)}"
    if step.count is not None:
        count = x.fitted(body, x.evaluate(body, step.count), "usize", f"the length of {step.name}")
        count = body.bind("room", Value(count, "usize")).code
        spelled = "u8" if spelled == "c_void" else spelled
        memory = body.let(step.name, body.attempt(f"scratch.zeroed::<{spelled}>({count})"))
        value = Value(memory, pointer.replace("*mut c_void", "*mut u8"), limit=count)
    elif step.kept:
        storage = body.let("storage", "rt::Scratch::movable()")
        prepared.storage.append(storage)
        value = Value(body.let(step.name, body.attempt(f"{storage}.zeroed::<{spelled}>(1)")), pointer)
    else:
        value = body.address(
            body.let(step.name, body.zero(step.ctype), mutable=True, typed=spelled), step.ctype
        )
    if step.init:
        body.add(x.call_on(body, step.init, value))
    return value


def _registration(body: Body, prepared: Prepared, step: Registration, signature: Signature) -> None:
    closures = {}
    for name in step.callbacks:
        parameter = signature.parameters[name]
        assert isinstance(parameter.shape, s.Callback)
        closures[name] = (parameter.shape, parameter.name, parameter.closure)
    entry = next(body.context.entries) if step.user_data is None else 0
    registered, values = register(body, step, closures, entry)
    body.values |= values
    prepared.registrations.append((step, registered))
    if step.user_data is None and step.lifetime == "call":
        body.let("_current", f"{registered}.on_this_thread({entry})")
    elif step.user_data is None:
        replaced = body.let("replaced", f"{registered}.everywhere({entry})")
        prepared.commits.append(f"{replaced}.commit();")


def prepare(body: Body, steps: CallSteps, signature: Signature) -> Prepared:
    prepared = Prepared()
    for step in steps.prepare:
        match step:
            case Input(name=name):
                body.values[name] = _input(body, prepared, signature.parameters[name])
            case Requirement():
                writing.require(body, step)
            case Computed(name=name, boxed=True):
                value = x.convert(body, writing.computed(body, step), step.ctype)
                place = body.let(name, value, mutable=True, typed=body.context.spell(step.ctype))
                body.values[name] = body.address(place, step.ctype)
            case Computed(name=name):
                body.values[name] = body.bind(name, writing.computed(body, step))
            case Reserved(name=name):
                body.values[name] = _reserved(body, prepared, step)
            case Registration():
                _registration(body, prepared, step, signature)
    return prepared
