"""ndcore as a source of the commands."""

import sys

import numpy as np
import pytest
import scipy.linalg

import bindgen as api
from bindgen.build import core as bundled
from tests.cli.tally import contents, write_tally
from tests.support import ndcore
from tests.support.process import bindgen, run


def test_no_source_means_ndcore(tmp_path):
    said = bindgen("generate", "--lang", "rust", cwd=tmp_path).stdout.splitlines()[0]
    assert said == "Source: ndcore (bundled, as this folder has no bindgen.toml)"
    named = bindgen("generate", "ndcore", "--lang", "rust", "--out", "named", cwd=tmp_path)
    assert named.stdout.startswith("Source: ndcore (bundled)\n")
    assert contents(tmp_path / "named") == contents(tmp_path / "bindings")


def test_a_folder_of_that_name_comes_first(tmp_path):
    write_tally(tmp_path / "ndcore")
    assert bindgen("inspect", "ndcore", cwd=tmp_path).stdout.startswith("Source: ndcore/bindgen.toml\n")


def test_a_missing_extra_is_named_once(tmp_path, monkeypatch):
    monkeypatch.setattr(bundled, "WHEELS", (*bundled.WHEELS, "not-installed"))
    with pytest.raises(api.BindgenError) as refusal:
        api.package("ndcore", lang="python", out=tmp_path / "out")
    fixes = [each.fix for each in refusal.value.problems]
    assert fixes == ["in a clone of bindgen, run pip install '.[core]'"]
    assert not (tmp_path / "out").exists()
    assert [each.path for each in api.doctor("python") if "core" in each.name] == [None]


def test_cmake_alone_names_the_extra(tmp_path):
    run(sys.executable, "-m", "venv", "--without-pip", tmp_path / "bare")
    python = f"-DPython_EXECUTABLE={tmp_path / 'bare/bin/python'}"
    done = run(bundled.CMAKE.require(), "-S", bundled.FOLDER, "-B", tmp_path / "tree", python, status=1)
    assert done.stderr.count("CMake Error") == 1
    assert "pip install '.[core]'" in " ".join(done.stderr.split())


def symbols(library):
    return {line.split()[0] for line in run("nm", "-DP", "--defined-only", library).stdout.splitlines()}


def test_the_libraries_have_names_of_their_own_and_need_only_libc(core):
    assert {name[:3] for name in symbols(core / "libndcore.so")} == {"nd_"}
    assert {name[:7] for name in symbols(core / "libndcore_openblas.so")} == {"ndcore_"}
    needed = run("readelf", "-d", core / "libndcore.so").stdout
    names = {line.partition("[")[2].partition(".so")[0] for line in needed.splitlines() if "NEEDED" in line}
    assert {name for name in names if not name.startswith("ld-")} <= {
        "libndcore_openblas",
        "libc",
        "libm",
        "libpthread",
    }


def test_loading_starts_no_thread(core):
    program = "import ctypes, os, sys; ctypes.CDLL(sys.argv[1]); print(os.listdir('/proc/self/task'))"
    assert "," not in run(sys.executable, "-c", program, core / "libndcore.so").stdout


def test_three_copies_of_openblas_share_a_process(xp):
    matrix = np.random.default_rng(0).normal(size=(200, 200))
    ours = np.from_dlpack(xp.linalg.inv(xp.from_dlpack(matrix)))
    np.testing.assert_allclose(ours, scipy.linalg.inv(matrix), atol=1e-9)
    np.testing.assert_allclose(ours, np.linalg.inv(matrix), atol=1e-9)


def test_the_notices_name_every_part(core):
    notices = (core / "THIRD-PARTY-NOTICES.txt").read_text("utf-8")
    assert all(name in notices for name in ("OpenBLAS", "LAPACK", "Max-Planck", "QuantStack", "Lohmann"))


def test_the_wheel_holds_the_libraries(python_site):
    (index,) = python_site.glob("ndcore/native/*/index")
    assert tuple(index.read_text().split()) == ndcore.LIBRARIES
