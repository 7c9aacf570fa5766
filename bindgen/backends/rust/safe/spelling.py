"""The Rust type of each shape, in each direction."""

from dataclasses import dataclass, replace

from bindgen.backends.rust.names import Namespace, member_namespace
from bindgen.backends.rust.raw.types import primitive
from bindgen.backends.rust.safe.context import Context
from bindgen.backends.rust.safe.traits import is_const
from bindgen.lower.calls import parts
from bindgen.model import ctype as c
from bindgen.model import shapes as s
from bindgen.model.api import CallbackDef, StructDef, VariantDef
from bindgen.model.expr import Number
from bindgen.model.slots import Registration
from bindgen.model.words import pascal

ANY, STATIC, FIELD = "'_", "'static", "'a"


@dataclass(frozen=True, slots=True)
class Reading:
    """How values from C are shown. Memory is copied unless it is in `views`, and borrows last for `lifetime`.

    `leased` names the lenders that several threads can share. With `dependent`, an owned handle has gained
    a dependency from an argument.
    """

    lifetime: str = "'_"
    views: tuple[s.Memory, ...] = ()
    leased: tuple[s.Ownership, ...] = ()
    dependent: bool = False

    def copying(self) -> "Reading":
        return replace(self, views=())


def pointee(ctype: c.CType | None) -> c.CType | None:
    match ctype and c.resolved(ctype):
        case c.Pointer(inner) | c.Array(inner):
            return inner
    return None


def sized(shape: s.Shape, declared: c.CType | None) -> s.Shape:
    """The shape, with a `size_t` that it was declared as put back."""
    if isinstance(shape, s.Scalar) and declared and isinstance(shape.ctype, c.Int):
        rust = primitive(declared) or ""
        if rust.endswith("size"):
            return s.Scalar(replace(shape.ctype, name="size_t" if rust == "usize" else "ssize_t"))
    return shape


def inner_of(shape: s.Items | s.Boxed) -> s.Shape:
    inner = shape.element if isinstance(shape, s.Items) else shape.inner
    if isinstance(shape, s.Items) and inner == s.Scalar(c.Int("char", 1, True)):
        return s.Scalar(c.Int("unsigned char", 1, False))
    return sized(inner, pointee(shape.ctype))


def field_shapes(context: Context, struct: StructDef) -> list[s.Shape]:
    places = context.records[struct.record.name].places
    return [sized(each.shape, places[each.name].field.type) for each in struct.fields]


def slice_field(context: Context, shape: s.Shape) -> s.Shape | None:
    """What a transparent struct shows as."""
    if isinstance(shape, s.Struct) and (struct := context.api.structs[shape.struct]).transparent:
        return field_shapes(context, struct)[0]
    return None


def tuple_fields(context: Context, shape: s.Shape) -> list[s.Shape]:
    """The items of a tuple or an entry. Any other shape has none."""
    if isinstance(shape, s.Struct) and (struct := context.api.structs[shape.struct]).form != "record":
        return field_shapes(context, struct)
    return []


def fixed_length(shape: s.Items) -> int | None:
    """The length of an array in place that is always full."""
    plain = c.resolved(shape.ctype)
    full = isinstance(plain, c.Array) and isinstance(shape.count, Number) and shape.count.value == plain.count
    return plain.count if isinstance(plain, c.Array) and full and shape.numeric else None


def is_plain(context: Context, shape: s.Shape) -> bool:
    """Whether the type is `Copy`, and borrows nothing."""
    return all(
        isinstance(part, s.Scalar | s.Truth | s.Choice | s.Struct | s.Variant | s.Boxed)
        or (isinstance(part, s.Items) and fixed_length(part) is not None)
        for part in parts(context.api, shape)
    )


def borrows(context: Context, shape: s.Struct | s.Variant) -> bool:
    """Whether the type has a lifetime parameter."""
    if isinstance(shape, s.Variant):
        cases = context.api.variants[shape.variant].cases
        return any("'a" in given(context, each.shape, Reading("'a")) for each in cases if each.shape)
    return any("'a" in each for each in field_types(context, context.api.structs[shape.struct]))


def field_types(context: Context, struct: StructDef) -> list[str]:
    """A struct that only goes to C borrows its fields. Any other owns them."""
    spelled = []
    for field, shape in zip(struct.fields, field_shapes(context, struct), strict=True):
        if isinstance(shape, s.Callback):
            registrations = struct.write.registrations if struct.write else ()
            callback = context.api.callbacks[shape.callback]
            function = f"dyn Fn{callback_signature(context, callback)}"
            if any(field.name in each.callbacks and each.lifetime != "call" for each in registrations):
                spelled.append(_optional(shape, f"Arc<{function} + Send + Sync>"))
            else:
                spelled.append(_optional(shape, f"&'a ({function}{' + Sync' * callback.any_thread} + 'a)"))
        elif owns_field(struct, shape):
            spelled.append(given(context, shape, Reading("'a")))
        else:
            spelled.append(taken(context, shape, "'a", nested=True))
    return spelled


