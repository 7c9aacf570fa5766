"""The arguments and output of `init`."""

import argparse
from collections.abc import Sequence
from typing import Any

import bindgen

PURPOSE = "draft a contract from headers, or add what is new to one"


def add_arguments(command: argparse.ArgumentParser) -> None:
    add = command.add_argument
    add("sources", nargs="*", metavar="HEADER", help="the library's headers (default: those of the contract)")
    add("--name", help="the package's name (default: from the first header)")
    add("--library", help="the shared library: a name, a soname or a path")
    add("-I", dest="include_dirs", action="append", metavar="DIR", help="a folder to search for headers")
    add("-D", dest="defines", action="append", metavar="NAME[=VALUE]", help="a macro to define")
    add("--pkg-config", action="append", metavar="PACKAGE", help="a package whose flags and library to use")
    add("--out", help="the contract, or its folder (default: bindgen.toml)")


def run(headers: Sequence[str], options: dict[str, Any]) -> str:
    draft = bindgen.init(*headers, **options)
    functions = [each for each in draft.declarations if each.kind == "function"]
    safe = sum(each.status == "safe" for each in functions)
    if draft.created:
        lines = [f"Wrote {draft.path}"]
    elif draft.changed:
        lines = [f"Added to {draft.path}. New functions: {len(draft.added)}"]
    else:
        lines = [f"Nothing is new for {draft.path}"]
    if functions:
        lines.append(f"Safe functions: {safe} of {len(functions)} ({100 * safe // len(functions)}%)")
    else:
        lines.append("Note: no function was found. If included files declare them, name those too")
    if draft.doubted:
        lines.append(f'Kept raw until you check them: {len(draft.doubted)}, under "To check"')
    lines += [f"{each.location}: warning: {each.cause}\n  fix: {each.fix}" for each in draft.stale]
    if draft.stale:
        lines.append("Note: `bindgen generate` refuses the contract until these are mended")
    lines += [f"Note: {note}" for note in draft.notes]
    if draft.changed:
        lines.append("The rules are guesses: read them. `bindgen inspect` says why each raw function is raw")
    return "\n".join(lines)
