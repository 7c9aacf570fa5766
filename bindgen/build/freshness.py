"""Whether OUT holds what would be generated, as a checkout on any machine has it."""

import json
import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from bindgen.build.output import MANIFEST, Content, Groups, read_manifest, reporting_file_errors, with_lf


@dataclass(frozen=True, slots=True)
class Outdated:
    """A file, relative to OUT, that `generate` would replace, write or remove."""

    file: str
    state: Literal["stale", "missing", "left over"]


def outdated(out: Path, groups: Groups, library_dirs: Iterable[Path] = ()) -> tuple[Outdated, ...]:
    """Only `groups` are looked at. Where the text has one of `library_dirs`, any other will do.

    Those are this machine's, and a package only tries them in looking for its library.
    """
    # Java's literals escape what is not ASCII as JSON's do.
    texts = {text for each in library_dirs for text in (str(each), json.dumps(str(each))[1:-1])}
    pattern = b"|".join(rb'(?<=")%b(?=[/"])' % re.escape(os.fsencode(each)) for each in sorted(texts))
    with reporting_file_errors(out):
        return tuple(sorted(_outdated(out, groups, pattern), key=lambda each: each.file))


def _outdated(out: Path, groups: Groups, folders: bytes) -> Iterator[Outdated]:
    manifest = read_manifest(out)
    wanted = {name: content for files in groups.values() for name, content in files.items()}
    for name, content in wanted.items():
        if not (out / name).is_file():
            yield Outdated(name, "missing")
        elif not _same(name, (out / name).read_bytes(), content, folders):
            yield Outdated(name, "stale")
    for name in {name for group in groups for name in manifest.get(group, ())} - wanted.keys():
        if (out / name).is_file():
            yield Outdated(name, "left over")
    # Without its entry, the next `generate` would not dare to replace a file.
    if not (out / MANIFEST).exists():
        yield Outdated(MANIFEST, "missing")
    elif wanted.keys() - {name for files in manifest.values() for name in files}:
        yield Outdated(MANIFEST, "stale")


def _same(name: str, found: bytes, content: Content, folders: bytes) -> bool:
    if isinstance(content, Path):
        content = content.read_bytes()
    found, wanted = with_lf(found), with_lf(content.encode() if isinstance(content, str) else content)
    if found == wanted:
        return True
    if name == "report.json":
        return _without_files(found) == _without_files(wanted)
    pieces = re.split(folders, wanted) if folders else [wanted]
    # Where a line is wrapped depends on the length of the path in it.
    found, *pieces = (re.sub(rb"\s+|,(?=\s*\])", b"", each) for each in (found, *pieces))
    return len(pieces) > 1 and re.fullmatch(rb'[^"]*'.join(map(re.escape, pieces)), found) is not None


def _without_files(report: bytes) -> object:
    """The report's `files` are those of the last run, whichever languages that had."""
    try:
        return json.loads(report) | {"files": None}
    except (ValueError, TypeError, RecursionError):
        return None
