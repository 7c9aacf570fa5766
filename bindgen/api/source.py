"""What the user's SOURCE arguments mean."""

import os
import re
from collections.abc import Sequence
from ctypes.util import find_library
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeAlias

from bindgen import contract as contracts
from bindgen.build import core
from bindgen.contract import Contract
from bindgen.model.problems import BindgenError, Location, Problem

StrPath: TypeAlias = str | os.PathLike[str]

CONTRACT_FILE = "bindgen.toml"
NDCORE = "ndcore"


@dataclass(frozen=True, slots=True)
class Source:
    """A contract, a folder that holds one, headers, or the word `ndcore`.

    No `paths` means the contract in this folder, or else ndcore.
    """

    paths: Sequence[StrPath]
    name: str | None = None
    library: StrPath | None = None
    include_dirs: Sequence[StrPath] = ()
    defines: Sequence[str] = ()
    bundle: Sequence[StrPath] = ()

    def __post_init__(self) -> None:
        for field in ("include_dirs", "defines", "bundle"):
            if isinstance(getattr(self, field), str):
                raise TypeError(f"{field} takes a list, not one string")

    def __str__(self) -> str:
        if self._is_ndcore():
            return f"{NDCORE} (bundled{'' if self.paths else f', as this folder has no {CONTRACT_FILE}'})"
        return str(self._contract_file() or ", ".join(os.fspath(path) for path in self.paths))

    def read(self) -> Contract:
        library = None if self.library is None else os.fspath(self.library)
        if library and os.sep in library:
            library = str(Path(library).absolute())
        include_dirs = _absolute(self.include_dirs)
        if file := self._contract_file():
            contract = _amended(contracts.load(file), library, include_dirs, tuple(self.defines))
        else:
            headers = [os.fspath(path) for path in self.paths]
            for header in headers:
                _check_header(header, include_dirs)
            contract = contracts.from_headers(
                headers, name=self.name, library=library, include_dirs=include_dirs, defines=self.defines
            )
        binary = contract.library.binary
        binary = replace(binary, bundle=binary.bundle + _absolute(self.bundle))
        return replace(contract, library=replace(contract.library, binary=binary))

    def library_notes(self) -> tuple[str, ...]:
        """Warns if the library's name is only guessed from a header's, and none here has it."""
        if self.library or self.bundle or self._contract_file():
            return ()
        guess = self.read().library.binary.library
        if find_library(guess):
            return ()
        fix = "If it has another name, give --library, or `library` in the contract"
        return (f"the library is taken to be `{guess}`, and none of that name is installed. {fix}",)

    def _is_ndcore(self) -> bool:
        """A contract of the user's own comes first, in a folder called ndcore too."""
        named = [os.fspath(path) for path in self.paths]
        return named in ([], [NDCORE]) and not Path(*named, CONTRACT_FILE).exists()

    def _contract_file(self) -> Path | None:
        if self._is_ndcore() and not self.paths and self.name is not None:
            fix = "name a contract, or headers, as in `bindgen generate zlib.h --name zlib --library z`"
            raise BindgenError(Problem(f"no source was given, and this folder has no {CONTRACT_FILE}", fix))
        paths = [Path(path) for path in ([core.FOLDER] if self._is_ndcore() else self.paths or ["."])]
        if not any(path.is_dir() or path.suffix.lower() == ".toml" for path in paths):
            return None
        if len(paths) > 1:
            fix = "give one contract, which lists its own headers, or only headers"
            raise BindgenError(Problem("a contract cannot be combined with other sources", fix))
        if self.name is not None:
            fix = "leave it out, or change `name` in the contract"
            raise BindgenError(Problem("--name is for headers, and a contract has a name of its own", fix))
        return paths[0] / CONTRACT_FILE if paths[0].is_dir() else paths[0]


def _check_header(header: str, include_dirs: Sequence[Path]) -> None:
    """Whatever is no contract is taken for a header, so these slips would be reported as faults in C."""
    if re.search(r"\.(onnx|graph|py(:[^/]*)?)$", header, re.IGNORECASE):
        cause, fix = "a model or a Python file is no header or contract", "give it to `bindgen compile`"
        raise BindgenError(Problem(cause, fix, Location(header)))
    if not Path(header).suffix and not any(Path(each, header).exists() for each in (Path(), *include_dirs)):
        fix = "check the path. A header's name needs its .h"
        raise BindgenError(Problem("there is no such file or folder", fix, Location(header)))


def _absolute(paths: Sequence[StrPath]) -> tuple[Path, ...]:
    return tuple(Path(path).absolute() for path in paths)


def _amended(
    contract: Contract, library: str | None, include_dirs: tuple[Path, ...], defines: tuple[str, ...]
) -> Contract:
    """The contract with what differs between machines. The caller's folders and defines win."""
    sources, binary = contract.library.sources, contract.library.binary
    sources = replace(
        sources, include_dirs=include_dirs + sources.include_dirs, defines=sources.defines + defines
    )
    if library:
        binary = replace(binary, library=library, c_sources=(), cmake=None)
    targets = tuple(replace(each, library=None) if library else each for each in contract.library.targets)
    return replace(
        contract, library=replace(contract.library, sources=sources, binary=binary, targets=targets)
    )
