"""Which declared symbols the library lacks, by asking the system's loader where it can load it."""

import os
from collections.abc import Iterator
from ctypes.util import find_library
from dataclasses import dataclass, replace
from pathlib import Path

from bindgen.build.job import Natives
from bindgen.build.native import build_natives, file_name, missing_symbols, runs_here
from bindgen.build.tools import Progress, c_compiler, run
from bindgen.checks.probing import PROBES
from bindgen.lower import Plan
from bindgen.model.library import Library


@dataclass(frozen=True, slots=True)
class Exports:
    """`needed` and `missing` give the symbol of each declaration. `library` is the file that was loaded."""

    library: str
    needed: dict[str, str]
    missing: dict[str, str]


def exports(plan: Plan, folder: Path, progress: Progress | None = None) -> Exports:
    library, native = plan.api.library, plan.native
    needed = native.needed_symbols(plan.api.header)
    target = plan.api.header.target
    if not runs_here(target):
        return _of_files(plan, needed, folder, progress)
    natives = build_natives(library, native, target, folder / "native", progress)
    if not needed:
        return Exports("", {}, {})

    program, listing = folder / "symbols", folder / "symbols.txt"
    listing.write_text("".join(f"{symbol}\n" for symbol in needed.values()), "utf-8")
    command = [*c_compiler(), PROBES / "symbols.c", "-o", str(program), "-ldl"]
    run(list(map(str, command)), doing="compiling the symbol check", fix="check CC")
    output = run(
        [program, listing, *natives.dependencies, "--", *_candidates(library, natives)],
        doing=f"loading the library {library.binary.library}",
        fix=f"install it, name it with --library, or set {library.path_variable} to its file or folder",
    )
    rows = [line.partition("\t") for line in output.splitlines()]
    lacking = {value for kind, _, value in rows if kind == "missing"}
    loaded = next(Path(value).name for kind, _, value in rows if kind == "library")
    return Exports(loaded, needed, {name: symbol for name, symbol in needed.items() if symbol in lacking})


def _of_files(plan: Plan, needed: dict[str, str], folder: Path, progress: Progress | None) -> Exports:
    """Another platform's library can be read but not loaded, and only if it is built or bundled."""
    unshimmed = replace(plan.native, shim_source=None)
    natives = build_natives(plan.api.library, unshimmed, plan.api.header.target, folder / "native", progress)
    if not natives.library:
        return Exports("", {}, {})
    return Exports(natives.library.name, needed, missing_symbols(plan, natives))


def _candidates(library: Library, natives: Natives) -> Iterator[str | Path]:
    """The places that packages try, in their order."""
    name = file_name(library.binary)

    def within(folder: Path) -> list[Path]:
        return [folder / name, *sorted(folder.glob(f"{name}.*"), reverse=True)]

    if chosen := os.environ.get(library.path_variable):
        path = Path(chosen).absolute()
        yield from within(path) if path.is_dir() else [path]
    if natives.library:
        yield natives.library
        return
    for folder in library.binary.library_dirs:
        yield from within(folder)
    yield name
    if soname := find_library(library.binary.library):
        yield soname
