import sys
from importlib import import_module

import pytest

from tests.support import ROOT
from tests.support.python import install


@pytest.fixture(scope="session")
def kit_folder(once):
    """Shared with the scenarios."""
    return once(
        "scenarios-python-kit", lambda folder: install(folder, ROOT / "tests/fixtures/kit/bindgen.toml")
    )


@pytest.fixture(scope="session")
def example(once):
    contract = "examples/{}/bindgen.toml".format
    return lambda name: once(f"python-{name}", lambda folder: install(folder, ROOT / contract(name)))


@pytest.fixture(scope="session")
def load():
    """Imports an installed package into this process, for tests that cannot crash it."""

    def load(folder, name):
        sys.path.insert(0, str(folder / "site"))
        try:
            return import_module(name)
        finally:
            sys.path.pop(0)

    return load


@pytest.fixture(scope="session")
def kit(kit_folder, load):
    return load(kit_folder, "kit")


@pytest.fixture(scope="session")
def mypy_cache(tmp_path_factory):
    return tmp_path_factory.mktemp("mypy")


@pytest.fixture(scope="session")
def algebra_folder(once):
    return once(
        "python-algebra", lambda folder: install(folder, ROOT / "tests/fixtures/algebra/bindgen.toml")
    )


@pytest.fixture(scope="session")
def algebra(algebra_folder, load):
    return load(algebra_folder, "algebra")
