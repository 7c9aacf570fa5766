"""Times ndcore, from Java on FFM and from Python, beside NumPy. The sides take turns."""

import importlib
import math
import statistics
import subprocess
import sys
import time
import timeit
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits  # type: ignore[import-untyped]

import bindgen
from benchmarks.array_cases import DTYPES, SHAPES, cases, random_pair
from benchmarks.jvm import JVM_OPTIONS, jdk_with_ffm
from benchmarks.table import markdown, verdict
from benchmarks.tools import HERE, say

TURNS = 5
TURN_SECONDS = 0.005
# The idle threads of both libraries spin for a while, which would take a core from the next side.
SETTLING_SECONDS = 0.15

Timer = Callable[[int], float]


@dataclass(frozen=True)
class Timing:
    """Seconds for one call. NumPy has one thread, but for matmul, where it has as many as ndcore."""

    name: str
    dtype: str
    size: str
    threads: int
    numpy: float
    java: float
    python: float


class Bench:
    """`java` is a running Arrays.java, and `xp` is ndcore."""

    def __init__(self, java: subprocess.Popen[str], xp: Any, folder: Path) -> None:
        self._java, self._xp, self._file = java, xp, folder / "operands.npy"
        self._theirs: dict[str, Callable[[], Any]] = {}
        self._ours: dict[str, Callable[[], Any]] = {}

    def measure(self) -> Iterator[Timing]:
        for dtype in DTYPES:
            self._load((4, 4), dtype)
            for name in self._ours:
                self._ask("time", name, 50_000)  # Until the JIT has compiled every path.
        for dtype in DTYPES:
            for size, shape in SHAPES.items():
                say(f"arrays of {size} {dtype}")
                self._load(shape, dtype)
                for name in self._ours:
                    self._check(name)
                    yield from (Timing(name, dtype, size, n, *self._in_turn(name, n)) for n in (1, 2))

    def small_add(self) -> list[float]:
        self._load((4, 4), "float32")
        self._ask("time", "a + b", 2_000_000)
        return self._in_turn("a + b", 1, turns=100)

    def _load(self, shape: tuple[int, int], dtype: str) -> None:
        pair = random_pair(shape, dtype)
        np.save(self._file, pair)
        self._ask("load", self._file)
        self._file.unlink()
        self._theirs, self._ours = cases(np, pair), cases(self._xp, self._xp.from_dlpack(pair))

    def _check(self, name: str) -> None:
        """Every side must compute the same thing."""
        expected = self._theirs[name]()
        np.testing.assert_allclose(np.from_dlpack(self._ours[name]()), expected, 1e-4, 1e-6, err_msg=name)
        np.testing.assert_allclose(self._ask("total", name), expected.sum(dtype=float), 1e-5, err_msg=name)

    def _in_turn(self, name: str, threads: int, turns: int = TURNS) -> list[float]:
        self._ask("threads", threads)
        self._xp.set_threads(threads)
        timers: tuple[Timer, ...] = (
            timeit.Timer(self._theirs[name]).timeit,
            lambda calls: self._ask("time", name, calls),
            timeit.Timer(self._ours[name]).timeit,
        )
        with threadpool_limits(threads):
            counts = [_calls_in_a_turn(timer) for timer in timers]
            samples: list[list[float]] = [[] for _ in timers]
            for _ in range(turns):
                for timer, calls, found in zip(timers, counts, samples, strict=True):
                    time.sleep(SETTLING_SECONDS if threads > 1 and name == "matmul" else 0)
                    if calls > 1:
                        timer(1)  # The last side's operands are in the cache.
                    found.append(timer(calls) / calls)
        return [statistics.median(each) for each in samples]

    def _ask(self, *words: object) -> float:
        assert self._java.stdin
        assert self._java.stdout
        print(*words, sep="\t", file=self._java.stdin, flush=True)
        return float(self._java.stdout.readline() or sys.exit("Arrays.java has stopped"))


def _calls_in_a_turn(timer: Timer) -> int:
    calls = 1
    while (seconds := timer(calls)) < TURN_SECONDS / 4:
        calls *= 4
    return math.ceil(calls * TURN_SECONDS / seconds)


def _targets(timings: list[Timing], small_add: list[float]) -> str:
    def speeds(side: str) -> list[float]:
        equal = [each for each in timings if each.threads == 1]
        ratios = [each.numpy / getattr(each, side) for each in equal]
        matmul = [each for each in timings if each.name == "matmul"]
        slowest = [min(t.numpy / getattr(t, side) for t in matmul if t.threads == n) for n in (1, 2)]
        return [statistics.geometric_mean(ratios), min(ratios), *slowest]

    numpy, java, python = small_add
    nanoseconds = f"NumPy {numpy * 1e9:.0f} ns, Java {java * 1e9:.0f}, Python {python * 1e9:.0f}"
    targets = {
        "Geometric mean, 1 thread": 1.2,
        "The slowest case, 1 thread": 0.7,
        "The slowest matmul, 1 thread": 0.95,
        "The slowest matmul, 2 threads each": 0.95,
        f"Add 16 elements and free the result ({nanoseconds})": 1.5,
    }
    sides = [*speeds("java"), numpy / java], [*speeds("python"), numpy / python]
    rows = (
        (label, f"{ours:.2f}×", f"{from_python:.2f}×", f"≥ {least:g}×", verdict(ours >= least))
        for (label, least), ours, from_python in zip(targets.items(), *sides, strict=True)
    )
    return markdown(rows, ("Speed over NumPy's", "From Java:", "From Python:", "Target for Java", "Result"))


def _details(timings: list[Timing]) -> str:
    found = {(each.name, each.dtype, each.size, each.threads): each for each in timings}

    def cell(name: str, dtype: str, size: str) -> str:
        one, two = (found[name, dtype, size, threads] for threads in (1, 2))
        return f"{one.numpy / one.java:.2f} / {two.numpy / two.java:.2f} / {one.numpy / one.python:.2f}"

    columns = [(dtype, size) for dtype in DTYPES for size in SHAPES]
    names = dict.fromkeys(each.name for each in timings)
    rows = ((f"`{name}`", *(cell(name, *column) for column in columns)) for name in names)
    return markdown(rows, ("Operation", *(f"{dtype}, {size}:" for dtype, size in columns)))


def measure(jar: Path, xp: Any, folder: Path) -> str:
    jdk = jdk_with_ffm()
    command = (jdk.program("java"), *JVM_OPTIONS, "-cp", jar, HERE / "java/Arrays.java")
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as java:
        bench = Bench(java, xp, folder)
        timings = list(bench.measure())
        small_add = bench.small_add()
    return (
        f"\nndcore on {xp.instruction_set()} and JDK {jdk.version}, beside NumPy {np.__version__}.\n\n"
        f"{_targets(timings, small_add)}\n\n"
        "Speed over NumPy's: from Java on 1 thread / from Java on 2 / from Python on 1. NumPy uses a second "
        f"thread only for matmul.\n\n{_details(timings)}"
    )


def run(out: Path) -> str:
    """Builds the packages in `out`, and returns the results as Markdown."""
    say("packaging ndcore")
    artifacts = bindgen.package("ndcore", lang="java,python", out=out).artifacts
    (jar,) = (each for each in artifacts if each.suffix == ".jar" and not each.stem.endswith("-sources"))
    (wheel,) = (each for each in artifacts if each.suffix == ".whl")
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(out / "site")
    sys.path.insert(0, str(out / "site"))
    return measure(jar, importlib.import_module("ndcore"), out)
