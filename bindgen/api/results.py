"""What the commands return, and its JSON forms."""

import json
import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields, is_dataclass
from enum import Enum
from functools import cache
from pathlib import Path

from bindgen.build.freshness import Outdated
from bindgen.checks.checklist import Difference
from bindgen.checks.diff import Abi, describe, stored
from bindgen.lower import Plan
from bindgen.model.problems import Location

FORMAT_VERSION = 1


@dataclass(frozen=True, slots=True)
class Declaration:
    """How one declaration is bound. `status` is `safe`, `raw` or `skipped`; the last two have a `reason`.

    `platforms` names the targets that declare it, where not all do.
    """

    name: str
    kind: str
    status: str
    reason: str | None
    location: str
    rules: tuple[str, ...]
    signature: str
    platforms: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Result:
    """`files` are the projects' files, relative to `out`. `artifacts` are the packages in `out/dist/`.

    `outdated` is what `generate` found with `check`.
    """

    source: str
    out: Path
    languages: tuple[str, ...]
    files: tuple[str, ...] = field(repr=False)
    declarations: tuple[Declaration, ...] = field(repr=False)
    artifacts: tuple[Path, ...] = ()
    notes: tuple[str, ...] = ()
    outdated: tuple[Outdated, ...] = ()


@dataclass(frozen=True, slots=True)
class Verification:
    """`generated` are the `languages` that `out` lacked. `checked` counts what was compared, by kind."""

    source: str
    out: Path
    languages: tuple[str, ...]
    generated: tuple[str, ...]
    checked: Mapping[str, int]
    differences: tuple[Difference, ...]
    allowed_missing: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Inspection:
    source: str
    declarations: tuple[Declaration, ...] = field(repr=False)
    _plan: Plan = field(repr=False)

    def to_json(self) -> str:
        """The declarations, the library's settings, the whole C model and the ABI."""
        rows = [{each.name: getattr(row, each.name) for each in fields(row)} for row in self.declarations]
        model = {"library": _plain(self._plan.api.library), "header": _plain(self._plan.api.header)}
        model["abi"] = stored.as_data(abi_of(self._plan))
        return json.dumps({"version": FORMAT_VERSION, "declarations": rows, **model}, indent=1)

    def to_abi(self) -> str:
        """What `diff` compares, as JSON to commit."""
        return stored.as_text(abi_of(self._plan))


def abi_of(plan: Plan) -> Abi:
    return describe(plan, _shortener(plan), contract=plan.api.library.sources.origin is not None)


def _shortener(plan: Plan) -> Callable[[str], str]:
    """Gives a header's name as it is on every machine."""
    sources = plan.api.library.sources
    roots = [*(Path(file).parent for file in plan.api.header.includes), *sources.include_dirs]

    @cache
    def short(file: str) -> str:
        path = Path(file)
        return next((path.relative_to(each).as_posix() for each in roots if each in path.parents), path.name)

    return short


def declarations(plan: Plan) -> tuple[Declaration, ...]:
    """The plan's rows, with locations that are the same on every machine."""
    short = _shortener(plan)
    return tuple(
        Declaration(
            row.name,
            str(row.kind),
            str(row.status),
            row.reason or None,
            str(Location(short(row.location.file), row.location.line)),
            row.rules,
            row.signature,
            row.platforms,
        )
        for row in plan.rows
    )


def report(result: Result) -> str:
    """The text of `report.json`. One entry a line keeps it small and its diffs readable."""
    keys = ("name", "kind", "status", "reason", "location")
    rows = (
        json.dumps({key: getattr(row, key) for key in (*keys, *["platforms"] * bool(row.platforms))})
        for row in result.declarations
    )
    files, declared = (
        ",".join(f"\n    {each}" for each in part) for part in (map(json.dumps, result.files), rows)
    )
    return (
        f'{{\n  "version": {FORMAT_VERSION},\n'
        f'  "files": [{files}\n  ],\n'
        f'  "declarations": [{declared}\n  ]\n}}\n'
    )


def _plain(value: object) -> object:
    """A model as JSON's types. Each object names its class under `node`."""
    if is_dataclass(value):
        members = {each.name: _plain(getattr(value, each.name)) for each in fields(value)}
        return {"node": type(value).__name__, **members}
    match value:
        case Enum():
            return _plain(value.value)
        case Mapping():
            return {key: _plain(each) for key, each in value.items()}
        case tuple() | list() | bytes():
            return [_plain(each) for each in value]
        case float() if not math.isfinite(value):
            return str(value)
        case None | bool() | int() | float() | str():
            return value
    return str(value)
