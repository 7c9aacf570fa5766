"""Conversions, operators, short forms, modules, tensors and data files."""

import re
import shutil
from pathlib import Path

import pytest

from tests.support import ROOT, rust
from tests.support.process import run

PROGRAMS = Path(__file__).parent / "programs"
ALGEBRA = ROOT / "tests/fixtures/algebra"
WEIGHTS = (ALGEBRA / "weights.txt").read_text().split()


@pytest.fixture(scope="module")
def algebra(once):
    """The packaged crate, unpacked far from the fixture."""

    def build(folder):
        rust.generate(folder, ALGEBRA, verb="package")
        shutil.unpack_archive(folder / "bindings/dist/algebra-0.1.0.crate", folder, "gztar")
        rust.clippy(folder / "algebra-0.1.0")

    return once("rust-algebra", build) / "algebra-0.1.0"


def test_calls(algebra, tmp_path, monkeypatch):
    program = rust.build(rust.application(tmp_path, algebra, PROGRAMS / "algebra.rs"))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    mask, inner, reshape = rust.valgrind(program, *WEIGHTS).stdout.splitlines()
    assert all(word in mask for word in ("mask", "axis 0", "1", "3"))
    assert all(word in inner for word in ("axis 0", "2", "3"))
    assert reshape == "6 elements do not make the shape [4]"

    (extracted,) = (tmp_path / "cache").glob("algebra/*/weights.txt")
    extracted.write_text("cut")
    run(program, *WEIGHTS)
    assert extracted.read_text().split() == WEIGHTS
    homeless = run(program, *WEIGHTS, env={"XDG_CACHE_HOME": None, "HOME": None}, status=1)
    assert "cannot extract the data of algebra" in homeless.stderr


def test_wrong_types_do_not_compile(algebra, tmp_path):
    rust.assert_refused(rust.application(tmp_path, algebra, PROGRAMS / "algebra_refused.rs"))


def test_the_manuals_examples_run(algebra, tmp_path):
    page = (ROOT / "docs/rust.md").read_text("utf-8")
    blocks = [each for each in re.findall(r"```rust\n(.*?)```", page, re.DOTALL) if "algebra::" in each]
    source = f'fn main() -> algebra::Result<()> {{ {"".join(blocks)} println!("{len(blocks)}"); Ok(()) }}'
    assert rust.run_program(tmp_path, algebra, source) == "2\n"


def test_rarer_forms_and_awkward_names(crate, tmp_path):
    rust.valgrind(rust.build(rust.application(tmp_path, crate("tests/rust/rare"), PROGRAMS / "rare.rs")))
