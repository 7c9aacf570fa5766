"""`open`, for reading. A file is read whole as it is opened, so none is ever left open."""

import io
import os
from collections.abc import Iterator
from typing import Any

from bindgen.compiler.script.library.declare import (
    UNKNOWN,
    Call,
    Given,
    Unsupported,
    folds,
    implements,
    native,
    stands_for,
)
from bindgen.compiler.script.library.lacking import lacks

# As files.h numbers them.
NO_FILE, REGULAR_FILE, FOLDER = range(3)
WRITING = "compiled code writes no files", "return the text or bytes, and write them in the caller"
_PARAMETERS = ("file", "mode", "buffering", "encoding", "errors", "newline")


@native("files.h", "py_file_read")
def _read(path: bytes, shown: str) -> bytes:
    raise NotImplementedError


@native("files.h", "py_file_kind")
def _kind(path: bytes, shown: str | None) -> int:
    raise NotImplementedError


@native("files.h", "py_file_place")
def _place(path: bytes) -> bytes | None:
    raise NotImplementedError


@implements(os.fspath)
def name_of(path: Any) -> str:
    return path if isinstance(path, str) else path.__fspath__()


def content(path: Any) -> bytes:
    name = name_of(path)
    return _read(name.encode("utf-8", "surrogateescape"), name)


def kind(path: Any, strict: bool = False) -> int:
    name = name_of(path)
    return _kind(name.encode("utf-8", "surrogateescape"), name if strict else None)


def place(name: str) -> str:
    """With its links followed, if it is there."""
    found = _place(name.encode("utf-8", "surrogateescape"))
    return name if found is None else found.decode("utf-8", "surrogateescape")


class _Reader:
    def __init__(self, name: str) -> None:
        self.name, self.closed, self._at = name, False, 0

    def _content(self) -> Any:
        raise NotImplementedError

    def _line_end(self) -> int:
        """Where the next line stops, or zero if that is at the end."""
        raise NotImplementedError

    def _check(self) -> None:
        if self.closed:
            raise ValueError("I/O operation on closed file.")

    def read(self, size: int | None = -1, /) -> Any:
        whole, start = self._content(), self._at
        self._at = len(whole) if size is None or not 0 <= size < len(whole) - start else start + size
        return whole[start : self._at]

    def readline(self, size: int = -1, /) -> Any:
        whole = self._content()
        length = (self._line_end() or len(whole)) - self._at
        return self.read(size if 0 <= size < length else length)

    def seek(self, offset: int, /) -> int:
        if not 0 <= offset <= len(self._content()):
            raise ValueError(f"compiled code cannot seek to {offset}, which is outside the file")
        self._at = offset
        return offset

    def tell(self) -> int:
        self._check()
        return self._at

    def readlines(self) -> Any:
        return list(self)

    def __iter__(self) -> Iterator[Any]:
        while line := self.readline():
            yield line

    def __next__(self) -> Any:
        line = self.readline()
        if not line:
            raise StopIteration
        return line

    def close(self) -> None:
        self.closed = True

    def __enter__(self) -> Any:
        self._check()
        return self

    def __exit__(self, kind: Any, error: Any, traceback: Any) -> None:
        self.close()


class BufferedReader(_Reader):
    def __init__(self, file: Any) -> None:
        super().__init__(name_of(file))
        self._data = content(file)

    def _content(self) -> bytes:
        self._check()
        return self._data

    def _line_end(self) -> int:
        return self._data.find(b"\n", self._at) + 1


class TextIOWrapper(_Reader):
    def __init__(
        self, file: Any, encoding: str | None = None, errors: str | None = None, newline: str | None = None
    ) -> None:
        super().__init__(name_of(file))
        self._data, self._text, self._newline = content(file), "", newline
        self.encoding = "utf-8" if encoding is None else encoding
        self.errors = "strict" if errors is None else errors
        if newline is not None and newline not in ("", "\n", "\r", "\r\n"):
            raise ValueError(f"illegal newline value: {newline}")
        "?".encode(self.encoding)  # An unknown one is an error already.

    def _content(self) -> str:
        self._check()
        if self._data:
            text = self._data.decode(self.encoding, self.errors)
            if self._newline is None and "\r" in text:
                text = text.replace("\r\n", "\n").replace("\r", "\n")
            self._data, self._text = b"", text
        return self._text

    def _line_end(self) -> int:
        text, ending = self._text, "\n" if self._newline is None else self._newline
        if ending:
            found = text.find(ending, self._at)
            return 0 if found < 0 else found + len(ending)
        for at in range(self._at, len(text)):
            if text[at] in "\r\n":
                return at + (2 if text.startswith("\r\n", at) else 1)
        return 0


@stands_for(io.StringIO)
class StringIO(_Reader):
    def __init__(self, initial_value: str = "") -> None:
        super().__init__("")
        # What is written at the end is joined to the text only when that is read.
        self._pieces, self._size = [initial_value], len(initial_value)

    def _content(self) -> str:
        self._check()
        if len(self._pieces) > 1:
            self._pieces = ["".join(self._pieces)]
        return self._pieces[0]

    def _line_end(self) -> int:
        return self._content().find("\n", self._at) + 1

    def getvalue(self) -> str:
        return self._content()

    def write(self, text: str, /) -> int:
        self._check()
        if self._at == self._size:
            self._pieces.append(text)
        else:
            whole = self._content()
            self._pieces = [whole[: self._at], text, whole[self._at + len(text) :]]
        self._at += len(text)
        self._size = max(self._size, self._at)
        return len(text)


lacks(StringIO, io.StringIO)
lacks(BufferedReader, io.BufferedReader)
lacks(TextIOWrapper, io.TextIOWrapper)


@folds(open)
def opening(*arguments: object, **keywords: object) -> Call:
    values = dict(zip(_PARAMETERS, arguments, strict=False)) | keywords
    given = {name: Given(name if name in keywords else _PARAMETERS.index(name)) for name in values}
    mode = values.get("mode", "r")
    if mode is UNKNOWN:
        raise Unsupported("a file's mode is not a constant", 'write "r" or "rb"')
    if set(str(mode)) & set("wax+"):
        raise Unsupported(*WRITING)
    if mode not in ("r", "rt", "tr", "rb", "br"):
        raise Unsupported(f"{mode!r} is not a mode", 'write "r" or "rb"')
    if len(arguments) > len(_PARAMETERS) or values.keys() - _PARAMETERS:
        raise Unsupported(f"open takes only {', '.join(_PARAMETERS)} in compiled code", "leave out the rest")
    wanted = {name: each for name, each in given.items() if name not in ("mode", "buffering")}
    return Call(BufferedReader if "b" in str(mode) else TextIOWrapper, **wanted)


@implements((OSError, ".errno"))
def _number(error: Any) -> int | None:
    text = str(error)
    return int(text[7 : text.find("]")]) if text.startswith("[Errno ") else None
