"""Releases, as each ecosystem's own tools see them. The only repository is a folder."""

import os
import shutil
import sys
import tarfile
import tempfile
import zipfile
from pathlib import Path
from xml.etree import ElementTree

import pytest

from tests.publishing import DESCRIPTION, TEXTS, TINY
from tests.support import ROOT
from tests.support.maven import local_repository, mvn
from tests.support.process import bindgen, run
from tests.support.rust import cargo, cargo_environment
from tests.support.toolchains import jdk17, jdk22, jna_jar

pytestmark = pytest.mark.full

PROGRAMS = Path(__file__).parent / "programs"
# A page of each artifact's Javadoc jar, and something on it.
DOCUMENTED = {
    "tiny": ("example/tiny/Tiny.html", "The sum of"),
    "tiny-scala_2.13": ("example/tiny/scaladsl/", "The sum of"),
    "tiny-scala_3": ("example/tiny/scaladsl/", "The sum of"),
    "tiny-clojure": ("README.md", "example.tiny.core"),
}


def entries(archive):
    with zipfile.ZipFile(archive) as opened:
        return {name: opened.read(name) for name in opened.namelist()}


def check_artifact(folder, artifact):
    assert (folder / f"{artifact}-1.2.3.pom").is_file()
    jar, sources, javadoc = (
        entries(folder / f"{artifact}-1.2.3{end}.jar") for end in ("", "-sources", "-javadoc")
    )
    assert {name: jar[f"META-INF/{name}"] for name in TEXTS} == TEXTS
    assert any(name.endswith((".java", ".scala", ".clj")) for name in sources)
    code = {"tiny": "/FfmTransport.class", "tiny-clojure": "/core.clj"}.get(artifact, ".class")
    assert any(name.endswith(code) for name in jar)
    page, words = DOCUMENTED[artifact]
    assert any(name.startswith(page) and words.encode() in text for name, text in javadoc.items())
    for name, content in (*jar.items(), *sources.items(), *javadoc.items()):
        assert not any(os.fsencode(f"{each}/") in content for each in (ROOT, tempfile.gettempdir())), name


@pytest.fixture(scope="module")
def release(once):
    def build(out):
        bindgen("package", TINY, "--lang", "all", "--release", "--out", out, env=cargo_environment())

    return once("tiny-release", build)


@pytest.mark.parametrize("artifact", DOCUMENTED)
def test_every_jar_has_its_sources_and_documentation(release, artifact):
    check_artifact(release / "dist", artifact)


def test_deploying_and_using_it_as_a_module(release, tmp_path):
    out, published = shutil.copytree(release, tmp_path / "out"), tmp_path / "published"
    ours = local_repository(tmp_path / "ours", without="example")
    deploy = (ours, "-Prelease", "deploy", f"-DaltDeploymentRepository=folder::{published.as_uri()}")
    assert "JDK 22 or later" in mvn(out / "java", *deploy, jdk=jdk17(), status=1).stdout
    mvn(out / "scala", *deploy)
    mvn(out / "clojure", *deploy)
    assert {each.name for each in (published / "example").iterdir()} == set(DOCUMENTED)
    for artifact in DOCUMENTED:
        check_artifact(published / "example" / artifact / "1.2.3", artifact)

    app = tmp_path / "app"
    shutil.copytree(PROGRAMS, app / "src/main/java")
    (app / "src/main/java/pom.xml").rename(app / "pom.xml")
    theirs = local_repository(tmp_path / "theirs", without="example")
    mvn(app, theirs, f"-Dpublished={published.as_uri()}", "compile", jdk=jdk17())
    modules = [app / "target/classes", tmp_path / "theirs/example/tiny/1.2.3/tiny-1.2.3.jar"]
    for jdk, more, options in (
        (jdk17(), [jna_jar()], []),
        (jdk22(), [], ["--enable-native-access=example.tiny"]),
    ):
        path = os.pathsep.join(map(str, modules + more))
        done = run(jdk.program("java"), *options, "--module-path", path, "--module", "app/app.Consumer")
        assert (done.stdout, done.stderr) == ("example.tiny 42\n", "")


def test_maven_reads_the_description_as_text(release, tmp_path):
    goal = "org.apache.maven.plugins:maven-help-plugin:3.5.1:effective-pom"
    mvn(release / "java", goal, f"-Doutput={tmp_path / 'read.xml'}")
    assert ElementTree.parse(tmp_path / "read.xml").findtext("{*}description") == DESCRIPTION


def test_cargo_packages_it_without_a_warning(release, tmp_path):
    assert "warning" not in cargo(shutil.copytree(release / "rust", tmp_path / "rust"), "package").stderr
    with tarfile.open(release / "dist/tiny-1.2.3.crate") as crate:
        assert {name: crate.extractfile(f"tiny-1.2.3/licenses/{name}").read() for name in TEXTS} == TEXTS


def test_the_wheel_passes_auditwheel_and_twine(release, tmp_path):
    (wheel,) = release.glob("dist/*.whl")
    tools = {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    run(sys.executable, "-m", "auditwheel", "repair", wheel, "--wheel-dir", tmp_path, env=tools)
    (repaired,) = tmp_path.glob("*manylinux*.whl")
    run(sys.executable, "-m", "twine", "check", "--strict", wheel, repaired)
    shutil.unpack_archive(repaired, tmp_path / "site", "zip")
    assert (
        run(sys.executable, "-c", "import tiny; print(tiny.add(40, 2))", cwd=tmp_path / "site").stdout
        == "42\n"
    )


@pytest.mark.parametrize(
    "source",
    [ROOT / "examples/sqlite", ROOT / "examples/libgit2", "ndcore"],
    ids=["sqlite", "libgit2", "ndcore"],
)
def test_javadoc_accepts_real_comments(source, tmp_path):
    bindgen("generate", source, "--out", tmp_path)
    mvn(tmp_path / "java", "-Prelease", "-Dmaven.javadoc.failOnWarnings", "package")
    (jar,) = tmp_path.glob("java/target/*-javadoc.jar")
    pages = entries(jar)
    assert any(name.endswith("raw/C.html") for name in pages)
    assert not any("/internal/" in name for name in pages)


def test_ndcore_carries_its_licence_and_the_notices_of_what_it_holds(tmp_path):
    bindgen("package", "ndcore", "--lang", "java,rust,python", "--out", tmp_path, env=cargo_environment())
    places = {"*[0-9].jar": "META-INF", "*.crate": "*/licenses", "*.whl": "*.dist-info/licenses/licenses"}
    for number, (pattern, place) in enumerate(places.items()):
        (archive,), unpacked = tmp_path.glob(f"dist/{pattern}"), tmp_path / str(number)
        shutil.unpack_archive(archive, unpacked, "gztar" if archive.suffix == ".crate" else "zip")
        (folder,) = unpacked.glob(place)
        assert (folder / "LICENSE").read_bytes() == (ROOT / "LICENSE").read_bytes()
        notices = (folder / "THIRD-PARTY-NOTICES.txt").read_text("utf-8")
        for name in (
            "OpenBLAS",
            "LAPACK",
            "libgfortran",
            "QuantStack",
            "Max-Planck",
            "Niels Lohmann",
            "DLPack",
        ):
            assert name in notices
