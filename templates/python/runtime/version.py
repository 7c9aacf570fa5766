"""Asking a library for its version, which may not be below that of the header."""

import re
import sys
from typing import Any

from .cdata import backend, ffi


def complaint(
    file: str, library: Any, symbol: str, kind: str, size: int, least: tuple[int, ...]
) -> str | None:
    """What is wrong with the library that was loaded as `file`."""
    try:
        address = library.load_function(ffi.typeof("void *"), symbol)
    except AttributeError:
        found = f"{file} has no {symbol}"
    else:
        version = _read(address, kind, f"uint{8 * size}_t", len(least))
        if (*version, *[0] * len(least)) >= least:
            return None
        found = f"{_place(address) or file} is version {'.'.join(map(str, version))}"
    return f"{found}, but this package was generated from the header of version {'.'.join(map(str, least))}"


def _read(address: Any, kind: str, integer: str, count: int) -> list[int]:
    if kind == "variable":
        variable: Any = ffi.cast(f"{integer} *", address)
        return [variable[0]]
    parameters = ", ".join(["void *"] * count) if kind == "outputs" else "void"
    result = {"result": integer, "text": "char *", "outputs": "void"}[kind]
    function: Any = ffi.cast(f"{result} (*)({parameters})", address)
    if kind == "result":
        return [function()]
    if kind == "outputs":
        numbers = ffi.new(f"{integer}[{count}]")
        function(*(numbers + index for index in range(count)))
        return list(numbers)
    text = function()
    found = re.search(rb"\d{1,18}(\.\d{1,18})*", backend.string(text) if text else b"")
    return [int(each) for each in found[0].split(b".")] if found else [0]


def _place(address: Any) -> str | None:
    """The file that holds an address."""
    if sys.platform == "win32":
        return None
    dladdr = backend.load_library(None).load_function(ffi.typeof("int (*)(void *, char **)"), "dladdr")
    info = ffi.new("char *[4]")
    return backend.string(info[0]).decode(errors="replace") if dladdr(address, info) and info[0] else None
