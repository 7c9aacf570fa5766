"""The stages, in order."""

import gc
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from bindgen.api.source import Source
from bindgen.build.job import Built, Job
from bindgen.build.languages import Language
from bindgen.build.native import build_targets, shortfalls
from bindgen.build.output import Content, reporting_file_errors, write_tree
from bindgen.build.tools import Progress
from bindgen.contract import bind_targets
from bindgen.lower import Plan, lower_targets
from bindgen.model.problems import BindgenError, Location, Problem
from bindgen.parse import parse_targets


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
    libraries = contract.library.for_each_target()
    headers = parse_targets([each.sources for each in libraries])
    apis = bind_targets(contract, libraries, headers)
    plan = lower_targets(apis)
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
    """Builds each language's package in `scratch`, which is laid out as OUT is.

    Each waits only for those that it needs, so Maven and Cargo run side by side.
    """
    library = plan.api.library
    natives = build_targets(plan, scratch / "native", progress)
    started: dict[str, Future[Built]] = {}

    def build_one(language: Language) -> Built:
        needed = {name: started[name].result() for name in language.needs}
        write_tree(scratch, projects[language.name])
        return language.build(Job(library, scratch / language.name, natives, needed, install))

    with ThreadPoolExecutor(len(languages)) as pool:
        for language in languages:
            started[language.name] = pool.submit(build_one, language)
    built = {name: each.result() for name, each in started.items()}
    # What concerns every language is said once.
    last = languages[-1].name
    return built | {last: replace(built[last], notes=(*built[last].notes, *shortfalls(plan, natives)))}
