"""The Java memory runtime, on a pretend library that notices what would crash a real one."""

import re
from pathlib import Path

import pytest

from tests.support import ROOT
from tests.support.java import javac
from tests.support.process import run
from tests.support.toolchains import jdk17, jdk22

PROGRAMS = Path(__file__).parent / "memory"
SUITES = sorted(PROGRAMS.glob("*Scenarios.java"))
SCENARIOS = [name for suite in SUITES for name in re.findall(r"public static void (\w+)", suite.read_text())]


@pytest.fixture(scope="module")
def classes(tmp_path_factory):
    folder = tmp_path_factory.mktemp("memory")
    example = re.search(r"```java\n(.*?)```", (ROOT / "docs/memory.md").read_text(), re.DOTALL)[1]
    example = example.replace("ND", "").replace("manager.ones(3)", "Array.ones(manager)")
    template = (PROGRAMS / "DocExample.java.in").read_text()
    (folder / "DocExample.java").write_text(template.replace("EXAMPLE", example))
    # The classes that make calls need a real library, and are tested on one.
    calling = re.compile(r"import bindgen_package|BindgenCall\b")
    sources = sorted((ROOT / "templates/java/runtime").glob("*.java"))
    runtime = [each for each in sources if not calling.search(each.read_text())]
    return javac(folder / "classes", *runtime, PROGRAMS, folder / "DocExample.java")


def java(jdk, classes, main, *arguments, options=()):
    command = (jdk.program("java"), "-XX:+UseSerialGC", *options, "-cp", classes)
    return run(*command, f"bindgen_package.{main}", *arguments)


def outcomes_of(done):
    return dict(line.split(" ", 1) for line in done.stdout.splitlines())


@pytest.fixture(scope="module")
def scenarios(classes):
    return java(jdk17(), classes, "Checks", *(suite.stem for suite in SUITES))


@pytest.mark.parametrize("name", SCENARIOS)
def test_scenario(scenarios, name):
    assert outcomes_of(scenarios)[name] == "ok", scenarios.stderr


def test_debug_mode(classes):
    done = java(jdk17(), classes, "Checks", "HandleScenarios", options=["-Dbindgen_name.debug=true"])
    assert set(outcomes_of(done).values()) == {"ok"}, done.stderr


def test_the_manuals_example(classes):
    assert outcomes_of(java(jdk17(), classes, "Checks", "DocExample")) == {"example": "ok"}


@pytest.mark.parametrize(("jdk", "threads"), [(jdk17, "platform"), (jdk22, "virtual")])
@pytest.mark.parametrize(
    ("seed", "steps"), [(1, 200_000), *(pytest.param(n, 1_000_000, marks=pytest.mark.full) for n in (2, 3))]
)
def test_random_walk(classes, jdk, threads, seed, steps):
    assert java(jdk(), classes, "RandomWalk", seed, steps, threads).stdout == "ok\n"
