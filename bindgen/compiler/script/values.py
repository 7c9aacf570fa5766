"""What an expression gives, as it is compiled."""

import math
from dataclasses import dataclass
from typing import Any

from bindgen.compiler.script.library.declare import UNKNOWN
from bindgen.compiler.script.types import BOOL, FLOAT, LITERAL, NONE, Held, Simple, Type

# Only between brackets. Its `parts` are its bounds.
SLICE = Simple("slice")
# Of `type(x)` where that is not known. It holds `x`.
CLASS_OF = Simple("type")


@dataclass(frozen=True)
class Value:
    """`code` is C that has no effects, and that keeps its value until the end of the statement.

    `temporary` says that it names a reference which nothing else will use. `boxed` is the reference that a
    number was read from. `parts` are the items of a tuple that has just been written out.
    """

    type: Type
    code: str
    constant: Any = UNKNOWN
    temporary: bool = False
    boxed: str | None = None
    parts: tuple["Value", ...] | None = None

    def __str__(self) -> str:
        return self.code

    @property
    def known(self) -> bool:
        return self.constant is not UNKNOWN

    @property
    def counted(self) -> bool:
        return self.type.held is Held.REF

    @property
    def slot(self) -> str:
        return f"PY_{self.type.held.member.upper()}({self})"


@dataclass(frozen=True)
class Spread(Value):
    """An argument after `*`, whose length is known only as it runs, or one after `**`."""


@dataclass(frozen=True)
class Conversion:
    """A function for the compiler's own use, which gives its argument as this type."""

    type: Type


NOTHING = Value(NONE, "NULL", None)


def number(value: float) -> Value:
    if isinstance(value, bool):
        return Value(BOOL, str(value).lower(), value)
    if isinstance(value, int):
        return Value(LITERAL, "INT64_MIN" if value == -(2**63) else f"INT64_C({value})", value)
    code = (
        "(double)NAN" if math.isnan(value) else "(double)INFINITY" if math.isinf(value) else repr(abs(value))
    )
    return Value(FLOAT, f"(-{code})" if math.copysign(1, value) < 0 else code, value)


FALSE = number(False)


def c_string(text: str | bytes) -> str:
    data = text.encode(errors="backslashreplace") if isinstance(text, str) else text
    plain = [chr(byte) if 32 <= byte < 127 and byte not in b'"\\?' else f"\\{byte:03o}" for byte in data]
    return f'"{"".join(plain)}"'
