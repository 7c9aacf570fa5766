"""Scala 2.13 on JNA, and Scala 3 on FFM, from the same sources."""

from tests.scenarios.languages import FIXTURES, PROGRAMS
from tests.support.hosted import QUICK, build_java, scala_library, scalac
from tests.support.java import run_main

_TRANSPORTS = {"2.13": "jna", "3": "ffm"}
VARIANTS = tuple(_TRANSPORTS)


def build(library, folder):
    build_java(folder, FIXTURES / library / "bindgen.toml")
    sources = (folder / "scala/src", PROGRAMS / "scala/Script.scala", PROGRAMS / "scala" / library)
    for binary in VARIANTS:
        scalac(binary, folder / binary, *sources, path=[folder / "classes"])


def run(library, folder, variant):
    path = [folder / "classes", folder / variant, *scala_library(variant)]
    # Java 17 can name a file with accents only in a UTF-8 locale.
    how = {"name": library, "transport": _TRANSPORTS[variant], "env": {"LC_ALL": "C.UTF-8"}, "jpype": True}
    return run_main("scenarios.Main", classpath=path, options=QUICK, **how).stdout
