"""Fixtures and settings for every test. The plain helpers are in `tests.support`."""

import os

import pytest
from hypothesis import settings

from tests.support.java import TRANSPORTS
from tests.support.once import Once
from tests.support.toolchains import TOOLS

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

if (TOOLS / "jdk22/lib/jvm").is_dir():
    os.environ.setdefault("BINDGEN_JDK22", str(TOOLS / "jdk22/lib/jvm"))


@pytest.fixture(scope="session")
def run_folder(tmp_path_factory):
    """A temporary folder that all workers of this run share."""
    own = tmp_path_factory.getbasetemp()
    return own.parent if "PYTEST_XDIST_WORKER" in os.environ else own


@pytest.fixture(scope="session", autouse=True)
def _private_cache(run_folder):
    """Keeps builds and extracted libraries out of the user's cache, and earlier runs out of this one."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("BINDGEN_TOOLS", str(TOOLS))
        patch.setenv("XDG_CACHE_HOME", str(run_folder / "cache"))
        yield


@pytest.fixture(scope="session")
def once(run_folder):
    return Once(run_folder / "once")


@pytest.fixture(scope="session", params=TRANSPORTS)
def transport(request):
    return request.param
