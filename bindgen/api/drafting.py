"""`init`."""

import io
import os
import shutil
import tempfile
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from bindgen import contract as contracts
from bindgen.api.results import Declaration, declarations
from bindgen.api.source import CONTRACT_FILE, Source, StrPath
from bindgen.build.output import reporting_file_errors
from bindgen.contract.document import MAX_BYTES, Document
from bindgen.contract.draft import Drafted, first_draft, further_draft
from bindgen.contract.rule import Misfit, Rule
from bindgen.contract.settings import library_of
from bindgen.lower import lower
from bindgen.model.problems import BindgenError, Location, Problem
from bindgen.parse import parse


@dataclass(frozen=True, slots=True)
class Draft:
    """What `init` did. `added` are the functions that it looked at, and `doubted` those that it kept raw.

    `stale` are the problems of rules that no longer fit the header; `declarations` do without those rules.
    """

    path: Path
    created: bool
    changed: bool
    added: tuple[str, ...] = field(repr=False)
    doubted: tuple[str, ...] = field(repr=False)
    declarations: tuple[Declaration, ...] = field(repr=False)
    stale: tuple[Problem, ...] = ()
    notes: tuple[str, ...] = ()


def init(
    *headers: StrPath,
    out: StrPath = CONTRACT_FILE,
    name: str | None = None,
    library: StrPath | None = None,
    include_dirs: Sequence[StrPath] = (),
    defines: Sequence[str] = (),
    pkg_config: Sequence[str] = (),
) -> Draft:
    """Drafts the contract `out` or, if it exists, appends rules for what its headers have gained."""
    if isinstance(pkg_config, str):
        raise TypeError("pkg_config takes a list, not one string")
    source, path = Source(headers, name, library, include_dirs, defines), Path(out)
    with reporting_file_errors(path):
        if path.suffix.lower() != ".toml":
            if path.is_file():
                raise BindgenError(
                    Problem(f"{path} is not a contract", "give --out a .toml file or a folder")
                )
            path /= CONTRACT_FILE
        if any(Path(each).suffix.lower() == ".toml" or Path(each).is_dir() for each in headers):
            raise BindgenError(
                Problem("init takes headers, not a contract or a folder", "name the contract with --out")
            )
        before = path.read_bytes() if path.exists() else b""
        if created := not before.strip():
            drafted = _first(source, pkg_config, path)
        else:
            drafted = _further(source, pkg_config, path)
        rows = declarations(lower(drafted.api))
        if drafted.text:
            _write(path, _extended(before, drafted.text, path))
    notes = drafted.notes + (source.library_notes() if created and not pkg_config else ())
    return Draft(
        path, created, bool(drafted.text), drafted.added, drafted.doubted, rows, drafted.stale, notes
    )


def _first(source: Source, pkg_config: Sequence[str], path: Path) -> Drafted:
    if not source.paths:
        raise BindgenError(
            Problem(
                f"no header was given, and there is no {path}",
                "name one, as in `bindgen init zlib.h --library z`",
            )
        )
    folder, given = path.resolve().parent, source.read().library
    binary = given.binary.library
    settings: dict[str, Any] = {
        "name": given.name,
        "headers": [
            _portable(each, folder) if Path(each).is_absolute() else each for each in given.sources.headers
        ],
        "include_dirs": [_portable(each, folder) for each in given.sources.include_dirs],
        "defines": list(source.defines),
        "pkg_config": list(pkg_config),
        "library": binary if source.library or not pkg_config else "",
    }
    if os.sep in binary:
        relative = _portable(binary, folder)
        settings["library"] = relative if "/" in relative else f"./{relative}"
    settings = {key: value for key, value in settings.items() if value}
    try:
        described = library_of(Document("", "", Rule((), settings)), folder)
    except Misfit as misfit:
        raise BindgenError(Problem(misfit.cause, misfit.fix)) from None
    return first_draft(settings, described, parse(described.sources))


def _portable(path: StrPath, folder: Path) -> str:
    """A path relative to the contract, unless the two share no more than the root."""
    whole = Path(path).parent.resolve() / Path(path).name
    near = whole.parts[:2] == folder.parts[:2]
    return Path(os.path.relpath(whole, folder) if near else whole).as_posix()


def _further(source: Source, pkg_config: Sequence[str], path: Path) -> Drafted:
    """The contract says where the library is. `-I` and `-D` add to it for one run, as in `generate`."""
    contract = Source([path], None, source.library, source.include_dirs, source.defines).read()
    stored = contracts.load(path).library

    def refuse(key: str, cause: str) -> BindgenError:
        fix = f"change `{key}` there and run `bindgen init` again, or draft another contract with --out"
        return BindgenError(
            Problem(cause, fix, contract.document.locate((key,) if key in contract.document.root else ()))
        )

    if source.name not in (None, stored.name):
        raise refuse("name", f"this contract is for `{stored.name}`, not `{source.name}`")
    if missing := set(pkg_config) - set(contract.document.root.each("pkg_config")):
        raise refuse("pkg_config", f"this contract does not use the package {min(missing)}")
    contract = replace(contract, library=contract.library.for_each_target()[0])
    header = parse(contract.library.sources)
    bound = [Path(each).resolve() for each in header.files]
    for each in map(Path, source.paths):
        if each.resolve() not in bound and (
            each.exists() or not any(file.parts[-len(each.parts) :] == each.parts for file in bound)
        ):
            raise refuse("headers", f"this contract does not read {each}")
    return further_draft(contract, header)


def _extended(before: bytes, text: str, path: Path) -> bytes:
    """The file's own bytes, and then the text with the file's line ends."""
    newline = next((each for each in ("\r\n", "\n", "\r") if each.encode() in before), "\n")
    gap = "" if not before.strip() else "\n" if before.endswith((b"\n", b"\r")) else "\n\n"
    after = before + (gap + text).replace("\n", newline).encode()
    if len(after) > MAX_BYTES:
        fix = "draft fewer headers, or leave out declarations with `deny`"
        raise BindgenError(
            Problem(f"the contract would be over {MAX_BYTES >> 20} MiB", fix, Location(str(path)))
        )
    try:
        tomllib.loads(io.TextIOWrapper(io.BytesIO(after), "utf-8-sig").read())
    except tomllib.TOMLDecodeError as error:
        fix = "write inline tables such as `functions = { ... }` as [sections], which can be added to"
        raise BindgenError(
            Problem(f"cannot add to the contract: {error}", fix, Location(str(path)))
        ) from None
    return after


def _write(path: Path, content: bytes) -> None:
    """Whole or not at all, through a link and with the mode that the file had."""
    target = path.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=".bindgen-") as scratch:
        written = Path(scratch, target.name)
        written.write_bytes(content)
        if target.exists():
            shutil.copymode(target, written)
        written.replace(target)
