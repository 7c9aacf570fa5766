"""A plan as an `Abi`."""

import json
from collections.abc import Callable, Iterator
from typing import Any

from bindgen.checks.diff.abi import Abi, Declarations, Facts, Key
from bindgen.checks.diff.promises import Promises
from bindgen.checks.diff.spelling import spelled
from bindgen.lower import Plan
from bindgen.model import ctype as c
from bindgen.model import header as h


def describe(plan: Plan, short: Callable[[str], str], *, contract: bool) -> Abi:
    """`short` gives the name of a file that is the same on every machine."""
    targets: dict[str, Declarations] = {}
    lines: dict[Key, int] = {}
    for each in plan.each:
        header = each.api.header
        found: dict[Key, dict[str, Any]] = {}
        own, lacking = set(header.files), set()
        for kind, declaration, facts in _declarations(header):
            key, place = (kind, declaration.name), declaration.location
            if header.lacks(declaration):
                lacking.add(key)
                continue
            # What other headers declare is here only while the library needs it, and has no `file`.
            bound = place.file in own or kind in ("function", "variable")
            found[key] = {"file": short(place.file)} if bound else {}
            found[key] |= {name: value for name, value in facts.items() if value is not None}
            lines.setdefault(key, place.line if bound else 0)
        if contract:
            for key, origin, parts in Promises(each).all():
                if key in lacking:
                    continue
                beside = found.get(origin, {}) if origin else {}
                file = {"file": beside["file"]} if "file" in beside else {}
                found.setdefault(key, file)["safe"] = {name: part for name, part in parts.items() if part}
                lines.setdefault(key, lines.get(origin, 0) if origin else 0)
        targets[header.target.name] = dict(sorted(found.items()))
    return Abi(targets, contract, lines)


def _declarations(header: h.Header) -> Iterator[tuple[str, h.Declaration, Facts]]:
    for function in header.functions.values():
        if function.location != h.LIBC:
            yield "function", function, _function(function, header)
    for variable in header.variables.values():
        facts = {"type": spelled(variable.type, header), "const": variable.const or None}
        yield "variable", variable, facts | _linkage(variable)
    inlined = {
        inner.name
        for record in header.records.values()
        for member in (record.layout.fields if record.layout else ())
        if (inner := _inlined(member, header))
    }
    for record in header.records.values():
        if record.name not in inlined:
            yield "union" if record.union else "struct", record, _record(record, header)
    for enum in header.enums.values():
        yield "enum", enum, {"type": spelled(enum.integer, header), "unnamed": _unnamed(enum) or None}
    for constant in header.constants.values():
        kind = "string" if isinstance(constant.value, bytes) else spelled(constant.type, header)
        yield "constant", constant, {"value": _value(constant), "type": kind, "enum": constant.enum}
    own, alignments = set(header.files), _alignments(header)
    for typedef in header.typedefs.values():
        if typedef.location.file in own or not typedef.name.startswith("__"):
            aligned = alignments.get(typedef.name) if typedef.location.file in own else None
            yield "typedef", typedef, {"type": spelled(typedef.type, header), "aligned": aligned}


def _alignments(header: h.Header) -> dict[str, int]:
    """Those that typedefs ask for, or 0. Only a use has it, and a field's shows in its struct's layout."""
    found: dict[str, int] = {}
    pending: list[c.CType] = [each.type for each in header.functions.values()]
    pending += [each.type for each in header.variables.values()]
    while pending:
        match used := pending.pop():
            case c.Alias(name, target) if name not in found:
                pending.append(target)
                found[name] = used.align or 0
            case c.Pointer(inner) | c.Array(inner):
                pending.append(inner)
            case c.FunctionType(result, params):
                pending += [result, *(each.type for each in params)]
    return found


def _function(function: h.Function, header: h.Header) -> Facts:
    signature = function.type
    numbered = [(str(number), each) for number, each in enumerate(signature.params, 1)]
    values = {"result": signature.result} | {number: each.type for number, each in numbered}
    pointers = {
        name: plain for name, each in values.items() if isinstance(plain := c.resolved(each), c.Pointer)
    }
    return {
        "result": spelled(signature.result, header),
        "params": [f"{each.name}: {spelled(each.type, header)}" for each in signature.params],
        "variadic": signature.variadic or None,
        "convention": None if signature.convention == "c" else signature.convention,
        "bounds": {number: each.count for number, each in numbered if each.count} or None,
        "nullable": {name: each.nullable for name, each in pointers.items() if each.nullable is not None}
        or None,
        **_linkage(function),
    }


def _linkage(declaration: h.Function | h.Variable) -> dict[str, Any]:
    """No `symbol` means the declaration's own name, and an empty one that the library exports none."""
    symbol = "" if isinstance(declaration.linkage, h.Compiled) else declaration.linkage.symbol
    return {} if symbol == declaration.name else {"symbol": symbol}


def _record(record: h.Record, header: h.Header) -> Facts:
    if not record.layout:
        return {}
    return {
        "size": record.layout.size,
        "align": record.layout.align,
        "fields": dict(_fields(record, header, "", 0)),
        "unnamed": _unnamed(record) or None,
    }


def _fields(record: h.Record, header: h.Header, prefix: str, start: int) -> Iterator[tuple[str, list[Any]]]:
    """A type and an offset in bytes, then for a bit-field its first bit in that byte and its width."""
    for member in record.layout.fields if record.layout else ():
        offset = start + member.bit_offset
        if inner := _inlined(member, header):
            yield from _fields(inner, header, f"{prefix}{member.name}." if member.name else prefix, offset)
        elif member.name:
            bits = [] if member.bit_width is None else [offset % 8, member.bit_width]
            yield prefix + member.name, [spelled(member.type, header), offset // 8, *bits]


def _inlined(member: h.Field, header: h.Header) -> h.Record | None:
    """The struct or union with no name of its own that a field is. Its fields count as the holder's."""
    if isinstance(member.type, c.RecordType):
        inner = header.records[member.type.name]
        if _unnamed(inner):
            return inner
    return None


def _unnamed(declaration: h.Record | h.Enum) -> bool:
    return declaration.spelling.rpartition(" ")[2] != declaration.name


def _value(constant: h.Constant) -> int | str:
    """JSON has neither bytes nor every float, so those are text."""
    match constant.value:
        case bytes(text):
            return json.dumps(text.decode(errors="backslashreplace"), ensure_ascii=False)
        case float(number):
            return repr(number)
    return int(constant.value)
