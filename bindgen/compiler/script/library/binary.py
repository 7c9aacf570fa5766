"""Encodings, the ways to make bytes, and the methods of bytes alone."""

from collections.abc import Iterable
from encodings import normalize_encoding
from encodings.aliases import aliases
from typing import Any

from bindgen.compiler.script.library.declare import Unsupported, folds, implements, native
from bindgen.compiler.script.tables import CODECS


@implements((str, "encode"))
@native("codecs.h", "py_encode")
def encode(text: str, /, encoding: str = "utf-8", errors: str = "strict") -> bytes:
    raise NotImplementedError


@implements((bytes, "decode"))
@native("codecs.h", "py_decode")
def decode(data: bytes, /, encoding: str = "utf-8", errors: str = "strict") -> str:
    raise NotImplementedError


@folds((str, "encode"), (bytes, "decode"), str, bytes)
def check_codec(source: object = None, encoding: object = None, errors: object = None, **_: object) -> None:
    """Refuses what CPython could do, where compiled code would raise LookupError."""
    if errors == "namereplace":
        raise Unsupported("the error handler namereplace is not supported", "use backslashreplace")
    if isinstance(encoding, str):
        name = normalize_encoding(encoding.lower())
        if aliases.get(name, name) not in CODECS:
            raise Unsupported(
                f"the encoding {encoding!r} is not supported",
                "use UTF-8, UTF-16, UTF-32, ASCII, Latin-1 or cp1252",
            )


@implements(str)
def decoded(object: bytes, encoding: str, errors: str = "strict") -> str:
    return decode(object, encoding, errors)


@implements(str)
def decoded_leniently(object: bytes, *, errors: str) -> str:
    return decode(object, "utf-8", errors)


@implements(bytes)
def encoded(source: str, encoding: str, errors: str = "strict") -> bytes:
    return encode(source, encoding, errors)


@native("codecs.h", "py_bytes_of_ints")
def _of_ints(values: list[int]) -> bytes:
    raise NotImplementedError


@implements(bytes)
def make_bytes(source: int | Iterable[int] = b"") -> bytes:
    if isinstance(source, bytes):
        return source
    if isinstance(source, str):
        raise TypeError("string argument without an encoding")
    if isinstance(source, int):
        if source < 0:
            raise ValueError("negative count")
        return b"\0" * source
    return _of_ints(list(source))


@implements(bytes.fromhex)
@native("codecs.h", "py_bytes_fromhex")
def fromhex(text: str, /) -> bytes:
    raise NotImplementedError


@implements((bytes, "hex"))
@native("codecs.h", "py_bytes_hex")
def to_hex(data: bytes, /, sep: str | bytes | None = None, bytes_per_sep: int = 1) -> str:
    raise NotImplementedError


@implements((bytes, "translate"))
@native("editing.h", "py_bytes_translate")
def translate(data: bytes, table: bytes | None, /, delete: bytes = b"") -> bytes:
    raise NotImplementedError


@implements(bytes.maketrans)
def maketrans(old: bytes, new: bytes, /) -> bytes:
    if len(old) != len(new):
        raise ValueError("maketrans arguments must have same length")
    table = list(range(256))
    for at in range(len(old)):
        table[old[at]] = new[at]
    return _of_ints(table)


def _places(error: Any) -> list[int]:
    return [int(each) for each in str(error).rpartition(" in position ")[2].partition(":")[0].split("-")]


@implements((UnicodeError, ".start"))
def _start(error: Any) -> int:
    return _places(error)[0]


@implements((UnicodeError, ".end"))
def _end(error: Any) -> int:
    return _places(error)[-1] + 1


@implements((UnicodeError, ".reason"))
def _reason(error: Any) -> str:
    return str(error).rpartition(" in position ")[2].partition(": ")[2]
