"""One row for each declaration: how it is bound, and why not better."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from bindgen.lower.native import NativeLayer
from bindgen.model import ctype as c
from bindgen.model.api import Api, SafeFunction
from bindgen.model.header import LIBC, Declaration, Header
from bindgen.model.problems import Location
from bindgen.model.shapes import described


@dataclass(frozen=True, slots=True)
class Row:
    """`rules` are those of the contract that applied. `signature` is the safe form of a function.

    `platforms` names the targets that declare it, where not all do.
    """

    name: str
    kind: str
    status: str
    reason: str
    location: Location
    rules: tuple[str, ...] = ()
    signature: str = ""
    platforms: tuple[str, ...] = ()


def report_rows(api: Api, native: NativeLayer) -> tuple[Row, ...]:
    skipped = (
        Row(each.name, each.kind, "skipped", each.reason, each.location, platforms=each.platforms)
        for each in api.header.skipped
    )
    rows = [
        *(_placed(row, api.header) for row in (*_functions(api, native), *_others(api, native))),
        *skipped,
    ]
    order = {file: index for index, file in enumerate(api.header.files)}
    return tuple(sorted(rows, key=lambda row: (order.get(row.location.file, len(order)), row.location.line)))


def _placed(row: Row, header: Header) -> Row:
    table = getattr(header, "records" if row.kind in ("struct", "union") else f"{row.kind}s")
    return replace(row, platforms=only) if (only := table[row.name].platforms) else row


def _functions(api: Api, native: NativeLayer) -> Iterator[Row]:
    safe = {each.c_name: each for each in api.functions if each.function}
    for name, function in api.header.functions.items():
        if function.location == LIBC:
            continue
        verdict = api.verdicts[name]
        if name in native.skipped:
            yield Row(name, "function", "skipped", native.skipped[name], function.location, verdict.rules)
        elif verdict.reason:
            yield Row(name, "function", "raw", verdict.reason, function.location, verdict.rules)
        else:
            signature = _signature(safe[name]) if name in safe else "called for you"
            yield Row(name, "function", "safe", "", function.location, verdict.rules, signature)


def _others(api: Api, native: NativeLayer) -> Iterator[Row]:
    def row(declaration: Declaration, kind: str, reason: str) -> Row:
        if declaration.name in api.covered:
            return Row(declaration.name, kind, "safe", "", declaration.location)
        return Row(declaration.name, kind, "raw", reason, declaration.location)

    header = api.header
    for name, variable in header.variables.items():
        reason = native.skipped.get(name)
        status = "skipped" if reason else "raw"
        yield Row(name, "variable", status, reason or "globals have no safe form", variable.location)
    for record in header.records.values():
        kind = "union" if record.union else "struct"
        yield row(record, kind, "no safe function uses it; describe it under [structs] or [handles]")
    for enum in header.enums.values():
        yield row(enum, "enum", "no safe function uses it; name it under [enums]")
    for constant in header.constants.values():
        yield row(constant, "constant", "a plain constant; [enums] can group it with others")
    for typedef in header.typedefs.values():
        target = c.resolved(typedef.type)
        if isinstance(target, c.RecordType | c.EnumType) and target.name in api.covered:
            yield Row(typedef.name, "typedef", "safe", "", typedef.location)
        else:
            yield row(typedef, "typedef", "another name for a type")


def _signature(function: SafeFunction) -> str:
    inputs = ", ".join(
        "self" if each.name == function.receiver else f"{each.label}: {described(each.shape)}"
        for each in function.arguments.inputs
    )
    outputs = ", ".join(described(each.shape) for each in function.outputs)
    if function.outcome and function.outcome.absent:
        outputs = f"{'iterator' if function.iterates else 'optional'} of ({outputs})"
    name = ".".join(filter(None, (function.owner or function.module, function.member or function.name)))
    return (
        f"{name}({inputs})"
        + (f" -> {outputs}" if outputs else "")
        + (", can fail" if function.outcome else "")
    )
