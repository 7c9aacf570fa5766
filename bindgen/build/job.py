"""What a language's builder is given, and what it gives back.

A builder is a module with `TOOLS: tuple[Tool, ...]` and `build(job: Job) -> Built`. If its projects hold
the library's data files, it has `data_folder(library: Library) -> str` too.
"""

import shutil
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from bindgen.model.library import Library
from bindgen.model.platforms import Platform, host

# The licences of what a CMake project's libraries contain, if it leaves such a file in its build tree.
NOTICES = "THIRD-PARTY-NOTICES.txt"


def host_platform() -> str:
    """This machine as packages name it: `linux-x86_64`, `linux-aarch64`, `macos-aarch64`."""
    return host().name


@dataclass(frozen=True, slots=True)
class Natives:
    """The shared libraries to ship. Each goes under its own file name."""

    dependencies: tuple[Path, ...] = ()
    library: Path | None = None
    shim: Path | None = None
    notices: tuple[Path, ...] = ()

    @property
    def files(self) -> tuple[Path, ...]:
        """All of them, in load order."""
        return (*self.dependencies, *filter(None, (self.library, self.shim)))

    def copy_to(self, folder: Path) -> tuple[Path, ...]:
        """Copies them into `folder` with a file `index` of their names in load order, if there are any."""
        if not self.files:
            return ()
        folder.mkdir(parents=True, exist_ok=True)
        index = folder / "index"
        index.write_bytes("".join(f"{file.name}\n" for file in self.files).encode())
        return (*(shutil.copyfile(file, folder / file.name) for file in self.files), index)


@dataclass(frozen=True, slots=True)
class Built:
    """`artifacts` go to `OUT/dist/`, and `notes` are shown to the user.

    `added` are files that the builder put in `Job.folder` and that belong in `OUT/<language>/` too.
    """

    artifacts: tuple[Path, ...]
    added: tuple[Path, ...] = ()
    notes: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Job:
    """`folder` is a scratch copy of the project, with the other languages' copies beside it as in OUT.

    `natives` has every target. `needed` holds the results of the languages that this one needs. `install`
    asks for the package to be put in the ecosystem's local repository too.
    """

    library: Library
    folder: Path
    natives: Mapping[Platform, Natives]
    needed: Mapping[str, Built]
    install: bool = False
