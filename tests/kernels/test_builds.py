"""The kernels build anywhere, a file at a time, and need nothing but libc and libm."""

import re
import sys

import pytest

from bindgen.build.tools import c_compiler
from tests.kernels.library import KERNELS, PUBLIC, SOURCES, build
from tests.support import ROOT
from tests.support.process import run

STRICT = ("-std=c99", "-Wall", "-Wextra", "-Werror")
TRAINING = ["conv_forward.c", "conv_backward_input.c", "conv_backward_weights.c"]
ZIG = (sys.executable, "-m", "ziglang", "cc")


def files_for(header):
    """The rule of `ndk.h`: a header brings its source, and any file what it includes with quotes."""
    found, pending = set(), [header]
    while pending:
        file = KERNELS / pending.pop()
        if file not in found and file.exists():
            found.add(file)
            pending += re.findall(r'#include "(.+)"', file.read_text())
            pending += [f"{file.stem}.c"] if file.suffix == ".h" else []
            pending += TRAINING if file.name == "conv_train.h" else []
    return found


def symbols(*objects):
    """Names by the letter that `nm` gives them."""
    lines = [line.split() for line in run("nm", "-P", "-A", *objects).stdout.splitlines()]
    return {kind: {line[1] for line in lines if line[2] == kind} for kind in "UTbBCD"}


@pytest.fixture
def portable_objects(once):
    return once("kernels-portable", lambda folder: build(folder, "portable"))


@pytest.mark.parametrize("name", PUBLIC)
def test_a_header_brings_all_that_it_needs(portable_objects, name):
    sources = [file for file in files_for(f"{name}.h") if file.suffix == ".c"]
    found = symbols(*(portable_objects / f"{source.stem}.o" for source in sources))
    assert set(re.findall(r"(ndk_\w+)\(", (KERNELS / f"{name}.h").read_text())) <= found["T"]
    assert all(defined.startswith("ndk_") for defined in found["T"])
    needed = {each for each in found["U"] - found["T"] if not each.startswith("_")}
    assert needed <= {"memcpy", "memmove", "memset", "logf", "sqrtf"}
    assert not found["b"] | found["B"] | found["C"] | found["D"], "mutable global state"


def test_a_shared_library_exports_no_kernel(tmp_path):
    run(*c_compiler(), "-shared", "-fPIC", "-o", tmp_path / "lib.so", KERNELS / "sums.c")
    assert "ndk_sum_rows" in run("nm", tmp_path / "lib.so").stdout
    assert "ndk_" not in run("nm", "-D", tmp_path / "lib.so").stdout


@pytest.mark.parametrize("flags", [(), ("-DNDK_PORTABLE", "-pedantic")], ids=["vector", "portable"])
def test_clang_has_no_warning(flags):
    run("clang", *STRICT, *flags, "-fsyntax-only", *SOURCES)


def test_headers_are_cpp_too():
    run(
        "c++",
        "-Wall",
        "-Wextra",
        "-Werror",
        "-fsyntax-only",
        "-xc++",
        *(KERNELS / f"{name}.h" for name in PUBLIC),
    )


@pytest.mark.full
@pytest.mark.parametrize(
    "flags",
    [
        ("--target=wasm32-wasi", "-DNDK_PORTABLE", "-pedantic"),
        ("--target=aarch64-linux-gnu",),
        ("--target=x86_64-windows-gnu",),
    ],
    ids=["webassembly", "arm", "windows"],
)
def test_other_targets_compile(tmp_path, flags):
    for source in SOURCES:
        run(*ZIG, *STRICT, *flags, "-O2", "-c", source, "-o", tmp_path / "kernel.o")


def run_again(builds, **environment):
    tests = ("tests/kernels", "--ignore", __file__, "-k", builds, "-m", "", "-p", "no:cacheprovider")
    run(
        sys.executable,
        "-m",
        "pytest",
        "-xqs",
        *tests,
        cwd=ROOT,
        env=environment | {"PYTEST_XDIST_WORKER": None},
    )


@pytest.mark.full
def test_results_with_clang():
    run_again("vector", CC="clang")


@pytest.mark.full
def test_under_address_and_undefined_behaviour_sanitizers():
    """AddressSanitizer cannot see AVX2's masked loads, so the portable build runs too."""
    runtime = run("gcc", "-print-file-name=libasan.so").stdout.strip()
    options = {"LD_PRELOAD": runtime, "ASAN_OPTIONS": "detect_leaks=0"}
    run_again("vector or portable", CC="gcc", KERNELS_SANITIZE="address,undefined", **options)


@pytest.mark.full
def test_under_thread_sanitizer():
    runtime = run("gcc", "-print-file-name=libtsan.so").stdout.strip()
    options = {"LD_PRELOAD": runtime, "TSAN_OPTIONS": "halt_on_error=1", "OPENBLAS_NUM_THREADS": 1}
    run_again("vector", CC="gcc", KERNELS_SANITIZE="thread", **options)
