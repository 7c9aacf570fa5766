"""Building a library that is a CMake project."""

import fcntl
import json
import os
import shutil
from graphlib import TopologicalSorter
from pathlib import Path
from typing import Any

from bindgen.build.cache import cache_folder, cache_key
from bindgen.build.tools import CMAKE, run
from bindgen.model.library import CMakeProject
from bindgen.model.problems import BindgenError, Location, Problem

_DEFAULTS = {
    "BUILD_SHARED_LIBS": "ON",
    "CMAKE_BUILD_TYPE": "Release",
    "CMAKE_BUILD_WITH_INSTALL_RPATH": "ON",
    "CMAKE_INSTALL_RPATH": "$ORIGIN",
    "CMAKE_POSITION_INDEPENDENT_CODE": "ON",
}
_SHARED = ("SHARED_LIBRARY", "MODULE_LIBRARY")


def build_cmake(project: CMakeProject, output: Path) -> list[Path]:
    """Builds the target and copies it to `output`, after the project's shared libraries that it needs.

    The build tree stays in the cache, where CMake's own dependency tracking keeps it up to date.
    """
    cmake = CMAKE.require()
    options = [f"-D{name}={value}" for name, value in {**_DEFAULTS, **project.options}.items()]
    compilers = [os.environ.get(name) for name in ("CC", "CXX", "CFLAGS", "CXXFLAGS", "LDFLAGS")]
    tree = cache_folder("cmake") / cache_key(cmake, project.folder, options, compilers)
    query = tree / ".cmake/api/v1/query/codemodel-v2"
    query.parent.mkdir(parents=True, exist_ok=True)
    fix = "mend the CMake project, or its options in the contract"
    with query.open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        run(
            [cmake, "-S", project.folder, "-B", tree, *options],
            doing=f"configuring {project.folder}",
            fix=fix,
        )
        libraries = _libraries(project, tree)
        command: list[str | Path] = [cmake, "--build", tree, "--target", project.target]
        run([*command, "--parallel", str(os.cpu_count() or 1)], doing=f"building {project.target}", fix=fix)
        return [shutil.copyfile(file, output / file.name) for file in libraries]


def _libraries(project: CMakeProject, tree: Path) -> list[Path]:
    """What CMake's file API says that the target and its dependencies will build, in load order."""
    replies = tree / ".cmake/api/v1/reply"

    def reply(name: str) -> Any:
        return json.loads((replies / name).read_bytes())

    index = reply(max(replies.glob("index-*.json")).name)
    listed = reply(index["reply"]["codemodel-v2"]["jsonFile"])["configurations"][0]["targets"]
    targets = {each["id"]: reply(each["jsonFile"]) for each in listed}
    shared = {each["name"]: key for key, each in targets.items() if each["type"] in _SHARED}
    if project.target not in shared:
        cause = f"the CMake project has no shared library called '{project.target}'"
        fix = f"name one of {', '.join(sorted(shared))}" if shared else "make the target a SHARED library"
        raise BindgenError(Problem(cause, fix, Location(str(project.folder / "CMakeLists.txt"))))

    needs: dict[str, list[str]] = {}
    pending = [shared[project.target]]
    while pending:
        if (key := pending.pop()) not in needs:
            needs[key] = sorted(each["id"] for each in targets[key].get("dependencies", ()))
            pending += needs[key]
    order = (targets[key] for key in TopologicalSorter(needs).static_order())
    return [tree / each["artifacts"][0]["path"] for each in order if each["type"] in _SHARED]
