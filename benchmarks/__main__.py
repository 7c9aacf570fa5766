"""Runs the benchmarks, and prints their results as Markdown."""

import argparse
import os
import platform
import shutil
import sys
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from functools import partial

from benchmarks import arrays, generation, jvm, models, native, pipeline, scripts, training
from benchmarks.parts import PARTS
from benchmarks.samples import Sample, figures
from benchmarks.table import NoAllocation, Row, markdown
from benchmarks.tools import HERE, say
from bindgen import BindgenError

OUT = HERE.parent / "out/bench"
ROUNDS = 3

Runner = Callable[[Collection[str]], Iterable[Sample]]


def _names(rows: Iterable[Row | NoAllocation]) -> set[str]:
    return {name for row in rows for name in ((row.ours, row.peer) if isinstance(row, Row) else (row.ours,))}


def _measure(rows: list[Row | NoAllocation], runners: Mapping[str, Runner]) -> Iterator[Sample]:
    """Rounds spread a slow spell over both sides. Only rows with a target get more than one."""
    targets = [row for row in rows if isinstance(row, Row) and row.has_target]
    for number in range(1, ROUNDS + 1):
        names = _names(rows if number == 1 else targets)
        say(f"round {number} of {ROUNDS}: {len(names)} benchmarks")
        for runner, measure in runners.items():
            if chosen := [name.partition(":")[2] for name in names if name.startswith(f"{runner}:")]:
                yield from measure(chosen)


def _calls(parts: list[str]) -> str:
    shutil.rmtree(OUT, ignore_errors=True)
    OUT.mkdir(parents=True)
    notes = [f"{platform.system()} on {platform.machine()}, {os.cpu_count()} cores."]
    runners: dict[str, Runner] = {}
    if "rust" in parts:
        runners["rust"] = partial(native.measure, native.build(OUT))
    if parts != ["rust"]:
        suite = jvm.build(OUT, hosted="scala" in parts or "clojure" in parts)
        for transport, jdk in suite.jdks.items():
            runners[transport] = partial(suite.measure, transport)
            runners[f"{transport}-turns"] = partial(suite.measure_in_turn, transport)
            notes.append(f"{transport.upper()} runs on JDK {jdk.version}.")
        if "sqlite" in parts:
            ours, theirs = suite.sqlite_versions()
            notes.append(f"The package uses the system's SQLite {ours}, and sqlite-jdbc its own {theirs}.")
    rows = [row for part in parts for row in PARTS[part]]
    results = figures(_measure(rows, runners))
    table = sorted((row.cells(results) for row in rows), key=lambda cells: not cells[-1])
    return f"\n{' '.join(notes)}\n\n{markdown(table)}"


def main() -> None:
    known = ["generation", "arrays", "training", "models", "scripts", "pipeline", *PARTS]
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(known)}; the default is all")
    chosen = ",".join(parser.parse_args().parts or known).split(",")
    if unknown := [part for part in chosen if part not in known]:
        parser.error(f"there is no part {unknown[0]!r}; choose from {', '.join(known)}")
    try:
        parts = [part for part in PARTS if part in chosen]
        reports = [_calls(parts)] if parts else []
        if "arrays" in chosen:
            reports.append(arrays.run(OUT / "arrays"))
        if "training" in chosen:
            reports.append(training.run(OUT / "training"))
        if "models" in chosen:
            reports.append(models.run(OUT / "models"))
        if "scripts" in chosen:
            reports.append(scripts.run(OUT / "scripts"))
        if "pipeline" in chosen:
            reports.append(pipeline.run(OUT / "pipeline"))
    except BindgenError as error:
        sys.exit(str(error))
    if "generation" in chosen:
        say("timing the generator\n")
        generation.main()
    print("\n".join(reports))


if __name__ == "__main__":
    main()
