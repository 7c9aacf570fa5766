"""What a shared library's file says of itself, for any platform's: 64-bit ELF, Mach-O and PE."""

import mmap
import re
import struct
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bindgen.model.platforms import Platform
from bindgen.model.problems import BindgenError, Location, Problem

_FIX = "name a shared library, such as libfoo.so.1"
_ELF_MACHINES = {62: "x86_64", 183: "aarch64"}
_MACH_MACHINES = {0x1000007: "x86_64", 0x100000C: "aarch64"}
_PE_MACHINES = {0x8664: "x86_64", 0xAA64: "aarch64"}


@dataclass(frozen=True, slots=True)
class SharedLibrary:
    """`platform` is None for a machine that is none of the six. `needs` are the libraries that ELF lists.

    `least_system` is the oldest glibc or macOS that it runs on, where the file tells.
    """

    platform: Platform | None
    exports: frozenset[str] = frozenset()
    needs: tuple[str, ...] = ()
    least_system: tuple[int, int] | None = None


def read_library(file: Path) -> list[SharedLibrary]:
    """The library, or each one in a universal file of macOS."""
    try:
        with file.open("rb") as stream, mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ) as data:
            return list(_libraries(_Bytes(data)))
    except OSError as error:
        cause, fix = f"cannot read the library to bundle: {error.strerror}", "check the path"
    except (ValueError, IndexError, OverflowError, struct.error):
        cause, fix = "the file to bundle is not a shared library", _FIX
    raise BindgenError(Problem(cause, fix, Location(str(file))))


@dataclass(frozen=True, slots=True)
class _Bytes:
    data: mmap.mmap
    start: int = 0

    def at(self, offset: int, layout: str) -> tuple[Any, ...]:
        return struct.unpack_from(layout, self.data, self.start + offset)

    def rows(self, offset: int, count: int, layout: str) -> Iterator[tuple[Any, ...]]:
        return (self.at(offset + index * struct.calcsize(layout), layout) for index in range(count))

    def text(self, offset: int) -> str:
        first = self.start + offset
        return self.data[first : self.data.find(b"\0", first)].decode(errors="replace")


def _libraries(file: _Bytes) -> Iterator[SharedLibrary]:
    magic = file.data[:4]
    if magic == b"\x7fELF":
        yield _elf(file)
    elif magic == b"\xcf\xfa\xed\xfe":
        yield _mach_o(file)
    elif magic == b"\xca\xfe\xba\xbe":
        for _, _, offset, _, _ in file.rows(8, file.at(4, ">I")[0], ">5I"):
            yield _mach_o(_Bytes(file.data, offset))
    elif magic[:2] == b"MZ":
        yield _pe(file)
    else:
        raise ValueError(magic)


def _elf(file: _Bytes) -> SharedLibrary:
    width, order, machine = file.at(4, "<BB12xH")
    if (width, order) != (2, 1) or machine not in _ELF_MACHINES:
        return SharedLibrary(None)
    table, count = file.at(40, "<Q12xH")
    sections = list(file.rows(table, count, "<4xI16xQQI20x"))
    exports: set[str] = set()
    needs: list[str] = []
    versions: list[tuple[int, int]] = []
    for kind, offset, size, link in sections:
        if kind == 11:  # SHT_DYNSYM
            _, names, length, _ = sections[link]
            symbols = file.rows(offset, size // 24, "<IBxH16x")
            exports = {file.text(names + name) for name, info, home in symbols if home and info >> 4}
            found = re.findall(rb"\0GLIBC_(\d+)\.(\d+)", file.data[names : names + length])
            versions = [(int(major), int(minor)) for major, minor in found]
        elif kind == 6:  # SHT_DYNAMIC
            entries = file.rows(offset, size // 16, "<qQ")
            needs = [file.text(sections[link][1] + value) for tag, value in entries if tag == 1]
    platform = Platform("linux", _ELF_MACHINES[machine])
    return SharedLibrary(platform, frozenset(exports), tuple(needs), max(versions, default=None))


def _mach_o(file: _Bytes) -> SharedLibrary:
    machine, commands = file.at(4, "<I8xI")
    if machine not in _MACH_MACHINES:
        return SharedLibrary(None)
    exports: set[str] = set()
    offset, least = 32, None
    for _ in range(commands):
        kind, size = file.at(offset, "<II")
        if size < 8:
            raise ValueError(size)
        if kind == 2:  # LC_SYMTAB
            table, count, names = file.at(offset + 8, "<III")
            defined = (name for name, flags in file.rows(table, count, "<IB11x") if flags & 1 and flags & 0xE)
            exports = {file.text(names + name).removeprefix("_") for name in defined}
        elif kind in (0x24, 0x32):  # LC_VERSION_MIN_MACOSX, LC_BUILD_VERSION
            minor, major = file.at(offset + (8 if kind == 0x24 else 12), "<xBH")
            least = major, minor
        offset += size
    return SharedLibrary(Platform("macos", _MACH_MACHINES[machine]), frozenset(exports), (), least)


def _pe(file: _Bytes) -> SharedLibrary:
    [header] = file.at(60, "<I")
    signature, machine, count, optional = file.at(header, "<4sHH12xH")
    if signature != b"PE\0\0":
        raise ValueError(signature)
    if machine not in _PE_MACHINES:
        return SharedLibrary(None)
    sections = list(file.rows(header + 24 + optional, count, "<12xIII16x"))

    def place(address: int) -> int:
        found: list[int] = [
            raw + address - start for start, size, raw in sections if 0 <= address - start < size
        ]
        return found[0]

    [directory] = file.at(header + 136, "<I")
    named, names = file.at(place(directory) + 24, "<I4xI") if directory else (0, 0)
    exports = (file.text(place(name)) for [name] in file.rows(place(names) if named else 0, named, "<I"))
    return SharedLibrary(Platform("windows", _PE_MACHINES[machine]), frozenset(exports))
