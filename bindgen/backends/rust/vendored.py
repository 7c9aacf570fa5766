"""The C sources and headers that a crate carries, so that it builds anywhere."""

import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from bindgen.lower import Plan
from bindgen.model.problems import BindgenError, Location, Problem

FOLDER = "native/source"
MAX_BYTES = 512 << 20

_INCLUDE = re.compile(rb'#[ \t]*(?:include|embed)[ \t]*["<]([^">\r\n]+)[">]')
_SYSTEM = tuple(map(Path, ("/usr/include", "/usr/lib", "/usr/local/include", "/opt/homebrew", "/Library")))
# A folder with one of these is a build's output, an environment or a generated project.
_NOT_SOURCE = ("CMakeCache.txt", "CACHEDIR.TAG", "pyvenv.cfg", "report.json", "Cargo.toml")


@dataclass(frozen=True)
class Vendored:
    """The copies keep their places below each of `roots`. Several roots are numbered, not named."""

    roots: tuple[Path, ...]
    files: dict[str, bytes]

    def place(self, path: Path) -> str:
        """Where the crate finds a file or folder. The system's headers stay where they are."""
        if _is_system(path):
            return path.as_posix()
        path = _normal(path)
        number, root = next(each for each in enumerate(self.roots, 1) if path.is_relative_to(each[1]))
        return Path(FOLDER, str(number) if len(self.roots) > 1 else "", path.relative_to(root)).as_posix()


def _normal(path: Path) -> Path:
    return Path(os.path.normpath(path.absolute()))


def _is_system(path: Path) -> bool:
    return any(map(path.is_relative_to, _SYSTEM))


def source_tree(folder: Path) -> Iterator[Path]:
    """The files below a folder, but for hidden folders and what builds have left."""
    for parent, folders, files in os.walk(folder):
        folders[:] = sorted(
            name
            for name in folders
            if not name.startswith((".", "__pycache__"))
            and not any(Path(parent, name, marker).exists() for marker in _NOT_SOURCE)
        )
        yield from (Path(parent, name) for name in sorted(files) if Path(parent, name).is_file())


def _read(start: Iterable[Path], include_dirs: Iterable[Path]) -> tuple[dict[Path, bytes], list[Path]]:
    """The files and all that they might include, and the folders that `..` in an include leads up to."""
    found: dict[Path, bytes] = {}
    above: list[Path] = []
    pending, total = list(start), 0
    while pending:
        path = _normal(pending.pop())
        if path in found or _is_system(path):
            continue
        try:
            total += path.stat().st_size
            if total > MAX_BYTES:
                cause = f"the C sources for the crate take more than {MAX_BYTES >> 20} MiB"
                raise BindgenError(Problem(cause, "ship a built library with `bundle`", Location(str(path))))
            found[path] = path.read_bytes()
        except OSError as error:
            cause = f"cannot copy it into the crate: {error.strerror}"
            raise BindgenError(Problem(cause, "check the path", Location(str(path)))) from None
        for name in map(os.fsdecode, _INCLUDE.findall(found[path])):
            for folder in (path.parent, *include_dirs):
                if os.path.isfile(folder / name):  # noqa: PTH113 - `is_file` raises on a name that is too long.
                    pending.append(folder / name)
                    above.append(folder.joinpath(*[".."] * Path(name).parts.count("..")))
    return found, above


def vendored(plan: Plan, *, built: bool) -> Vendored:
    """What the shim needs, and with `built` what the library needs."""
    binary = plan.api.library.binary
    folders = tuple(dict.fromkeys(folder for each in plan.each for folder in each.native.shim_include_dirs))
    start = [*map(Path, plan.api.header.includes)] if built or plan.native.shim_source else []
    if built:
        start += [source for each in plan.each for source in each.api.library.binary.c_sources]
        start += source_tree(binary.cmake.folder) if binary.cmake else ()
    found, above = _read(start, folders)
    needed = dict.fromkeys(map(_normal, (*folders, *above, *(path.parent for path in found))))
    own = {each: None for each in needed if not _is_system(each)}
    result = Vendored(tuple(each for each in own if not any(parent in own for parent in each.parents)), {})
    result.files.update((result.place(path), found[path]) for path in sorted(found))
    return result
