"""The safe layer on real libraries, in JVMs of their own."""

import re
from functools import cache
from pathlib import Path

import pytest

from tests.scenarios.languages import FIXTURES
from tests.scenarios.languages import java as scenarios
from tests.support import ROOT
from tests.support.java import javac, run_main
from tests.support.safe import build_java

PROGRAMS = Path(__file__).parent / "safe"
SUITES = {"kit": "KitChecks", "edges": "EdgeChecks", "algebra": "AlgebraChecks"}
CHECKS = [
    (library, name)
    for library, suite in SUITES.items()
    for name in re.findall(r"public static void (\w+)", (PROGRAMS / library / f"{suite}.java").read_text())
]


def classpath(once, library):
    if library == "kit":
        package = once("scenarios-java-kit", lambda folder: scenarios.build("kit", folder)) / "classes"
    else:
        contract = FIXTURES / library / "bindgen.toml"
        package = once(f"java-{library}", lambda folder: build_java(contract, folder)) / "classes"
    sources = PROGRAMS / "Suite.java", PROGRAMS / library
    return package, once(
        f"java-checks-{library}", lambda folder: javac(folder, *sources, classpath=[package])
    )


@cache
def printed(once, library, transport, main, *arguments, options=()):
    how = {"classpath": classpath(once, library), "name": library, "transport": transport, "options": options}
    return run_main(f"checks.{main}", *arguments, **how).stdout


@pytest.mark.parametrize(("library", "check"), CHECKS)
def test_check(once, transport, library, check):
    # Debug mode is slow, so it runs on the quicker transport.
    options = (f"-D{library}.debug=true",) if transport == "ffm" else ()
    lines = printed(once, library, transport, "Suite", SUITES[library], options=options).splitlines()
    assert dict(line.split(" ", 1) for line in lines)[check] == "ok"


@pytest.mark.parametrize("steps", [40_000, pytest.param(1_000_000, marks=pytest.mark.full)])
def test_a_random_walk_on_eight_threads_neither_crashes_nor_leaks(once, transport, steps):
    done, refused, live = map(int, printed(once, "kit", transport, "Walk", steps).split())
    assert (done + refused, live) == (steps, 0)
    assert min(done, refused) > steps // 10


@pytest.mark.parametrize("threads", [20_000, pytest.param(100_000, marks=pytest.mark.full)])
def test_virtual_threads_leave_native_memory_flat(once, threads):
    fixed_heap = ("-Xms400m", "-Xmx400m", "-XX:+AlwaysPreTouch", "-XX:TieredStopAtLevel=1")
    total, growth, live = map(int, printed(once, "kit", "ffm", "Crowd", threads, options=fixed_heap).split())
    assert (total, live) == (4002 * threads, 0)
    # Each thread wrote 4 KiB of scratch memory, so a stack a thread would be 80 MiB for the smaller crowd.
    assert growth < 24 * 1024


def test_the_manual_example_prints_what_it_says(once, transport, tmp_path):
    example = re.search(r"```java\n(.*?)```", (ROOT / "docs/java.md").read_text("utf-8"), re.DOTALL)[1]
    source = tmp_path / "Example.java"
    source.write_text(
        f"import kit.*;\nclass Example {{ public static void main(String[] a) {{\n{example}}} }}"
    )
    package, _ = classpath(once, "kit")
    classes = javac(tmp_path / "classes", source, classpath=[package])
    done = run_main("Example", classpath=[package, classes], name="kit", transport=transport)
    assert done.stdout.splitlines() == re.findall(r"// prints (.*)", example)
