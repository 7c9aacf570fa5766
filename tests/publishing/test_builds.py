"""The examples that generate inside a Maven build and a Cargo build."""

import shutil
import sys
import zlib

import pytest

from tests.support import ROOT
from tests.support.java import TRANSPORTS, run_main
from tests.support.maven import mvn
from tests.support.rust import cargo

pytestmark = pytest.mark.full


def copy(example, tmp_path):
    unbuilt = shutil.ignore_patterns("target", "Cargo.lock")
    return shutil.copytree(ROOT / "examples" / example, tmp_path / "a project", ignore=unbuilt)


def edit(file, old, new):
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))


def test_maven(tmp_path):
    project = copy("maven", tmp_path)

    def build(status=0):
        python = f"-Dbindgen.python={sys.executable}"
        return mvn(project, python, "package", env={"PYTHONPATH": ROOT}, status=status)

    def classes():
        return {file: file.stat().st_mtime_ns for file in project.glob("target/classes/**/*.class")}

    build()
    jar, file = project / "target/checksum-0.1.0.jar", project / "pom.xml"
    for transport in TRANSPORTS:
        done = run_main("example.Checksum", file, classpath=[jar], name="zlib", transport=transport)
        assert done.stdout == f"{zlib.crc32(file.read_bytes()):08x} {file}\n"

    before = classes()
    build()
    assert classes() == before

    edit(project / "bindgen.toml", '"crc32", ', '"crc32", "compressBound", ')
    build()
    assert b"compressBound" in (project / "target/classes/example/zlib/Zlib.class").read_bytes()
    run_main("example.Checksum", file, classpath=[jar], name="zlib", transport="ffm")

    edit(project / "bindgen.toml", "length", "lenght")
    failed = build(status=1)
    assert "bindgen.toml:10" in failed.stdout + failed.stderr


def test_cargo(tmp_path):
    project = copy("cargo", tmp_path)
    environment = {"BINDGEN_PYTHON": sys.executable, "PYTHONPATH": ROOT}

    def mean(status=0):
        return cargo(project, "run", "--", "1", "2", "6", env=environment, status=status)

    first = mean()
    assert (first.stdout, "warning" in first.stderr) == ("3\n", False)
    assert "Compiling" not in mean().stderr
    cargo(project, "clippy", "--workspace", "--", "-D", "warnings", env=environment)
    cargo(project, "fmt", "--all", "--check")

    for file in ("meter/native/meter.h", "meter/native/meter.c"):
        edit(project / file, "meter_mean", "meter_average")
    assert "no method named `mean`" in mean(status=101).stderr
    edit(project / "src/main.rs", "meter.mean", "meter.average")
    assert mean().stdout == "3\n"

    edit(project / "meter/bindgen.toml", "owned", "onwed")
    assert "bindgen.toml:9" in mean(status=101).stderr
