"""ONNX's own node tests: each passes, or is refused in words that say where and why."""

import re

import pytest

from tests.compiler import node_suite, operator_table

FLOOR = 1959
WHERE_AND_WHY = re.compile(r"node '.+' \(\w+\): \w+")


def assert_sound(outcomes):
    faults = [
        f"{o.status}: {o.case.name}: {o.detail}" for o in outcomes if o.status not in ("passed", "refused")
    ]
    assert not faults, "\n".join(faults)
    assert not [o.detail for o in outcomes if o.status == "refused" and not WHERE_AND_WHY.search(o.detail)]


def sample():
    """The first test of each operator."""
    firsts = {}
    for case in node_suite.all_cases():
        if "_expanded" not in case.name:
            firsts.setdefault(case.operators, case)
    return list(firsts.values())


def test_a_sample():
    outcomes = list(node_suite.run(sample()))
    assert_sound(outcomes)
    assert sum(each.status == "passed" for each in outcomes) >= 187


@pytest.mark.full
@pytest.mark.parametrize("mode", ["symbolic", "constant"])
def test_the_sample_with_other_inputs(mode):
    outcomes = list(node_suite.run(sample(), mode))
    assert_sound(outcomes)
    assert sum(each.status == "passed" for each in outcomes) >= 182


@pytest.mark.full
def test_all_of_them_and_their_table():
    outcomes = list(node_suite.run(node_suite.all_cases()))
    assert_sound(outcomes)
    assert sum(each.status == "passed" for each in outcomes) >= FLOOR
    assert operator_table.PAGE.read_text() == operator_table.page(outcomes), (
        "run: python -m tests.compiler.node_suite --table"
    )
