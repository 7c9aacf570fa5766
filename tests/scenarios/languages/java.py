"""Java, on each transport."""

from tests.scenarios.languages import FIXTURES, PROGRAMS
from tests.support.java import TRANSPORTS, javac, run_main
from tests.support.safe import build_java

VARIANTS = TRANSPORTS


def build(library, folder):
    classes = build_java(FIXTURES / library / "bindgen.toml", folder)
    javac(classes, PROGRAMS / "java/Script.java", PROGRAMS / "java" / library)


def run(library, folder, variant):
    # Java 17 can name a file with accents only in a UTF-8 locale.
    how = {"name": library, "transport": variant, "env": {"LC_ALL": "C.UTF-8"}, "jpype": True}
    return run_main("scenarios.Main", classpath=[folder / "classes"], **how).stdout
