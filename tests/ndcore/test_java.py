"""ndcore's jar, from Java programs and from Python."""

import os
import re
import sys
from functools import cache
from pathlib import Path

import pytest

from tests.manual import blocks
from tests.support import ROOT
from tests.support.java import javac, run_main, write_files
from tests.support.ndcore import packaged
from tests.support.process import run
from tests.support.toolchains import jdk17, jdk22, jna_jar

PROGRAMS = Path(__file__).parent / "java"
CHECKS = re.findall(r"public static void (\w+)", (PROGRAMS / "NdcoreChecks.java").read_text())
BLOCKS = *blocks("docs/ndcore-java.md", "java"), blocks("docs/migrating.md", "java")[-1]
EXAMPLES = "".join(f"{{\n{each}}}\n" for each in BLOCKS)
MANUAL = (
    "import java.nio.*;\nimport ndcore.*;\n"
    f"class Manual {{ public static void main(String[] arguments) {{\n{EXAMPLES}}} }}"
)
PRINTED = re.findall(r"// prints (.*)", EXAMPLES)
POM = """<project><modelVersion>4.0.0</modelVersion>
<groupId>app</groupId><artifactId>app</artifactId><version>1</version>
<properties><maven.compiler.release>17</maven.compiler.release></properties>
<dependencies><dependency>
  <groupId>ndcore</groupId><artifactId>ndcore</artifactId><version>0.1.0</version>
</dependency></dependencies>
<build><plugins>
  <plugin><artifactId>maven-compiler-plugin</artifactId><version>3.16.0</version></plugin>
</plugins></build></project>
"""


@cache
def printed(once, jar, transport, *command):
    def build(folder):
        write_files(folder, {"Manual.java": MANUAL})
        sources = ROOT / "tests/java/safe/Suite.java", PROGRAMS / "NdcoreChecks.java", folder / "Manual.java"
        javac(folder, *sources, classpath=[jar])

    path = [jar, once("ndcore-java-checks", build)]
    return run_main(*command, classpath=path, name="ndcore", transport=transport).stdout.splitlines()


@pytest.mark.parametrize("check", CHECKS)
def test_check(once, jar, transport, check):
    lines = printed(once, jar, transport, "checks.Suite", "NdcoreChecks")
    assert dict(line.partition(" ")[::2] for line in lines)[check] == "ok"


def test_the_manual_prints_what_it_says(once, jar, transport):
    assert printed(once, jar, transport, "Manual") == PRINTED


def test_python_shares_memory_with_java(jar, python_site):
    run(
        sys.executable,
        PROGRAMS / "from_python.py",
        jar,
        env={"PYTHONPATH": f"{python_site}{os.pathsep}{ROOT}"},
    )


def test_the_jar_runs_from_an_empty_project_with_nothing_on_the_path(once, jar, tmp_path):
    installed = tmp_path / "repository/ndcore/ndcore/0.1.0"
    pom = packaged(once, "java") / "java/pom.xml"
    write_files(installed, {"ndcore-0.1.0.jar": jar.read_bytes(), "ndcore-0.1.0.pom": pom.read_bytes()})
    for group in (Path.home() / ".m2/repository").glob("*"):
        if group.name != "ndcore":
            (tmp_path / "repository" / group.name).symlink_to(group)
    write_files(tmp_path, {"pom.xml": POM, "src/main/java/Manual.java": MANUAL})
    run("mvn", "-B", "-q", f"-Dmaven.repo.local={tmp_path / 'repository'}", "compile", cwd=tmp_path)
    bare = dict.fromkeys(("NDCORE_LIBRARY_PATH", "LD_LIBRARY_PATH", "CC"))
    bare |= {"PATH": tmp_path / "nothing", "XDG_CACHE_HOME": tmp_path / "cache"}
    for jdk, more in ((jdk17(), [jna_jar()]), (jdk22(), [])):
        path = os.pathsep.join(map(str, [tmp_path / "target/classes", installed / "ndcore-0.1.0.jar", *more]))
        assert run(jdk.program("java"), "-cp", path, "Manual", env=bare).stdout.splitlines() == PRINTED
