"""`base64` and `zlib.crc32`."""

import base64
import string
import zlib
from typing import Any

from bindgen.compiler.script.library.declare import implements

_DIGITS = (string.ascii_uppercase + string.ascii_lowercase + string.digits + "+/").encode()
_VALUES = [_DIGITS.find(byte) for byte in range(256)]
# What each byte adds to the register, without the inversions before and after.
_REMAINDERS = [zlib.crc32(bytes([byte]), 0xFFFFFFFF) ^ 0xFFFFFFFF for byte in range(256)]


@implements(zlib.crc32)
def crc32(data: bytes, value: int = 0, /) -> int:
    value = ~value & 0xFFFFFFFF
    for byte in data:
        value = _REMAINDERS[(value ^ byte) & 0xFF] ^ value >> 8
    return value ^ 0xFFFFFFFF


@implements(base64.b64encode)
def encode(s: bytes) -> bytes:
    digits, bits, count = [], 0, 0
    for byte in s:
        bits, count = (bits << 8 | byte) & 0xFFFF, count + 8
        while count >= 6:
            count -= 6
            digits.append(_DIGITS[bits >> count & 63])
    if count:
        digits.append(_DIGITS[bits << 6 - count & 63])
    return bytes(digits) + b"=" * (-len(digits) % 4)


@implements(base64.b64decode)
def decode(s: Any) -> bytes:
    """It skips what is not a digit, and stops at padding that completes a group."""
    data: list[int] = []
    bits = seen = pads = 0
    for byte in s.encode("ascii") if isinstance(s, str) else s:
        if byte == ord("=") and seen % 4 > 1:
            pads += 1
            if seen % 4 + pads == 4:
                return bytes(data)
        elif _VALUES[byte] >= 0:
            bits, seen, pads = (bits << 6 | _VALUES[byte]) & 0xFFF, seen + 1, 0
            if seen % 4 != 1:
                data.append(bits >> -seen % 4 * 2 & 0xFF)
    if seen % 4:
        raise ValueError("Incorrect padding")
    return bytes(data)
