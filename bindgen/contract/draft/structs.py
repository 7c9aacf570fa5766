"""Structs that are copied: plain values, records with text, slices, cursors and options."""

import re
from dataclasses import dataclass

from bindgen.contract.draft import vocabulary as v
from bindgen.contract.draft.grouping import patterns
from bindgen.contract.draft.guess import Section, Values
from bindgen.contract.draft.handles import Handles
from bindgen.contract.draft.survey import (
    Call,
    Survey,
    is_byte,
    is_character,
    is_integer,
    is_number,
    is_void,
    pointee,
    record_of,
)
from bindgen.contract.structs import MAX_NESTING
from bindgen.model import ctype as c
from bindgen.model.header import Field, Record

_TEXT = v.among("str string text name")
_POSITIONS = ("pos", "position", "offset")
# Standard structs that only start the real one, which is longer.
_PREFIXES = ("sockaddr",)
_ADDRESS = re.compile(r"(?i)addr(?:ess)?$")
_UNUSED = v.among("reserved asize alloc allocated capacity cap")


@dataclass(frozen=True)
class Struct:
    """`form` is `plain`, `record`, `slice`, `cursor` or `options`. `implicit` is its `init` or `dispose`."""

    form: str
    section: Section
    implicit: Call | None = None
    parts: tuple[str, ...] = ()


