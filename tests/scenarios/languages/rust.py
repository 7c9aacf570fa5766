"""Rust runs each program as it is, and under valgrind."""

import re

from tests.scenarios.languages import FIXTURES, PROGRAMS
from tests.support import process, rust

VARIANTS = ("native", "valgrind")
SOURCES = PROGRAMS / "rust"
UNLINKABLE = "fn main() { unsafe { constructs::sys::case_not_exported() }; }"


def build(library, folder):
    crate = rust.generate(folder, FIXTURES / library / "bindgen.toml")
    rust.clippy(crate)
    rust.build(rust.application(folder / "scenarios", crate, SOURCES / f"{library}.rs", SOURCES / "show.rs"))
    if library == "kit":
        rust.assert_refused(rust.application(folder / "rejected", crate, SOURCES / "rejected.rs"))
        names = re.findall(
            r"^fn (\w+)\(.*\{$(?=(?:\n .*)+// error)", (SOURCES / "rejected.rs").read_text("utf-8"), re.M
        )
        lines = "".join(f"{name}=rejected\n" for name in names)
    else:
        errors = rust.cargo(
            rust.application(folder / "unlinkable", crate, UNLINKABLE), "build", status=101
        ).stderr
        named = re.search(r"undefined (symbol: |reference to `)case_not_exported", errors)
        lines = f"not_exported={str(bool(named)).lower()}\n"
    (folder / "compiler.txt").write_text(lines, "utf-8")


def run(library, folder, variant):
    runner = rust.valgrind if variant == "valgrind" else process.run
    return runner(folder / "scenarios/program").stdout + (folder / "compiler.txt").read_text("utf-8")
