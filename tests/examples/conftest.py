from pathlib import Path

import pytest

from tests.examples import EXAMPLES, JavaExample
from tests.support import toolchains
from tests.support.java import compile_project, javac
from tests.support.process import bindgen

PROGRAMS = Path(__file__).parent / "programs"


def compiled(once, name, *programs, flags=()):
    def build(folder):
        bindgen("generate", EXAMPLES / name, "--out", folder / "out", *flags)
        classes = compile_project(folder / "out/java", folder / "classes")
        javac(folder / "programs", EXAMPLES / name / "java", *programs, classpath=[classes])

    folder = once(f"example-{name}-java", build)
    return JavaExample(name, folder / "classes", folder / "programs")


@pytest.fixture(scope="session")
def sqlite_java(once):
    """This one is the real jar, as Maven builds it."""

    def jar(folder):
        return folder / "out/dist/sqlite-0.1.0.jar"

    def build(folder):
        bindgen("package", EXAMPLES / "sqlite", "--out", folder / "out")
        sources = (EXAMPLES / "sqlite/java", PROGRAMS / "Misuse.java")
        javac(folder / "programs", *sources, classpath=[jar(folder)])

    folder = once("example-sqlite-java", build)
    return JavaExample("sqlite", jar(folder), folder / "programs")


@pytest.fixture(scope="session")
def zstd_java(once):
    return compiled(once, "zstd", PROGRAMS / "Interleave.java")


@pytest.fixture(scope="session")
def mxnet_java(once):
    return compiled(once, "mxnet", flags=("-I", toolchains.mxnet() / "include"))
