import logging
import re
import runpy
import sys
import warnings
from collections import Counter

import pytest

from bindgen.compiler.script import functions
from bindgen.compiler.script.compiled import Request
from bindgen.compiler.script.program import compile_script
from tests.script.programs import control, corners, idioms, objects, unchanged, wild
from tests.script.support import agree, compiled
from tests.support import ROOT
from tests.support.process import run

MODULES = (control, corners, idioms, objects, unchanged, wild)


@pytest.mark.parametrize(
    ("module", "function"),
    [
        pytest.param(module, each, id=each.__name__, marks=[pytest.mark.full] * (module is unchanged))
        for module in MODULES
        for each in module.CASES
    ],
)
def test_a_program_gives_cpythons_answers(module, function):
    for arguments in module.CASES[function]:
        agree(compiled(*module.CASES)[function], function, *arguments)


STEPS = {
    "lists": "a{j} = []\n    a{j}.append(a{i}[0] + 1)",
    "library": "a{j} = sorted(set(v + 1 for v in a{i}))",
    "loops": "for k in range(2):\n        a{j} = a{i}",
    "calls": "a{j} = step{i}(a{i})",
}


@pytest.mark.parametrize("step", STEPS)
def test_each_of_many_types_may_depend_on_the_last(step, tmp_path, monkeypatch):
    """All at the end of a long chain of calls. Compiling it once for each step would be quadratic."""
    count = 150
    source = "def entry(a: list[int]): return call0(a)\n"
    for i in range(count):
        source += f"def call{i}(a): return call{i + 1}(a)[:]\ndef step{i}(a): return a\n"
    source += f"def call{count}(a0):\n"
    source += "".join(f"    {STEPS[step].format(i=i, j=i + 1)}\n" for i in range(count))
    (path := tmp_path / "long.py").write_text(f"{source}    return a{count}\n")
    entry, written, write = runpy.run_path(path)["entry"], Counter(), functions.write

    def counting(frame, *rest):
        written[frame.definition.name] += 1
        return write(frame, *rest)

    monkeypatch.setattr(functions, "write", counting)
    (found,) = compile_script([Request("entry", entry)]).entries
    assert str(found.result) == "list[int]"
    assert max(written["call0"], written[f"call{count}"]) <= 5


def test_the_manuals_example_prints_what_it_says(tmp_path):
    blocks = dict(re.findall(r"```(\w+)\n(.*?)```", (ROOT / "docs/script.md").read_text("utf-8"), re.DOTALL))
    (script := tmp_path / "example.py").write_text(blocks["python"], encoding="utf-8")
    assert run(sys.executable, script, env={"PYTHONPATH": str(ROOT)}).stdout == blocks["text"]


LOGGER = logging.getLogger("tests.script.quiet")


def logs(count: int):
    LOGGER.debug("of %d", count)
    LOGGER.warning("kept %d of %s", count, "all")
    for _ in range(count):
        warnings.warn("old", DeprecationWarning, stacklevel=2)


def test_logs_and_warnings_go_to_the_standard_error(capsys):
    compiled(logs).logs(2)
    assert capsys.readouterr().err == "kept 2 of all\nDeprecationWarning: old\n"