def owns_field(struct: StructDef, shape: s.Shape) -> bool:
    return struct.read is not None or isinstance(c.resolved(shape.ctype), c.Array)


def _optional(shape: s.Shape, spelled: str) -> str:
    return f"Option<{spelled}>" if s.is_nullable(shape) else spelled


def handle_type(context: Context, name: str, lifetime: str = "'_") -> str:
    return context.names[name] + f"<{lifetime}>" * (name in context.traits.bounded)


def _value(context: Context, shape: s.Shape, lifetime: str) -> str:
    match shape:
        case s.Truth():
            return "bool"
        case s.Choice(enum=name):
            return context.names[name]
        case s.Struct(struct=name) | s.Variant(variant=name):
            return context.names[name] + f"<{lifetime}>" * borrows(context, shape)
    return primitive(shape.ctype) or ""


def element_type(shape: s.Tensor) -> str:
    return {"float16": "f16", "bfloat16": "bf16"}.get(shape.dtype) or primitive(shape.element.ctype) or ""


def _tensor(shape: s.Tensor) -> str:
    """The arguments of `Tensor`: the element type and the shape."""
    axes = ["usize" if size is None else f"Fixed<{size}>" for size in shape.fixed]
    return f"{element_type(shape)}, ({', '.join(axes)}{',' * (shape.rank == 1)})"


def by_reference(context: Context, shape: s.Shape) -> bool:
    """Whether a parameter of this shape is a reference to a struct."""
    inner = shape.inner if isinstance(shape, s.Boxed) else shape
    return (
        isinstance(inner, s.Struct)
        and context.api.structs[inner.struct].named
        and not is_plain(context, inner)
    )


def taken(context: Context, shape: s.Shape, lifetime: str = "'_", *, nested: bool = False) -> str:
    """The type of a value on its way to C. A `nested` one lies in a list or a struct."""
    borrow = "&" if lifetime == "'_" else f"&{lifetime} "
    if field := slice_field(context, shape):
        return taken(context, field, lifetime, nested=nested)
    if items := tuple_fields(context, shape):
        return f"({', '.join(taken(context, each, lifetime, nested=True) for each in items)})"
    match shape:
        case s.Text(path=path):
            spelled = borrow + ("Path" if path else "str")
            spelled = "impl AsRef<Path>" if path and not (nested or shape.nullable) else spelled
        case s.Items(writable=writable):
            element = taken(context, inner_of(shape), lifetime, nested=True)
            spelled = f"{borrow}{'mut ' * writable}[{element}]"
        case s.Handle(handle=name):
            spelled = borrow + handle_type(context, name, lifetime)
        case s.Boxed():
            viewed = shape.nullable and isinstance(slice_field(context, shape.inner), s.Tensor)
            spelled = taken(context, inner_of(shape), lifetime, nested=nested or viewed)
        case s.Tensor(writable=True):
            spelled = f"&mut Tensor<{_tensor(shape)}, impl ops::DerefMut<Target = [{element_type(shape)}]>>"
        case s.Tensor():
            spelled = (
                f"TensorView<{lifetime}, {_tensor(shape)}>" if nested else f"impl AsTensor<{_tensor(shape)}>"
            )
        case s.Cursor(writable=writable):
            spelled = f"&mut io::Cursor<impl {'AsMut' if writable else 'AsRef'}<[u8]>>"
        case _:
            spelled = "&" * (not nested and by_reference(context, shape)) + _value(context, shape, lifetime)
    return _optional(shape, spelled)


def view_of(context: Context, shape: s.Handle, reading: Reading) -> str:
    """The runtime's type that holds a handle from C, or nothing where it stands alone."""
    traits, ownership = context.traits, shape.ownership
    if isinstance(ownership, s.Owned):
        dependent = bool(ownership.dependencies) or reading.dependent
        return "Dependent" if dependent and shape.handle in traits.wrapped else ""
    if isinstance(ownership, s.Lent) and shape.handle in traits.lent_mutably and not is_const(shape.ctype):
        return "RefMut"
    contested = ownership in reading.leased and shape.handle not in traits.sync
    return "Leased" if contested and not is_const(shape.ctype) else "Ref"


