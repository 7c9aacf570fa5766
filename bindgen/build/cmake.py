"""Building a library that is a CMake project."""

import fcntl
import os
import re
import shutil
import sys
import tempfile
from pathlib import Path

from bindgen.build.cache import cache_folder, cache_key
from bindgen.build.cmake_model import Model, ask
from bindgen.build.job import NOTICES
from bindgen.build.tools import CMAKE, NINJA, Progress, run
from bindgen.model.library import CMakeProject

_DEFAULTS = {
    "BUILD_SHARED_LIBS": "ON",
    "CMAKE_BUILD_TYPE": "Release",
    "CMAKE_BUILD_WITH_INSTALL_RPATH": "ON",
    "CMAKE_INSTALL_RPATH": "$ORIGIN",
    "CMAKE_POSITION_INDEPENDENT_CODE": "ON",
}
_FIX = "mend the CMake project, or its options in the contract"
# How Ninja and Make begin the line of each step.
_STEP = r"\[ *(\d+/\d+|\d+%)\] "


def build_cmake(project: CMakeProject, output: Path, progress: Progress | None = None) -> list[Path]:
    """Builds the target and copies it to `output`, after the project's shared libraries that it needs.

    The build tree stays in the cache, where CMake's own dependency tracking keeps it up to date. The
    results of a `prebuilt` project are also kept by its content, for any other copy of it.
    """
    cmake = CMAKE.require()
    options = [f"-D{name}={value}" for name, value in {**_DEFAULTS, **project.options}.items()]
    settings = [options, *(os.environ.get(name) for name in ("CC", "CXX", "CFLAGS", "CXXFLAGS", "LDFLAGS"))]
    local = ["--no-warn-unused-cli", f"-DPython_EXECUTABLE={sys.executable}", *_generator()]
    tree = cache_folder("cmake") / cache_key(cmake, project.folder, settings, local)
    with ask(tree).open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        command: list[str | Path] = [cmake, "-S", project.folder, "-B", tree, *local, *options]
        run(command, doing=f"configuring {project.folder}", fix=_FIX)
        model = Model(project, tree)
        files = model.libraries
        content = model.content() if project.prebuilt else None
        kept = cache_folder("prebuilt") / cache_key(project.target, settings, content)
        if content and all((kept / file.name).is_file() for file in files):
            return _copy([kept / file.name for file in files], kept, output)
        _build(cmake, project.target, tree, progress)
        if content and content == model.content():
            _keep(files, tree, kept)
        return _copy(files, tree, output)


def _generator() -> list[str]:
    ninja = None if "CMAKE_GENERATOR" in os.environ else NINJA.find()
    return ["-G", "Ninja", f"-DCMAKE_MAKE_PROGRAM={ninja}"] if ninja else []


def _build(cmake: Path, target: str, tree: Path, progress: Progress | None) -> None:
    def watch(line: str) -> None:
        if progress and (step := re.match(_STEP, line)) and not line.startswith("[0/"):
            progress(f"Building {target}: {step[1]}")

    jobs = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL") or str(os.cpu_count() or 1)
    run(
        [cmake, "--build", tree, "--target", target, "--parallel", jobs],
        doing=f"building {target}",
        fix=_FIX,
        env={"NINJA_STATUS": "[%f/%t] "},
        noise=_STEP,
        watch=watch,
    )


def _copy(files: list[Path], home: Path, output: Path) -> list[Path]:
    """Copies the libraries, and the notices that `home` has for them."""
    if (home / NOTICES).is_file():
        shutil.copyfile(home / NOTICES, output / NOTICES)
    return [shutil.copyfile(file, output / file.name) for file in files]


def _keep(files: list[Path], tree: Path, kept: Path) -> None:
    """Each file appears whole, and the library itself last."""
    kept.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=kept.parent) as scratch:
        copies = _copy(files, tree, Path(scratch))
        for file in (*Path(scratch).glob(NOTICES), *copies):
            file.replace(kept / file.name)
