import re
import sys

import pytest

from tests.script.programs import control, corners, idioms, objects, wild
from tests.script.support import agree, compiled
from tests.support import ROOT
from tests.support.process import run

MODULES = (control, corners, idioms, objects, wild)


@pytest.mark.parametrize(
    ("module", "function"),
    [pytest.param(module, each, id=each.__name__) for module in MODULES for each in module.CASES],
)
def test_a_program_gives_cpythons_answers(module, function):
    for arguments in module.CASES[function]:
        agree(compiled(*module.CASES)[function], function, *arguments)


def test_the_manuals_example_prints_what_it_says(tmp_path):
    blocks = dict(re.findall(r"```(\w+)\n(.*?)```", (ROOT / "docs/script.md").read_text("utf-8"), re.DOTALL))
    (script := tmp_path / "example.py").write_text(blocks["python"], encoding="utf-8")
    assert run(sys.executable, script, env={"PYTHONPATH": str(ROOT)}).stdout == blocks["text"]
