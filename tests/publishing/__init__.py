"""The library `tiny`, and what its contract says once read."""

from pathlib import Path

TINY = Path(__file__).parent / "tiny"
DESCRIPTION = r'Adds <two> & "only" two numbers: é 🙂 \n ${project.description} ]]> -->'
TEXTS = {"LICENSE": (TINY / "LICENSE").read_bytes(), "NOTICE-other.txt": (TINY / "OTHER").read_bytes()}


def describe(project, package):
    """Gives a copy of tiny another [package]."""
    head = 'name = "tiny"\nheaders = "tiny.h"\nsources = "tiny.c"\n'
    (project / "bindgen.toml").write_text(f"{head}[package]\n{package}\n", "utf-8")
    return project / "bindgen.toml"
