"""Times training from Java on FFM, beside PyTorch and NumPy. The sides take turns.

Each side is a process that answers a request, a line of words between tabs, with a line:

- `name` gives its libraries;
- `load FOLDER JOB...` sets up a job on the folder's .npy files, and gives a number that sums up its result;
- `time THREADS CALLS` gives the mean seconds of that many calls. If several, an untimed one is first.
"""

import math
import statistics
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path

import numpy as np

import bindgen
from benchmarks.jvm import JVM_OPTIONS, jdk_with_ffm
from benchmarks.sides import KEEPING, Side, started
from benchmarks.table import markdown, verdict
from benchmarks.tools import HERE, say
from benchmarks.training_cases import Case, cases
from benchmarks.zoo import TOOLS

THREADS = (1, 2)
TURNS = 9
TURN_SECONDS = 0.02


def _load(sides: Iterable[Side], case: Case) -> None:
    with tempfile.TemporaryDirectory() as folder:
        for name, value in case.operands().items():
            np.save(Path(folder, name + ".npy"), value)
        ours, theirs = (float(side("load", folder, *case.job)) for side in sides)
    if not math.isclose(ours, theirs, rel_tol=1e-4):
        sys.exit(f"{case.label}: ndcore computes {ours}, and {case.peer} {theirs}")


def _in_turn(sides: tuple[Side, ...], threads: int) -> list[float]:
    """The medians of our seconds, of theirs, and of each turn's ratio, which drift leaves alone."""
    calls = math.ceil(TURN_SECONDS / max(float(side("time", threads, 1)) for side in sides))
    turns = [[float(side("time", threads, calls)) for side in sides] for _ in range(TURNS)]
    ratios = [theirs / ours for ours, theirs in turns]
    return [statistics.median(samples) for samples in (*zip(*turns, strict=True), ratios)]


def _row(sides: tuple[Side, ...], case: Case) -> tuple[str, ...]:
    say(case.label)
    _load(sides, case)
    sides[0]("time", 1, case.warm_up)
    timings = [_in_turn(sides, threads) for threads in THREADS]
    cells = (
        cell
        for ours, theirs, speed in timings
        for cell in (f"{ours * 1e3:.2f} / {theirs * 1e3:.2f}", f"{speed:.2f}×")
    )
    met = all(speed >= case.least for _, _, speed in timings)
    return case.label, case.peer, *cells, f"≥ {case.least:g}×", verdict(met)


def measure(jar: Path, chosen: Iterable[Case]) -> str:
    jdk = jdk_with_ffm()
    with (
        started(jdk.program("java"), *JVM_OPTIONS, "-cp", jar, HERE / "java/Training.java") as ours,
        started(TOOLS / "torch/bin/python", "-P", HERE / "training_peer.py", **KEEPING) as theirs,
    ):
        note = f"{ours('name')} and JDK {jdk.version}, beside {theirs('name')}."
        rows = [_row((ours, theirs), case) for case in chosen]
    columns = (title for n in THREADS for title in (f"Threads: {n}, ms, ours / peer's:", "Speed:"))
    return f"\n{note}\n\n{markdown(rows, ('Benchmark', 'Peer', *columns, 'Target', 'Result'))}"


def package(out: Path) -> Path:
    """Builds ndcore's jar in `out`."""
    say("packaging ndcore")
    artifacts = bindgen.package("ndcore", lang="java", out=out).artifacts
    (jar,) = (each for each in artifacts if each.suffix == ".jar" and not each.stem.endswith("-sources"))
    return jar


def run(out: Path) -> str:
    """Returns the results as Markdown."""
    return measure(package(out), cases())
