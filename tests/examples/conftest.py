from pathlib import Path

import pytest

from tests.examples import EXAMPLES, JavaExample
from tests.support import toolchains
from tests.support.java import compile_project, javac
from tests.support.process import bindgen

PROGRAMS = Path(__file__).parent / "programs"


def compiled(once, name, *programs):
    def build(folder):
        bindgen("generate", EXAMPLES / name, "--out", folder / "out")
        classes = compile_project(folder / "out/java", folder / "classes")
        javac(folder / "programs", EXAMPLES / name / "java", *programs, classpath=[classes])

    folder = once(f"example-{name}-java", build)
    return JavaExample(name, folder / "classes", folder / "programs")


def packaged(once, name, *programs, flags=()):
    """The real jar, as Maven builds it, with any shim."""
    jar = f"out/dist/{name}-0.1.0.jar"

    def build(folder):
        bindgen("package", EXAMPLES / name, "--out", folder / "out", *flags)
        javac(folder / "programs", EXAMPLES / name / "java", *programs, classpath=[folder / jar])

    folder = once(f"example-{name}-java", build)
    return JavaExample(name, folder / jar, folder / "programs")


@pytest.fixture(scope="session")
def sqlite_java(once):
    return packaged(once, "sqlite", PROGRAMS / "Misuse.java")


@pytest.fixture(scope="session")
def zstd_java(once):
    return compiled(once, "zstd", PROGRAMS / "Interleave.java")


@pytest.fixture(scope="session")
def mxnet_java(once):
    return packaged(once, "mxnet", flags=("-I", toolchains.mxnet() / "include"))
