"""The oldest Clojure on JNA, and the newest on FFM."""

from tests.scenarios.languages import FIXTURES, PROGRAMS
from tests.support.hosted import CLOJURE_VERSIONS, build_java, clojure

_TRANSPORTS = dict(zip(CLOJURE_VERSIONS, ("jna", "ffm"), strict=True))
VARIANTS = CLOJURE_VERSIONS


def build(library, folder):
    build_java(folder, FIXTURES / library / "bindgen.toml")


def run(library, folder, variant):
    # Java 17 can name a file with accents only in a UTF-8 locale.
    how = {"version": variant, "transport": _TRANSPORTS[variant], "env": {"LC_ALL": "C.UTF-8"}, "jpype": True}
    return clojure(
        "-m", f"scenarios.{library}", folder=folder, name=library, path=[PROGRAMS / "clojure"], **how
    ).stdout
