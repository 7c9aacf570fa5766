import shutil

import pytest

from tests.publishing import TINY


@pytest.fixture
def project(tmp_path):
    """A copy of the tiny library, to change."""
    return shutil.copytree(TINY, tmp_path / "tiny é")
