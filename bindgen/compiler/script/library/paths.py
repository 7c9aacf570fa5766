"""`pathlib.Path` and `os.path`, with POSIX's rules."""

import pathlib
import posixpath
from typing import Any

from bindgen.compiler.script.library import files
from bindgen.compiler.script.library.declare import Unsupported, folds, implements, snapshot, stands_for
from bindgen.compiler.script.library.lacking import lacks


@implements(posixpath.join)
def join(first: Any, /, *more: Any) -> str:
    path = files.name_of(first)
    for each in more:
        part = files.name_of(each)
        if part.startswith("/") or not path:
            path = part
        else:
            path += part if path.endswith("/") else "/" + part
    return path


@implements(posixpath.split)
def split(p: Any) -> tuple[str, str]:
    folder, slash, name = files.name_of(p).rpartition("/")
    return folder.rstrip("/") or folder + slash, name


@implements(posixpath.dirname)
def dirname(p: Any) -> str:
    return split(p)[0]


@implements(posixpath.basename)
def basename(p: Any) -> str:
    return split(p)[1]


@implements(posixpath.splitext)
def splitext(p: Any) -> tuple[str, str]:
    path, name = files.name_of(p), basename(p).lstrip(".")
    end = len(path) - len(name) + name.rfind(".") if "." in name else len(path)
    return path[:end], path[end:]


def _root(path: str) -> str:
    slashes = len(path) - len(path.lstrip("/"))
    return "/" * (1 if slashes > 2 else slashes)


def _names(path: str) -> list[str]:
    return [name for name in path.split("/") if name and name != "."]


def _absolute(path: Any) -> str:
    return join(files.place("."), path)


@implements(posixpath.abspath)
def abspath(path: Any) -> str:
    whole = _absolute(path)
    found = _root(whole)
    for name in _names(whole):
        found = dirname(found) if name == ".." else join(found, name)
    return found


@implements(posixpath.realpath)
def realpath(filename: Any) -> str:
    found = "/"
    for name in _names(_absolute(filename)):
        found = dirname(found) if name == ".." else files.place(join(found, name))
    return found


@implements(posixpath.exists)
def exists(path: Any) -> bool:
    return files.kind(path) != files.NO_FILE


@implements(posixpath.isfile)
def isfile(path: Any) -> bool:
    return files.kind(path) == files.REGULAR_FILE


@implements(posixpath.isdir)
def isdir(s: Any) -> bool:
    return files.kind(s) == files.FOLDER


@stands_for(pathlib.Path, pathlib.PosixPath)
class PosixPath:
    def __init__(self, *parts: Any) -> None:
        text = join("", *parts)
        self._text = _root(text) + "/".join(_names(text)) or "."

    def __str__(self) -> str:
        return self._text

    def __fspath__(self) -> str:
        return self._text

    def __repr__(self) -> str:
        return f"PosixPath({self._text!r})"

    def __eq__(self, other: Any) -> bool:
        return isinstance(other, PosixPath) and self._text == other._text

    def __hash__(self) -> int:
        return sum(self._text.encode("utf-8", "surrogatepass"))

    def __truediv__(self, other: Any) -> "PosixPath":
        return PosixPath(self, other)

    def __rtruediv__(self, other: Any) -> "PosixPath":
        return PosixPath(other, self)

    def joinpath(self, *others: Any) -> "PosixPath":
        return PosixPath(self, *others)

    def as_posix(self) -> str:
        return self._text

    @property
    def parent(self) -> "PosixPath":
        return PosixPath(dirname(self._text))

    @property
    def name(self) -> str:
        return "" if self._text == "." else basename(self._text)

    @property
    def suffix(self) -> str:
        before, dot, after = self.name.rpartition(".")
        return dot + after if before and after else ""

    @property
    def stem(self) -> str:
        return self.name.removesuffix(self.suffix)

    def with_name(self, name: str) -> "PosixPath":
        if not self.name:
            raise ValueError(f"{self!r} has an empty name")
        if name in ("", ".") or "/" in name:
            raise ValueError(f"Invalid name {name!r}")
        return self.parent / name

    def with_suffix(self, suffix: str) -> "PosixPath":
        if "/" in suffix or suffix == "." or (suffix and not suffix.startswith(".")):
            raise ValueError(f"Invalid suffix {suffix!r}")
        return self.with_name(self.stem + suffix)

    def absolute(self) -> "PosixPath":
        return PosixPath(_absolute(self))

    def resolve(self) -> "PosixPath":
        return PosixPath(realpath(self))

    def exists(self) -> bool:
        return files.kind(self, strict=True) != files.NO_FILE

    def is_file(self) -> bool:
        return files.kind(self, strict=True) == files.REGULAR_FILE

    def is_dir(self) -> bool:
        return files.kind(self, strict=True) == files.FOLDER

    def read_bytes(self) -> bytes:
        return files.content(self)

    def read_text(self, encoding: str | None = None, errors: str | None = None) -> Any:
        return files.TextIOWrapper(self, encoding, errors).read()


lacks(PosixPath, pathlib.Path)
folds((PosixPath, "open"))(files.opening)


@folds(*((PosixPath, name) for name in ("write_text", "write_bytes", "mkdir", "touch", "unlink")))
def _refuse_writing(*_: object, **__: object) -> None:
    raise Unsupported(*files.WRITING)


@snapshot(pathlib.PosixPath)
def _saved(live: pathlib.Path) -> PosixPath:
    return PosixPath(str(live))
