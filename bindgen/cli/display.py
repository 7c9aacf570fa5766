"""Results as terminal text."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from bindgen.api import Declaration, Inspection, Result, Toolchain, Verification

_STATUSES = ("safe", "raw", "skipped")
_REASONS_SHOWN = 3


def summary(result: Result, *, announced: bool = False) -> str:
    """If the source has been `announced`, it is not named again."""
    lines = [] if announced else [f"Source: {result.source}"]
    written = [*(f"{result.out / language}/" for language in result.languages), result.out / "report.json"]
    lines += [f"Wrote {path}" for path in (*written, *result.artifacts)]
    lines += _counts(result.declarations)
    for status in _STATUSES[1:]:
        lines += _commonest_reasons(status, result.declarations)
    notes = list(result.notes)
    if not any(row.kind == "function" for row in result.declarations):
        notes.append("no function was bound. If included files declare them, list those under `allow_files`")
    return "\n".join(lines + [f"Note: {note}" for note in notes])


def listing(inspection: Inspection) -> str:
    lines = [f"Source: {inspection.source}"]
    for row in inspection.declarations:
        lines.append(f"{row.status:<8}{row.kind:<9}{row.name}  ({row.location})")
        details = [row.signature, *(f"rule: {rule}" for rule in row.rules)]
        details.append(f"reason: {row.reason}" if row.reason else "")
        details.append(f"only on {', '.join(row.platforms)}" if row.platforms else "")
        lines += [f"{'':<8}{detail}" for detail in details if detail]
    return "\n".join(lines + _counts(inspection.declarations))


def verdict(result: Verification, *, announced: bool = False) -> str:
    lines = [] if announced else [f"Source: {result.source}"]
    lines += [f"Wrote {result.out / language}/" for language in result.generated]
    counts = ", ".join(f"{kind} {count}" for kind, count in result.checked.items())
    lines.append(f"Checked {', '.join(result.languages)} in {result.out}: {counts}")
    lines += [
        f"{each.language}: {each.declaration}: {each.aspect}: expected {each.expected}, found {each.found}"
        for each in result.differences
    ]
    if result.allowed_missing:
        lines.append(f"Note: symbols that are missing, as allowed: {len(result.allowed_missing)}")
    languages = {each.language for each in result.differences}
    if "library" in languages:
        lines.append(
            "Note: if the library is meant to lack a symbol, list it under `deny` in the contract, "
            "or pass --allow-missing PATTERN"
        )
    if languages - {"library", *result.generated}:
        lines.append("Note: if a package was edited, or is older than the header, run `bindgen generate`")
    count = len(result.differences)
    return "\n".join([*lines, f"{count or 'No'} difference{'s' * (count != 1)}"])


def toolchains(found: Sequence[Toolchain]) -> str:
    width = max(len(each.name) for each in found) + 2
    lines = []
    for each in found:
        if each.path:
            lines.append(f"found    {each.name:<{width}}{each.path}")
        else:
            need = "optional, to" if each.optional else "needed to"
            lines += [f"missing  {each.name:<{width}}{need} {each.purpose}", f"{'':<9}fix: {each.fix}"]
    return "\n".join(lines)


def _counts(rows: Sequence[Declaration]) -> list[str]:
    def line(title: str, counted: Sequence[Declaration]) -> str:
        counts = Counter(row.status for row in counted)
        return f"{title}: " + ", ".join(f"{counts[status]} {status}" for status in _STATUSES)

    return [line("Declarations", rows), line("  functions", [row for row in rows if row.kind == "function"])]


def _commonest_reasons(status: str, rows: Sequence[Declaration]) -> list[str]:
    """Functions matter most. Reasons count as one where only the advice after their colon differs."""
    having = [row for row in rows if row.status == status]
    functions = [row for row in having if row.kind == "function"]
    names: dict[str, list[str]] = {}
    for row in functions or having:
        names.setdefault((row.reason or "").partition(": ")[0], []).append(row.name)
    commonest = sorted(names.items(), key=lambda item: -len(item[1]))[:_REASONS_SHOWN]
    lines = [f"{len(some):>6}  {reason} ({some[0]}{', ...' * (len(some) > 1)})" for reason, some in commonest]
    title = f"Commonest reasons for {status} {'functions' if functions else 'declarations'}:"
    return [title, *lines] if lines else []
