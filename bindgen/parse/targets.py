"""One C model for each target of a package, all with the same names in the same order.

A declaration that only some targets have says which in `platforms`. The others get a copy, so that one
contract gives one API, but nothing there calls it or lies in memory as it says.
"""

from collections.abc import Mapping, Sequence
from dataclasses import fields, is_dataclass, replace
from typing import Any, TypeVar

from bindgen.model import ctype as c
from bindgen.model import header as h
from bindgen.model.library import Sources
from bindgen.model.platforms import listed
from bindgen.model.problems import BindgenError, Location, Problem, naming_target
from bindgen.parse import platform
from bindgen.parse.forms import with_forms
from bindgen.parse.reader import parse

_TABLES = ("functions", "variables", "records", "enums", "constants", "typedefs")
_Declared = TypeVar("_Declared", bound=h.Declaration)


def parse_targets(each: Sequence[Sources]) -> list[h.Header]:
    """Reads the headers for each target."""
    if len(each) == 1:
        return [parse(each[0])]
    if not platform.zig_folder():
        cause = "the `cross` extra was not found; it is needed to read headers for other platforms"
        raise BindgenError(Problem(cause, platform.CROSS_FIX, each[0].origin))
    headers = []
    for sources in each:
        with naming_target(sources.target):
            headers.append(parse(sources))
    return with_forms(_completed(headers))


def _completed(headers: Sequence[h.Header]) -> list[h.Header]:
    names = [each.target.name for each in headers]
    tables: dict[str, Any] = {
        key: _united([getattr(each, key) for each in headers], names) for key in _TABLES
    }
    tables["enums"] = _with_all_members(tables["enums"])
    tables["records"] = _with_field_platforms(tables["records"], names)
    bound = {name for key in ("functions", "variables", "constants") for name in tables[key][0]}
    skipped = _skipped(headers, bound)
    united = [
        replace(header, skipped=skipped, **{key: tables[key][index] for key in _TABLES})
        for index, header in enumerate(headers)
    ]
    return [_with_room(each) for each in united]


def _united(tables: Sequence[Mapping[str, _Declared]], names: Sequence[str]) -> list[dict[str, _Declared]]:
    """Every table with every name. What describes a declaration is that of the first target to have it."""
    united: list[dict[str, _Declared]] = [{} for _ in tables]
    for name in dict.fromkeys(name for table in tables for name in table):
        found = {
            platform: table[name] for platform, table in zip(names, tables, strict=True) if name in table
        }
        first, only = next(iter(found.values())), tuple(found) if len(found) < len(tables) else ()
        doc = "\n\n".join(filter(None, (first.doc, f"Only on {listed(only)}." if only else "")))
        deprecated = next((each.deprecated for each in found.values() if each.deprecated is not None), None)
        for platform_name, table in zip(names, united, strict=True):
            own = found.get(platform_name) or _with_char(first, platform_name != "linux-aarch64")
            table[name] = replace(own, doc=doc, deprecated=deprecated, platforms=only)
    return united


def _with_char(value: Any, signed: bool) -> Any:
    """A copy of a declaration, or of a part of one, whose plain `char` has the sign of another target's."""
    if isinstance(value, c.Int):
        return replace(value, signed=signed) if value.name == "char" else value
    if isinstance(value, tuple):
        return tuple(_with_char(each, signed) for each in value)
    if not is_dataclass(value) or isinstance(value, type | h.Constant | Location):
        return value
    return replace(
        value, **{each.name: _with_char(getattr(value, each.name), signed) for each in fields(value)}
    )


def _with_all_members(tables: Sequence[dict[str, h.Enum]]) -> Sequence[dict[str, h.Enum]]:
    for name in tables[0]:
        members = tuple(dict.fromkeys(member for table in tables for member in table[name].members))
        for table in tables:
            table[name] = replace(table[name], members=members)
    return tables


def _with_field_platforms(
    tables: Sequence[dict[str, h.Record]], names: Sequence[str]
) -> Sequence[dict[str, h.Record]]:
    """Marks the fields that a record has on only some of its targets."""
    for name, first in tables[0].items():
        holders: dict[str, list[str]] = {}
        declaring = [each for each in names if each in (first.platforms or names)]
        for platform_name, table in zip(names, tables, strict=True):
            layout = table[name].layout
            for member in layout.fields if layout and platform_name in declaring else ():
                if member.name:
                    holders.setdefault(member.name, []).append(platform_name)
        partial = {member: tuple(where) for member, where in holders.items() if where != declaring}
        for table in tables if partial else ():
            if layout := table[name].layout:
                marked = tuple(replace(each, platforms=partial.get(each.name, ())) for each in layout.fields)
                table[name] = replace(table[name], layout=replace(layout, fields=marked))
    return tables


def _skipped(headers: Sequence[h.Header], bound: set[str]) -> tuple[h.Skipped, ...]:
    found: dict[tuple[str, str], dict[str, h.Skipped]] = {}
    for header in headers:
        for each in header.skipped:
            found.setdefault((each.name, each.kind), {})[header.target.name] = each
    return tuple(
        replace(next(iter(where.values())), platforms=tuple(where) if len(where) < len(headers) else ())
        for (name, _), where in found.items()
        if len(where) == len(headers) or name not in bound
    )


def _with_room(header: h.Header) -> h.Header:
    """Lays out anew each copied record whose members, being this target's own, no longer fit it."""
    records = dict(header.records)
    header, done = replace(header, records=records), set()

    def settle(ctype: c.CType) -> bool:
        """Tells whether the type holds a record."""
        while isinstance(ctype := c.resolved(ctype), c.Array):
            ctype = ctype.element
        if not isinstance(ctype, c.RecordType):
            return False
        record = records[ctype.name]
        if record.name not in done and record.layout and header.lacks(record):
            done.add(record.name)
            if sum(settle(each.type) for each in record.layout.fields):
                records[record.name] = replace(record, layout=_natural(record.layout, record.union, header))
        return True

    for name in list(records):
        settle(c.RecordType(name))
    return header


def _natural(layout: h.Layout, union: bool, header: h.Header) -> h.Layout:
    """Each member at its own alignment, and each bit-field in a unit of its own."""
    placed, end, widest = [], 0, 1
    for member in layout.fields:
        align = header.align_of(member.type)
        offset = 0 if union else -(-end // align) * align
        placed.append(replace(member, bit_offset=8 * offset))
        end, widest = max(end, offset + (header.size_of(member.type) or 0)), max(widest, align)
    return h.Layout(-(-end // widest) * widest, widest, tuple(placed))
