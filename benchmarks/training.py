"""Times training from Java on FFM, beside PyTorch and NumPy. The sides take turns.

Each side is a process that answers a request, a line of words between tabs, with a line:

- `name` gives its libraries;
- `load FOLDER JOB...` sets up a job on the folder's .npy files, and gives a number that sums up its result;
- `time THREADS CALLS` gives the mean seconds of that many calls. If several, an untimed one is first.
"""

import math
import os
import signal
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

import bindgen
from benchmarks.jvm import JVM_OPTIONS, jdk_with_ffm
from benchmarks.table import markdown, verdict
from benchmarks.tools import HERE, say
from benchmarks.training_cases import Case, cases
from benchmarks.zoo import TOOLS

THREADS = (1, 2)
TURNS = 9
TURN_SECONDS = 0.02
# Like ndcore, the peers then keep the memory that they free, and do not fault it in again at each call.
KEEPING = {"MALLOC_TRIM_THRESHOLD_": str(2**31), "MALLOC_MMAP_MAX_": "0"}

Side = Callable[..., str]


@contextmanager
def _side(*command: str | Path, **variables: str) -> Iterator[Side]:
    """The process is stopped between requests, as its idle threads would spin on the other side's cores."""
    pipe, environment = subprocess.PIPE, os.environ | variables
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, env=environment) as process:

        def ask(*words: object) -> str:
            assert process.stdout
            process.send_signal(signal.SIGCONT)
            print(*words, sep="\t", file=process.stdin, flush=True)
            reply = process.stdout.readline().strip() or sys.exit(f"{command[-1]} has ended")
            process.send_signal(signal.SIGSTOP)
            return reply

        try:
            yield ask
        finally:
            process.send_signal(signal.SIGCONT)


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
        _side(jdk.program("java"), *JVM_OPTIONS, "-cp", jar, HERE / "java/Training.java") as ours,
        _side(TOOLS / "torch/bin/python", "-P", HERE / "training_peer.py", **KEEPING) as theirs,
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
