"""Builds the Rust benchmark on the packaged crate, and runs it."""

import shutil
from collections.abc import Collection, Iterator
from pathlib import Path

import bindgen
from benchmarks.samples import Sample
from benchmarks.tools import HERE, TALLY, run, say
from bindgen.build.rust import CARGO

# Where a loop of a few instructions happens to lie would otherwise outweigh what is in it.
_ALIGNED = 'build.rustflags=["-Cllvm-args=-align-loops=64", "-Cllvm-args=-align-all-functions=6"]'


def build(out: Path) -> Path:
    say("packaging for Rust")
    (crate,) = bindgen.package(TALLY, lang="rust", out=out / "crate").artifacts
    run("tar", "-xf", crate, cwd=out)
    project = Path(shutil.copytree(HERE / "rust", out / "rust"))
    run(CARGO.require(), "build", "--release", "--target-dir", "target", "--config", _ALIGNED, cwd=project)
    return project / "target/release/calls"


def measure(program: Path, names: Collection[str]) -> Iterator[Sample]:
    for name, nanoseconds in map(str.split, run(program).splitlines()):
        if name in names:
            yield Sample(f"rust:{name}", float(nanoseconds), "ns")
