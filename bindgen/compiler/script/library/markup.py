"""`html.escape` and `html.unescape`."""

import html
from html.entities import html5

from bindgen.compiler.script.library.declare import implements

_LONGEST_NAME = 32
# HTML reads these numbers as Windows did.
_WINDOWS = "".join(bytes([code]).decode("cp1252", "ignore") or chr(code) for code in range(0x80, 0xA0))


@implements(html.escape)
def escape(s: str, quote: bool = True) -> str:
    s = s.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return s.replace('"', "&quot;").replace("'", "&#x27;") if quote else s


def _character(code: int) -> str:
    if not code or code > 0x10FFFF or 0xD800 <= code < 0xE000:
        return "\ufffd"
    if 0x80 <= code < 0xA0:
        return _WINDOWS[code - 0x80]
    control = code == 0x7F or (code < 0x20 and chr(code) not in "\t\n\f\r")
    return "" if control or 0xFDD0 <= code < 0xFDF0 or code & 0xFFFE == 0xFFFE else chr(code)


def _numbered(part: str) -> str:
    start = 2 if part.startswith(("#x", "#X")) else 1
    rest = part[start:].lstrip("0123456789abcdefABCDEF" if start == 2 else "0123456789")
    digits = part[start : len(part) - len(rest)]
    if not digits:
        return "&" + part
    # Nine digits are already beyond every character.
    code = int(digits.lstrip("0")[:9] or "0", 16 if start == 2 else 10)
    return _character(code) + rest.removeprefix(";")


def _named(part: str) -> str:
    """The longest name that it starts with."""
    whole = part.find(";", 0, _LONGEST_NAME + 1) + 1
    for size in range(whole or min(len(part), _LONGEST_NAME), 1, -1):
        if part[:size] in html5:
            return html5[part[:size]] + part[size:]
    return "&" + part


@implements(html.unescape)
def unescape(s: str) -> str:
    parts = s.split("&")
    for at in range(1, len(parts)):
        parts[at] = _numbered(parts[at]) if parts[at].startswith("#") else _named(parts[at])
    return "".join(parts)
