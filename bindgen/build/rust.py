"""Builds the Rust crate, with any prebuilt libraries inside."""

import os
from dataclasses import replace
from pathlib import Path

from bindgen.backends.rust.project import DATA, linking, semantic
from bindgen.build.job import Built, Job, host_platform
from bindgen.build.notices import add_notices
from bindgen.build.tools import Tool, on_path, run
from bindgen.model.library import Library

CARGO = Tool("Cargo", "package a Rust crate", "install Rust 1.85 or later with rustup", on_path("cargo"))
TOOLS = (CARGO,)


def data_folder(library: Library) -> str:
    return DATA


def build(job: Job) -> Built:
    added = add_notices(job)
    if linking(job.library) == "lazy":
        # The crate's build script compiles the shim.
        added += replace(job.natives, shim=None, notices=()).copy_to(job.folder / "native" / host_platform())
    target = Path(os.environ.get("CARGO_TARGET_DIR") or job.folder / "target").absolute()
    run(
        [CARGO.require(), "package", "--allow-dirty", "--quiet", "--target-dir", target],
        doing="packaging the crate",
        fix="read Cargo's message above; `cargo build` in the generated project repeats it",
        cwd=job.folder,
    )
    name = f"{job.library.names.rust_crate}-{semantic(job.library.version)}.crate"
    notes = ("Cargo has no local repository: depend on the crate by its path",) if job.install else ()
    return Built((target / "package" / name,), added, notes)
