"""Scripted Python beside CPython and mypyc. All three run one source in one process, and take turns."""

import platform
import shutil
import statistics
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from importlib.machinery import EXTENSION_SUFFIXES
from importlib.metadata import version
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType

import bindgen
from benchmarks import texts, tools, zoo
from benchmarks.table import duration, markdown, verdict

TURNS = 9
TURN_SECONDS = 0.02
LOOPS = (
    ("Recursion: Fibonacci of 29", "fibonacci", 29),
    ("Integers: Collatz chains below 15,000", "longest_collatz", 15_000),
    ("A list: sieve of a million", "count_primes", 1_000_000),
    ("Lists of integers: edit distance, 500 × 500", "edit_distance", 500),
    ("Floats: Mandelbrot set, 200 × 200", "mandelbrot", 200),
    ("Nested lists: matrix product, 120 × 120", "matrix_product", 120),
    ("Objects: 8 bodies in orbit, 5,000 steps", "orbits", 5_000),
)

# What the `mypyc` command runs, but for its `--inplace`, which fails on the setuptools that pythran pins.
_MYPYC = """
import setuptools, sys
from mypyc.build import mypycify
modules = mypycify(["--config-file=", sys.argv[1]], opt_level="3")
setuptools.setup(name="peer", ext_modules=modules, script_args=["build_ext", "--build-lib", "."])
"""

Side = Callable[[], object]


def _load(name: str, path: Path) -> ModuleType:
    spec = spec_from_file_location(name, path)
    assert spec
    assert spec.loader
    sys.modules[name] = module = module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _both(source: Path, out: Path) -> tuple[ModuleType, ModuleType]:
    """The module as it is, and as mypyc compiles it."""
    name = f"mypyc_{source.stem}"
    copy = out / f"{name}.py"
    built = out / f"{name}{EXTENSION_SUFFIXES[0]}"
    if not (built.exists() and copy.read_bytes() == source.read_bytes()):
        built.unlink(missing_ok=True)
        shutil.copy(source, copy)
        tools.run(sys.executable, "-c", _MYPYC, copy.name, cwd=out)
    return _load(source.stem, source), _load(name, built)


def cases(out: Path) -> Iterator[tuple[str, float, Sequence[Side]]]:
    """A label, the target over CPython, and the call as bindgen, CPython and mypyc make it."""
    out.mkdir(parents=True, exist_ok=True)
    plain, peer = _both(tools.HERE / "loops.py", out)
    for label, name, size in LOOPS:
        functions = bindgen.script(getattr(plain, name)), getattr(plain, name), getattr(peer, name)
        yield label, 30, [partial(each, size) for each in functions]

    plain, peer = _both(tools.EMBEDDINGS / "wordpiece.py", out)
    vocabulary, lines = zoo.minilm("vocab.txt").read_text("utf-8").splitlines(), texts.sentences(1000)
    classes = bindgen.script(plain.Tokenizer), plain.Tokenizer, peer.Tokenizer
    tokenizers = [each(vocabulary, 256) for each in classes]
    yield (
        "Tokenizer: 1,000 sentences in one call",
        5,
        [partial(each.encode_all, lines) for each in tokenizers],
    )
    singly = [partial(_map, each.encode, lines) for each in tokenizers]
    yield "Tokenizer: 1,000 sentences, a call for each", 5, singly


def _map(function: Callable[[str], object], lines: list[str]) -> list[object]:
    return [function(line) for line in lines]


def _turn(side: Side) -> float:
    start, calls = time.perf_counter(), 0
    while (spent := time.perf_counter() - start) < TURN_SECONDS:
        side()
        calls += 1
    return spent / calls


def row(label: str, target: float, sides: Sequence[Side]) -> tuple[str, ...]:
    first, *others = (side() for side in sides)
    assert others == [first, first], f"{label}: the answers differ"
    turns = [[_turn(side) for side in sides] for _ in range(TURNS)]
    times = [duration(statistics.median(each)) for each in zip(*turns, strict=True)]
    cpython, mypyc = (statistics.median(turn[peer] / turn[0] for turn in turns) for peer in (1, 2))
    met = verdict(cpython >= target and mypyc >= 1)
    return label, *times, f"{cpython:.3g}×", f"{mypyc:.3g}×", f"≥ {target}× and ≥ 1×", met


def run(out: Path) -> str:
    tools.say("compiling and timing scripts")
    heading = ("Script", "bindgen:", "CPython:", "mypyc:", "Over CPython:", "Over mypyc:", "Target", "Result")
    table = markdown([row(*case) for case in cases(out)], heading)
    return f"\nScripts beside CPython {platform.python_version()} and mypyc {version('mypy')}.\n\n{table}"
