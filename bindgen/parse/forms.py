"""Tells each integer what it is on the package's other targets, so that one API type can hold them all."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from bindgen.model import ctype as c
from bindgen.model.header import Header, Record

_ADDRESS = c.Int("unsigned long long", 8, False)


def with_forms(headers: Sequence[Header]) -> list[Header]:
    """The headers, which have the same names, with `Int.forms` set and the same names for parameters."""
    tables: list[dict[str, Any]] = [{} for _ in headers]
    for key in ("functions", "variables", "constants", "typedefs"):
        for table in tables:
            table[key] = {}
        for name in getattr(headers[0], key):
            declared = [getattr(header, key)[name] for header in headers]
            for table, each, ctype in zip(
                tables, declared, _related([each.type for each in declared]), strict=True
            ):
                table[key][name] = each if ctype is each.type else replace(each, type=ctype)
    records = {name: _records([header.records[name] for header in headers]) for name in headers[0].records}
    prototypes = {
        name: _related([header.prototypes[name] for header in headers]) for name in headers[0].prototypes
    }
    for index, table in enumerate(tables):
        table["records"] = {name: each[index] for name, each in records.items()}
        table["prototypes"] = {name: each[index] for name, each in prototypes.items()}
        table["enums"] = {}
    for name in headers[0].enums:
        enums = [header.enums[name] for header in headers]
        for table, enum, integer in zip(
            tables, enums, _integers([each.integer for each in enums]), strict=True
        ):
            table["enums"][name] = replace(enum, integer=c.integer_of(integer) or enum.integer)
    return [replace(header, **table) for header, table in zip(headers, tables, strict=True)]


def _records(records: Sequence[Record]) -> list[Record]:
    fields = [list(each.layout.fields if each.layout else ()) for each in records]
    places: dict[str, list[tuple[int, int]]] = {}
    for target, members in enumerate(fields):
        for index, member in enumerate(members):
            if member.name:
                places.setdefault(member.name, []).append((target, index))
    for found in places.values():
        types = _related([fields[target][index].type for target, index in found])
        for (target, index), ctype in zip(found, types, strict=True):
            fields[target][index] = replace(fields[target][index], type=ctype)
    return [
        replace(each, layout=replace(each.layout, fields=tuple(members))) if each.layout else each
        for each, members in zip(records, fields, strict=True)
    ]


def _related(types: Sequence[c.CType]) -> Sequence[c.CType]:
    """The types that one thing has on each target."""
    if all(each == types[0] for each in types):
        return types
    plain: list[Any] = [c.resolved(each) for each in types]
    changed: Sequence[c.CType] = plain
    if all(isinstance(each, c.Pointer) for each in plain):
        pointees = _related([each.pointee for each in plain])
        changed = [replace(each, pointee=inner) for each, inner in zip(plain, pointees, strict=True)]
    elif all(isinstance(each, c.Array) for each in plain):
        elements = _related([each.element for each in plain])
        changed = [replace(each, element=inner) for each, inner in zip(plain, elements, strict=True)]
    elif all(isinstance(each, c.FunctionType) for each in plain):
        changed = _signatures(plain)
    elif all(isinstance(each, c.Int | c.EnumType | c.Pointer) for each in plain):
        changed = _integers(plain)
    return [_aliased(each, inner) for each, inner in zip(types, changed, strict=True)]


def _signatures(signatures: Sequence[c.FunctionType]) -> list[c.FunctionType]:
    params: Sequence[Sequence[c.Param]] = [each.params for each in signatures]
    if len({len(each) for each in params}) == 1:
        columns = [
            [
                replace(each, name=column[0].name, type=ctype)
                for each, ctype in zip(column, _related([each.type for each in column]), strict=True)
            ]
            for column in zip(*params, strict=True)
        ]
        params = [[column[index] for column in columns] for index in range(len(signatures))]
    results = _related([each.result for each in signatures])
    return [
        replace(each, result=result, params=tuple(own))
        for each, result, own in zip(signatures, results, params, strict=True)
    ]


def _integers(types: Sequence[c.CType]) -> Sequence[c.CType]:
    """A pointer counts as an integer of its size, since a handle of the system may be either."""
    integers = [c.integer_of(each) or _ADDRESS for each in types]
    kinds = {(each.size, each.signed, each.name.endswith("long")): each for each in reversed(integers)}
    if len(kinds) == 1:
        return types
    forms = tuple(kinds[key] for key in sorted(kinds))

    def marked(ctype: c.CType) -> c.CType:
        if isinstance(ctype, c.EnumType):
            return replace(ctype, integer=replace(ctype.integer, forms=forms))
        return replace(ctype, forms=forms) if isinstance(ctype, c.Int) else ctype

    return [marked(each) for each in types]


def _aliased(ctype: c.CType, plain: c.CType) -> c.CType:
    """`plain`, under the typedefs of `ctype`."""
    return replace(ctype, target=_aliased(ctype.target, plain)) if isinstance(ctype, c.Alias) else plain
