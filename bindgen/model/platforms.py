"""The platforms that one package can hold together, and what each calls its files."""

import platform
import re
import sys
from collections.abc import Iterable
from dataclasses import dataclass

_MACHINES = {
    "x86_64": "x86_64",
    "x86-64": "x86_64",
    "amd64": "x86_64",
    "aarch64": "aarch64",
    "arm64": "aarch64",
}
_TRIPLES = {"linux": "{}-linux-gnu", "macos": "{}-apple-macos", "windows": "{}-windows-gnu"}
_SYSTEMS = {
    "linux": r"linux(-gnu|-musl)?",
    "macos": r"(darwin|macosx?)[\d.]*",
    "windows": r"windows(-\w+)?|mingw32",
}
_FILES = {"linux": "lib{}.so", "macos": "lib{}.dylib", "windows": "{}.dll"}
_FILE = re.compile(
    r"(?:lib)?(?P<stem>.+?)(?:(?P<linux>\.so(\..*)?)|(?P<macos>(\.\d+)*\.dylib)|(?P<windows>\.dll))"
)


@dataclass(frozen=True, slots=True)
class Platform:
    """`system` is `linux`, `macos` or `windows`, and `machine` is `x86_64` or `aarch64`."""

    system: str
    machine: str

    @property
    def name(self) -> str:
        return f"{self.system}-{self.machine}"

    @property
    def identifier(self) -> str:
        return f"{self.system}_{self.machine}"

    @property
    def triple(self) -> str:
        return _TRIPLES[self.system].format(self.machine)

    def library_file(self, library: str) -> str:
        """The file of a library that is given by its name, or by its file's name on any system."""
        found = _FILE.fullmatch(library)
        if found and found[self.system]:
            return library
        return _FILES.get(self.system, _FILES["linux"]).format(found["stem"] if found else library)


PLATFORMS = tuple(Platform(system, machine) for system in _TRIPLES for machine in ("x86_64", "aarch64"))


def library_stem(file: str) -> str:
    """`z` for `libz.so.1`, `libz.1.dylib`, `z.dll` and `z` itself."""
    found = _FILE.fullmatch(file)
    return found["stem"] if found else file


def platform_named(name: str) -> Platform | None:
    """The platform of a name such as `linux-arm64`."""
    system, _, machine = name.partition("-")
    return Platform(system, _MACHINES[machine]) if system in _TRIPLES and machine in _MACHINES else None


def platform_of(triple: str) -> Platform | None:
    """The platform of a triple, where it is one of `PLATFORMS`."""
    machine, _, rest = triple.partition("-")
    for system, form in _SYSTEMS.items():
        if machine in _MACHINES and re.fullmatch(rf"(\w+-)?({form})", rest):
            return Platform(system, _MACHINES[machine])
    return None


def host() -> Platform:
    """This machine, which need not be one of `PLATFORMS`."""
    machine = platform.machine().lower()
    system = {"darwin": "macos", "win32": "windows"}.get(sys.platform, sys.platform)
    return Platform(system, _MACHINES.get(machine, machine))


def listed(platforms: Iterable[Platform | str]) -> str:
    """The names as a sentence has them: `a, b and c`."""
    *others, last = (each if isinstance(each, str) else each.name for each in platforms)
    return f"{', '.join(others)} and {last}" if others else last
