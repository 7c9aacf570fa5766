"""The Maven project around the Java sources."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from bindgen.backends.about import pom_about
from bindgen.model.library import Library
from bindgen.model.platforms import Platform
from bindgen.templating import render

JNA_VERSION = "5.19.1"

# Left to itself, Maven picks plugins too old to know `--release` or reproducible archives.
# These are the newest that still run on Maven 3.8, which Debian 12 ships.
PLUGIN_VERSIONS = {
    "clean": "3.5.0",
    "compiler": "3.16.0",
    "deploy": "3.1.4",
    "install": "3.2.0",
    "jar": "3.5.1",
    "resources": "3.5.0",
    "surefire": "3.6.1",
}


@dataclass(frozen=True, slots=True)
class _Pom:
    name: str
    group: str
    artifact: str
    version: str
    module: str
    about: str
    jna_version: str
    plugin_versions: Mapping[str, str]
    natives: str
    classifiers: Sequence[Platform]


def project_files(library: Library) -> dict[str, str]:
    names = library.names
    pom = _Pom(
        name=library.name,
        group=names.java_group,
        artifact=names.java_artifact,
        version=library.version,
        module=names.java_package,
        about=pom_about(library, "Java"),
        jna_version=JNA_VERSION,
        plugin_versions=PLUGIN_VERSIONS,
        natives=f"{names.java_package.replace('.', '/')}/native",
        classifiers=library.platforms if library.classifiers else (),
    )
    return {"pom.xml": render("java/pom.xml.j2", pom=pom), **library.about.files}
