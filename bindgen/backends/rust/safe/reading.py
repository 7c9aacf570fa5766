"""Values on their way from C."""

from dataclasses import replace

from bindgen.backends.rust.safe import expressions as x
from bindgen.backends.rust.safe import tensors
from bindgen.backends.rust.safe.body import Body, Value, or_panic, propagate, succeeded
from bindgen.backends.rust.safe.spelling import (
    Reading,
    case_names,
    field_shapes,
    fixed_length,
    inner_of,
    sized,
    view_of,
)
from bindgen.model import ctype as c
from bindgen.model import shapes as s
from bindgen.model.expr import HandlePath, Number, Raw, type_of
from bindgen.model.slots import Output


def enter_struct(body: Body, record: str, holder: str) -> None:
    """Puts the fields of the record at the place `holder` in scope."""
    for name in body.context.records[record].places:
        body.values[name] = x.member(body, record, holder, name)


def output_shape(output: Output) -> s.Shape:
    return sized(output.shape, type_of(output.source))


def read_output(body: Body, output: Output, reading: Reading) -> str:
    if isinstance(output.shape, s.Tensor):
        if output.shape.memory is None and isinstance(output.source, Raw):
            return body.tensors[output.source.name]
        return tensors.copied(body, output.shape, x.evaluate(body, output.source))
    return read(body, output_shape(output), x.evaluate(body, output.source), reading)


def read(body: Body, shape: s.Shape, value: Value, reading: Reading, *, lossy: bool = False) -> str:
    """An expression of the type that `spelling.given` names. With `lossy`, borrowed text is a `Cow`."""
    context = body.context
    match shape:
        case s.Scalar(ctype):
            return x.convert(body, value, ctype)
        case s.Truth():
            return x.truth(value)
        case s.Choice(enum=name):
            enum = context.api.enums[name]
            constructor = "from_bits_retain" if enum.flags else "from_raw"
            return f"{context.names[name]}::{constructor}({x.convert(body, value, enum.integer)})"
        case s.Struct():
            return _struct(body, shape, value, reading, lossy)
        case s.Tensor():
            return tensors.copied(body, shape, value)
        case s.Variant():
            return _variant(body, shape, value, reading)
        case s.Text() | s.Items() | s.Boxed() | s.Handle():
            return _pointer(body, shape, value, reading, lossy)
    raise AssertionError(f"{shape} cannot come from C")


def _pointer(
    body: Body, shape: s.Text | s.Items | s.Boxed | s.Handle, value: Value, reading: Reading, lossy: bool
) -> str:
    if shape.nullable or not isinstance(shape, s.Handle):
        value = body.bind("pointer", value)
    inner = body.nested() if shape.nullable else body
    if not isinstance(shape, s.Handle) and isinstance(shape.memory, s.Freed):
        free = x.call_on(body, shape.memory.free, value)
        free = f"{{ {free} }}" if shape.nullable else f"{{ if {x.truth(value)} {{ {free} }} }}"
        inner.let("_free", f"rt::Defer(|| {free})")
    match shape:
        case s.Text():
            result = _text(inner, shape, value, reading, lossy)
        case s.Items():
            result = _items(inner, shape, value, reading)
        case s.Handle():
            result = _handle(inner, shape, value, reading)
        case s.Boxed():
            inner.add(inner.attempt(f"rt::non_null({x.as_pointer(value, '*mut u8', explicit=True)})") + ";")
            held = inner_of(shape)
            result = read(inner, held, x.load(inner, value, held.ctype), reading)
    if not shape.nullable:
        return result
    return f"if {x.truth(value, False)} {{ None }} else {inner.block(f'Some({result})')}"


def _extent(body: Body, shape: s.Text | s.Items, value: Value, element: str) -> str:
    """The arguments that give the first element and the count."""
    first = body.bind("first", Value(x.as_pointer(value, f"*const {element}", explicit=True), "*")).code
    plain = c.resolved(shape.ctype)
    limit = value.limit or (str(plain.count) if isinstance(plain, c.Array) and plain.count else "usize::MAX")
    if shape.count is None:
        count = body.attempt(f"rt::terminated({first}, {limit})")
    else:
        counted = x.evaluate(body, shape.count)
        if isinstance(shape.count, Number) or counted.code == limit:
            count = x.as_number(counted, "usize")
        elif counted.rust == "usize" and limit == "usize::MAX":
            count = counted.code
        else:
            count = body.attempt(f"rt::count({counted.code}, {limit})")
    return f"{first}, {body.bind('count', Value(count, 'usize')).code}"


