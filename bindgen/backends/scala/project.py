"""The Maven project: one module for each Scala version, on the same sources."""

from collections.abc import Mapping
from dataclasses import dataclass

from bindgen.backends.about import pom_about
from bindgen.backends.java.project import PLUGIN_VERSIONS
from bindgen.model.library import Library
from bindgen.templating import render


@dataclass(frozen=True, slots=True)
class Scala:
    """`binary` is the suffix of artifacts, and the module's folder."""

    binary: str
    version: str
    library: str
    compiler: str


SCALAS = (
    Scala("2.13", "2.13.18", "scala-library", "scala-compiler"),
    Scala("3", "3.3.7", "scala3-library_3", "scala3-compiler_3"),
)


@dataclass(frozen=True, slots=True)
class _Pom:
    library: Library
    artifact: str
    scala: Scala
    about: str
    plugin_versions: Mapping[str, str]


def artifact(library: Library, scala: Scala) -> str:
    return f"{library.names.java_artifact}-scala_{scala.binary}"


def project_files(library: Library) -> dict[str, str]:
    modules = render("scala/modules.xml.j2", library=library, scalas=SCALAS, deploy=PLUGIN_VERSIONS["deploy"])
    files = {"pom.xml": modules, **library.about.files}
    for scala in SCALAS:
        pom = _Pom(library, artifact(library, scala), scala, pom_about(library, "Scala"), PLUGIN_VERSIONS)
        files[f"{scala.binary}/pom.xml"] = render("scala/pom.xml.j2", pom=pom)
    return files
