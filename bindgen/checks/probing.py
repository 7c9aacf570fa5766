"""Compiling probes that may ask about things which are not there."""

import re
import shutil
import subprocess
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TypeAlias

from bindgen.build.tools import run
from bindgen.model.problems import BindgenError, Location, Problem
from bindgen.templating import TEMPLATES

PROBES = TEMPLATES / "checks"
REGENERATE = "undo any edit to the package, or run `bindgen generate` again"

# One line of source for each item, by its position in the checklist.
Statements: TypeAlias = Mapping[int, str]

_PER_FUNCTION = 200
_MARK = re.compile(r"/\* item (\d+) \*/$")


def copy_sources(source: Path, target: Path) -> Path:
    """Copies part of a package, so that building it leaves nothing in OUT."""
    if not source.is_dir():
        fix = "give the same SOURCE, --name and --out as to `bindgen generate`, or run that again"
        raise BindgenError(Problem("the generated package lacks this folder", fix, Location(str(source))))
    return shutil.copytree(source, target, ignore=shutil.ignore_patterns("__pycache__"), dirs_exist_ok=True)


def batches(statements: Statements) -> list[list[str]]:
    """The lines, marked with their items, in groups: compilers are slow on one huge function."""
    lines = [f"{text} /* item {index} */" for index, text in statements.items()]
    return [lines[start : start + _PER_FUNCTION] for start in range(0, len(lines), _PER_FUNCTION)]


def complaints(command: Sequence[str | Path], folder: Path) -> str | None:
    """What a compiler says when it fails, or None when it succeeds."""
    done = subprocess.run(
        command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, errors="replace", check=False
    )
    return done.stderr if done.returncode else None


def compile_probe(
    command: Sequence[str | Path],
    file: Path,
    source: Callable[[Statements], str],
    statements: Statements,
    *,
    doing: str,
    fix: str,
    mend: Callable[[str], bool] = lambda _: False,
) -> None:
    """Compiles `file`, leaving out each statement that the compiler refuses: its item goes unanswered.

    `mend` sees the other errors, and says whether it has done something that makes another try worthwhile.
    """
    remaining = dict(statements)
    while True:
        text = source(remaining)
        file.write_text(text, "utf-8")
        errors = complaints(command, file.parent)
        if errors is None:
            return
        lines = dict(enumerate(text.split("\n"), 1))
        blamed = re.findall(rf"^{re.escape(file.name)}:(\d+):", errors, re.MULTILINE)
        refused = {int(mark[1]) for number in blamed if (mark := _MARK.search(lines.get(int(number), "")))}
        if not mend(errors) and not refused:
            run(command, cwd=file.parent, doing=doing, fix=fix)
            return
        remaining = {index: each for index, each in remaining.items() if index not in refused}