def _text(body: Body, shape: s.Text, value: Value, reading: Reading, lossy: bool) -> str:
    if isinstance(shape.memory, s.Static):
        # Whether constant text is valid does not depend on the call.
        body = replace(body, attempt=or_panic)
    if shape.encoding == "utf-16":
        units = body.attempt(f"rt::copied({_extent(body, shape, value, 'u16')})")
        return f"String::from_utf16_lossy(&{units})"
    units, view = (
        body.attempt(f"rt::view({_extent(body, shape, value, 'u8')})"),
        shape.memory in reading.views,
    )
    if shape.path:
        return body.attempt(f"rt::path({units})") + ".to_owned()" * (not view)
    if view and not lossy:
        return body.attempt(f"rt::text({units})")
    return f"String::from_utf8_lossy({units})" + ".into_owned()" * (not view)


def _items(body: Body, shape: s.Items, value: Value, reading: Reading) -> str:
    element = inner_of(shape)
    spelled = body.context.exact(element.ctype)
    if (length := fixed_length(shape)) is not None:
        return f"{value.operand}.cast::<[{spelled}; {length}]>().read_unaligned()"
    extent = _extent(body, shape, value, spelled)
    if shape.numeric:
        how = "copied" if shape.memory not in reading.views else "view_mut" if shape.writable else "view"
        return body.attempt(f"rt::{how}({extent})")
    inner, item = body.nested(propagate), body.names.fresh("item")
    result = read(inner, element, x.load(inner, Value(item, f"*const {spelled}"), element.ctype), reading)
    return body.attempt(f"rt::each({extent}, |{item}| {inner.expression(succeeded(result))})")


def _links(body: Body, paths: tuple[HandlePath, ...]) -> str:
    return f"&[{', '.join(x.link(body, path) for path in paths if path.param in body.links)}]"


def _handle(body: Body, shape: s.Handle, value: Value, reading: Reading) -> str:
    context, ownership = body.context, shape.ownership
    name, view = context.names[shape.handle], view_of(context, shape, reading)
    if isinstance(ownership, s.Owned):
        if ownership.retain and (retain := context.api.handles[shape.handle].retain):
            value = body.bind("pointer", value)
            call = x.call_on(body, retain, value)
            body.add(call if shape.nullable else f"if {x.truth(value)} {{ {call} }}")
        address = x.as_pointer(value, "*mut c_void")
        handle = body.attempt(f"rt::owned::<{name}>({address}, {_links(body, ownership.dependencies)})")
        return f"{view}::new({handle})" if view else handle
    lender = "rt::Link::NONE"
    if isinstance(ownership, s.Borrowed) and shape.handle in context.traits.linked:
        lender = x.link(body, ownership.lender) if ownership.lender.param in body.links else lender
    return body.attempt(f"{view}::<{name}>::new({x.as_pointer(value, '*mut c_void')}, {lender})")


def _struct(body: Body, shape: s.Struct, value: Value, reading: Reading, lossy: bool) -> str:
    context = body.context
    struct, spelled = context.api.structs[shape.struct], context.spell(shape.ctype)
    if shape.dispose:
        value = body.bind("pointer", value)
        # The closure must not borrow the struct while it is read.
        subject = Value(body.let("disposed", value.code), value.rust) if value.place else value
        body.let("_dispose", f"rt::Defer(|| {{ {x.call_on(body, shape.dispose, subject)} }})")
    if struct.named:
        address = x.as_pointer(value, f"*const {spelled}")
        return body.attempt(f"convert::read_{context.stems[shape.struct]}({address})")
    assert struct.read
    inner = replace(body, values={})
    holder = value.place or body.let("raw", x.convert(body, value, shape.ctype))
    enter_struct(inner, struct.record.name, holder)
    items = [
        read(inner, field, x.evaluate(inner, output.source), reading, lossy=lossy and struct.transparent)
        for field, output in zip(field_shapes(context, struct), struct.read, strict=True)
    ]
    return items[0] if struct.transparent else f"({', '.join(items)})"


def _variant(body: Body, shape: s.Variant, value: Value, reading: Reading) -> str:
    context, arms = body.context, []
    variant, tag = context.api.variants[shape.variant], body.values[shape.tag]
    for case, name in zip(variant.cases, case_names(variant), strict=True):
        inner, made = body.nested(propagate), f"{context.names[shape.variant]}::{name}"
        if case.shape:
            made += f"({read(inner, case.shape, x.load(inner, value, case.shape.ctype), reading)})"
        arms.append(f"{case.tag} => {inner.expression(made)},")
    unknown = f'_ => return Err(rt::unexpected("an unknown {shape.tag}")),'
    subject = x.as_number(tag, "u8") if tag.rust == "bool" else tag.code
    return f"match {subject} {{ {' '.join(arms)} {unknown} }}"
