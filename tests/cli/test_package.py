"""`package`, judged by running the jar."""

import shutil
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from xml.etree import ElementTree

import pytest

from bindgen.build.job import host_platform
from tests.cli.tally import MAIN, contents, write_tally
from tests.support.java import TRANSPORTS, javac, run_main, write_files
from tests.support.process import bindgen, run
from tests.support.toolchains import jdk17, jdk22

JAR = "dist/tally-0.1.0.jar"
NATIVE = f"tally/native/{host_platform()}"
JAVA_17, JAVA_22 = 61, 66


@pytest.fixture(scope="module")
def packaged(once):
    def build(folder):
        (folder / "printed").write_text(bindgen("package", cwd=write_tally(folder)).stdout)
        write_files(folder, {"Main.java": MAIN})
        javac(folder / "main", folder / "Main.java", classpath=[folder / "bindings" / JAR])

    return once("cli-tally", build)


def entries(jar):
    with zipfile.ZipFile(jar) as archive:
        return {name: archive.read(name) for name in archive.namelist() if not name.endswith("/")}


def class_versions(jar):
    return {int.from_bytes(code[6:8]) for name, code in entries(jar).items() if name.endswith(".class")}


def test_dist(packaged):
    out = packaged / "bindings"
    assert set(contents(out / "dist")) == {"tally-0.1.0.jar", "tally-0.1.0-sources.jar", "tally-0.1.0.pom"}
    assert f"Wrote bindings/{JAR}\n" in (packaged / "printed").read_text()
    assert "JNA-only" not in (packaged / "printed").read_text()
    assert not (out / "java/target").exists()

    jar = entries(out / JAR)
    assert jar[f"{NATIVE}/index"] == b"libtally.so\nlibtally_shim.so\n"
    assert b"Automatic-Module-Name: tally\r\n" in jar["META-INF/MANIFEST.MF"]
    assert b"Multi-Release" not in jar["META-INF/MANIFEST.MF"]
    assert class_versions(out / JAR) == {JAVA_17, JAVA_22}

    sources = entries(out / "dist/tally-0.1.0-sources.jar")
    expected = contents(out / "java/src/main/java") | contents(out / "java/src/main/java22")
    assert {name: text for name, text in sources.items() if not name.startswith("META-INF")} == expected


def test_jvms_that_start_together_share_one_extraction(packaged, tmp_path):
    def start(transport):
        classpath = [packaged / "main", packaged / "bindings" / JAR]
        env, options = {"XDG_CACHE_HOME": tmp_path}, [f"-Duser.home={tmp_path}"]
        return run_main(
            "Main", classpath=classpath, name="tally", transport=transport, options=options, env=env
        ).stdout

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(start, TRANSPORTS * 4)) == ["42 7"] * 8
    jar = entries(packaged / "bindings" / JAR)
    extracted = sorted((path.name, path.read_bytes()) for path in tmp_path.rglob("*tally*.so*"))
    assert extracted == [(name, jar[f"{NATIVE}/{name}"]) for name in ("libtally.so", "libtally_shim.so")]


def test_packaging_elsewhere_gives_the_same_bytes(packaged, tally, tmp_path):
    bindgen("package", cwd=tally, env={"XDG_CACHE_HOME": tmp_path / "cold", "TZ": "Asia/Tokyo"})
    assert contents(tally / "bindings") == contents(packaged / "bindings")


@pytest.mark.full
def test_plain_maven_builds_the_same_jar(packaged, tmp_path):
    project = shutil.copytree(packaged / "bindings/java", tmp_path / "java")
    run("mvn", "-B", "-q", "package", cwd=project, env={"JAVA_HOME": jdk22().home})
    assert (project / "target/tally-0.1.0.jar").read_bytes() == (packaged / "bindings" / JAR).read_bytes()


def test_generate_leaves_dist_alone(packaged, tmp_path):
    out = shutil.copytree(packaged / "bindings", tmp_path / "out")
    bindgen("generate", packaged, "--out", out)
    assert contents(out / "dist") == contents(packaged / "bindings/dist")
    assert not list((out / "java").rglob("*.so"))


def test_jdk_17_alone_installs_a_jna_only_jar_and_needs_no_c_compiler(packaged, tmp_path):
    """The local repository is a private one, which borrows the plugins that the user's has fetched."""
    repository = tmp_path / "repository"
    repository.mkdir()
    for group in (Path.home() / ".m2/repository").glob("*"):
        if group.name != "plain":
            (repository / group.name).symlink_to(group)

    main = MAIN.replace("tally.raw", "plain.raw").replace("tally_twice(21)", "tally_add(2, 3)")
    write_files(
        tmp_path, {"plain.h": "int tally_add(int a, int b);\nint tally_start(void);\n", "Main.java": main}
    )
    library = packaged / "bindings/java/src/main/resources" / NATIVE / "libtally.so"
    env = {
        "JAVA_HOME": jdk17().home,
        "BINDGEN_JDK22": "none",
        "CC": "absent-cc",
        "MAVEN_OPTS": f"-Dmaven.repo.local={repository}",
    }
    flags = ("--library", "tally", "--bundle", library, "--install")
    assert "JNA-only" in bindgen("package", "plain.h", *flags, cwd=tmp_path, env=env).stdout

    dist = tmp_path / "bindings/dist"
    pom = ElementTree.parse(dist / "plain-0.1.0.pom")
    installed = repository.joinpath(*pom.findtext("{*}groupId").split("."), "plain/0.1.0")
    assert contents(dist).items() <= contents(installed).items()
    jar = installed / "plain-0.1.0.jar"
    assert class_versions(jar) == {JAVA_17}
    classpath = [javac(tmp_path / "main", tmp_path / "Main.java", classpath=[jar]), jar]
    assert run_main("Main", classpath=classpath, name="plain", transport="jna").stdout == "5 7"
