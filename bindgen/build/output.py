"""Writing OUT: all or nothing, and never over or through what is not ours.

A manifest lists our files by group, with their hashes. A run replaces the groups that it made, so
generating one language leaves the others, and `generate` leaves what `package` put in `dist/`.
"""

import hashlib
import json
import os
import shutil
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import TypeAlias

from bindgen.model.problems import BindgenError, Location, Problem

MANIFEST = ".bindgen-manifest.json"
_MANIFEST_VERSION = 1
_CONFLICTS_SHOWN = 10

# A path stands for that file's bytes.
Content: TypeAlias = str | bytes | Path
Groups: TypeAlias = Mapping[str, Mapping[str, Content]]
_Hashes: TypeAlias = dict[str, dict[str, str]]


@dataclass(frozen=True)
class _Changes:
    write: dict[str, Content]
    remove: list[str]
    edited: list[str]


@contextmanager
def reporting_file_errors(folder: Path) -> Iterator[None]:
    """Turns the system's refusals, such as a full disk, into messages."""
    try:
        yield
    except OSError as error:
        cause = f"cannot use this path: {error.strerror or error}"
        fix = "check its permissions and the free space, or choose another place"
        raise BindgenError(Problem(cause, fix, Location(str(error.filename or folder)))) from None


def write_tree(folder: Path, files: Mapping[str, Content]) -> None:
    """Writes files into a scratch folder."""
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, Path):
            shutil.copyfile(content, path)
        else:
            path.write_bytes(_encoded(content))


def check_output(out: Path, groups: Groups) -> None:
    """Raises what `write_output` would, without writing."""
    with reporting_file_errors(out):
        _changes(out, groups)


def write_output(out: Path, groups: Groups) -> list[str]:
    """Brings OUT up to date. Returns the stale files that it kept, because someone has edited them."""
    with reporting_file_errors(out):
        changes = _changes(out, groups)
        if changes.write or changes.remove:
            out.mkdir(parents=True, exist_ok=True)
            # Whatever needs room on the disk happens before the first change.
            with tempfile.TemporaryDirectory(prefix=".bindgen-", dir=out) as scratch:
                write_tree(Path(scratch), changes.write)
                for name in changes.remove:
                    _remove(out, name)
                for name in changes.write:
                    (out / name).parent.mkdir(parents=True, exist_ok=True)
                    Path(scratch, name).replace(out / name)
    return changes.edited


def _changes(out: Path, groups: Groups) -> _Changes:
    before = read_manifest(out)
    now = {group: {name: _hash(each) for name, each in files.items()} for group, files in groups.items()}
    after = {group: files for group, files in (before | now).items() if files}
    ours, kept = _flat(before), _flat(after)
    stale = {name for name in ours.keys() - kept.keys() if _is_plain_file(out / name)}
    remove = sorted(name for name in stale if _is_unedited(out / name, ours[name]))

    write: dict[str, Content] = {}
    conflicts = []
    for group, files in groups.items():
        for name, content in files.items():
            path = out / name
            if _is_plain_file(path) and _hash(path) == now[group][name]:
                continue
            if os.path.lexists(path) and not (name in ours and _is_plain_file(path)):
                cause = "this is in the way of a generated file, and bindgen did not write it"
                conflicts.append(Problem(cause, "move it, or choose another --out", Location(str(path))))
            write[name] = content
    if conflicts:
        raise BindgenError(*conflicts[:_CONFLICTS_SHOWN])

    if after != before or not (out / MANIFEST).exists():
        manifest = {"version": _MANIFEST_VERSION, "groups": after}
        write[MANIFEST] = json.dumps(manifest, indent=1, sort_keys=True) + "\n"
    for folder in sorted({(out / name).parent for name in (*write, *remove)}):
        _check_folder(out, folder)
    return _Changes(write, remove, sorted(stale - set(remove)))


def with_lf(content: bytes) -> bytes:
    """Undoes git's `autocrlf`, which also takes a file with a zero byte for binary."""
    return content if b"\0" in content else content.replace(b"\r\n", b"\n")


def _is_unedited(path: Path, digest: str) -> bool:
    return _hash(path) == digest or _hash(with_lf(path.read_bytes())) == digest


def _check_folder(out: Path, folder: Path) -> None:
    existing = next(each for each in (folder, *folder.absolute().parents) if os.path.lexists(each))
    if not existing.is_dir():
        cause = "this is not a folder, and the output needs one here"
    elif not folder.resolve().is_relative_to(out.resolve()):
        cause = "a symbolic link leads from here to outside the output folder"
    elif not os.access(existing, os.W_OK | os.X_OK):
        cause = "this folder is not writable"
    else:
        return
    raise BindgenError(Problem(cause, "change that, or choose another --out", Location(str(existing))))


def read_manifest(out: Path) -> _Hashes:
    """The hashes of our files, by group."""
    path = out / MANIFEST
    if not os.path.lexists(path):
        return {}
    fix = "delete it with the generated files, or choose another --out"
    try:
        manifest = json.loads(path.read_bytes())
        if manifest["version"] != _MANIFEST_VERSION:
            cause = f"this manifest has version {manifest['version']}, and we read only {_MANIFEST_VERSION}"
            raise BindgenError(Problem(cause, f"upgrade bindgen, or {fix}", Location(str(path))))
        groups: _Hashes = manifest["groups"]
        names = _flat(groups)
    except (ValueError, LookupError, TypeError, AttributeError):
        raise BindgenError(Problem("this manifest is damaged", fix, Location(str(path)))) from None
    for name in names:
        if PurePosixPath(name).is_absolute() or ".." in PurePosixPath(name).parts:
            cause = f"this manifest lists {name}, which is outside the output folder"
            raise BindgenError(Problem(cause, fix, Location(str(path))))
    return groups


def _remove(out: Path, name: str) -> None:
    """Removes a file, and the folders that this leaves empty."""
    (out / name).unlink()
    with suppress(OSError):
        for parent in PurePosixPath(name).parents[:-1]:
            (out / parent).rmdir()


def _flat(groups: _Hashes) -> dict[str, str]:
    return {name: digest for files in groups.values() for name, digest in files.items()}


def _is_plain_file(path: Path) -> bool:
    return path.is_file() and not path.is_symlink()


def _encoded(content: str | bytes) -> bytes:
    return content.encode() if isinstance(content, str) else content


def _hash(content: Content) -> str:
    if isinstance(content, Path):
        with content.open("rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()
    return hashlib.sha256(_encoded(content)).hexdigest()
