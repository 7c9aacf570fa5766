"""The cross compiler, which is `zig cc` from the `ziglang` wheel."""

import shlex
import shutil
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from bindgen.build.cache import cache_folder, cache_key
from bindgen.build.tools import Tool, run
from bindgen.model.header import Target
from bindgen.model.platforms import Platform
from bindgen.parse.platform import CROSS_FIX, GLIBC_MINOR, cross_arguments, installed_headers, zig_folder

_OLDEST = {"linux": f"linux-gnu.2.{GLIBC_MINOR}", "macos": "macos.11.0", "windows": "windows-gnu"}


def _zig() -> Path | None:
    found = (folder := zig_folder()) and shutil.which("zig", path=folder)
    return Path(found) if found else None


ZIG = Tool("the `cross` extra", "generate and build for other platforms", CROSS_FIX, _zig, optional=True)


@dataclass(frozen=True, slots=True)
class Cross:
    """Builds for one target."""

    platform: Platform
    triple: str
    is_msvc: bool

    @staticmethod
    def of(target: Target) -> "Cross":
        assert target.platform
        return Cross(target.platform, target.triple, target.is_msvc)

    def compiler(self, language: str = "cc") -> list[str]:
        """For `cc` or `c++`. It always optimises and strips, or zig would build a second C runtime."""
        system = "linux-musl" if self.triple.endswith("musl") else _OLDEST[self.platform.system]
        command = [str(ZIG.require()), language, "-target", f"{self.platform.machine}-{system}"]
        as_msvc = self.is_msvc and self.platform.machine == "x86_64"
        return [
            *command,
            *["-mlong-double-64"] * as_msvc,
            "-O2",
            "-s",
            "-fno-sanitize=undefined",
            *installed_headers(),
        ]

    def front_end(self) -> list[str]:
        """A command that compiles by the target's rules exactly, which for MSVC's can link nothing."""
        if not self.is_msvc:
            return self.compiler()
        builtin = ZIG.require().parent / "lib/include"
        flags = [f"--target={self.triple}", "-isystem", str(builtin), *cross_arguments(self.triple)]
        return [str(ZIG.require()), "clang", *flags, "-O1"]

    def shared(self, name: str) -> list[str]:
        """The flags for a library that looks for its dependencies beside itself first."""
        own = {
            "linux": [f"-Wl,-soname,{name}", "-Wl,-rpath,$ORIGIN"],
            "macos": [f"-Wl,-install_name,@rpath/{name}", "-Wl,-rpath,@loader_path"],
            "windows": [],
        }
        return ["-shared", *own[self.platform.system]]

    def import_library(self, dll: str, symbols: Collection[str], data: Collection[str], folder: Path) -> Path:
        """What Windows links with in place of a DLL, which need not be here. `data` are its variables."""
        listing, library = folder / f"{dll}.def", folder / f"{dll}.lib"
        exports = "".join(f'"{each}"{" DATA" * (each in data)}\n' for each in sorted(symbols))
        listing.write_text(f'LIBRARY "{dll}"\nEXPORTS\n{exports}', "utf-8")
        machine = "arm64" if self.platform.machine == "aarch64" else "i386:x86-64"
        command: list[str | Path] = [ZIG.require(), "dlltool", "-m", machine, "-d", listing, "-l", library]
        run(command, doing=f"listing the symbols of {dll}", fix=CROSS_FIX)
        return library

    def cmake_options(self) -> dict[str, str]:
        """CMake wants each tool as one program, so these are scripts in the cache."""
        zig = str(ZIG.require())
        tools = {
            "C_COMPILER": self.compiler(),
            "CXX_COMPILER": self.compiler("c++"),
            "AR": [zig, "ar"],
            "RANLIB": [zig, "ranlib"],
            "RC_COMPILER": [zig, "rc"],
        }
        system = {"linux": "Linux", "macos": "Darwin", "windows": "Windows"}[self.platform.system]
        machine = self.platform.machine
        if self.platform.system != "linux":
            machine = {"Darwinaarch64": "arm64", "Windowsaarch64": "ARM64", "Windowsx86_64": "AMD64"}.get(
                system + machine, machine
            )
        options = {"CMAKE_SYSTEM_NAME": system, "CMAKE_SYSTEM_PROCESSOR": machine}
        # zig takes no option that makes the linker list what it has read, and libraries are never installed.
        options |= {"CMAKE_LINK_DEPENDS_USE_LINKER": "OFF", "CMAKE_INSTALL_NAME_TOOL": "false"}
        if self.platform.system == "macos":
            options["CMAKE_INSTALL_RPATH"] = "@loader_path"
        for name, command in tools.items():
            script = cache_folder("cross") / f"{name.lower()}-{cache_key(command)}"
            if not script.exists():
                script.write_text(f'#!/bin/sh\nexec {shlex.join(command)} "$@"\n', "utf-8")
            script.chmod(0o755)
            options[f"CMAKE_{name}"] = str(script)
        return options
