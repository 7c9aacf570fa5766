"""Numbers from text and as text, `round`, and the methods of int and float."""

import math
from collections.abc import Iterable

from bindgen.compiler.script.library.declare import implements, native


@implements(int)
@native("reading.h", "py_int_of_text")
def read_int(text: str | bytes, /, base: int = 10) -> int:
    raise NotImplementedError


@implements(float)
@native("reading.h", "py_float_of_text")
def read_float(text: str | bytes, /) -> float:
    raise NotImplementedError


@implements(hex)
def in_hex(number: int, /) -> str:
    return f"{number:#x}"


@implements(oct)
def in_octal(number: int, /) -> str:
    return f"{number:#o}"


@implements(bin)
def in_binary(number: int, /) -> str:
    return f"{number:#b}"


@native("numerals.h", "py_round")
def _round(number: object) -> int:
    raise NotImplementedError


@native("numerals.h", "py_round_int")
def _round_int(number: int, places: int) -> int:
    raise NotImplementedError


@native("numerals.h", "py_round_float")
def _round_float(number: float, places: int) -> float:
    raise NotImplementedError


@implements(round)
def rounded(number: object, ndigits: object = None) -> object:
    if ndigits is None:
        return _round(number)
    if not isinstance(ndigits, int):
        raise TypeError("ndigits cannot be interpreted as an integer")
    if isinstance(number, int):
        return _round_int(number, ndigits)
    if isinstance(number, float):
        return _round_float(number, ndigits)
    raise TypeError("only an int or a float can be rounded")


@implements((int, "bit_length"))
@native("numerals.h", "py_bit_length", fails=False)
def bit_length(number: int, /) -> int:
    raise NotImplementedError


@implements((int, "bit_count"))
@native("numerals.h", "py_bit_count", fails=False)
def bit_count(number: int, /) -> int:
    raise NotImplementedError


@implements((int, "to_bytes"))
@native("numerals.h", "py_int_to_bytes")
def to_bytes(number: int, /, length: int = 1, byteorder: str = "big", *, signed: bool = False) -> bytes:
    raise NotImplementedError


@native("numerals.h", "py_int_from_bytes")
def _from_bytes(data: bytes, order: str, signed: bool) -> int:
    raise NotImplementedError


_BYTES = bytes


@implements(int.from_bytes)
def from_bytes(bytes: Iterable[int], byteorder: str = "big", *, signed: bool = False) -> int:
    return _from_bytes(_BYTES(bytes), byteorder, signed)


@implements((int, ".real"), (int, ".numerator"), (int, "conjugate"))
def same_int(number: int, /) -> int:
    return +number


@implements((int, ".imag"))
def imaginary_int(number: int, /) -> int:
    return 0


@implements((int, ".denominator"))
def denominator(number: int, /) -> int:
    return 1


@implements((int, "as_integer_ratio"))
def int_ratio(number: int, /) -> tuple[int, int]:
    return +number, 1


@implements((float, ".real"), (float, "conjugate"))
def same_float(number: float, /) -> float:
    return number


@implements((float, ".imag"))
def imaginary_float(number: float, /) -> float:
    return 0.0


@implements((float, "is_integer"), *[(int, "is_integer")] * hasattr(int, "is_integer"))
@native("numerals.h", "py_is_integer", fails=False)
def is_integer(number: float, /) -> bool:
    raise NotImplementedError


@implements((float, "as_integer_ratio"))
def float_ratio(number: float, /) -> tuple[int, int]:
    if math.isnan(number):
        raise ValueError("cannot convert NaN to integer ratio")
    if math.isinf(number):
        raise OverflowError("cannot convert Infinity to integer ratio")
    scale = 1
    while not is_integer(number * scale):
        scale *= 2
    return int(number * scale), scale


@implements((float, "hex"))
@native("numerals.h", "py_float_hex")
def float_hex(number: float, /) -> str:
    raise NotImplementedError


@implements(float.fromhex)
@native("reading.h", "py_float_fromhex")
def float_fromhex(text: str, /) -> float:
    raise NotImplementedError
