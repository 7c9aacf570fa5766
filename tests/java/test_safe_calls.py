"""The safe layer on real libraries, in JVMs of their own."""

import re
import shutil
from functools import cache
from pathlib import Path

import pytest

from tests.scenarios.languages import FIXTURES
from tests.scenarios.languages import java as scenarios
from tests.support import ROOT
from tests.support.java import javac, run_main, write_files
from tests.support.safe import build_java

PROGRAMS = Path(__file__).parent / "safe"
SUITES = {"kit": "KitChecks", "edges": "EdgeChecks", "algebra": "AlgebraChecks"}
EXAMPLES = re.findall(r"```java\n(.*?)```", (ROOT / "docs/java.md").read_text("utf-8"), re.DOTALL)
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


@pytest.mark.parametrize(
    ("library", "example"), [("kit", EXAMPLES[0]), ("algebra", EXAMPLES[1])], ids=["kit", "algebra"]
)
def test_the_manual_example_prints_what_it_says(once, transport, tmp_path, library, example):
    source = tmp_path / "Example.java"
    source.write_text(
        f"import {library}.*;\nclass Example {{ public static void main(String[] a) {{\n{example}}} }}"
    )
    package, _ = classpath(once, library)
    classes = javac(tmp_path / "classes", source, classpath=[package])
    done = run_main("Example", classpath=[package, classes], name=library, transport=transport)
    assert done.stdout.splitlines() == re.findall(r"// prints (.*)", example)


@pytest.mark.parametrize("wrong", ["Float64Tensor2.allocate(1, 3)", "Float32Tensor1.allocate(3)"])
def test_a_tensor_of_the_wrong_type_or_rank_does_not_compile(once, tmp_path, wrong):
    source = tmp_path / "Wrong.java"
    source.write_text(f"import algebra.*;\nclass Wrong {{ Object o = Model.create().run({wrong}, null); }}")
    with pytest.raises(AssertionError, match="cannot be converted to Float32Tensor2"):
        javac(tmp_path / "classes", source, classpath=classpath(once, "algebra"))


def test_an_overlay_adds_members_to_generated_classes(tmp_path):
    library = shutil.copytree(FIXTURES / "algebra", tmp_path / "algebra")
    sources = {
        "VectorOverlay": EXAMPLES[2],
        "WorkspaceOverlay": "package algebra; public abstract class WorkspaceOverlay {"
        " public Vector triangle() { return ((Workspace) this).of(3, 4); } }",
        "StatsOverlay": "package algebra; public abstract class StatsOverlay {"
        " public static double half(double x) { return x / 2; } }",
        "Main": "package algebra; class Main { public static void main(String[] a) {"
        " System.out.print(Stats.half(Workspace.newBaseManager().triangle().norm())); } }",
    }
    folder = library / "overlay/java/src/main/java/algebra"
    write_files(folder, {f"{name}.java": text for name, text in sources.items()})
    classes = build_java(library / "bindgen.toml", tmp_path / "built")
    assert run_main("algebra.Main", classpath=[classes], name="algebra", transport="ffm").stdout == "2.5"
