"""The wheel, how it finds its library, and real headers."""

import shutil
import sys
import sysconfig
from pathlib import Path

import _cffi_backend
import pytest
from packaging.version import Version

from bindgen.backends.python.project import python_version
from tests.support import ROOT, toolchains
from tests.support.native import shared_library
from tests.support.process import bindgen, run
from tests.support.python import install, lint, run_python


def test_the_wheel_is_the_same_each_time_and_installs(kit_folder, tmp_path):
    install(tmp_path, ROOT / "tests/fixtures/kit/bindgen.toml")
    (wheel,) = (tmp_path / "dist").iterdir()
    assert wheel.name == f"kit-1.0.0-py3-none-{sysconfig.get_platform().replace('-', '_')}.whl"
    assert wheel.read_bytes() == (kit_folder / "dist" / wheel.name).read_bytes()

    # The new environment borrows cffi, so that the test needs no registry.
    python = tmp_path / "venv/bin/python"
    run(sys.executable, "-m", "venv", "--without-pip", tmp_path / "venv")
    (site,) = tmp_path.glob("venv/lib/*/site-packages")
    for pattern in ("cffi*", "_cffi_backend.*", "pycparser*"):
        for each in Path(_cffi_backend.__file__).parent.glob(pattern):
            (site / each.name).symlink_to(each)
    run(sys.executable, "-m", "pip", "--python", python, "install", "--no-index", "--no-compile", wheel)
    assert run(python, "-I", "-c", "import kit; print(kit.clamp(12, 0, 9))").stdout == "9\n"
    assert (site / "kit/py.typed").is_file()


def test_the_kit_is_clean(kit_folder, mypy_cache):
    lint(kit_folder / "python", mypy_cache)


def test_the_library_is_looked_for_in_order(tmp_path):
    for number, name in enumerate(("system/libwhich.so", "folder/libwhich.so.2", "file/other.so")):
        (tmp_path / "which.c").write_text(f"int which(void) {{ return {number}; }}")
        shared_library(tmp_path / name, tmp_path / "which.c")
    (tmp_path / "which.h").write_text("int which(void);\n#define SEVEN 7\n")
    install(tmp_path, tmp_path / "which.h", "--name", "which")
    assert [each.name for each in (tmp_path / "dist").iterdir()] == ["which-0.1.0-py3-none-any.whl"]

    def which(named, system=tmp_path / "system", status=0):
        program = "import which; print(which.raw.lib.SEVEN); print(which.which())"
        env = {"WHICH_LIBRARY_PATH": named and tmp_path / named, "LD_LIBRARY_PATH": system}
        return run_python(tmp_path, "-c", program, env=env, status=status)

    assert [which(each).stdout for each in (None, "folder", "file/other.so")] == [
        "7\n0\n",
        "7\n1\n",
        "7\n2\n",
    ]
    failure = which("nowhere.so", system=None, status=1)
    assert failure.stdout == "7\n"
    for place in ("WHICH_LIBRARY_PATH", "nowhere.so", "which/native/", "'libwhich.so'"):
        assert place in failure.stderr


def test_inline_functions_need_no_library(tmp_path):
    (tmp_path / "lone.h").write_text("static inline int twice(int x) { return 2 * x; }")
    install(tmp_path, tmp_path / "lone.h", "--name", "lone")
    assert run_python(tmp_path, "-c", "import lone; print(lone.twice(4))").stdout == "8\n"


def test_an_overlay_joins_the_package(tmp_path):
    shutil.copytree(ROOT / "examples/zstd", tmp_path / "zstd")
    overlay = tmp_path / "zstd/overlay/python/src/zstd/_overlay.py"
    overlay.parent.mkdir(parents=True)
    overlay.write_text("from ._api import compress_bound\n\nSMALLEST = compress_bound(0)\n")
    install(tmp_path / "out", tmp_path / "zstd/bindgen.toml")
    assert run_python(tmp_path / "out", "-c", "import zstd; print(zstd.SMALLEST)").stdout == "64\n"


@pytest.mark.parametrize(
    ("version", "expected"),
    [("1.02.3", "1.2.3"), ("1.0-rc.1", "1.0rc1"), ("2.0.0-SNAPSHOT", "2.0.0+snapshot"), ("1-beta", "1b0")],
)
def test_versions_take_python_s_form(version, expected):
    assert python_version(version) == expected == str(Version(expected))


BIND_ALL = """
from {0}.raw import ffi, lib
for name in dir(lib):
    getattr(lib, name)
for name in ffi.list_types()[0]:
    ffi.typeof(name)
assert {1}
"""
FULL = pytest.mark.full


@pytest.mark.parametrize(
    ("header", "library", "package", "check"),
    [
        ("zlib.h", "z", "zlib_", "lib.crc32(0, b'abc', 3) == __import__('zlib').crc32(b'abc')"),
        ("sqlite3.h", "sqlite3", "sqlite3_", "ffi.string(lib.sqlite3_version) == lib.SQLITE_VERSION"),
        pytest.param(
            "zstd.h", "zstd", "zstd", "lib.ZSTD_versionNumber() == lib.ZSTD_VERSION_NUMBER", marks=FULL
        ),
        pytest.param("git2.h", "git2", "git2", "lib.git_libgit2_init() == 1", marks=FULL),
        pytest.param(
            "vulkan/vulkan_core.h",
            "vulkan",
            "vulkan",
            "lib.vkEnumerateInstanceVersion(ffi.new('uint32_t *')) == lib.VK_SUCCESS",
            marks=FULL,
        ),
    ],
)
def test_a_real_header_binds_with_no_contract(tmp_path, mypy_cache, header, library, package, check):
    install(tmp_path, header, "--name", package.rstrip("_"), "--library", library)
    run_python(tmp_path, "-c", BIND_ALL.format(package, check))
    lint(tmp_path / "python", mypy_cache)


@FULL
@pytest.mark.parametrize("name", ["libgit2", "mxnet", "onnxruntime"])
def test_a_large_contract_is_clean(tmp_path, mypy_cache, name):
    folders = [] if name == "libgit2" else ["-I", getattr(toolchains, name)() / "include"]
    bindgen(
        "generate", ROOT / f"examples/{name}/bindgen.toml", *folders, "--lang", "python", "--out", tmp_path
    )
    lint(tmp_path / "python", mypy_cache)


@FULL
def test_mxnet_binds_with_no_contract(tmp_path, mypy_cache):
    root = toolchains.mxnet()
    header, library = next(root.rglob("mxnet/c_api.h")), next(root.rglob("libmxnet.so"))
    install(tmp_path, header, "--name", "mxnet", "-I", header.parent.parent)
    check = "lib.MXGetVersion(version := ffi.new('int *')) == 0 and version[0] == 10901"
    run_python(tmp_path, "-c", BIND_ALL.format("mxnet", check), env={"MXNET_LIBRARY_PATH": library})
    lint(tmp_path / "python", mypy_cache)
