"""The contract's default arguments as Java expressions."""

from bindgen.backends.java.names import string_literal
from bindgen.backends.java.safe.scope import Unit
from bindgen.backends.java.safe.surface import Parameter
from bindgen.backends.java.safe.types import JavaType, jdk
from bindgen.backends.java.safe.values import converted, literal
from bindgen.model import shapes


def default_text(unit: Unit, parameter: Parameter) -> str:
    """It has the very type that the body takes. For a handle that converts, it is the number."""
    assert parameter.input.default
    value, (shape, nullable) = parameter.input.default.value, unit.types.shown(parameter.input.shape)
    if value is None:
        ambiguous = parameter.buffer or (parameter.item and parameter.type)
        return f"({ambiguous}) null" if ambiguous else "null"
    if isinstance(value, str):
        return f"Path.of({string_literal(value)})" if parameter.type == jdk("Path") else string_literal(value)
    if isinstance(value, tuple) and not parameter.type.is_array:
        return "List.of()"
    if isinstance(value, tuple):
        element = parameter.type.name.removesuffix("[]")
        return f"new {parameter.type} {{{', '.join(_number(each, element) for each in value)}}}"
    if parameter.numbers:
        return _number(value, _kind(value, parameter.numbers).name)
    if isinstance(shape, shapes.Choice):
        enum = unit.api.enums[shape.enum]
        named = [
            name
            for each, name in zip(enum.members, unit.surface.constants(enum), strict=True)
            if each.value == value
        ]
        return f"{parameter.type}.{named[0]}" if named else f"{parameter.type}.of({literal(value).text})"
    java = unit.types.value(shape).name
    text = _number(value, java)
    if not nullable:
        return text
    return f"{parameter.type}.valueOf({text})"


def _kind(value: float, kinds: tuple[JavaType, ...]) -> JavaType:
    """The conversion for the number's own kind, or else the next wider one."""
    if not isinstance(value, bool):
        kinds = tuple(each for each in kinds if each.name != "boolean") or kinds
    return kinds[-1] if isinstance(value, float) else kinds[0]


def _number(value: float, java: str) -> str:
    if java == "boolean":
        return str(bool(value)).lower()
    number = literal(float(value) if java in ("float", "double") else int(value))
    return f"{number.text}L" if java == "long" and number.type == "int" else converted(number, java)
