"""The native build, judged by loading what it makes."""

import shlex
import shutil
import sys
import zipfile

import pytest

from bindgen import BindgenError
from bindgen.api import pipeline
from bindgen.api.source import Source
from bindgen.build.native import build_natives
from bindgen.build.tools import c_compiler
from tests.cli.tally import CONTRACT, SOURCE
from tests.support.java import write_files
from tests.support.native import shared_library
from tests.support.process import bindgen, run

LOAD = "import ctypes, sys; print([ctypes.CDLL(file) for file in sys.argv[2:]][-1][sys.argv[1]](21))"
TWICE = "tally_shim_tally_twice"
CMAKE = """\
cmake_minimum_required(VERSION 3.15)
project(tally C)
add_library(base base.c)
set_target_properties(base PROPERTIES SOVERSION 3)
add_library(tally tally.c)
target_link_libraries(tally base)
target_compile_definitions(tally PRIVATE EXTRA=${EXTRA})
"""
ON_BASE = "int base(void);\nint tally_add(int a, int b) { return a + b + base() + EXTRA; }\n"


def built(folder, source=None, **flags):
    plan, _ = pipeline.run(Source([source or folder], **flags))
    return build_natives(plan.api.library, plan.native, plan.api.header.target, folder / "built")


def call(symbol, *files):
    return int(run(sys.executable, "-c", LOAD, symbol, *files).stdout)


def names(natives):
    return [file.name for file in natives.files]


def test_objects_are_cached_until_an_included_header_changes(tally, tmp_path, monkeypatch):
    log = tmp_path / "log"
    (tmp_path / "cc").write_text(
        f'echo "$*" >> {shlex.quote(str(log))}\nexec {shlex.join(c_compiler())} "$@"\n'
    )
    monkeypatch.setenv("CC", shlex.join(["sh", str(tmp_path / "cc")]))
    assert call("tally_start", built(tally).library) == 7
    assert log.read_text().count(" -c ") == 2
    assert call(TWICE, *built(tally).files) == 42
    assert log.read_text().count(" -c ") == 2
    (tally / "start.h").write_text("#define TALLY_START 8\n")
    assert call("tally_start", built(tally).library) == 8
    assert log.read_text().count(" -c ") == 3


def test_sources_may_call_a_bundled_library(tally):
    write_files(tally, {"base.c": "int base(void) { return 100; }", "tally.c": ON_BASE})
    base = shared_library(tally / "lib/libbase.so.3", tally / "base.c")
    natives = built(tally, bundle=[base], defines=["EXTRA=1000"])
    assert names(natives) == ["libbase.so.3", "libtally.so", "libtally_shim.so"]
    assert call(TWICE, *natives.files) == 1142


def test_the_library_loads_after_its_dependencies_in_whatever_place_it_was_given(tally):
    main = shared_library(tally / "lib/libtally.so.2", tally / "tally.c")
    other = shared_library(tally / "lib/libtally.solo.so", tally / "tally.c")
    natives = built(tally, library="tally", bundle=[main, other])
    assert names(natives) == ["libtally.solo.so", "libtally.so.2", "libtally_shim.so"]


def test_a_library_named_by_path_is_bundled_and_its_path_is_not(tally):
    main = tally / "libplain.so"
    run(*c_compiler(), "-shared", "-fPIC", "-o", main, tally / "tally.c")
    natives = built(tally, library=main)
    assert names(natives) == ["libplain.so", "libtally_shim.so"]
    assert str(tally).encode() not in natives.shim.read_bytes()
    natives.copy_to(tally / "shipped")
    assert call(TWICE, tally / "shipped/libtally_shim.so") == 42


def test_two_bundled_files_cannot_share_a_name(tally):
    with pytest.raises(BindgenError, match=r"called libtally\.so"):
        built(tally, bundle=[shared_library(tally / "lib/libtally.so", tally / "tally.c")])


def test_a_shim_links_with_a_system_library(tally):
    inline = 'static inline int whole(int n) { return n + sqlite3_complete(";"); }'
    (tally / "sql.h").write_text(f"int sqlite3_complete(const char *);\n{inline}\n")
    natives = built(tally, tally / "sql.h", name="sql", library="sqlite3")
    assert names(natives) == ["libsql_shim.so"]
    assert call("sql_shim_whole", natives.shim) == 22


def test_a_shim_builds_where_the_library_is_not_installed(tally):
    assert names(built(tally, library="absent")) == ["libtally_shim.so"]


def test_cmake_project(tally):
    contract = CONTRACT.replace(
        'sources = ["tally.c"]', 'cmake = { folder = ".", target = "%s", options.EXTRA = "1000" }'
    )
    files = {"CMakeLists.txt": CMAKE, "base.c": "int base(void) { return 100; }", "tally.c": ON_BASE}
    write_files(tally, {**files, "bindgen.toml": contract % "tally"})
    natives = built(tally)
    assert names(natives) == ["libbase.so", "libtally.so", "libtally_shim.so"]
    assert call(TWICE, *natives.files) == 1142

    write_files(tally, {"tally.c": SOURCE})
    assert call(TWICE, *built(tally).files) == 42
    write_files(tally, {"bindgen.toml": contract % "taly"})
    with pytest.raises(BindgenError, match="base, tally"):
        built(tally)


PREBUILT = """\
cmake_minimum_required(VERSION 3.20)
project(tally C)
add_library(tally tally.c)
add_custom_command(TARGET tally POST_BUILD COMMAND sh -c "echo built >> $ENV{BUILDS}" VERBATIM)
file(WRITE ${PROJECT_BINARY_DIR}/THIRD-PARTY-NOTICES.txt "Built by ${Python_EXECUTABLE}")
"""


def test_a_prebuilt_project_is_cached_by_its_content(tally, tmp_path, monkeypatch):
    monkeypatch.setenv("BUILDS", str(tmp_path / "builds"))
    project = 'cmake = { folder = ".", target = "tally", prebuilt = true }'
    contract = CONTRACT.replace('sources = ["tally.c"]', project)
    write_files(tally, {"CMakeLists.txt": PREBUILT, "bindgen.toml": contract})
    clone = shutil.copytree(tally, tmp_path / "clone")

    def package(folder):
        done = bindgen("package", "--lang", "python", cwd=folder)
        assert done.stdout.startswith("Source: bindgen.toml\nWrote")
        return done.stderr, (tmp_path / "builds").read_text().count("built")

    steps, builds = package(tally)
    assert (steps.splitlines()[-1], builds) == ("Building tally: 2/2", 1)
    write_files(clone, {"overlay/java/README": "no part of the native build"})
    assert package(clone) == ("", 1)
    with zipfile.ZipFile(next(clone.glob("bindings/dist/*.whl"))) as wheel:
        (notices,) = (name for name in wheel.namelist() if name.endswith("THIRD-PARTY-NOTICES.txt"))
        assert wheel.read(notices).decode() == f"Built by {sys.executable}"

    write_files(clone, {"tally.c": SOURCE + "int more;\n"})
    assert package(clone)[1] == 2
