"""`generate --check`."""

import shutil

import pytest

import bindgen as api
from bindgen.build.output import MANIFEST
from tests.cli.tally import HEADER, snapshot, write_tally
from tests.support.java import write_files
from tests.support.process import bindgen, run


@pytest.fixture(scope="module")
def committed(tmp_path_factory):
    folder = write_tally(tmp_path_factory.mktemp("committed"))
    api.generate(folder, lang="all", out=folder / "bindings")
    return folder


@pytest.fixture
def clone(committed, tmp_path):
    return shutil.copytree(committed, tmp_path / "my café, v2")


def check(folder, **options):
    before = snapshot(folder)
    result = api.generate(folder, out=folder / "bindings", check=True, **options)
    assert snapshot(folder) == before
    return {each.file: each.state for each in result.outdated}


def test_exit_status_and_listing(clone):
    assert "up to date for java,scala,clojure,rust,python" in bindgen("generate", "--check", cwd=clone).stdout
    (clone / "bindings/rust/Cargo.toml").write_text("edited")
    (clone / "bindings/java/pom.xml").unlink()
    assert bindgen("generate", "--check", cwd=clone, status=1).stdout.splitlines()[1:3] == [
        "missing    bindings/java/pom.xml",
        "stale      bindings/rust/Cargo.toml",
    ]


def test_a_changed_header_is_stale_until_it_is_generated(clone):
    (clone / "tally.h").write_text(HEADER + "int tally_more(void);\n")
    found = check(clone, lang="java")
    assert found["java/src/main/java/tally/raw/C.java"] == found["report.json"] == "stale"
    api.generate(clone, out=clone / "bindings")
    assert check(clone, lang="java") == {}
    assert {name.partition("/")[0] for name in check(clone)} >= {"rust", "python"}


def test_what_is_no_longer_generated_is_left_over(clone):
    write_files(clone, {"overlay/java/notes.txt": "one\n"})
    api.generate(clone, out=clone / "bindings")
    (clone / "overlay/java/notes.txt").unlink()
    (clone / "bindings/java/notes.txt").write_bytes(b"one\r\n")
    assert check(clone, lang="java") == {"java/notes.txt": "left over"}
    api.generate(clone, out=clone / "bindings")
    assert not (clone / "bindings/java/notes.txt").exists()


def test_nothing_generated_yet(tmp_path):
    found = check(write_tally(tmp_path))
    assert set(found.values()) == {"missing"}
    assert {"java/pom.xml", "report.json", MANIFEST} <= found.keys()


def test_a_checkout_with_autocrlf(clone, tmp_path):
    run("git", "init", "-q", cwd=clone)
    run("git", "add", "-f", ".", cwd=clone)
    run("git", "-c", "core.autocrlf=true", "checkout-index", "-a", f"--prefix={tmp_path}/windows/", cwd=clone)
    for name in ("tally.h", "bindings/java/pom.xml"):
        assert b"\r\n" in (tmp_path / "windows" / name).read_bytes()
    assert check(tmp_path / "windows") == {}


def test_build_products_do_not_count(clone):
    api.package(clone, lang="python", out=clone / "bindings")
    write_files(clone / "bindings", {"java/target/a.class": "", "rust/Cargo.lock": ""})
    assert list((clone / "bindings/python").rglob("*.so"))
    assert check(clone) == {}
    api.generate(clone, lang="python", out=clone / "bindings")
    assert not list((clone / "bindings/python").rglob("*.so"))


def test_a_library_in_another_machines_folder(tmp_path):
    contract = 'name = "x"\nheaders = ["x.h"]\nlibrary = "build/libx.so"\n'
    files = {"x.h": "int f(int);\n", "build/libx.so": "", "bindgen.toml": contract}
    here = write_files(tmp_path / "here", files)
    api.generate(here, lang="all", out=here / "bindings")
    there = shutil.copytree(here, tmp_path / ("a long name, café " * 6).strip())
    assert check(there) == {}
    write_files(there, {"build/liby.so": "", "bindgen.toml": contract.replace("libx", "liby")})
    assert "java/src/main/java/x/internal/LibraryInfo.java" in check(there)
