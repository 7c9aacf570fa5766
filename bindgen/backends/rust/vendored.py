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
    """The copies keep their places relative to `root`."""

    root: Path
    files: dict[str, bytes]

    def place(self, path: Path) -> str:
        """Where the crate finds a file or folder. The system's headers stay where they are."""
        if _is_system(path):
            return path.as_posix()
        return (FOLDER / _normal(path).relative_to(self.root)).as_posix()


def _normal(path: Path) -> Path:
    return Path(os.path.normpath(path.absolute()))


def _is_system(path: Path) -> bool:
    return any(map(path.is_relative_to, _SYSTEM))


def _tree(folder: Path) -> Iterator[Path]:
    for parent, folders, files in os.walk(folder):
        folders[:] = sorted(
            name
            for name in folders
            if not name.startswith((".", "__pycache__"))
            and not any(Path(parent, name, marker).exists() for marker in _NOT_SOURCE)
        )
        yield from (Path(parent, name) for name in sorted(files) if Path(parent, name).is_file())


def _read(start: Iterable[Path], include_dirs: Iterable[Path]) -> dict[Path, bytes]:
    """The files, and all that they might include."""
    found: dict[Path, bytes] = {}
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
        for name in _INCLUDE.findall(found[path]):
            candidates = (folder / os.fsdecode(name) for folder in (path.parent, *include_dirs))
            pending += filter(os.path.isfile, candidates)
    return found


def vendored(plan: Plan, *, built: bool) -> Vendored:
    """What the shim needs, and with `built` what the library needs."""
    binary, folders = plan.api.library.binary, plan.native.shim_include_dirs
    start = [*map(Path, plan.api.header.includes)] if built or plan.native.shim_source else []
    if built:
        start += [*binary.c_sources, *(_tree(binary.cmake.folder) if binary.cmake else ())]
    found = _read(start, folders)
    parents = [path.parent for path in found] + [_normal(each) for each in folders if not _is_system(each)]
    result = Vendored(Path(os.path.commonpath(parents or [Path("/")])), {})
    result.files.update((result.place(path), found[path]) for path in sorted(found))
    return result
