"""Functions and variables, each from all of its declarations."""

from collections.abc import Sequence
from dataclasses import replace

from clang.cindex import Cursor, CursorKind, LinkageKind, TLSKind

from bindgen.model import ctype as c
from bindgen.model.header import Compiled, Exported, Function, Variable
from bindgen.parse.attributes import Attributes, with_nonnull
from bindgen.parse.cursors import children, is_const
from bindgen.parse.files import Files
from bindgen.parse.types import Types

NEVER_DEFINED = "static, and never defined"
UNAVAILABLE = "marked unavailable"
OVERLOADED = "overloaded, so it has no C symbol"


class Symbols:
    def __init__(self, files: Files, types: Types, attributes: Attributes, prefix: str) -> None:
        """`prefix` is what the target's assembler, but not its loader, has before every symbol."""
        self._prefix = prefix
        self._files = files
        self._types = types
        self._attributes = attributes

    def function(self, cursors: Sequence[Cursor]) -> Function | str:
        """The function, or the reason that nothing can call it."""
        first, last = cursors[0], cursors[-1]
        printed = [self._attributes.printed(cursor) for cursor in cursors]
        static = last.linkage is LinkageKind.INTERNAL
        if last.availability.name == "NOT_AVAILABLE":
            return UNAVAILABLE
        if any("((overloadable))" in text for text in printed):
            return OVERLOADED
        if static and last.get_definition() is None:
            return NEVER_DEFINED
        signature = self._types.signature(last)
        for cursor in reversed(cursors[:-1]):
            signature = _with_names(signature, self._types.signature(cursor))
        for text in printed:
            signature = with_nonnull(signature, text)
        only_inline = all("inline" in (words := text.split()) and "extern" not in words for text in printed)
        return Function(
            name=first.spelling,
            location=self._files.location(first),
            doc=self._doc(cursors),
            deprecated=self._deprecation(cursors),
            type=signature,
            linkage=Compiled(first.spelling)
            if static or only_inline
            else _exported(cursors, printed, self._prefix),
        )

    def variable(self, cursors: Sequence[Cursor]) -> Variable:
        first, last = cursors[0], cursors[-1]
        compiled = last.linkage is LinkageKind.INTERNAL or last.tls_kind is not TLSKind.NONE
        printed = [self._attributes.printed(cursor) for cursor in cursors if not compiled]
        return Variable(
            name=first.spelling,
            location=self._files.location(first),
            doc=self._doc(cursors),
            deprecated=self._deprecation(cursors),
            type=self._types.of(last.type, last),
            const=is_const(last.type),
            linkage=Compiled(first.spelling) if compiled else _exported(cursors, printed, self._prefix),
        )

    def _doc(self, cursors: Sequence[Cursor]) -> str:
        return next(filter(None, (self._files.doc(each, self._files.place(each)[0]) for each in cursors)), "")

    def _deprecation(self, cursors: Sequence[Cursor]) -> str | None:
        messages = [text for text in map(self._attributes.deprecation, cursors) if text is not None]
        return max(messages, key=len, default=None)


def _exported(cursors: Sequence[Cursor], printed: Sequence[str], prefix: str) -> Exported:
    for cursor, text in zip(cursors, printed, strict=True):
        if "asm" in text and (labels := children(cursor, CursorKind.ASM_LABEL_ATTR)):
            return Exported(labels[0].spelling.removeprefix(prefix))
    return Exported(cursors[0].spelling)


def _with_names(later: c.FunctionType, earlier: c.FunctionType) -> c.FunctionType:
    """The earlier declaration's parameters where it names them all, else the later one's."""
    if len(earlier.params) == len(later.params) and all(param.name for param in earlier.params):
        return replace(later, params=earlier.params)
    return later
