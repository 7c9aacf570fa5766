"""The stages, in order."""

import gc
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from bindgen.api.source import Source
from bindgen.build.job import Built, Job
from bindgen.build.languages import Language
from bindgen.build.native import build_natives
from bindgen.build.output import Content, reporting_file_errors, write_tree
from bindgen.build.tools import Progress
from bindgen.contract import bind
from bindgen.lower import Plan, lower
from bindgen.model.problems import BindgenError, Location, Problem
from bindgen.parse import parse


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Nearly all that the stages make stays alive, so collections would only walk it again and again."""
    collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if collecting:
            gc.enable()


@_collector_paused()
def run(source: Source, languages: Sequence[Language] = ()) -> tuple[Plan, dict[str, dict[str, Content]]]:
    """The plan, and each language's files by their paths below OUT. Nothing is written."""
    contract = source.read()
    header = parse(contract.library.sources)
    api = bind(contract, header)
    plan = lower(api)
    return plan, {language.name: _project_files(language, plan) for language in languages}


def _project_files(language: Language, plan: Plan) -> dict[str, Content]:
    files: dict[str, Content] = {**language.data_files(plan.api.library), **language.render(plan).files}
    if plan.api.overlay:
        folder = plan.api.overlay / language.name
        with reporting_file_errors(folder):
            for path in sorted(folder.rglob("*")):
                name = path.relative_to(folder).as_posix()
                if name in files:
                    cause = "this overlay file has the path of a generated one"
                    raise BindgenError(Problem(cause, "rename it", Location(str(path))))
                if path.is_file() and "__pycache__" not in path.parts:
                    files[name] = path.read_bytes()
    return {f"{language.name}/{name}": files[name] for name in sorted(files)}


def build(
    plan: Plan,
    languages: Sequence[Language],
    projects: Mapping[str, Mapping[str, Content]],
    scratch: Path,
    *,
    install: bool,
    progress: Progress | None = None,
) -> dict[str, Built]:
    """Builds each language's package in `scratch`, which is laid out as OUT is."""
    library = plan.api.library
    natives = build_natives(library, plan.native, plan.api.header.target, scratch / "native", progress)
    built: dict[str, Built] = {}
    for language in languages:
        write_tree(scratch, projects[language.name])
        needed = {name: built[name] for name in language.needs}
        built[language.name] = language.build(Job(library, scratch / language.name, natives, needed, install))
    return built
