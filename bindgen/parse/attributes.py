"""Attributes that `clang.cindex` shows only in a declaration as clang prints it, with macros expanded."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from clang.cindex import AvailabilityKind, Cursor, PrintingPolicy, PrintingPolicyProperty, Type

from bindgen.model import ctype as c

MENTIONS_NULLABILITY = re.compile(rb"_N(?:onnull|ullable)|assume_nonnull")

_DEPRECATED = re.compile(r'\bdeprecated\("(.*?)"(?:, ".*?")?\)(?:\)|\]\])', re.DOTALL)
_STRING = re.compile(r'".*?"(?=[,)])')
_NONNULL = re.compile(r"(?:\(\(|::)nonnull(?:\(([\d, ]*)\))?[)\]]")
_CONVENTION = re.compile(
    r"__attribute__ ?\(\((stdcall|fastcall|thiscall|vectorcall|pascal|regcall|regparm|ms_abi|sysv_abi|pcs"
    r"|aarch64_\w+_pcs|preserve_\w+|swift\w*call|intel_ocl_bicc)\b"
)


class Attributes:
    """`annotated` is false where no file mentions nullability, which saves printing every field."""

    def __init__(self, root: Cursor, annotated: bool) -> None:
        self._annotated = annotated
        self._policy = PrintingPolicy.create(root)
        self._policy.set_property(PrintingPolicyProperty.TerseOutput, 1)

    def printed(self, cursor: Cursor) -> str:
        try:
            return str(cursor.pretty_printed(self._policy))
        except UnicodeDecodeError as error:
            return error.object.decode(errors="replace")

    def deprecation(self, cursor: Cursor) -> str | None:
        if cursor.availability is not AvailabilityKind.DEPRECATED:
            return None
        messages = _DEPRECATED.findall(self.printed(cursor))
        return messages[-1] if messages else ""

    def with_nullability(self, ctype: c.CType, declarator: Cursor) -> c.CType:
        """The type of a declarator, or a function's result, with its `_Nonnull` or `_Nullable`."""
        if not self._annotated:
            return ctype
        name = declarator.spelling
        after = rf"{re.escape(name)}\b" if name else r"(?:$|\)\()"
        found = re.search(rf"\b_N(onnull|ullable)\s*{after}", self.printed(declarator))
        return nullable(ctype, found[1] == "ullable") if found else ctype


def with_nonnull(signature: c.FunctionType, printed: str) -> c.FunctionType:
    """The signature with a function's `nonnull` and `returns_nonnull` attributes applied."""
    if "nonnull" not in printed:
        return signature
    params = list(signature.params)
    for found in _NONNULL.finditer(printed):
        before = _STRING.sub("", printed[: found.start()])
        if before.count("(") > before.count(")"):
            positions = [_position(before)]
        else:
            positions = [int(each) for each in re.findall(r"\d+", found[1] or "")]
        for index, param in enumerate(params):
            if not positions or index + 1 in positions:
                params[index] = replace(param, type=nullable(param.type, False))
    result = nullable(signature.result, False) if "returns_nonnull" in printed else signature.result
    return replace(signature, result=result, params=tuple(params))


def _position(start_of_function: str) -> int:
    """The number of the parameter in which this text ends."""
    commas = [0]
    for mark in start_of_function:
        if mark == "(":
            commas.append(0)
        elif mark == ")" and len(commas) > 1:
            commas.pop()
        elif mark == ",":
            commas[-1] += 1
    return commas[-1] + 1


def nullable(ctype: c.CType, value: bool) -> c.CType:
    if isinstance(ctype, c.Alias):
        return replace(ctype, target=nullable(ctype.target, value))
    return replace(ctype, nullable=value) if isinstance(ctype, c.Pointer) else ctype


def convention(function: Type, parts: Iterable[Type]) -> str:
    """Clang spells a convention only where it is not the target's own. `parts` may have theirs too."""
    if not (named := _CONVENTION.findall(function.spelling)):
        return "c"
    of_parts = Counter(name for part in parts for name in _CONVENTION.findall(part.spelling))
    return str(next(iter(Counter(named) - of_parts), "c"))
