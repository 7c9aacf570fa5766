"""`generate`, `package`, `inspect` and `verify`."""

import tempfile
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from bindgen.api import pipeline
from bindgen.api.results import Inspection, Result, Verification, declarations, report
from bindgen.api.source import Source, StrPath
from bindgen.build.freshness import outdated
from bindgen.build.languages import LANGUAGES, Language, select
from bindgen.build.output import (
    Content,
    Groups,
    check_output,
    read_manifest,
    reporting_file_errors,
    write_output,
)
from bindgen.build.release import check_release, with_documentation
from bindgen.build.tools import Progress, require
from bindgen.lower import Plan


def generate(
    *sources: StrPath,
    lang: str | Iterable[str] | None = None,
    out: StrPath = "bindings",
    name: str | None = None,
    library: StrPath | None = None,
    include_dirs: Sequence[StrPath] = (),
    defines: Sequence[str] = (),
    check: bool = False,
) -> Result:
    """Writes a buildable project to `out/<language>/` for each language, and `out/report.json`.

    With `check` it writes nothing, and the result's `outdated` has the files that it would change. No `lang`
    means Java, or with `check` the languages that `out` has.
    """
    source, folder = Source(sources, name, library, include_dirs, defines), Path(out)
    if lang is None:
        with reporting_file_errors(folder):
            present = read_manifest(folder) if check else {}
        lang = [each.name for each in LANGUAGES if each.name in present] or "java"
    plan, projects = pipeline.run(source, select(lang))
    result, groups = _outcome(source, plan, projects, folder)
    if check:
        binary = plan.api.library.binary
        paths = [each for each in (Path(binary.library).parent, *binary.library_dirs) if each.is_absolute()]
        checked = {group: groups[group] for group in (*projects, "report")}
        return replace(result, outdated=outdated(folder, checked, paths))
    return replace(result, notes=kept_notes(write_output(result.out, groups)))


def package(
    *sources: StrPath,
    lang: str | Iterable[str] = "java",
    out: StrPath = "bindings",
    name: str | None = None,
    library: StrPath | None = None,
    include_dirs: Sequence[StrPath] = (),
    defines: Sequence[str] = (),
    bundle: Sequence[StrPath] = (),
    install: bool = False,
    release: bool = False,
    progress: Progress | None = None,
) -> Result:
    """Generates, builds any native code, and leaves each language's package in `out/dist/`.

    A `release` has Javadoc jars too, and all that the registries require.
    `progress` is called with a line of text for each step of a CMake build.
    """
    source, languages = Source(sources, name, library, include_dirs, defines, bundle), select(lang)
    return package_source(
        source, languages, Path(out), {}, install=install, release=release, progress=progress
    )


def package_source(
    source: Source,
    languages: Sequence[Language],
    out: Path,
    beside: Groups,
    *,
    install: bool,
    release: bool = False,
    progress: Progress | None = None,
) -> Result:
    """`beside` are more groups of files, which are written with the rest or not at all."""
    plan, projects = pipeline.run(source, languages)
    if release:
        check_release(plan.api.library, [each.name for each in languages])
    require(*(tool for language in languages for tool in language.tools if not tool.optional))
    result, groups = _outcome(source, plan, projects, out)
    groups |= {group: dict(files) for group, files in beside.items()}
    check_output(result.out, groups)
    with reporting_file_errors(result.out), tempfile.TemporaryDirectory(prefix="bindgen-") as scratch:
        packages = pipeline.build(
            plan, languages, projects, Path(scratch), install=install, progress=progress
        )
        if release:
            packages = with_documentation(plan.api.library, packages, Path(scratch))
        for language, built in packages.items():
            groups[f"built/{language}"] = {file.relative_to(scratch).as_posix(): file for file in built.added}
            groups[f"dist/{language}"] = {f"dist/{file.name}": file for file in built.artifacts}
        kept = kept_notes(write_output(result.out, groups))
    artifacts = tuple(
        result.out / "dist" / file.name for each in packages.values() for file in each.artifacts
    )
    notes = tuple(note for each in packages.values() for note in each.notes)
    return replace(result, artifacts=artifacts, notes=notes + kept + source.library_notes())


def inspect(
    *sources: StrPath,
    name: str | None = None,
    library: StrPath | None = None,
    include_dirs: Sequence[StrPath] = (),
    defines: Sequence[str] = (),
) -> Inspection:
    """Tells how each declaration is bound, and by which rules. Writes nothing."""
    source = Source(sources, name, library, include_dirs, defines)
    plan, _ = pipeline.run(source)
    return Inspection(str(source), declarations(plan), plan)


def verify(
    *sources: StrPath,
    lang: str | Iterable[str] | None = None,
    out: StrPath = "bindings",
    name: str | None = None,
    library: StrPath | None = None,
    include_dirs: Sequence[StrPath] = (),
    defines: Sequence[str] = (),
    allow_missing: Sequence[str] = (),
    progress: Progress | None = None,
) -> Verification:
    """Compares the packages in `out`, as they are, with the C compiler and the library.

    With no `lang` it checks those that `out` has, or else Java. A language that `out` lacks is generated.
    `progress` is as for `package`.
    """
    from bindgen.checks.verify import check, check_request  # It loads every backend.

    if isinstance(allow_missing, str):
        raise TypeError("allow_missing takes a list, not one string")
    source, folder = Source(sources, name, library, include_dirs, defines), Path(out)
    with reporting_file_errors(folder), tempfile.TemporaryDirectory(prefix="bindgen-") as scratch:
        present = [each.name for each in LANGUAGES if any((folder / each.name).glob("*"))]
        languages = select((present or "java") if lang is None else lang)
        names = tuple(each.name for each in languages)
        plan, projects = pipeline.run(source, [each for each in languages if each.name not in present])
        check_request(plan, names, allow_missing)
        if projects:
            write_output(folder, _outcome(source, plan, projects, folder)[1])
        found = check(plan, names, folder, allow_missing, Path(scratch), progress)
    return Verification(
        str(source), folder, names, tuple(projects), found.checked, found.differences, found.allowed_missing
    )


def _outcome(
    source: Source, plan: Plan, projects: Mapping[str, Mapping[str, Content]], out: Path
) -> tuple[Result, dict[str, dict[str, Content]]]:
    """The result so far, and the groups of files that make it true."""
    files = tuple(name for project in projects.values() for name in project)
    result = Result(str(source), out, tuple(projects), files, declarations(plan))
    groups = {language: dict(project) for language, project in projects.items()}
    # What `package` added to a project was built for the earlier one.
    groups |= {f"built/{language}": {} for language in projects}
    return result, groups | {"report": {"report.json": report(result)}}


def kept_notes(files: Iterable[str]) -> tuple[str, ...]:
    return tuple(f"{file} is no longer generated, but was kept because it has been edited" for file in files)
