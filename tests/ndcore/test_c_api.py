"""The C interface, called from C: plainly, and in the full tests under the sanitizers."""

import re
import sys
from pathlib import Path

import pytest

from tests.ndcore import c_table
from tests.support import ndcore
from tests.support.process import run

SOURCES = Path(__file__).parent / "c"
PROGRAMS = {
    "every_function": ("every_function.c", "arguments.c", "arrays.c"),
    "by_hand": ("by_hand.c",),
    "threaded": ("threaded.c",),
    "racing": ("racing.c",),
}
ADDRESS = pytest.param("address,undefined", marks=pytest.mark.full)
THREAD = pytest.param("thread", marks=pytest.mark.full)
# These need a call in progress, a block that has been run or a zoo, so only how they fail is tested here.
NEVER_SATISFIED = re.compile(
    r"nd_call_\w+|nd_block_(child|parameter|save)|nd_trainer_save|nd_catalog_new"
    r"|nd_(block|trainer|cached_op|catalog)_load"
)


@pytest.fixture
def execute(once, tmp_path):
    def execute(program, sanitizers, *arguments):
        core = ndcore.sanitized_core(once, sanitizers) if sanitizers else ndcore.core(once)

        def build(folder):
            sources = [SOURCES / name for name in PROGRAMS[program]]
            if program == "every_function":
                sources.append(folder / "table.c")
                sources[-1].write_text(c_table.source())
            flags = [
                "-std=c11",
                "-Wall",
                "-Wextra",
                "-Werror",
                "-Wno-unused-parameter",
                "-g1",
                "-pthread",
            ]
            flags += [f"-fsanitize={sanitizers}"] if sanitizers else []
            link = [f"-L{core}", f"-Wl,-rpath,{core}", "-lndcore", "-lm"]
            run("cc", *flags, f"-I{ndcore.INCLUDE}", f"-I{SOURCES}", *sources, *link, "-o", folder / program)

        built = once(f"ndcore-c-{program}-{sanitizers}", build) / program
        options = {"ASAN_OPTIONS": "allocator_may_return_null=1", "UBSAN_OPTIONS": "print_stacktrace=1"}
        return run(built, *arguments, cwd=tmp_path, env=options)

    return execute


@pytest.mark.parametrize("sanitizers", ["", ADDRESS])
def test_every_function_fails_cleanly(execute, sanitizers):
    done = execute("every_function", sanitizers, "failures")
    assert done.stderr == ""
    assert [name for name in done.stdout.split() if not NEVER_SATISFIED.fullmatch(name)] == []


@pytest.mark.parametrize("sanitizers", ["", THREAD])
def test_results_and_gradients_have_the_same_bits_on_1_and_3_threads(execute, sanitizers):
    unsatisfied = execute("every_function", sanitizers, "threads").stdout.split()
    assert len(unsatisfied) < len(c_table.tabled()) / 4
    assert not {"nd_add", "nd_exp", "nd_sum", "nd_sort", "nd_matmul", "nd_fft_fft"} & set(unsatisfied)


@pytest.mark.parametrize("sanitizers", ["", ADDRESS])
def test_the_other_functions(execute, sanitizers):
    assert execute("by_hand", sanitizers).stdout == ""


@pytest.mark.parametrize("sanitizers", ["", ADDRESS, THREAD])
def test_threads_share_arrays_gradients_generators_blocks_graphs_and_the_pool(execute, sanitizers):
    assert execute("threaded", sanitizers).stderr == ""


@pytest.mark.parametrize("sanitizers", ["", ADDRESS])
def test_a_racing_write_to_indexes_never_leads_out_of_bounds(execute, sanitizers):
    assert execute("racing", sanitizers).stderr == ""


def test_no_function_is_left_out():
    written = re.findall(
        r"\bnd_\w+", "".join((SOURCES / name).read_text() for name in ("by_hand.c", "check.h"))
    )
    covered = {*(each.name for each in c_table.tabled()), *c_table.destructors().values(), *written}
    assert set(c_table.parsed().functions) - covered == set()


def test_the_library_exports_the_headers_functions_and_only_its_own_names(core):
    listed = run("nm", "--dynamic", "--defined-only", "--portability", core / "libndcore.so").stdout
    exported = {line.split()[0] for line in listed.splitlines()}
    assert set(c_table.parsed().functions) - exported == set()
    assert [name for name in exported if not name.startswith("nd_")] == []


def test_openblas_starts_no_threads(python_site):
    script = """
import os, ndcore as xp
xp.linalg.inv(xp.eye(300) @ xp.eye(300))
print(len(os.listdir("/proc/self/task")))
"""
    done = run(sys.executable, "-c", script, env={"PYTHONPATH": python_site, "NDCORE_THREADS": 1})
    assert done.stdout == "1\n"