class Structs:
    def __init__(self, survey: Survey, handles: Handles) -> None:
        self._survey, self._header, self._handles = survey, survey.header, handles
        self._known: dict[str, Struct | None] = {}
        self._depth = 0
        self._names = {
            record_of(each.type): name for name, each in reversed(list(self._header.typedefs.items()))
        }

    def of(self, ctype: c.CType | None) -> Struct | None:
        name = record_of(ctype)
        if name and name not in self._known and self._depth < MAX_NESTING:
            self._known[name] = None
            self._depth += 1
            self._known[name] = self._guess(self._header.records[name])
            self._depth -= 1
        return self._known.get(name or "")

    def sections(self, used: set[str]) -> list[Section]:
        """The sections for these records, and for those within them."""
        pending = list(used)
        for name in pending:
            if struct := self.of(c.RecordType(name)):
                pending += [each for each in struct.parts if each not in pending]
        wanted = set(pending)
        return [
            each.section
            for name in self._header.records
            if name in wanted and (each := self._known.get(name))
        ]

    def _guess(self, record: Record) -> Struct | None:
        if not record.layout or record.union or record.name in self._handles.found:
            return None
        fields = list(record.layout.fields)
        if not fields or not all(each.name for each in fields) or record.name in _PREFIXES:
            return None
        key = self._names.get(record.name, record.name)
        pointed = self._handles.pointed.get(record.name)
        disposer = pointed.free if pointed else None
        if not disposer and (options := self._options(key, record, fields)):
            return options
        rules = self._field_rules(record, fields)
        if rules is None:
            return None
        inner = [_element(pointee(each.type) or each.type) for each in fields]
        parts = tuple(filter(None, map(record_of, inner)))
        holds_pointers = bool(rules) or any(
            (found := self.of(each)) and found.form != "plain" for each in inner
        )
        if not holds_pointers:
            return (
                None
                if disposer
                else Struct("plain", Section("structs", key, {}, "It holds no pointers"), None, parts)
            )
        form, evidence = "record", "Its pointers are text, or have a length beside them"
        values: Values = {}
        lengths = {name: rule.get("bytes") or rule.get("length") for name, rule in rules.items()}
        others = [each.name for each in fields if each.name not in (*lengths, *lengths.values())]
        if len(rules) == 1 and all(lengths.values()):
            (data,) = rules
            if len(others) == 1 and others[0] in _POSITIONS and "bytes" in rules[data] and not disposer:
                form, evidence = "cursor", "A pointer, its size and a position"
                values = {"slice": data, "position": others[0]}
            elif all(set(v.parts(each)) & _UNUSED for each in others):
                form, evidence = "slice", "A pointer and its length"
                values = {"slice": data}
                rules |= {each: {"skip": True} for each in others}
        if disposer:
            values["dispose"] = disposer.name
            evidence += f"; the caller provides it, so `{disposer.name}` frees only what it holds"
        return Struct(
            form,
            Section("structs", key, values | ({"fields": rules} if rules else {}), evidence),
            disposer,
            parts,
        )

    def _field_rules(self, record: Record, fields: list[Field]) -> dict[str, Values] | None:
        """The rule for each pointer, or None if a field cannot be explained."""
        rules: dict[str, Values] = {}
        for each in fields:
            target, plain = pointee(each.type), c.resolved(each.type)
            if target is None:
                inner = self.of(_element(plain))
                open_ended = isinstance(plain, c.Array) and (plain.count or 0) <= 1 and each is fields[-1]
                if open_ended or not (
                    is_number(_element(plain))
                    or (inner and inner.form in ("plain", "record") and not inner.implicit)
                ):
                    return None
            elif each.name.startswith("_") or (_ADDRESS.search(each.name) and is_void(target)):
                return None  # It is private, or only says where something is.
            elif length := self._length(record, each, fields):
                inner = self.of(target)
                if is_byte(target):
                    text = is_character(target) and _TEXT & {*v.parts(each.name), *v.parts(record.name)}
                    rules[each.name] = {"string": True, "bytes": length} if text else {"bytes": length}
                elif is_character(pointee(target)):
                    rules[each.name] = {"length": length, "items": {"string": True}}
                elif is_number(target) or (inner and inner.form in ("plain", "record")):
                    rules[each.name] = {"length": length}
                else:
                    return None
            elif is_character(target) and not set(v.parts(each.name)) & v.among(
                "buf buffer data ptr start end next cur pos"
            ):
                rules[each.name] = {"string": True, "nullable": True}
            else:
                return None
        return rules

    def _length(self, record: Record, field: Field, fields: list[Field]) -> str | None:
        for mark in self._survey.annotations.of_field(record, field.name):
            if mark.name.startswith(("counted_by", "Field_size")) and mark.arguments:
                if "bytes" not in mark.name or is_byte(pointee(field.type)):
                    return mark.arguments[-1]
            elif mark.name == "sized_by" and mark.arguments and is_byte(pointee(field.type)):
                return mark.arguments[0]
        counts = {
            each.name: stem
            for each in fields
            if is_integer(each.type)
            and (stem := v.measured(each.name)) is not None
            and not set(v.parts(each.name)) & _UNUSED
        }
        own = "".join(v.parts(field.name))
        named = [name for name, stem in counts.items() if stem and own.rstrip("s") == stem.rstrip("s")]
        if named or sum(1 for each in fields if pointee(each.type)) > 1 or len(counts) != 1:
            return named[0] if len(named) == 1 else None
        ((name, stem),) = counts.items()
        if is_character(pointee(field.type)) and len(fields) > 3:
            return None
        in_bytes = not is_byte(pointee(field.type)) and "bytes" in v.parts(name)
        return name if (not stem or own.startswith(stem)) and not in_bytes else None

    def _options(self, key: str, record: Record, fields: list[Field]) -> Struct | None:
        """A struct whose defaults a function sets. Only its numbers are shown."""
        pointed = self._handles.pointed.get(record.name)
        verbs = v.among("init initialize default defaults")
        version = f"{key.upper()}_VERSION"
        for call, value in pointed.takers if pointed else ():
            if (
                not pointed
                or value.const
                or not call.has(verbs)
                or pointed.rest(call, verbs)
                or value.position > 1
            ):
                continue
            if len(call.params) == 1 and pointed.words & v.among("options opts config params settings"):
                start = call.name
            elif (
                len(call.params) == 2
                and "version" in call.params[1].words
                and version in self._header.constants
            ):
                start = f"{call.name}(self, {version})"
            else:
                continue
            counted = any(pointee(each.type) for each in fields)
            numbers = [
                each.name
                for each in fields
                if is_number(each.type)
                and each.name not in ("version", "size")
                and not (counted and v.measured(each.name) is not None and not each.name.endswith("lines"))
            ]
            if numbers:
                evidence = f"`{call.name}` sets its defaults. C may keep its pointers, so they are left out"
                values = {"init": start, "fields": {pattern: {} for pattern, _ in patterns(numbers)}}
                return Struct("options", Section("structs", key, values, evidence), call)
        return None


def _element(ctype: c.CType) -> c.CType:
    while isinstance(plain := c.resolved(ctype), c.Array):
        ctype = plain.element
    return ctype
