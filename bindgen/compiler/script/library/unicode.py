"""The module `unicodedata`."""

import math
import unicodedata

from bindgen.compiler.script.library.declare import Call, Unsupported, folds, implements, native
from bindgen.compiler.script.library.families import functions


@functions(unicodedata, "category bidirectional east_asian_width", "properties.h", "py_unicode_")
@functions(unicodedata, "decomposition", "names.h", "py_unicode_")
def _word(character: str, /) -> str:
    raise NotImplementedError


@functions(unicodedata, "combining mirrored", "properties.h", "py_unicode_")
def _number(character: str, /) -> int:
    raise NotImplementedError


@implements(unicodedata.normalize)
@native("normal.h", "py_unicode_normalize")
def normalize(form: str, text: str, /) -> str:
    raise NotImplementedError


@implements(unicodedata.is_normalized)
def is_normalized(form: str, text: str, /) -> bool:
    return normalize(form, text) == text


@native("properties.h", "py_unicode_decimal")
def _decimal(character: str) -> int:
    raise NotImplementedError


@implements(unicodedata.decimal)
def decimal(character: str, /) -> int:
    value = _decimal(character)
    if value < 0:
        raise ValueError("not a decimal")
    return value


@implements(unicodedata.decimal)
def decimal_or(character: str, default: object, /) -> object:
    value = _decimal(character)
    return default if value < 0 else value


@native("properties.h", "py_unicode_digit")
def _digit(character: str) -> int:
    raise NotImplementedError


@implements(unicodedata.digit)
def digit(character: str, /) -> int:
    value = _digit(character)
    if value < 0:
        raise ValueError("not a digit")
    return value


@implements(unicodedata.digit)
def digit_or(character: str, default: object, /) -> object:
    value = _digit(character)
    return default if value < 0 else value


@native("properties.h", "py_unicode_numeric")
def _numeric(character: str) -> float:
    raise NotImplementedError


@implements(unicodedata.numeric)
def numeric(character: str, /) -> float:
    value = _numeric(character)
    if math.isnan(value):
        raise ValueError("not a numeric character")
    return value


@implements(unicodedata.numeric)
def numeric_or(character: str, default: object, /) -> object:
    value = _numeric(character)
    return default if math.isnan(value) else value


@native("names.h", "py_unicode_name")
def _name(character: str) -> str:
    raise NotImplementedError


@implements(unicodedata.name)
def name(character: str, /) -> str:
    value = _name(character)
    if not value:
        raise ValueError("no such name")
    return value


@implements(unicodedata.name)
def name_or(character: str, default: object, /) -> object:
    value = _name(character)
    return value if value else default


@folds(unicodedata.lookup)
def look_up(name: object, /) -> Call:
    if not isinstance(name, str):
        raise Unsupported("unicodedata.lookup needs a constant name", "build a dict at the top of the module")
    try:
        return Call(_given, unicodedata.lookup(name))
    except KeyError:
        raise Unsupported(f"no character is named {name!r}", "check its spelling") from None


def _given(text: str) -> str:
    return text
