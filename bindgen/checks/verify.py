"""Holds generated packages against the C compiler, and the header against the library."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from bindgen.build.native import runs_here
from bindgen.build.tools import C_COMPILER, Progress, require
from bindgen.build.zig import ZIG
from bindgen.checks import java, python, rust
from bindgen.checks.checklist import Difference, checklist, compare
from bindgen.checks.oracle import ask_c
from bindgen.checks.symbols import exports
from bindgen.lower import Plan
from bindgen.model.patterns import alternatives, matches
from bindgen.model.platforms import host
from bindgen.model.problems import BindgenError, Problem, naming_target

# The languages that have a raw layer. The others call Java's.
PROBED = {"java": java, "rust": rust, "python": python}

_COUNTED = {
    "record": "records",
    "field": "fields",
    "bits": "bit-fields",
    "enum": "enums",
    "typedef": "typedefs",
    "constant": "constants",
}


@dataclass(frozen=True, slots=True)
class Findings:
    checked: Mapping[str, int]
    differences: tuple[Difference, ...]
    allowed_missing: tuple[str, ...]


def check_request(plan: Plan, languages: Iterable[str], allow_missing: Sequence[str]) -> None:
    """Refuses, before any work, what cannot be verified here."""
    for pattern in allow_missing:
        try:
            alternatives(pattern)
        except ValueError as error:
            raise BindgenError(Problem(f"--allow-missing: {error}", "use `*` in place of braces")) from None
    tools = [tool for name in languages if name in PROBED for tool in PROBED[name].TOOLS]
    for target in (each.api.header.target for each in plan.each):
        if not runs_here(target):
            if host().system != "linux" or not target.platform:
                cause = (
                    f"`verify` runs the packages, and cannot run those for {target.triple} on {host().name}"
                )
                raise BindgenError(Problem(cause, "run it on Linux, on a machine of the target's kind"))
            tools.append(ZIG)
    require(replace(C_COMPILER, purpose="learn the true layouts and constants"), *tools)


def check(
    plan: Plan,
    languages: Sequence[str],
    out: Path,
    allow_missing: Sequence[str],
    scratch: Path,
    progress: Progress | None = None,
) -> Findings:
    """With several targets, the counts are their sums, and each difference names its own."""
    if not plan.others:
        return _check(plan, languages, out, allow_missing, scratch, progress)
    checked: Counter[str] = Counter()
    differences: list[Difference] = []
    allowed: dict[str, None] = {}
    for own in plan.each:
        name = own.api.header.target.name
        (scratch / name).mkdir()
        with naming_target(name):
            found = _check(own, languages, out, allow_missing, scratch / name, progress)
        checked.update(found.checked)
        differences += [replace(each, aspect=f"{each.aspect} on {name}") for each in found.differences]
        allowed |= dict.fromkeys(found.allowed_missing)
    return Findings(dict(checked), tuple(differences), tuple(allowed))


def _check(
    plan: Plan,
    languages: Sequence[str],
    out: Path,
    allow_missing: Sequence[str],
    scratch: Path,
    progress: Progress | None,
) -> Findings:
    items, symbols = checklist(plan), exports(plan, scratch, progress)
    allowed = dict.fromkeys(name for name in symbols.missing if matches(name, *allow_missing))
    differences = [
        Difference("library", name, "symbol", symbol, f"none in {symbols.library}")
        for name, symbol in symbols.missing.items()
        if name not in allowed
    ]
    expected = ask_c(plan, items, scratch)
    for name in filter(PROBED.__contains__, languages):
        (scratch / name).mkdir()
        found, failures = PROBED[name].ask(plan, items, out / name, scratch / name)
        differences += [*compare(name, items, expected, found), *failures]
    kinds = Counter(str(item.kind) for item in items)
    checked = {title: kinds[kind] for kind, title in _COUNTED.items()} | {"symbols": len(symbols.needed)}
    return Findings(checked, tuple(differences), tuple(allowed))
