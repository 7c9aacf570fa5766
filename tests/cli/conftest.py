import pytest

from tests.cli.tally import write_tally
from tests.support.process import bindgen


@pytest.fixture
def tally(tmp_path):
    """The library's folder, under a name that careless quoting would break."""
    return write_tally(tmp_path / "my café, v2")


@pytest.fixture
def generated(tally):
    """The same, with earlier output in `bindings`."""
    bindgen("generate", cwd=tally)
    return tally
