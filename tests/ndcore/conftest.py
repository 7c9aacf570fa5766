"""ndcore's library and its packages. Each is built when a test first asks for it."""

import importlib

import pytest

from tests.support import ndcore


@pytest.fixture(scope="session")
def core(once):
    """The folder of libndcore.so."""
    return ndcore.core(once)


@pytest.fixture(scope="session")
def python_site(once):
    """What PYTHONPATH needs for `import ndcore`."""
    return ndcore.python_site(once)


@pytest.fixture(scope="session")
def xp(python_site):
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(python_site)
        yield importlib.import_module("ndcore")


@pytest.fixture(scope="session")
def jar(once):
    return ndcore.artifact(once, "java", "*.jar")


@pytest.fixture(scope="session")
def crate(once):
    """The folder of the unpacked crate."""
    return ndcore.crate(once)


@pytest.fixture(scope="session")
def scala_jar(once):
    """The jar for Scala 2.13, which needs `jar` too."""
    return ndcore.artifact(once, "scala", "*_2.13-*.jar")


@pytest.fixture(scope="session")
def scala3_jar(once):
    return ndcore.artifact(once, "scala", "*_3-*.jar")


@pytest.fixture(scope="session")
def clojure_jar(once):
    """It needs `jar` too."""
    return ndcore.artifact(once, "clojure", "*clojure*.jar")