def _handle(context: Context, shape: s.Handle, reading: Reading) -> str:
    view, ownership, lifetime = view_of(context, shape, reading), shape.ownership, reading.lifetime
    retaining = shape.handle in context.traits.retaining
    if isinstance(ownership, s.Owned) and not view:
        free = not (ownership.dependencies or reading.dependent or retaining)
        return handle_type(context, shape.handle, "'static" if free else lifetime)
    lifetime = "'static" if isinstance(ownership, s.Static) else lifetime
    # The real handle outlives this borrow, so it may only come to depend on what lasts for ever.
    return f"{view}<{lifetime}, {handle_type(context, shape.handle, STATIC if retaining else lifetime)}>"


def given(context: Context, shape: s.Shape, reading: Reading) -> str:
    """The type of a value that comes from C."""
    if field := slice_field(context, shape):
        return given(context, field, reading)
    if items := tuple_fields(context, shape):
        return f"({', '.join(given(context, each, reading) for each in items)})"
    borrow = ""
    if isinstance(shape, s.Text | s.Items) and shape.memory in reading.views:
        lifetime = STATIC if isinstance(shape.memory, s.Static) else reading.lifetime
        borrow = "&" if lifetime == "'_" else f"&{lifetime} "
    match shape:
        case s.Text(path=True):
            spelled = f"{borrow}Path" if borrow else "PathBuf"
        case s.Text(encoding=encoding):
            spelled = f"{borrow}str" if borrow and encoding == "utf-8" else "String"
        case s.Items():
            element = given(context, inner_of(shape), reading)
            if (length := fixed_length(shape)) is not None:
                spelled = f"[{element}; {length}]"
            elif borrow and shape.numeric:
                spelled = f"{borrow}{'mut ' * shape.writable}[{element}]"
            else:
                spelled = f"Vec<{element}>"
        case s.Tensor():
            spelled = f"Tensor<{_tensor(shape)}>"
        case s.Handle():
            spelled = _handle(context, shape, reading)
        case s.Boxed():
            spelled = given(context, inner_of(shape), reading)
        case _:
            spelled = _value(context, shape, reading.lifetime)
    return _optional(shape, spelled)


LENT = Reading("'_", views=(s.Lent(), s.Static()))


def lent(context: Context, shape: s.Shape) -> tuple[str, Reading, str]:
    """A callback's argument: its type, how to read it, and how the result is borrowed to become that."""
    shown = slice_field(context, shape) or shape
    bare = replace(shown, nullable=False) if isinstance(shown, s.Text | s.Items | s.Handle) else shown
    reading, borrow = LENT, ""
    if isinstance(bare, s.Text) and not bare.path:
        spelled, borrow = "&str", "&"
    elif isinstance(bare, s.Items) and not bare.numeric:
        reading = LENT.copying()
        element = given(context, inner_of(bare), reading)
        borrow = "&mut " if "RefMut<" in element else "&"
        spelled = f"{borrow}[{element}]"
    elif isinstance(bare, s.Handle) and view_of(context, bare, reading) == "Ref":
        lifetime = STATIC if bare.handle in context.traits.retaining else "'_"
        spelled, borrow = "&" + handle_type(context, bare.handle, lifetime), "&"
    else:
        return given(context, shape, reading), reading, ""
    return _optional(shown, spelled), reading, borrow


def returned(context: Context, shape: s.Shape) -> str:
    """The type of what a callback returns."""
    if isinstance(shape, s.Handle):
        return _optional(shape, handle_type(context, shape.handle, STATIC))
    return given(context, shape, Reading(STATIC))


def callback_shapes(callback: CallbackDef) -> tuple[list[s.Shape], list[s.Shape]]:
    """The shapes of its arguments, and of what it returns."""
    declared = {each.name: pointee(each.type) for each in callback.type.params}
    arguments = [sized(each.shape, getattr(each.source, "ctype", None)) for each in callback.arguments]
    return arguments, [
        sized(each.shape, declared.get(each.name, callback.type.result)) for each in callback.returns
    ]


def callback_signature(context: Context, callback: CallbackDef) -> str:
    """What follows `Fn`."""
    arguments, returns = callback_shapes(callback)
    results = ", ".join(returned(context, each) for each in returns)
    arrow = "" if not returns else f" -> {results}" if len(returns) == 1 else f" -> ({results})"
    return f"({', '.join(lent(context, each)[0] for each in arguments)}){arrow}"


def closure_kind(callback: CallbackDef, registration: Registration, *, shared: bool) -> str:
    """`Fn` where two threads may be inside it at once."""
    if registration.lifetime == "once":
        return "FnOnce"
    return "Fn" if callback.any_thread or (shared and registration.lifetime != "call") else "FnMut"


def case_names(variant: VariantDef) -> list[str]:
    names = member_namespace()
    return [names.claim(pascal(case.name)) for case in variant.cases]


def field_names(struct: StructDef) -> list[str]:
    names = Namespace()
    return [names.claim(field.label) for field in struct.fields]
