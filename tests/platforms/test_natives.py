"""Libraries that are bundled or built for other platforms, and `verify` on those."""

import json
import struct

import pytest

import bindgen
from bindgen import BindgenError
from bindgen.build.binaries import read_library
from bindgen.build.zig import Cross
from bindgen.model.header import Target
from tests.platforms.support import PORTED, SIX, contract, retargeted, shared_library

HEADER = "int one(void);\nint two(void);\nextern int three;\n"
ONE = "static int hidden(void) { return 1; }\nint one(void) { return hidden(); }\n"


def test_packaging_says_what_a_bundled_library_lacks(tmp_path):
    shared_library(tmp_path / "libdemo.so", ONE)
    rules = 'bundle = ["libdemo.so"]\ntargets = ["linux-x86_64", "windows-arm64"]'
    result = bindgen.package(contract(tmp_path, HEADER, rules), lang="python", out=tmp_path / "out")
    assert result.notes == (
        "libdemo.so for linux-x86_64 lacks two and three, which the header declares; "
        "if it is older than the header, [library_version] would refuse it",
        "no library is bundled for windows-aarch64, where the package looks for demo.dll",
    )
    assert [each.name.rpartition("-")[2] for each in result.artifacts] == [
        "manylinux_2_17_x86_64.whl",
        "win_arm64.whl",
    ]


def test_a_library_for_no_target_is_refused(tmp_path):
    shared_library(tmp_path / "libdemo.so", ONE)
    source = contract(tmp_path, HEADER, 'bundle = ["libdemo.so"]\ntargets = ["linux-arm64"]')
    with pytest.raises(BindgenError, match="is for linux-x86_64, and the package is for linux-aarch64"):
        bindgen.package(source, lang="python", out=tmp_path / "out")


def test_a_library_cut_short_is_refused(tmp_path):
    whole = shared_library(tmp_path / "libdemo.so", ONE).read_bytes()
    for data in (
        b"",
        whole[:30],
        whole[: len(whole) // 2],
        b"MZ" + bytes(100),
        b"\xcf\xfa\xed\xfe\x0c\0\0\x01",
    ):
        (tmp_path / "cut").write_bytes(data)
        with pytest.raises(BindgenError, match="not a shared library"):
            read_library(tmp_path / "cut")


@pytest.mark.full
def test_a_universal_library_serves_both_machines(tmp_path):
    parts = [
        shared_library(
            tmp_path / f"{machine}.dylib", ONE, Cross.of(Target(f"{machine}-apple-macos", 8)).compiler()
        ).read_bytes()
        for machine in ("x86_64", "aarch64")
    ]
    table = struct.pack(">7I", 0xCAFEBABE, 2, 0x1000007, 3, 1 << 14, len(parts[0]), 14)
    table += struct.pack(">5I", 0x100000C, 0, 1 << 20, len(parts[1]), 14)
    (tmp_path / "libdemo.dylib").write_bytes(
        (table.ljust(1 << 14, b"\0") + parts[0]).ljust(1 << 20, b"\0") + parts[1]
    )
    found = [
        (each.platform.name, "one" in each.exports, "hidden" in each.exports)
        for each in read_library(tmp_path / "libdemo.dylib")
    ]
    assert found == [("macos-x86_64", True, False), ("macos-aarch64", True, False)]


CMAKE = """cmake_minimum_required(VERSION 3.20)
project(demo C)
add_library(base SHARED base.c)
add_library(demo SHARED demo.c)
target_link_libraries(demo PRIVATE base)
"""


@pytest.mark.full
def test_cmake_builds_for_each_system(tmp_path):
    targets = {
        "linux-aarch64": "libdemo.so",
        "macos-aarch64": "libdemo.dylib",
        "windows-x86_64": "libdemo.dll",
    }
    header = "int one(void);\nstatic inline int two(void) { return 2 * one(); }\n"
    source = contract(
        tmp_path / "demo", header, f'targets = {json.dumps([*targets])}\ncmake = {{ target = "demo" }}'
    )
    (source / "CMakeLists.txt").write_text(CMAKE)
    (source / "base.c").write_text("int base(void) { return 1; }\n")
    (source / "demo.c").write_text("int base(void);\nint one(void) { return base(); }\n")
    bindgen.package(source, lang="python", out=tmp_path)
    for platform, name in targets.items():
        folder = tmp_path / "python/src/demo/native" / platform
        assert (folder / "index").read_text().split()[:2] == [name.replace("demo", "base"), name]
        [library] = read_library(folder / name)
        assert (library.platform.name, "one" in library.exports) == (platform, True)


@pytest.mark.full
def test_verify_passes_every_target(tmp_path):
    found = bindgen.verify(PORTED, lang="java,rust,python", out=tmp_path)
    assert (found.differences, found.checked["bit-fields"]) == ((), 3 * len(SIX))


@pytest.mark.full
def test_verify_finds_a_fault_on_a_target_that_it_cannot_run(tmp_path):
    source = retargeted(PORTED, tmp_path / "source", ["macos-arm64", "windows-x86_64"])
    bindgen.generate(source, lang="java,rust,python", out=tmp_path)
    header = (source / "ported.h").read_text()
    changed = header.replace("PORTED_BUSY 170", "PORTED_BUSY 171").replace(
        "int finder_flags", "short finder_flags"
    )
    (source / "ported.h").write_text(changed)
    found = {
        (each.language, each.declaration, each.aspect, each.expected, each.found)
        for each in bindgen.verify(source, out=tmp_path).differences
    }
    faults = [
        ("PORTED_BUSY", "value on windows-x86_64", "171", "170"),
        ("ported_entry.finder_flags", "size on macos-aarch64", "2", "4"),
    ]
    assert found == {(language, *fault) for language in ("java", "rust", "python") for fault in faults}
