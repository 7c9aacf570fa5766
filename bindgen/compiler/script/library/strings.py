"""The methods that str and bytes share, those of str alone, and `ord` and `chr`."""

import string
import sys
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any, AnyStr

from bindgen.compiler.script.library.declare import folds, implements, native
from bindgen.compiler.script.library.families import text_methods
from bindgen.compiler.script.library.fields import expand_format

folds((str, "format"))(expand_format)


@text_methods(
    "isalnum isalpha isdecimal isdigit isnumeric isidentifier isprintable", "characters.h", fails=False
)
@text_methods("islower isupper istitle", "characters.h", fails=False)
@text_methods("isspace isascii", "splitting.h", fails=False)
def _is(text: AnyStr, /) -> bool:
    raise NotImplementedError


@text_methods("lower upper casefold title capitalize swapcase", "characters.h")
def _in_case(text: AnyStr, /) -> AnyStr:
    raise NotImplementedError


@text_methods("split rsplit", "splitting.h")
def _split(text: AnyStr, /, sep: AnyStr | None = None, maxsplit: int = -1) -> list[AnyStr]:
    raise NotImplementedError


@text_methods("splitlines", "splitting.h")
def _splitlines(text: AnyStr, /, keepends: int = 0) -> list[AnyStr]:
    raise NotImplementedError


@text_methods("strip lstrip rstrip", "splitting.h")
def _strip(text: AnyStr, chars: AnyStr | None = None, /) -> AnyStr:
    raise NotImplementedError


@native("splitting.h", "py_text_cut")
def _cut(text: object, separator: object, last: bool) -> int:
    raise NotImplementedError


@implements((str, "partition"), (bytes, "partition"))
def partition(text: AnyStr, sep: AnyStr, /) -> tuple[AnyStr, AnyStr, AnyStr]:
    at = _cut(text, sep, False)
    if at < 0:
        return text, text[:0], text[:0]
    return text[:at], sep, text[at + len(sep) :]


@implements((str, "rpartition"), (bytes, "rpartition"))
def rpartition(text: AnyStr, sep: AnyStr, /) -> tuple[AnyStr, AnyStr, AnyStr]:
    at = _cut(text, sep, True)
    if at < 0:
        return text[:0], text[:0], text
    return text[:at], sep, text[at + len(sep) :]


@native("splitting.h", "py_text_join")
def _join_str(separator: str, sequence: object) -> str:
    raise NotImplementedError


@native("splitting.h", "py_text_join")
def _join_bytes(separator: bytes, sequence: object) -> bytes:
    raise NotImplementedError


@implements((str, "join"))
def join(separator: str, items: Iterable[object], /) -> str:
    if isinstance(items, list):
        return _join_str(separator, items)
    return _join_str(separator, list(items))


@implements((bytes, "join"))
def join_bytes(separator: bytes, items: Iterable[object], /) -> bytes:
    if isinstance(items, list):
        return _join_bytes(separator, items)
    return _join_bytes(separator, list(items))


@text_methods("find rfind index rindex count", "editing.h")
def _find(text: AnyStr, sub: object, start: object = None, end: object = None, /) -> int:
    raise NotImplementedError


@text_methods("startswith endswith", "editing.h")
def _has_affix(text: AnyStr, affix: object, start: object = None, end: object = None, /) -> bool:
    raise NotImplementedError


@text_methods("removeprefix removesuffix", "editing.h")
def _remove_affix(text: AnyStr, affix: AnyStr, /) -> AnyStr:
    raise NotImplementedError


@text_methods("replace", "editing.h")
def _replace(text: AnyStr, old: AnyStr, new: AnyStr, /, count: int = -1) -> AnyStr:
    raise NotImplementedError


@text_methods("ljust rjust center", "editing.h", of=(str,))
def _pad(text: str, width: int, fillchar: str = " ", /) -> str:
    raise NotImplementedError


@text_methods("ljust rjust center", "editing.h", of=(bytes,))
def _pad_bytes(text: bytes, width: int, fillchar: bytes = b" ", /) -> bytes:
    raise NotImplementedError


@text_methods("zfill", "editing.h")
def _zfill(text: AnyStr, width: int, /) -> AnyStr:
    raise NotImplementedError


@text_methods("expandtabs", "editing.h")
def _expandtabs(text: AnyStr, /, tabsize: int = 8) -> AnyStr:
    raise NotImplementedError


@native("editing.h", "py_str_translate")
def _translate(text: str, table: object) -> str:
    raise NotImplementedError


@implements((str, "translate"))
def translate_with_defaults(text: str, table: defaultdict[int, Any], /) -> str:
    for character in text:
        table[ord(character)]
    return _translate(text, table)


@implements((str, "translate"))
def translate(text: str, table: object, /) -> str:
    return _translate(text, table)


def _code(key: object) -> int:
    if isinstance(key, int):
        return key
    if not isinstance(key, str):
        raise TypeError("keys in translate table must be strings or integers")
    if len(key) != 1:
        raise ValueError("string keys in translate table must be of length 1")
    return ord(key)


@implements(str.maketrans)
def maketrans(table: Mapping[Any, object], /) -> Mapping[int, object]:
    return {_code(key): value for key, value in table.items()}


@implements(str.maketrans)
def maketrans_pairs(old: str, new: str, /) -> dict[int, int]:
    if len(old) != len(new):
        raise ValueError("the first two maketrans arguments must have equal length")
    return {ord(old[at]): ord(new[at]) for at in range(len(old))}


@implements(str.maketrans)
def maketrans_dropping(old: str, new: str, dropped: str, /) -> dict[int, int | None]:
    table: dict[int, int | None] = {}
    for key, value in maketrans_pairs(old, new).items():
        table[key] = value
    for character in dropped:
        table[ord(character)] = None
    return table


@implements((str, "format"))
@native("fields.h", "py_str_format")
def format_fields(text: str, /, *args: object, **kwargs: object) -> str:
    raise NotImplementedError


@native("fields.h", "py_str_format_map")
def _format_map(text: str, mapping: object) -> str:
    raise NotImplementedError


@implements((str, "format_map"))
def format_map_with_defaults(text: str, mapping: defaultdict[str, Any], /) -> str:
    while True:
        try:
            return _format_map(text, mapping)
        except KeyError as error:
            key = error.args[0]
            if not isinstance(key, str) or key in mapping:
                raise
            mapping[key]


@implements((str, "format_map"))
def format_map(text: str, mapping: dict[Any, Any], /) -> str:
    return _format_map(text, mapping)


@implements(ord)
@native("editing.h", "py_ord")
def code_of(character: str | bytes, /) -> int:
    raise NotImplementedError


@implements(chr)
@native("editing.h", "py_chr")
def character_of(code: int, /) -> str:
    raise NotImplementedError


@implements(sys.intern)
def intern(text: str, /) -> str:
    return text


@implements(string.capwords)
def capwords(s: str, sep: str | None = None) -> str:
    return (sep or " ").join([word.capitalize() for word in s.split(sep)])
