"""Where a zoo's files come from. The core decides which to fetch, checks them and keeps them.

This module is imported when first needed, since the libraries that it uses are slow to import.
"""

import hashlib
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from http.client import HTTPException
from pathlib import Path
from string import punctuation
from typing import IO, Any, NamedTuple
from urllib import request
from urllib.error import HTTPError, URLError
from urllib.parse import quote, urlsplit

from ._enums import Status
from ._errors import IoError

# zipfile raises a RuntimeError for a password or a method that it lacks.
_FAILURES = (OSError, ValueError, EOFError, RuntimeError, HTTPException, zipfile.BadZipFile, zlib.error)


class Source(NamedTuple):
    """`base` is what a file's path follows in a message."""

    base: str
    open: Callable[[str], AbstractContextManager[IO[bytes]]]

    def fetch(self, path: str, destination: str, most: int) -> int:
        try:
            with self.open(path) as source, Path(destination).open("wb") as copy:
                while most and (piece := source.read(min(most, 1 << 20))):
                    most -= copy.write(piece)
                if most and (missing := getattr(source, "length", None)):
                    copied = copy.tell()
                    raise OSError(f"the connection ended after {copied} of {copied + missing} bytes")
        except _FAILURES as error:
            raise _failure(f"cannot fetch {self.base}{path}", error) from error
        return 0


def source_at(location: str, timeout: float) -> Source:
    if not timeout > 0:
        raise ValueError(f"timeout must be positive, not {timeout}")
    if re.match("https?://", location, re.IGNORECASE):
        return _server(location, timeout)
    file, mark, inside = location.rpartition("!/")
    if mark and Path(file).is_file():
        return _archive(Path(file).absolute(), f"{inside.strip('/')}/".lstrip("/"))
    whole = Path(location).absolute()
    return _archive(whole, "") if whole.is_file() else Source(f"{whole}/", lambda p: (whole / p).open("rb"))


def sha256(file: str, result: Any) -> int:
    try:
        with Path(file).open("rb") as opened:
            memoryview(result).cast("B")[:] = hashlib.file_digest(opened, "sha256").digest()
    except OSError as error:
        raise _failure(f"cannot compute the checksum of {file}", error) from error
    return 0


def _archive(file: Path, prefix: str) -> Source:
    @contextmanager
    def opened(path: str) -> Iterator[IO[bytes]]:
        with zipfile.ZipFile(file) as archive, zipfile.Path(archive, prefix + path).open("rb") as member:
            yield member

    return Source(f"{file}!/{prefix}", opened)


class _Redirects(request.HTTPRedirectHandler):
    """Follows none that leaves HTTPS, or the web."""

    def redirect_request(self, *arguments: Any, **named: Any) -> request.Request | None:
        asked, response, *_, address = arguments
        if urlsplit(address).scheme not in ("https", asked.type):
            response.close()
            raise OSError(f"refused a redirect to {address}")
        return super().redirect_request(*arguments, **named)


def _server(location: str, timeout: float) -> Source:
    base, mark, query = location.partition("?")
    base = base.removesuffix("/") + "/"
    opener = request.build_opener(_Redirects)
    return Source(base, lambda p: opener.open(quote(base + p + mark + query, punctuation), timeout=timeout))


def _failure(what: str, error: Exception) -> IoError:
    why: object
    match error:
        case HTTPError():
            error.close()
            looping = error.reason.startswith(_Redirects.inf_msg)
            why = "too many redirects" if looping else f"HTTP status {error.code}"
        case URLError():
            why = error.reason
        case FileNotFoundError():
            why = "there is no such file"
        case _:
            why = str(error) or type(error).__name__
    return IoError("", Status.ERROR_IO, f"{what}: {why}")
