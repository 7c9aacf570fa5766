"""What Rust adds to the shared scenarios: no safe program breaks the kit."""

from pathlib import Path

from tests.support import rust
from tests.support.process import run

PROGRAMS = Path(__file__).parent / "programs"
KIT = "tests/fixtures/kit"


def test_escapes_do_not_compile(crate, tmp_path):
    rust.assert_refused(rust.application(tmp_path, crate(KIT), PROGRAMS / "kit_refused.rs"))


def test_hostile_programs_do_no_harm(crate, tmp_path):
    program = rust.build(rust.application(tmp_path, crate(KIT), PROGRAMS / "kit_hostile.rs"))
    rust.valgrind(program)
    run(program, "forget")


def test_ordinary_calls_allocate_nothing(crate, tmp_path):
    run(rust.build(rust.application(tmp_path, crate(KIT), PROGRAMS / "kit_allocations.rs")))


def test_what_the_kit_leaves_out(crate, tmp_path):
    rust.valgrind(
        rust.build(rust.application(tmp_path, crate("tests/rust/corners"), PROGRAMS / "corners.rs"))
    )
