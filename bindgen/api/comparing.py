"""`diff`."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from bindgen.api import pipeline
from bindgen.api.results import abi_of
from bindgen.api.source import Source, StrPath
from bindgen.checks.diff import Abi, Change, compare, stored
from bindgen.model.patterns import matches
from bindgen.model.problems import BindgenError, Problem


@dataclass(frozen=True, slots=True)
class Comparison:
    """`changes` has the breaks first. A break that was allowed has the verdict `allowed`."""

    old: str
    new: str
    changes: tuple[Change, ...]
    notes: tuple[str, ...] = ()

    @property
    def breaks(self) -> tuple[Change, ...]:
        return tuple(each for each in self.changes if each.verdict == "break")

    @property
    def additions(self) -> tuple[Change, ...]:
        return tuple(each for each in self.changes if each.verdict == "addition")


def diff(
    old: StrPath,
    new: StrPath,
    *,
    include_dirs: Sequence[StrPath] = (),
    defines: Sequence[str] = (),
    allow: Sequence[str] = (),
) -> Comparison:
    """Tells what `new` adds to `old`, and what it breaks. Writes nothing.

    Each is a header, a contract or its folder, `ndcore`, or a `.json` file that `inspect` saved. `allow` has
    patterns over the names of declarations whose breaks are accepted.
    """
    if isinstance(allow, str):
        raise TypeError("allow takes a list, not one string")
    try:
        matches("", *allow)
    except ValueError as error:
        raise BindgenError(Problem(f"cannot use --allow: {error}", "write it with `*`")) from None
    (old_name, before), (new_name, after) = (_side(each, include_dirs, defines) for each in (old, new))
    changes, notes = compare(before, after)
    judged = (
        replace(each, verdict="allowed") if each.verdict == "break" and matches(each.name, *allow) else each
        for each in changes
    )
    return Comparison(
        old_name, new_name, tuple(sorted(judged, key=lambda each: each.verdict != "break")), notes
    )


def _side(path: StrPath, include_dirs: Sequence[StrPath], defines: Sequence[str]) -> tuple[str, Abi]:
    if Path(path).suffix.lower() == ".json":
        return os.fspath(path), stored.read(Path(path))
    source = Source([path], include_dirs=include_dirs, defines=defines)
    plan, _ = pipeline.run(source)
    return str(source), abi_of(plan)
