"""Constants, each with its C type."""

import math
import struct

from bindgen.backends.rust.comments import doc
from bindgen.backends.rust.names import escaped_bytes
from bindgen.backends.rust.pretty import laid_out
from bindgen.backends.rust.raw.types import Types, deprecation, primitive
from bindgen.model import ctype as c
from bindgen.model.header import Constant


def float_literal(value: float, rust: str) -> str:
    """The shortest literal that gives this `f32` or `f64`."""
    if math.isnan(value):
        return f"{rust}::NAN"
    if math.isinf(value):
        return f"{rust}::{'INFINITY' if value > 0 else 'NEG_INFINITY'}"
    if rust == "f32":
        single = struct.pack("f", value)
        shorter = (float(f"{value:.{digits}e}") for digits in range(9))
        value = next(each for each in shorter if struct.pack("f", each) == single)
    return repr(float(value)).replace("e+", "e")


def constant_type(types: Types, constant: Constant) -> c.CType:
    """An enumerator has its enum's type, so that it can be passed where that is wanted."""
    if (enum := types.header.enums.get(constant.enum or "")) and not types.header.lacks(constant):
        return c.EnumType(enum.name, enum.integer)
    return constant.type


def _text(types: Types, ctype: c.CType, data: bytes) -> tuple[str, str]:
    plain = c.resolved(ctype)
    element = plain.element if isinstance(plain, c.Array) else c.Int("char", 1, True)
    unit = types.header.size_of(element) or 1
    if unit == 1 and 0 not in data:
        return "&CStr", f'c"{escaped_bytes(data)}"'
    if unit == 1:
        return f"&[u8; {len(data) + 1}]", f'b"{escaped_bytes(data)}\\x00"'
    rust = primitive(element) or ""
    order = "little" if types.header.target.little_endian else "big"
    units = [
        int.from_bytes(data[at : at + unit], order, signed=rust[0] == "i")  # type: ignore[arg-type]
        for at in range(0, len(data), unit)
    ]
    return f"&[{rust}; {len(units) + 1}]", f"&{[*units, 0]}"


def constant_item(types: Types, constant: Constant) -> str:
    name, value, ctype = types.constants[constant.name], constant.value, constant_type(types, constant)
    lacking = types.header.lacks(constant)
    above = [*doc(constant.doc), *deprecation(types.header.absence(constant) if lacking else constant)]
    spelled, number = types.spell(ctype), primitive(ctype)
    if isinstance(value, bytes):
        spelled, literal = _text(types, ctype, value)
    elif isinstance(c.resolved(ctype), c.Float):
        spelled = spelled if number else "f64"
        literal = float_literal(value, number or "f64")
    elif number:
        literal = str(bool(value)).lower() if number == "bool" else str(value)
    elif not types.is_function(ctype):
        const = "" if types.spell(ctype, exact=True).startswith("*const") else "_mut"
        literal = f"std::ptr::without_provenance{const}({value:#x})" if value else f"std::ptr::null{const}()"
    elif value:
        # A `const` function pointer must point to a function.
        body = f"unsafe {{ std::mem::transmute::<usize, {spelled}>({value:#x}) }}"
        return laid_out(*above, f"pub fn {name}() -> {spelled} {{ {body} }}")
    else:
        literal = "None"
    return laid_out(*above, f"pub const {name}: {spelled} = {literal};")
