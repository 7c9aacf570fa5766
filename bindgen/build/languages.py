"""The languages. One more is an entry here, `backends/<name>/` and `build/<name>.py`."""

from collections.abc import Iterable
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from bindgen.model.problems import BindgenError, Problem

if TYPE_CHECKING:
    from bindgen.build.job import Built, Job
    from bindgen.build.tools import Tool
    from bindgen.lower import Plan
    from bindgen.model.library import Library
    from bindgen.model.project import Project


@dataclass(frozen=True, slots=True)
class Language:
    """`needs` are the languages whose packages this one builds on. Its modules load on first use."""

    name: str
    needs: tuple[str, ...] = ()

    def render(self, plan: "Plan") -> "Project":
        project: Project = import_module(f"bindgen.backends.{self.name}").render(plan)
        return project

    def build(self, job: "Job") -> "Built":
        built: Built = import_module(f"bindgen.build.{self.name}").build(job)
        return built

    def data_files(self, library: "Library") -> dict[str, Path]:
        """The library's data, by its paths in the project. A language that needs another has that one's."""
        if self.needs or not library.data:
            return {}
        folder = import_module(f"bindgen.build.{self.name}").data_folder(library)
        return {f"{folder}/{file.name}": file for file in library.data}

    @property
    def tools(self) -> "tuple[Tool, ...]":
        return tuple(import_module(f"bindgen.build.{self.name}").TOOLS)


# A language comes after those that it needs.
LANGUAGES = (
    Language("java"),
    Language("scala", needs=("java",)),
    Language("clojure", needs=("java",)),
    Language("rust"),
    Language("python"),
)


def select(names: str | Iterable[str]) -> tuple[Language, ...]:
    """The languages of a comma list or `all`, with those that they need, in build order."""
    known = [language.name for language in LANGUAGES]
    wanted = {name.strip().lower() for name in (names.split(",") if isinstance(names, str) else names)} - {""}
    fix = f"choose from {', '.join(known)} or all"
    if unknown := sorted(wanted - {*known, "all"}):
        raise BindgenError(*(Problem(f"there is no language '{name}'", fix) for name in unknown))
    if not wanted:
        raise BindgenError(Problem("no language was given", fix))
    for language in reversed(LANGUAGES):
        if language.name in wanted:
            wanted.update(language.needs)
    return tuple(language for language in LANGUAGES if wanted & {language.name, "all"})
