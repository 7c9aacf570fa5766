"""The arguments and output of `diff`, and the output of `generate --check`."""

from __future__ import annotations

import argparse
from collections import Counter
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from bindgen.api import Comparison, Result

_SIDE = "a header, a contract or its folder, ndcore, or a .json file from `inspect --abi`"


def add_arguments(command: argparse.ArgumentParser) -> None:
    add = command.add_argument
    add("old", metavar="OLD", help=_SIDE)
    add("new", metavar="NEW", help="the same, for the new version")
    add("--allow", action="append", metavar="PATTERN", help="declarations whose breaks are accepted")


def changes(comparison: Comparison) -> str:
    lines = [f"Old: {comparison.old}", f"New: {comparison.new}"]
    for each in comparison.changes:
        place = ", ".join(filter(None, (each.location, *(f"on {target}" for target in each.targets))))
        lines.append(f"{each.verdict:<11}{each.kind} {each.name}{f' ({place})' * bool(place)}: {each.what}")
    counts = Counter(each.verdict for each in comparison.changes)
    totals = [_counted(counts["break"], "break"), _counted(counts["addition"], "addition")]
    totals += [_counted(counts["compatible"], "compatible change")] * ("compatible" in counts)
    totals += [_counted(counts["allowed"], "allowed break")] * ("allowed" in counts)
    return "\n".join([*lines, *(f"Note: {note}" for note in comparison.notes), ", ".join(totals)])


def freshness(result: Result) -> str:
    lines = [
        f"Source: {result.source}",
        *(f"{each.state:<11}{result.out / each.file}" for each in result.outdated),
    ]
    languages = ",".join(result.languages)
    if not result.outdated:
        return "\n".join([*lines, f"{result.out} is up to date for {languages}"])
    count = _counted(len(result.outdated), "file")
    return "\n".join(
        [*lines, f"{count} out of date: run this command with --lang {languages} and no --check"]
    )


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"
