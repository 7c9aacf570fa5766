"""The files of a translation unit: their text, their order, and which of them are bound."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from clang.cindex import Cursor, File, TranslationUnit

from bindgen.model.library import Sources
from bindgen.model.patterns import matches
from bindgen.model.problems import BindgenError, Location, Problem
from bindgen.parse import platform
from bindgen.parse.comments import Comments
from bindgen.parse.limits import MAX_FILE_BYTES

MAIN = "<bindgen>.c"

_QUOTED_INCLUDE = re.compile(rb'#\s*\w+\s*"')
# A header that writes `#include "stdint.h"` does not mean that the C library is part of it.
_STANDARD = {
    *("assert", "ctype", "errno", "float", "inttypes", "limits", "math", "stdarg", "stdbool"),
    *("stddef", "stdint", "stdio", "stdlib", "string", "time", "wchar"),
}


def read(path: str) -> bytes:
    """A header's bytes with every line ending in a newline, each still at the offset where clang saw it."""
    try:
        with Path(path).open("rb") as stream:
            size = os.fstat(stream.fileno()).st_size
            text = stream.read() if size <= MAX_FILE_BYTES else b""
    except OSError as error:
        cause, fix = f"cannot read the header: {error.strerror}", "check the file's permissions"
    else:
        if size > MAX_FILE_BYTES:
            cause, fix = f"the header is larger than {MAX_FILE_BYTES >> 20} MiB", "split it into several"
        elif b"\0" in text[:1024]:
            cause, fix = "the header is UTF-16 or binary, not C text", "save it as UTF-8"
        else:
            return text.replace(b"\r\n", b" \n").replace(b"\r", b"\n")
    raise BindgenError(Problem(cause, fix, Location(path, 1)))


@dataclass(eq=False)
class SourceFile:
    """`order` is the line of each `#include` on the way here, so it sorts as the compiler reads."""

    path: str
    on_disk: bool = True
    bound: bool = False
    order: tuple[int, ...] = ()

    @cached_property
    def text(self) -> bytes:
        return read(self.path) if self.on_disk else b""

    @cached_property
    def comments(self) -> Comments:
        return Comments(self.text)

    @cached_property
    def real(self) -> Path:
        return Path(self.path).resolve()


class Files:
    """`entries` are the named headers, and `all` has every file in the order of its first inclusion."""

    def __init__(self, unit: TranslationUnit, directives: Iterable[Cursor], sources: Sources) -> None:
        self._built_in = SourceFile("<built-in>", on_disk=False)
        self._main = SourceFile(MAIN, on_disk=False)
        self._by_handle: dict[bytes, SourceFile] = {}
        self._by_real_path: dict[Path, SourceFile] = {}
        self._by_path = {MAIN: self._main, self._built_in.path: self._built_in}
        for inclusion in unit.get_includes():
            included = self._file(inclusion.include)
            included.order = included.order or (*self._file(inclusion.source).order, inclusion.location.line)
        self.all = list(self._by_real_path.values())

        includes: dict[SourceFile, list[tuple[SourceFile, int]]] = defaultdict(list)
        for directive in directives:
            where = directive.location
            includes[self._file(where.file)].append((self._file(directive.get_included_file()), where.offset))
        self.entries = list(dict.fromkeys(file for file, _ in includes[self._main]))
        self._bind(includes, sources)

    def _file(self, file: File | None) -> SourceFile:
        if file is None:
            return self._built_in
        handle = bytes(file.obj)
        if known := self._by_handle.get(handle):
            return known
        found = self._main if Path(file.name).name == MAIN else self._on_disk(Path(file.name))
        self._by_handle[handle] = self._by_path[found.path] = found
        return found

    def _on_disk(self, path: Path) -> SourceFile:
        real = path.resolve()
        tidy = Path(os.path.normpath(path.absolute()))
        return self._by_real_path.setdefault(real, SourceFile(str(tidy if tidy.resolve() == real else real)))

    def _bind(self, includes: dict[SourceFile, list[tuple[SourceFile, int]]], sources: Sources) -> None:
        system = platform.system_folders(sources.target)

        def is_within(file: SourceFile, folder: Path) -> bool:
            for parent in file.real.parents:
                if parent in system:
                    return False
                if parent == folder:
                    return True
            return False

        homes = {entry.real.parent for entry in self.entries}
        pending = self.entries + [file for file in self.all if _ends_with(file, sources.allow_files)]
        while pending:
            file = pending.pop()
            if file.bound:
                continue
            file.bound = True
            for included, offset in includes[file]:
                standard = included.real.parent in system and included.real.stem in _STANDARD
                quoted = _QUOTED_INCLUDE.match(file.text, offset) and not standard
                if quoted or any(is_within(included, folder) for folder in (file.real.parent, *homes)):
                    pending.append(included)
        for file in self.all:
            file.bound = file.bound and not _ends_with(file, sources.deny_files)

    def place(self, cursor: Cursor) -> tuple[SourceFile, Location]:
        """Where a declaration is. For one that a macro makes, that is where the macro is used."""
        where = cursor.location
        file = self._file(where.file)
        return file, Location(file.path, where.line)

    def is_bound(self, cursor: Cursor) -> bool:
        return self._file(cursor.location.file).bound

    def location(self, cursor: Cursor) -> Location:
        return self.place(cursor)[1]

    def doc(self, cursor: Cursor, file: SourceFile) -> str:
        extent = cursor.extent
        return file.comments.describing(extent.start.offset, extent.end.offset)

    def has_comments_inside(self, cursor: Cursor, file: SourceFile) -> bool:
        """False saves asking clang where each field or enumerator starts and ends."""
        extent = cursor.extent
        return file.comments.any_between(extent.start.offset, extent.end.offset)

    def order(self, location: Location) -> tuple[int, ...]:
        return (*self._by_path[location.file].order, location.line)


def _ends_with(file: SourceFile, patterns: tuple[str, ...]) -> bool:
    return matches(Path(file.path).as_posix(), *patterns, *(f"*/{pattern}" for pattern in patterns))
