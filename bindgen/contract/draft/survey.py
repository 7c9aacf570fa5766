"""The header as the guesses look at it: each function's words, comments and annotations."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from bindgen.contract.draft import prose
from bindgen.contract.draft.vocabulary import library_prefix, measured, parts
from bindgen.model import ctype as c
from bindgen.model.header import Function, Header
from bindgen.parse.annotations import Annotated, Annotations, Mark

_LONG_COMMENT = 14


def pointee(ctype: c.CType) -> c.CType | None:
    plain = c.resolved(ctype)
    return plain.pointee if isinstance(plain, c.Pointer) else None


def is_const(ctype: c.CType) -> bool:
    plain = c.resolved(ctype)
    return isinstance(plain, c.Pointer) and plain.const


def record_of(ctype: c.CType | None) -> str | None:
    plain = ctype and c.resolved(ctype)
    return plain.name if isinstance(plain, c.RecordType) else None


def is_void(ctype: c.CType | None) -> bool:
    return ctype is not None and isinstance(c.resolved(ctype), c.Void)


def is_number(ctype: c.CType | None) -> bool:
    return ctype is not None and isinstance(c.resolved(ctype), c.Int | c.Float | c.Bool | c.EnumType)


def is_integer(ctype: c.CType | None) -> bool:
    return ctype is not None and isinstance(c.resolved(ctype), c.Int)


def is_byte(ctype: c.CType | None) -> bool:
    plain = ctype and c.resolved(ctype)
    return isinstance(plain, c.Void) or (isinstance(plain, c.Int) and plain.size == 1)


def is_character(ctype: c.CType | None) -> bool:
    """`char`, or a byte whose typedef calls it one."""
    if ctype is None or not isinstance(plain := c.resolved(ctype), c.Int) or plain.size != 1:
        return False
    return plain.name == "char" or any(
        "char" in parts(name) and parts(name)[0] != "u" for name in c.alias_names(ctype)
    )


@dataclass(frozen=True, eq=False)
class Value:
    """A parameter, or at position 0 the result. `name` may come from a comment that stands in its place."""

    position: int
    name: str
    type: c.CType
    said: list[str]
    marks: tuple[Mark, ...] = ()
    declared: bool = True
    count: int | None = None

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset(parts(self.name))

    @property
    def target(self) -> c.CType | None:
        return pointee(self.type)

    @property
    def const(self) -> bool:
        return is_const(self.type)

    @property
    def reference(self) -> str:
        """What an expression calls it."""
        return self.name if self.declared else f"${self.position}"

    @property
    def key(self) -> str | int:
        """What another key of a rule calls it."""
        return self.name if self.declared else self.position

    @property
    def is_length(self) -> bool:
        """Whether it is named as a length, or is a `size_t` with no name. It may be behind a pointer."""
        ctype = self.target or self.type
        if not is_integer(ctype) or (self.target and is_byte(ctype)):
            return False
        return (
            measured(self.name) is not None
            if self.name
            else any("size_t" in each for each in c.alias_names(ctype))
        )

    def mark(self, *starts: str) -> Mark | None:
        return next((each for each in self.marks if each.name.startswith(starts)), None)


@dataclass(frozen=True, eq=False)
class Call:
    """A function or callback. `words` are its name's, after the library's prefix.

    `mentioned` are the sentences that name it, in comments other than its own too.
    """

    name: str
    words: tuple[str, ...]
    result: Value
    params: list[Value]
    doc: prose.Doc
    mentioned: list[str] = field(default_factory=list)
    deprecated: bool = False

    def has(self, wanted: Iterable[str]) -> str:
        """The first word of its name that is one of these."""
        return next((word for word in self.words if word in wanted), "")

    def about(self, value: Value) -> list[str]:
        """The sentences that may describe a parameter or the result.

        Of a long comment, which often covers many functions, these are the ones that name it or its type.
        """
        if len(self.doc.general) <= _LONG_COMMENT:
            return [*value.said, *self.doc.general]
        names = {value.name, self.name, *_type_names(value.type)} - {""}
        names |= {"returned", "return", "returns"} if not value.position else set()
        first, *rest = self.doc.general
        return [
            *value.said,
            first,
            *(each for each in rest if not names.isdisjoint(re.findall(r"\w+", each))),
        ]


class Survey:
    def __init__(self, header: Header) -> None:
        self.header = header
        self.annotations = Annotations(header)
        self.prefix = library_prefix(header.functions)
        self._mentions = prose.mentions(self.annotations.comments(), header.functions)
        self.calls = {name: self._function(each) for name, each in header.functions.items()}

    def words(self, name: str) -> tuple[str, ...]:
        bare = name[len(self.prefix) :] if name.lower().startswith(self.prefix.lower()) else name
        return tuple(word for word in parts(bare) if word not in ("t", "s", "v", "st", "ptr", "struct"))

    def call(
        self, name: str, signature: c.FunctionType, comment: str, notes: list[Annotated] | None = None
    ) -> Call:
        doc = prose.read(comment)
        own, *others = notes or [Annotated()] * (len(signature.params) + 1)
        params = []
        for position, (param, note) in enumerate(zip(signature.params, others, strict=True), 1):
            called = param.name or (note.comment if note.comment.isidentifier() else "")
            said = [*doc.params.get(called, ()), *prose.sentences(note.comment)]
            marks = (*note.marks, *_marks_at(own.marks, position))
            params.append(Value(position, called, param.type, said, marks, bool(param.name), param.count))
        result = Value(0, "", signature.result, doc.returns, own.marks)
        return Call(name, self.words(name), result, params, doc, self._mentions.get(name, []))

    def _function(self, function: Function) -> Call:
        call = self.call(function.name, function.type, function.doc, self.annotations.of_function(function))
        said = f"{Path(function.location.file).stem} {function.doc}".lower()
        return replace(call, deprecated=function.deprecated is not None or "deprecated" in said)


def _marks_at(marks: tuple[Mark, ...], position: int) -> Iterable[Mark]:
    """The function's attributes that name this parameter by its number. `access` is put as SAL puts it."""
    for mark in marks:
        if mark.name == "access" and mark.arguments[1:2] == (str(position),):
            mode = {"read_only": "In", "write_only": "Out", "read_write": "Inout"}.get(
                mark.arguments[0].strip("_")
            )
            if mode and (size := mark.arguments[2:3]):
                yield Mark(f"{mode}_reads", (f"${size[0]}",), mark.written)
        elif mark.name in ("ownership_takes", "ownership_holds") and str(position) in mark.arguments[1:]:
            yield mark


def _type_names(ctype: c.CType) -> list[str]:
    target = pointee(ctype)
    return [*c.alias_names(ctype), *(_type_names(target) if target else [record_of(ctype) or ""])]
