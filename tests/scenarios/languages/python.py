"""Python runs its programs on the unpacked wheel."""

from tests.scenarios.languages import FIXTURES, PROGRAMS
from tests.support.python import install, run_python

VARIANTS = ("cffi",)


def build(library, folder):
    install(folder, FIXTURES / library / "bindgen.toml")


def run(library, folder, variant):
    return run_python(folder, "-B", PROGRAMS / "python" / f"{library}_scenarios.py").stdout
