from pathlib import Path

import pytest

from tests.support.process import run
from tests.support.toolchains import torch_python


@pytest.mark.full
@pytest.mark.parametrize(("part", "cases"), [("blocks", 22), ("steps", 25)])
def test_ndcore_follows_pytorch(python_site, part, cases):
    script = Path(__file__).with_name("beside_pytorch.py")
    assert int(run(torch_python(), script, part, env={"PYTHONPATH": python_site}).stdout) == cases
