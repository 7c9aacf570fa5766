"""Generated Scala, compiled with warnings as errors by 2.13 and by 3."""

import re
import zipfile
from pathlib import Path
from xml.etree import ElementTree

import pytest
import zstandard
from hypothesis import given
from hypothesis import strategies as st

from bindgen.api import generate
from bindgen.backends.scala import names
from bindgen.model.problems import BindgenError
from tests.examples.test_sqlite_java import check_notebook
from tests.examples.test_zstd_java import DATA
from tests.support import ROOT, bare_headers, hosted, process
from tests.support.awkward import awkward
from tests.support.hosted import QUICK, SCALA_VERSIONS, scala_library, scalac
from tests.support.java import run_main
from tests.support.toolchains import jdk17

HERE = Path(__file__).parent
each_scala = pytest.mark.parametrize("binary", SCALA_VERSIONS)
# Scala 2 is slow on large sources. It compiles the scenarios, SQLite and ndcore in every run.
each_scala_in_full = pytest.mark.parametrize("binary", [pytest.param("2.13", marks=pytest.mark.full), "3"])


def run(binary, name, path, *arguments, **how):
    classpath = [*path, *scala_library(binary)]
    return run_main(*arguments, classpath=classpath, name=name, transport="ffm", options=QUICK, **how).stdout


def jars(out, binary):
    return [out / "dist/sqlite-0.1.0.jar", out / f"dist/sqlite-scala_{binary}-0.1.0.jar"]


@each_scala_in_full
def test_awkward_names_and_sizes(once, tmp_path, binary):
    folder = awkward(once)
    scalac(binary, tmp_path, folder / "scala/src", HERE / "Awkward.scala", path=[folder / "classes"])
    assert run(binary, "edges", [folder / "classes", tmp_path], "Awkward") == "done\n"

    code = process.run(jdk17().program("javap"), "-c", tmp_path / "org/type/edges/scaladsl/EdgesArray.class")
    scalar_call = re.search(r" times\(int\);.*?ireturn", code.stdout, re.DOTALL)[0]
    assert re.findall(r"\d: (new|invoke\w+)", scalar_call) == ["invokevirtual"] * 2  # asJava, and the call


@each_scala_in_full
def test_operators_arguments_and_tensors(once, tmp_path, binary):
    folder = hosted.generated(once, ROOT / "tests/fixtures/algebra/bindgen.toml")
    scalac(binary, tmp_path, folder / "scala/src", HERE / "Algebra.scala", path=[folder / "classes"])
    assert run(binary, "algebra", [folder / "classes", tmp_path], "AlgebraChecks") == "done\n"


@each_scala
def test_the_sqlite_example_and_the_manual_run_on_the_packaged_jars(once, tmp_path, binary):
    path = jars(hosted.packaged(once) / "out", binary)
    manual = re.search(r"```scala\n(.*?)```", (ROOT / "docs/scala.md").read_text("utf-8"), re.DOTALL)[1]
    (tmp_path / "Demo.scala").write_text(manual, "utf-8")
    scalac(binary, tmp_path, ROOT / "examples/sqlite/scala", tmp_path / "Demo.scala", path=path)
    file = tmp_path / "notes.db"
    check_notebook(run(binary, "sqlite", [*path, tmp_path], "Notebook", file), file)
    assert run(binary, "sqlite", [*path, tmp_path], "Demo") == "Some(42)\n"


@each_scala
def test_each_jar_is_installed_with_its_sources_and_pom(once, binary):
    folder, stem = hosted.packaged(once), f"sqlite-scala_{binary}"
    installed = folder / "repository/sqlite" / stem / "0.1.0"
    for name in (f"{stem}-0.1.0{end}" for end in (".jar", "-sources.jar", ".pom")):
        assert (installed / name).read_bytes() == (folder / "out/dist" / name).read_bytes()
    pom = ElementTree.parse(installed / f"{stem}-0.1.0.pom")
    needed = [each.text for each in pom.findall("{*}dependencies/*/{*}artifactId")]
    assert needed == ["sqlite", SCALA_VERSIONS[binary].library]
    with zipfile.ZipFile(installed / f"{stem}-0.1.0.jar") as jar:
        assert "sqlite/scaladsl/Database.class" in jar.namelist()
        assert ("sqlite/scaladsl/Database.tasty" in jar.namelist()) == (binary == "3")
    with zipfile.ZipFile(installed / f"{stem}-0.1.0-sources.jar") as jar:
        assert "sqlite/scaladsl/Database.scala" in jar.namelist()


@pytest.mark.full
@each_scala
def test_the_zstd_example(once, tmp_path, binary):
    folder = hosted.generated(once, ROOT / "examples/zstd/bindgen.toml")
    scalac(binary, tmp_path, folder / "scala/src", ROOT / "examples/zstd/scala", path=[folder / "classes"])

    def squeeze(command, data):
        (tmp_path / "in").write_bytes(data)
        run(binary, "zstd", [folder / "classes", tmp_path], "Squeeze", command, "in", "out", cwd=tmp_path)
        return (tmp_path / "out").read_bytes()

    for style in ("", "stream-"):
        assert zstandard.ZstdDecompressor().decompressobj().decompress(squeeze(f"{style}pack", DATA)) == DATA
        assert squeeze(f"{style}unpack", zstandard.compress(DATA)) == DATA


@pytest.mark.full
@each_scala
@pytest.mark.parametrize("name", bare_headers.NAMES)
def test_a_real_header_compiles_cleanly(once, tmp_path, name, binary):
    folder = hosted.bare(once, name)
    scalac(binary, tmp_path, folder / "scala/src", path=[folder / "classes"])
    assert (tmp_path / name / f"scaladsl/{name.capitalize()}.class").exists()


@given(st.text(st.sampled_from("/*$@[{\\u\n\r<a é")) | st.text())
def test_a_comment_stays_one_comment_without_markup(text):
    inside = names.scaladoc(names.text(text), "Calls.", tags=[("return", text)])[3:-2]
    assert not re.search(r"/\*|\*/|\$|\[\[|\{\{|<|\\u|@(?!return )", inside)


def test_the_java_package_is_refused_as_the_scala_one(tmp_path):
    (tmp_path / "a.h").write_text("int one(void);\n")
    (tmp_path / "bindgen.toml").write_text('name = "a"\nheaders = ["a.h"]\n[scala]\npackage = "a"\n')
    with pytest.raises(BindgenError, match="is one of Java's"):
        generate(tmp_path, lang="scala", out=tmp_path / "out")
    assert not (tmp_path / "out").exists()
