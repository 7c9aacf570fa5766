"""The memory rules, beyond the shared scenarios. Each case has a process of its own."""

from pathlib import Path

import pytest

from tests.support.python import run_python

CASES = [
    "last_reference",
    "long_chains",
    "callback_cycle",
    "forgotten_manager",
    "confined_is_freed_at_home",
    "destructor_waits_for_the_guard",
    "lending_and_capping",
    "dependencies_are_protected",
    "scopes_belong_to_tasks",
    "failures_find_a_caller",
    "random_walk",
    pytest.param("long_random_walk", marks=pytest.mark.full),
]


@pytest.mark.parametrize("case", CASES)
def test_the_case_leaves_nothing_live(kit_folder, case):
    done = run_python(kit_folder, Path(__file__).with_name("memory_cases.py"), case)
    assert (done.stdout, done.stderr) == (f"{case} 0\n", "")


def test_debug_mode_says_where_a_handle_was_made_and_closed(kit_folder):
    program = "import kit\nbox = kit.Box.new(1)\nbox.close()\nbox.value()"
    error = run_python(kit_folder, "-c", program, env={"KIT_DEBUG": 1}, status=1).stderr
    made, closed = error.partition("this Box is closed\nMade here:")[2].split("Closed here:")
    assert '"<string>", line 2' in made
    assert '"<string>", line 3' in closed
