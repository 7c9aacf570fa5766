"""One program in every language, and one new function in every language."""

import shutil
import sys

import numpy as np
import pytest

from bindgen.build.core import FOLDER
from tests.support import ROOT, rust
from tests.support.hosted import QUICK, clojure, scala_library, scalac
from tests.support.java import javac, run_main, write_files
from tests.support.ndcore import LIBRARIES
from tests.support.process import bindgen, run

TOUR = ROOT / "examples/ndcore"

DECLARATION = (
    "/** Each element, tripled. */\nND_API nd_status nd_triple_up(const nd_array *x, nd_array **out);\n"
)
DEFINITION = """#include "ndcore.h"
nd_status nd_triple_up(const nd_array *x, nd_array **out) {
    nd_array *three;
    nd_status status = nd_scalar_int(3, &three);
    if (status != ND_OK) return status;
    status = nd_multiply(x, three, out);
    nd_array_free(three);
    return status;
}
"""
CALLERS = {
    "java/Tour.java": """class Tour { public static void main(String[] arguments) {
        try (var manager = ndcore.NDManager.newBaseManager()) {
            System.out.println(manager.create(new long[] {1, 2}).tripleUp());
        } } }""",
    "scala/Tour.scala": """import ndcore.scaladsl._
        object Tour { def main(args: Array[String]): Unit =
          scala.util.Using.resource(NDManager()) { implicit m =>
            println(NDArray(Seq(1, 2)).tripleUp()) } }""",
    "clojure/tour.clj": """(ns tour (:require [ndcore.core :as nd]))
        (defn -main [] (nd/with-manager [_] (println (nd/triple-up (nd/array [1 2])))))""",
    "python/tour.py": "import ndcore as xp\nprint(xp.triple_up(xp.asarray([1, 2])))\n",
    "rust/src/main.rs": """fn main() -> ndcore::Result<()> {
        println!("{}", ndcore::array([1, 2])?.triple_up()?); Ok(()) }""",
}


def printed_by_each(programs, folder, jar, scala_jar, clojure_jar, crate, python_site):
    how = {"name": "ndcore", "transport": "ffm", "options": QUICK}
    javac(folder / "java", programs / "java", classpath=[jar])
    scalac("2.13", folder / "scala", programs / "scala", path=[jar, scala_jar])
    scala_path = [jar, scala_jar, folder / "scala", *scala_library("2.13")]
    clojure_path = [jar, clojure_jar, programs / "clojure"]
    return {
        "java": run_main("Tour", classpath=[jar, folder / "java"], **how).stdout,
        "scala": run_main("Tour", classpath=scala_path, **how).stdout,
        "clojure": clojure("-m", "tour", folder=folder, path=clojure_path, **how).stdout,
        "rust": rust.run_program(folder / "rust", crate, programs / "rust/src/main.rs"),
        "python": run(sys.executable, programs / "python/tour.py", env={"PYTHONPATH": python_site}).stdout,
    }


def test_the_tour_prints_the_same_numbers_as_numpy(tmp_path, jar, scala_jar, clojure_jar, crate, python_site):
    printed = printed_by_each(TOUR, tmp_path, jar, scala_jar, clojure_jar, crate, python_site)
    assert printed == dict.fromkeys(printed, printed["python"])

    rows = {label: np.array(rest, float) for label, *rest in map(str.split, printed["python"].splitlines())}
    a = np.array([[4.0, 1, 2], [1, 3, 0], [2, 0, 5]])
    b = 2 * a + [10, 20, 30]
    # The random numbers are ndcore's own, so NumPy starts from them.
    noise = rows.pop("noise")
    assert len(set(noise)) == 3
    expected = {"broadcast": b, "indexed": b[1:, ::2], "sums": b.sum(0)}
    expected |= {"solved": np.linalg.solve(a, noise), "spectrum": abs(np.fft.fft(b[0]))}
    assert list(rows) == list(expected)
    for label, values in expected.items():
        np.testing.assert_allclose(rows[label], values.ravel(), rtol=0, atol=2e-6, err_msg=label)


@pytest.fixture
def extended(tmp_path):
    """A copy of the core whose only change is one more declaration."""
    copy = shutil.copytree(FOLDER, tmp_path / "c_api")
    header = copy / "include/ndcore/elementwise.h"
    before, end, after = header.read_text("utf-8").rpartition("#endif")
    header.write_text(before + DECLARATION + end + after, "utf-8")
    return copy


def test_a_new_function_is_generated_in_each_language(extended, tmp_path):
    out = tmp_path / "out"
    bindgen("generate", extended, "--lang", "java,scala,clojure,rust,python", "--out", out)
    definitions = {
        "java": ("NDArray.java", "public NDArray tripleUp()"),
        "scala": ("NDArray.scala", "def tripleUp(): NDArray"),
        "clojure": ("*.clj", "(defn triple-up"),
        "rust": ("*.rs", "pub fn triple_up(&self)"),
        "python": ("*.py", "def triple_up("),
    }
    for language, (pattern, definition) in definitions.items():
        assert any(definition in each.read_text("utf-8") for each in (out / language).rglob(pattern)), (
            language
        )


@pytest.mark.full
def test_a_new_function_is_called_from_each_language(extended, core, tmp_path, monkeypatch):
    """The function is in a library of its own, on top of the core, which then need not be built again."""
    monkeypatch.delenv("NDCORE_LIBRARY_PATH", raising=False)
    write_files(tmp_path, {"triple.c": DEFINITION})
    library, out = tmp_path / "libtriple.so", tmp_path / "out"
    linked = (f"-L{core}", "-lndcore", "-Wl,-rpath,$ORIGIN")
    run("cc", "-shared", "-fPIC", f"-I{extended / 'include'}", tmp_path / "triple.c", "-o", library, *linked)
    flags = [word for name in LIBRARIES for word in ("--bundle", core / name)]
    flags += ["--library", library, "--lang", "java,scala,clojure,rust,python", "--out", out]
    bindgen("package", extended, *flags, env=rust.cargo_environment())

    (wheel,) = (out / "dist").glob("*.whl")
    shutil.unpack_archive(wheel, tmp_path / "site", "zip")
    jars = [out / f"dist/ndcore{name}-0.1.0.jar" for name in ("", "-scala_2.13", "-clojure")]
    programs = write_files(tmp_path / "programs", CALLERS)
    printed = printed_by_each(programs, tmp_path / "built", *jars, out / "rust", tmp_path / "site")
    assert printed == dict.fromkeys(printed, "[3 6]\n")
