import re
import sys

from tests.support import ROOT
from tests.support.process import run


def test_the_manual_runs(python_site, tmp_path):
    programs = re.findall(r"```python\n(.*?)```", (ROOT / "docs/training.md").read_text("utf-8"), re.DOTALL)
    assert len(programs) == 5
    run(sys.executable, "-c", "\n".join(programs), cwd=tmp_path, env={"PYTHONPATH": python_site})
