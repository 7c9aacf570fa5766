"""Programs that are written for any Array API namespace, and the manual's."""

import re
import sys
from pathlib import Path

from tests.support import ROOT
from tests.support.process import run


def python(site, *arguments):
    return run(sys.executable, *arguments, env={"PYTHONPATH": site, "SCIPY_ARRAY_API": 1})


def test_scipy_and_scikit_learn_match_their_numpy_results(python_site):
    assert python(python_site, Path(__file__).with_name("array_api_users.py")).stdout == "15 agree\n"


def test_the_manual_runs(python_site):
    manual = (ROOT / "docs/ndcore-python.md").read_text("utf-8")
    programs = re.findall(r"```python\n(.*?)```", manual, re.DOTALL)
    assert len(programs) == 3
    python(python_site, "-c", "\n".join(programs))
