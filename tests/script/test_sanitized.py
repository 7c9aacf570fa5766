"""The tests of compiled Python again, under AddressSanitizer, UBSan and LeakSanitizer."""

import sys

import pytest

from tests.script import sanitized
from tests.support import ROOT
from tests.support.process import run

pytestmark = pytest.mark.full

LEAKING = """
import dataclasses
from bindgen.compiler.script.compiled import Request
from bindgen.compiler.script.host.program import Program
from bindgen.compiler.script.program import compile_script
from tests.script.sanitized import leaks

def numbers(count: int) -> list[int]:
    return [count] * count

compiled = compile_script([Request("numbers", numbers)])
entry = "const py_slot *arguments) {"
careless = compiled.source.replace(entry, entry + " py_list_new(cx, &py_ints_type, 3);")
for program in (compiled, dataclasses.replace(compiled, source=careless)):
    function = Program(program).function(0, "numbers", {})
    for count in range(20):
        function(count)
    print(bool(leaks()))
"""


def test_they_are_clean():
    command = [
        "-m",
        "tests.script.sanitized",
        "-q",
        "-p",
        "no:cacheprovider",
        "-m",
        "not full",
        "tests/script",
    ]
    assert "\n0 leaks in compiled code" in run(sys.executable, *command, cwd=ROOT).stdout


def test_a_leak_would_be_seen(tmp_path):
    (tmp_path / "leaking.py").write_text(LEAKING)
    environment = {"PYTHONPATH": ROOT, **sanitized.environment()}
    assert run(sys.executable, tmp_path / "leaking.py", env=environment).stdout == "False\nTrue\n"
