"""Builds the Rust crate, with any prebuilt libraries inside."""

import os
import shutil
from dataclasses import replace
from pathlib import Path

from bindgen.backends.rust.project import DATA, linking, semantic
from bindgen.build.job import Built, Job
from bindgen.build.notices import add_notices
from bindgen.build.tools import Tool, on_path, run
from bindgen.model.library import Library
from bindgen.model.platforms import host

CARGO = Tool("Cargo", "package a Rust crate", "install Rust 1.85 or later with rustup", on_path("cargo"))
TOOLS = (CARGO,)


def data_folder(library: Library) -> str:
    return DATA


def build(job: Job) -> Built:
    added = add_notices(job)
    for platform, natives in job.natives.items() if linking(job.library) == "lazy" else ():
        # The crate's build script compiles the shim, but for Windows, where that needs the library's symbols.
        folder = job.folder / "native" / platform.name
        added += replace(natives, shim=None).copy_to(folder)
        if natives.shim and platform.system == "windows":
            folder.mkdir(exist_ok=True)
            added += (shutil.copyfile(natives.shim, folder / natives.shim.name),)
    target = Path(os.environ.get("CARGO_TARGET_DIR") or job.folder / "target").absolute()
    # Cargo would build the crate for this machine, which the crate refuses unless that is a target.
    unbuilt = ["--no-verify"] * (host() not in job.natives)
    run(
        [CARGO.require(), "package", "--allow-dirty", "--quiet", "--target-dir", target, *unbuilt],
        doing="packaging the crate",
        fix="read Cargo's message above; `cargo build` in the generated project repeats it",
        cwd=job.folder,
    )
    name = f"{job.library.names.rust_crate}-{semantic(job.library.version)}.crate"
    notes = ("Cargo has no local repository: depend on the crate by its path",) if job.install else ()
    return Built((target / "package" / name,), added, notes)
