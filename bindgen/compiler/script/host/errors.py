"""Makes the exceptions that leave compiled code."""

import ast
import linecache
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache, lru_cache
from json import JSONDecodeError
from types import FrameType, FunctionType, TracebackType
from typing import Any

_POSITION = re.compile(r"(.*): line (\d+) column (\d+) \(char (\d+)\)", re.DOTALL)
_ERRNO = re.compile(r"\[Errno (\d+)\] ([^:]*)(?:: (['\"].*))?", re.DOTALL)
_CODEC = re.compile(r"'([^']*)' codec can't .* in position (\d+)(?:-(\d+))?: (.*)")


def make_error(
    files: Sequence[str], cls: type[BaseException], args: tuple[object, ...], file: str | None, line: int
) -> BaseException:
    """The user's `__init__` has run already, in compiled code, and the caller copies what it set."""
    message = args[0] if len(args) == 1 and isinstance(args[0], str) else ""
    if cls in (UnicodeDecodeError, UnicodeEncodeError) and (found := _CODEC.fullmatch(message)):
        error = _codec_error(cls, found)
    elif cls.__module__ == "builtins" and issubclass(cls, OSError) and (found := _ERRNO.fullmatch(message)):
        error = cls(int(found[1]), found[2], *([ast.literal_eval(found[3])] if found[3] else ()))
    else:
        builtin: Any = next(base for base in cls.__mro__ if base.__module__ == "builtins")
        error = builtin.__new__(cls, *args)
        error.args = args
        with suppress(TypeError):
            builtin.__init__(error, *args)
    if isinstance(error, JSONDecodeError) and (found := _POSITION.fullmatch(message)):
        error.msg, error.doc = found[1], ""
        error.lineno, error.colno, error.pos = map(int, found.groups()[1:])
    if isinstance(error, re.error):
        text, _, position = message.partition(" at position ")
        vars(error).update(msg=text, pos=int(position.split()[0]) if position[:1].isdigit() else None)
    if file is None:
        return error
    path = next((each for each in files if f"/{each}".endswith(f"/{file}")), file)
    return error.with_traceback(TracebackType(None, _frame(path, line), -1, line))


def _codec_error(cls: type[BaseException], found: re.Match[str]) -> BaseException:
    """Only the message is known, so `object` is a stand-in that gives the same one."""
    start, end = int(found[2]), int(found[3] or found[2]) + 1
    code = re.search(r"(?:byte 0x|'\\[xuU])([0-9a-f]+)", found[0])
    text = "?" * start + chr(int(code[1], 16) if code else 63) * (end - start)
    return cls(found[1], text.encode("latin-1") if cls is UnicodeDecodeError else text, start, end, found[4])


@lru_cache(maxsize=1024)
def _frame(path: str, line: int) -> FrameType:
    """A frame at that line. It is a generator's, which unlike a function's keeps no callers alive."""

    def standing_in() -> Iterator[None]:
        yield

    name = _function_at(path, line)
    code = standing_in.__code__.replace(co_filename=path, co_firstlineno=line, co_name=name, co_qualname=name)
    frame: FrameType = FunctionType(code, {})().gi_frame
    return frame


def _function_at(path: str, line: int) -> str:
    around = [(start, name) for start, end, name in _functions(path) if start <= line <= end]
    return max(around)[1] if around else "<compiled>"


@cache
def _functions(path: str) -> list[tuple[int, int, str]]:
    try:
        nodes = ast.walk(ast.parse("".join(linecache.getlines(path))))
    except SyntaxError:  # It has been edited since.
        return []
    return [(n.lineno, n.end_lineno or n.lineno, n.name) for n in nodes if isinstance(n, ast.FunctionDef)]
