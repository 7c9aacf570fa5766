"""The `deps.edn` and the POM around the Clojure sources."""

from bindgen.backends.about import pom_about
from bindgen.backends.java.project import PLUGIN_VERSIONS
from bindgen.model.library import Library
from bindgen.templating import render

CLOJURE_VERSION = "1.11.4"


def artifact(library: Library) -> str:
    return f"{library.names.java_artifact}-clojure"


def project_files(library: Library) -> dict[str, str]:
    views = {"library": library, "artifact": artifact(library), "clojure": CLOJURE_VERSION}
    views |= {"about": pom_about(library, "Clojure"), "plugin_versions": PLUGIN_VERSIONS}
    files = {name: render(f"clojure/{name}.j2", **views) for name in ("deps.edn", "pom.xml", "doc/README.md")}
    return files | library.about.files
