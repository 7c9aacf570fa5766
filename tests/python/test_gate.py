"""Quick calls under the memory rules, and what an overlay can add."""

import shutil
from pathlib import Path

import pytest

from tests.support.process import bindgen
from tests.support.python import install, lint, run_python

HERE = Path(__file__).parent
CASES = [
    "calls_take_no_frame",
    "the_last_call_frees",
    "exclusive_calls_see_quick_ones",
    "a_traceback_delays_nothing",
    "dependents_end_first",
    "a_revived_handle_is_closed",
    "random_walk",
]
PROGRAM = """
import gate

with gate.Manager() as manager, manager.scope() as scope:
    first, second = scope.gate().pair()
    try:
        second.pair()[1].copy(gate.math.twice("1"))
    except PermissionError as error:
        print(isinstance(error, gate.GateError), second.manager is scope)
"""


@pytest.fixture(scope="module")
def folder(once):
    return once("python-gate", lambda folder: install(folder, HERE / "gate/bindgen.toml"))


def test_quick_calls_keep_the_memory_rules(folder):
    done = run_python(folder, HERE / "gate_cases.py", *CASES)
    assert (done.stdout, done.stderr) == ("".join(f"{case} 0\n" for case in CASES), "")


def test_an_overlay_extends_classes_modules_and_errors(folder, tmp_path, mypy_cache):
    (tmp_path / "program.py").write_text(PROGRAM)
    assert run_python(folder, tmp_path / "program.py").stdout == "True True\n"
    lint(folder / "python", mypy_cache, tmp_path / "program.py")


def test_an_overlay_that_is_not_python_is_reported(tmp_path):
    shutil.copytree(HERE / "gate", tmp_path / "gate")
    (tmp_path / "gate/overlay/python/src/gate/_classes.py").write_text("\nclass Gate(\n")
    done = bindgen(
        "generate", tmp_path / "gate/bindgen.toml", "--lang", "python", "--out", tmp_path / "out", status=2
    )
    assert "_classes.py:2: error: this overlay file cannot be read as Python" in done.stderr
