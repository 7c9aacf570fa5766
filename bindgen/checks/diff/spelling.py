"""C types as text with no typedef left, and how two such texts differ.

A type reads from left to right: `char const*[4]` is four pointers to constant characters, and
`void(int32_t)*` is a pointer to a function. Integers go by width, so `long` may equal `long long`.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from bindgen.checks.diff.abi import Finding, changed
from bindgen.model import ctype as c
from bindgen.model.header import Header

TAG = re.compile(r"\b(struct|union|enum) ([\w$]+)")
_CONST = " const*"

# Who provides a value. Either side may write a field, and a typedef is judged where it is used.
Provider = Literal["caller", "library", "either"]


def spelled(ctype: c.CType, header: Header) -> str:
    match plain := c.resolved(ctype):
        case c.Void():
            return "void"
        case c.Bool():
            return "bool"
        case c.Int(name, size, signed):
            return name if name == "char" else f"{'' if signed else 'u'}int{8 * size}_t"
        case c.Float(name):
            return name
        case c.Complex(part):
            return f"{part.name} _Complex"
        case c.Pointer(pointee, const):
            return spelled(pointee, header) + (_CONST if const else "*")
        case c.Array(element, count):
            return f"{spelled(element, header)}[{'' if count is None else count}]"
        case c.RecordType(name):
            return f"{'union' if header.records[name].union else 'struct'} {name}"
        case c.EnumType(name):
            return f"enum {name}"
        case c.FunctionType(result, params, variadic, convention):
            parts = [*(spelled(each.type, header) for each in params), *["..."] * variadic]
            called = "" if convention == "c" else f" __{convention}"
            return f"{spelled(result, header)}{called}({', '.join(parts)})"
    assert isinstance(plain, c.Exotic)
    if plain.kind == "va_list":
        return "va_list"
    # The spelling may hold typedefs, or a path, and the size is what the ABI sees.
    return f"{plain.kind}<{plain.size} bytes>"


@dataclass(frozen=True)
class Types:
    """The integer behind each enum, on each side."""

    old_enums: Mapping[str, str]
    new_enums: Mapping[str, str]

    def compare(self, aspect: str, old: str, new: str, provider: Provider) -> list[Finding]:
        if old == new:
            return []
        fits = self._alike(old, new) and _constness_fits(old, new, provider)
        return [Finding("compatible" if fits else "break", changed(aspect, old, new))]

    def _alike(self, old: str, new: str) -> bool:
        """Equal but for `const`, and for an enum in place of an integer as wide."""
        before, after = (re.findall(r"enum [\w$]+|[\w$]+|\S", t.replace(_CONST, "*")) for t in (old, new))
        return len(before) == len(after) and all(map(self._same_word, before, after))

    def _same_word(self, old: str, new: str) -> bool:
        if old.startswith("enum ") == new.startswith("enum "):
            return old == new
        return self.old_enums.get(old, old).removeprefix("u") == self.new_enums.get(new, new).removeprefix(
            "u"
        )


def _constness_fits(old: str, new: str, provider: Provider) -> bool:
    """The library may promise to write less of the caller's memory, and may let it write more of its own."""
    if provider == "either":
        return True
    from_caller = provider == "caller"
    for before, after in zip(*(re.findall(r" const\*|[*()]", text) for text in (old, new)), strict=True):
        if before in ("(", ")"):
            from_caller = not from_caller
        elif before != after and (after == _CONST) != from_caller:
            return False
    return True
