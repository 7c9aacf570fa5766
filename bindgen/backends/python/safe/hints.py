"""Type annotations for shapes."""

from bindgen.backends.python.safe.context import Context
from bindgen.model import ctype as c
from bindgen.model import shapes
from bindgen.model.api import SafeFunction, StructDef


def is_bytes(shape: shapes.Items) -> bool:
    plain = shape.element.ctype
    return shape.numeric and isinstance(plain, c.Int) and plain.size == 1 and plain.name != "signed char"


def hint(context: Context, shape: shapes.Shape, *, to_c: bool, field: bool = False) -> str:
    """The widest type that can go `to_c`, or else the one that comes back. A `field`'s numbers are a list."""
    text = _required(context, shape, to_c, field)
    return optional(text) if shapes.is_nullable(shape) else text


def number_hint(context: Context, key: str) -> str:
    """The numbers that convert to a handle."""
    kinds = {each.kind for each in context.api.handles[key].conversions}
    widest = next((each for each in ("complex", "float", "int") if each in kinds), "bool")
    return f"builtins.{widest}" if context.module.peek(widest) != widest == "complex" else widest


def is_tuple(function: SafeFunction) -> bool:
    """Whether it is a property that gives a list, which must not look as if it could be changed."""
    shape = function.outputs[0].shape if function.is_property and not function.record else None
    return (
        isinstance(shape, shapes.Items)
        and shape.collection == "list"
        and not (shape.nullable or is_bytes(shape))
    )


def optional(text: str) -> str:
    return text if text.endswith(" | None") else f"{text} | None"


def _required(context: Context, shape: shapes.Shape, to_c: bool, field: bool) -> str:
    match shape:
        case shapes.Scalar(ctype):
            return {c.Bool: "bool", c.Int: "int", c.Float: "float"}[type(ctype)]
        case shapes.Truth():
            return "bool"
        case shapes.Text(path=path):
            return "str" if not path else "str | PathLike[str]" if to_c else "Path"
        case shapes.Items():
            return _items(context, shape, to_c, field)
        case shapes.Tensor(dtype=dtype):
            return f"_tensors.{dtype.capitalize()}"
        case shapes.Boxed(inner=inner):
            return hint(context, inner, to_c=to_c, field=field)
        case shapes.Cursor():
            return "BufferCursor"
        case shapes.Struct(struct=key) if (struct := context.api.structs[key]).transparent:
            only = struct.write.inputs[0].shape if to_c and struct.write else struct.fields[0].shape
            return hint(context, only, to_c=to_c, field=True)
        case shapes.Struct(struct=key) if not (struct := context.api.structs[key]).named:
            return f"tuple[{_fields(context, struct, to_c)}]"
        case shapes.Choice(enum=key) | shapes.Handle(handle=key) | shapes.Struct(struct=key):
            return context.type_name(key)
        case shapes.Callback(callback=key) | shapes.Variant(variant=key):
            return context.type_name(key)


def _fields(context: Context, struct: StructDef, to_c: bool) -> str:
    return ", ".join(hint(context, each.shape, to_c=to_c, field=True) for each in struct.fields)


def _items(context: Context, shape: shapes.Items, to_c: bool, field: bool) -> str:
    if isinstance(shape.element, shapes.Struct) and shape.collection == "map":
        kind = "_rt.Mapping" if to_c else context.builtin("dict")
        key, value = context.api.structs[shape.element.struct].fields
        # A mapping's keys have one exact type.
        keys = hint(context, key.shape, to_c=False)
        return f"{kind}[{keys}, {hint(context, value.shape, to_c=to_c, field=True)}]"
    element = hint(context, shape.element, to_c=to_c, field=field)
    if shape.collection == "set":
        return f"{'_rt.Collection' if to_c else context.builtin('set')}[{element}]"
    if not shape.numeric:
        return f"Sequence[{element}]" if to_c else f"list[{element}]"
    if to_c:
        return "_rt.Buffer" if shape.writable or is_bytes(shape) else f"_rt.Buffer | Sequence[{element}]"
    if is_bytes(shape):
        return "bytearray" if is_filled(shape) else "bytes"
    return f"list[{element}]" if field and not is_filled(shape) else f"_rt.{element.capitalize()}s"


def is_filled(shape: shapes.Items) -> bool:
    """Whether it is a buffer that C lends for a callback to fill."""
    return shape.writable and isinstance(shape.memory, shapes.Lent)
