"""What CMake's file API says of a configured project."""

import hashlib
import json
import re
import shlex
from graphlib import TopologicalSorter
from pathlib import Path
from typing import Any

from bindgen.backends.rust.vendored import source_tree
from bindgen.model.library import CMakeProject
from bindgen.model.problems import BindgenError, Location, Problem

_SHARED = ("SHARED_LIBRARY", "MODULE_LIBRARY")
# What lies beside a contract, and is no part of the native build.
_BINDINGS = ("bindgen.toml", "overlay")


def ask(tree: Path) -> Path:
    """Makes CMake answer when it next configures `tree`. Returns one of the queries, which is a file."""
    queries = tree / ".cmake/api/v1/query"
    queries.mkdir(parents=True, exist_ok=True)
    for name in ("cmakeFiles-v1", "toolchains-v1", "codemodel-v2"):
        (queries / name).touch()
    return queries / "codemodel-v2"


class Model:
    """The project's target, and the targets that it depends on."""

    def __init__(self, project: CMakeProject, tree: Path) -> None:
        self._project, self._tree = project, tree
        self._replies = tree / ".cmake/api/v1/reply"
        self._index = self._read(max(self._replies.glob("index-*.json")).name)["reply"]
        listed = self._reply("codemodel-v2")["configurations"][0]["targets"]
        targets = {each["id"]: self._read(each["jsonFile"]) for each in listed}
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
        self._targets = [targets[key] for key in TopologicalSorter(needs).static_order()]

    def _read(self, name: str) -> Any:
        return json.loads((self._replies / name).read_bytes())

    def _reply(self, query: str) -> Any:
        return self._read(self._index[query]["jsonFile"])

    @property
    def libraries(self) -> list[Path]:
        """The shared libraries to ship, in load order: those imported from the tree, then those built."""
        shared = [each for each in self._targets if each["type"] in _SHARED]
        built = [self._tree / each["artifacts"][0]["path"] for each in shared]
        own = {_stem(file) for file in built}
        linked = (
            self._tree / word
            for target in shared
            for each in target["link"].get("commandFragments", ())
            if each["role"] == "libraries"
            for word in shlex.split(each["fragment"])
            if not word.startswith("-") and re.search(r"\.so(\.\d+)*$", word)
        )
        imported = (file for file in linked if file.is_relative_to(self._tree) and _stem(file) not in own)
        return [*dict.fromkeys(imported), *built]

    def content(self) -> object:
        """All that decides the result, without its place. None if some of the source lies elsewhere."""
        folder = self._project.folder.resolve()
        used = [each["path"] for target in self._targets for each in target["sources"]]
        used += [
            each["path"]
            for target in self._targets
            for group in target.get("compileGroups", ())
            for each in group.get("includes", ())
            if not each.get("isSystem")
        ]
        places = [(folder / each).resolve() for each in used]
        if not all(
            each.is_relative_to(folder) or each.is_relative_to(self._tree.resolve()) for each in places
        ):
            return None
        files = {file.relative_to(folder): file for file in source_tree(folder)}
        inputs = self._reply("cmakeFiles-v1")["inputs"]
        outside = (each["path"] for each in inputs if each.get("isExternal") and not each.get("isCMake"))
        compilers = [each["compiler"] for each in self._reply("toolchains-v1")["toolchains"]]
        return [
            {str(name): _digest(file) for name, file in files.items() if name.parts[0] not in _BINDINGS},
            sorted(_digest(Path(each)) for each in outside),
            [[each.get(key) for key in ("id", "version", "target", "implicit")] for each in compilers],
        ]


def _stem(file: Path) -> str:
    return file.name.partition(".so")[0]


def _digest(file: Path) -> str:
    return hashlib.sha256(file.read_bytes()).hexdigest()
