"""Runs each scenario of tests/java/raw/ on both transports."""

import re
from functools import cache

import pytest

from tests.support import ROOT
from tests.support.java import run_main
from tests.support.raw import constructs_java
from tests.support.toolchains import jdk22


def scenarios(program):
    source = (ROOT / f"tests/java/raw/{program}.java").read_text("utf-8")
    return re.findall(r"^    static void (\w+)\(\)", source, re.MULTILINE)


@cache
def outcomes(folder, program, transport, jdk=None):
    done = run_main(
        *("Check", program, *scenarios(program)),
        classpath=[folder / "classes"],
        name="constructs",
        transport=transport,
        jdk=jdk,
        cwd=folder,
        env={"CONSTRUCTS_LIBRARY_PATH": folder / "lib"},
    )
    return done.stdout.splitlines(), done.stderr


@pytest.mark.parametrize(
    ("program", "scenario"), [(each, name) for each in ("Constructs", "Plumbing") for name in scenarios(each)]
)
def test_scenario(once, transport, program, scenario):
    lines, errors = outcomes(constructs_java(once), program, transport)
    assert f"{scenario} ok" in lines, errors


@pytest.mark.parametrize("scenario", scenarios("Costs"))
def test_cost(once, transport, scenario):
    lines, errors = outcomes(constructs_java(once), "Costs", transport, jdk22())
    assert f"{scenario} ok" in lines, errors


def test_the_newest_jdk_warns_of_nothing(once, transport):
    lines, errors = outcomes(constructs_java(once), "Plumbing", transport, jdk22())
    assert (len(lines), errors) == (len(scenarios("Plumbing")), "")
