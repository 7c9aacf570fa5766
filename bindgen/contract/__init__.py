"""`bindgen.toml`: reading it, and joining it with the C model to give the API model."""

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from bindgen.contract import document, schema
from bindgen.contract.binder import bind_rules
from bindgen.contract.document import Document
from bindgen.contract.likeness import check_types, unlike_functions
from bindgen.contract.rule import Misfit, Rule
from bindgen.contract.settings import library_of
from bindgen.model.api import Api
from bindgen.model.header import Header
from bindgen.model.library import Library
from bindgen.model.problems import BindgenError, Problem, naming_target

__all__ = ["Contract", "bind", "bind_targets", "from_headers", "load"]


@dataclass(frozen=True)
class Contract:
    library: Library
    document: Document
    overlay: Path | None = None


def load(path: str | os.PathLike[str]) -> Contract:
    read = document.read(Path(path))
    version = read.root.get("format", schema.FORMAT)
    if version != schema.FORMAT:
        cause = f"the contract has format {version!r}, and this bindgen reads format {schema.FORMAT}"
        raise read.error([read.root.misfit("format", cause, "upgrade bindgen")])
    if misfits := list(schema.check(read.root.values)):
        raise read.error(misfits)
    folder = Path(path).resolve().parent
    overlay = folder / "overlay"
    try:
        return Contract(library_of(read, folder), read, overlay if overlay.is_dir() else None)
    except Misfit as misfit:
        raise read.error([misfit]) from None


def from_headers(
    headers: Sequence[str | os.PathLike[str]],
    *,
    name: str | None = None,
    library: str | None = None,
    include_dirs: Sequence[str | os.PathLike[str]] = (),
    defines: Sequence[str] = (),
) -> Contract:
    """The contract that says nothing but where the library is."""
    if name is None:
        name = re.sub(r"[^a-z0-9]+", "_", Path(headers[0]).stem.lower()).strip("_")
        name = name if name[:1].isalpha() else f"lib{name}"
    values = {
        "name": name,
        "headers": [os.fspath(each) for each in headers],
        "library": library or name,
        "include_dirs": [os.fspath(each) for each in include_dirs],
        "defines": list(defines),
    }
    blank = Document("", "", Rule((), values))
    try:
        return Contract(library_of(blank, Path.cwd()), blank)
    except Misfit as misfit:
        fix = "check the -I option" if misfit.path == ("include_dirs",) else misfit.fix
        raise BindgenError(Problem(misfit.cause, fix)) from None


def bind(contract: Contract, header: Header) -> Api:
    """Applies the contract's rules. Raises `BindgenError` with those that do not fit the header."""
    return bind_rules(contract.document, contract.library, header, contract.overlay, {})


def bind_targets(contract: Contract, libraries: Sequence[Library], headers: Sequence[Header]) -> list[Api]:
    """Applies the rules to each target's header. A function whose safe form would differ stays raw on all."""
    if len(headers) == 1:
        return [bind(replace(contract, library=libraries[0]), headers[0])]

    def bound(raw: Mapping[str, str]) -> list[Api]:
        apis = []
        for library, header in zip(libraries, headers, strict=True):
            with naming_target(library.sources.target):
                apis.append(bind_rules(contract.document, library, header, contract.overlay, raw))
        return apis

    apis = bound({})
    if unlike := unlike_functions(apis):
        apis = bound(unlike)
    check_types(apis)
    return apis
