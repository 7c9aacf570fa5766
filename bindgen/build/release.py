"""What a package for a public registry needs beyond an ordinary one."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from pathlib import Path

from bindgen.backends.scala.project import SCALAS
from bindgen.build.jdk import FFM_JDK
from bindgen.build.job import Built
from bindgen.build.maven import maven
from bindgen.build.tools import require
from bindgen.model.library import Library
from bindgen.model.problems import BindgenError, Problem

_JVM = ("java", "scala", "clojure")


def check_release(library: Library, languages: Collection[str]) -> None:
    """Raises for whatever the registries of these languages would refuse. PyPI asks for nothing more."""
    about, problems = library.about, []

    def need(given: object, registry: str, what: str, example: str) -> None:
        if not given:
            problems.append(
                Problem(f"{registry} requires {what}", f"add `{example}` to the contract's [package]")
            )

    if "java" in languages:
        need(about.license, "Maven Central", "a licence", 'license = "MIT"')
        need(about.authors, "Maven Central", "a developer", 'authors = ["Name <address>"]')
        need(
            about.repository, "Maven Central", "a source repository", 'repository = "https://example.org/foo"'
        )
        if library.version.endswith("-SNAPSHOT"):
            problems.append(Problem(f"{library.version} is not a release", "remove -SNAPSHOT from `version`"))
    if "rust" in languages and "LicenseRef-" in about.license:
        need(about.licenses, "crates.io", "the text of an unlisted licence", 'license_files = "LICENSE"')
    elif "rust" in languages:
        need(about.license or about.licenses, "crates.io", "a licence", 'license = "MIT"')
    binary = library.binary
    if Path(binary.library).is_absolute() and not (binary.bundle or binary.cmake or binary.c_sources):
        cause = f"the packages would hold this machine's path {binary.library}"
        problems.append(Problem(cause, "give that file as `bundle`, and only its name as `library`"))
    if problems:
        raise BindgenError(*problems)
    if "java" in languages:
        require(FFM_JDK)


def with_documentation(library: Library, packages: Mapping[str, Built], scratch: Path) -> dict[str, Built]:
    """The packages that were built in `scratch`, with the jars of their POMs' `release` profiles."""
    modules = [name for name in _JVM if name in packages]
    if not modules:
        return dict(packages)
    # In one build the others find the Java jar, which need not be installed.
    (scratch / "pom.xml").write_text(
        '<project xmlns="http://maven.apache.org/POM/4.0.0"><modelVersion>4.0.0</modelVersion>'
        "<groupId>bindgen</groupId><artifactId>bindgen-release</artifactId><version>1</version>"
        f"<packaging>pom</packaging><modules>{''.join(map(_module_list, modules))}</modules></project>"
    )
    maven(scratch, "--activate-profiles", "release", "-Dmaven.main.skip", "package")
    finished = dict(packages)
    for name in modules:
        have = {file.name for file in packages[name].artifacts}
        jars = sorted((scratch / name).glob(f"**/target/*-{library.version}-*.jar"))
        more = (
            jar
            for jar in jars
            if jar.name.endswith(("-javadoc.jar", "-sources.jar")) and jar.name not in have
        )
        finished[name] = replace(packages[name], artifacts=(*packages[name].artifacts, *more))
    return finished


def _module_list(language: str) -> str:
    """Scala's own aggregator lists Java's module, which a build may have only once."""
    folders = [f"scala/{each.binary}" for each in SCALAS] if language == "scala" else [language]
    return "".join(f"<module>{each}</module>" for each in folders)
