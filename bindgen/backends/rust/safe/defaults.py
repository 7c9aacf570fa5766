"""The default of an argument, as the expression that a short form passes."""

from bindgen.backends.rust.names import string
from bindgen.backends.rust.raw.constants import float_literal
from bindgen.backends.rust.raw.types import primitive
from bindgen.backends.rust.safe import spelling
from bindgen.backends.rust.safe.context import Context
from bindgen.backends.rust.safe.signature import Parameter
from bindgen.model import shapes as s
from bindgen.model.slots import Default


def default_of(context: Context, parameter: Parameter) -> str:
    default, shape = parameter.input.default, parameter.shape
    assert default
    if default.value is None:
        return "None"
    spelled = _present(context, shape, default)
    return f"Some({spelled})" if s.is_nullable(shape) and not parameter.adapter else spelled


def _present(context: Context, shape: s.Shape, default: Default) -> str:
    match spelling.slice_field(context, shape) or shape, default.value:
        case s.Boxed() as boxed, _:
            return _present(context, spelling.inner_of(boxed), default)
        case s.Items() as items, tuple(values):
            listed = (_present(context, spelling.inner_of(items), Default(each)) for each in values)
            return f"&[{', '.join(listed)}][..]"
        case s.Text(path=path), str(text):
            return f"Path::new({string(text)})" if path else string(text)
        case s.Choice(enum=name), int(value):
            maker = "from_bits_retain" if context.api.enums[name].flags else "from_raw"
            return f"{context.names[name]}::{maker}({value})"
        case s.Handle(), bool(value):
            return str(value).lower()
        case s.Handle(), int(value):
            return f"{value}_{'i64' if value < 1 << 63 else 'u64'}"
        case s.Handle(), float(value):
            return float_literal(value, "f64")
        case shown, int(value) | float(value):
            rust = "bool" if isinstance(shown, s.Truth) else primitive(shown.ctype) or ""
            if rust == "bool":
                return str(bool(value)).lower()
            return float_literal(value, rust) if rust[0] == "f" else str(int(value))
    raise AssertionError(f"{shape} cannot default to {default}")
