"""Rust identifiers and literals."""

import re
from collections.abc import Iterable

KEYWORDS = frozenset(
    """abstract as async await become box break const continue do dyn else enum extern false final fn for gen
    if impl in let loop macro match mod move mut override priv pub ref return static struct trait true try
    type typeof unsafe unsized use virtual where while yield""".split()  # noqa: SIM905
)
# These have no `r#` form, or would be read as a pattern.
_PATTERNS = frozenset(("None", "Some", "Ok", "Err"))
UNUSABLE = frozenset(("_", "self", "Self", "super", "crate", *_PATTERNS))


class Namespace:
    """Hands out distinct identifiers. A name that is taken gains underscores."""

    def __init__(
        self, reserved: Iterable[str] = (), *, raw: bool = True, unusable: Iterable[str] = UNUSABLE
    ) -> None:
        self._taken = {*reserved, *unusable, *(() if raw else KEYWORDS)}
        self._numbers: dict[str, int] = {}

    def claim(self, name: str) -> str:
        name = name.replace("$", "_")
        if not name or name[0].isdigit():
            name = f"_{name}"
        while name in self._taken:
            name += "_"
        self._taken.add(name)
        return f"r#{name}" if name in KEYWORDS else name

    def fresh(self, stem: str) -> str:
        """A name of our own choosing: `stem`, then `stem_2`."""
        name = stem = stem.removeprefix("r#").rstrip("_") or "value"
        while name in self._taken or name in KEYWORDS:
            self._numbers[stem] = self._numbers.get(stem, 1) + 1
            name = f"{stem}_{self._numbers[stem]}"
        return self.claim(name)


def member_namespace(reserved: Iterable[str] = ()) -> Namespace:
    """For an enum's members, which are always written after its name and so may be called `None`."""
    return Namespace(reserved, unusable=UNUSABLE - _PATTERNS)


def string(text: str) -> str:
    """A `&str` literal."""
    escaped = (
        f"\\{each}" if each in '"\\' else each if each.isprintable() else f"\\u{{{ord(each):x}}}"
        for each in text.encode(errors="replace").decode()
    )
    return f'"{"".join(escaped)}"'


def escaped_bytes(data: bytes) -> str:
    """What stands between the quotes of a `b""` or `c""` literal."""
    return re.sub(
        rb'["\\]|[^ -~]',
        lambda found: b"\\" + found[0] if found[0] in b'"\\' else b"\\x%02x" % found[0][0],
        data,
    ).decode()
