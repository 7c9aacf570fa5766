"""The target, and the folders where its system headers are."""

import os
import re
import sys
import sysconfig
from importlib.util import find_spec
from pathlib import Path

from clang.cindex import Config

from bindgen.model.platforms import host, platform_of
from bindgen.model.problems import installing

CROSS_FIX = installing("cross")
# The oldest glibc that cross-compiled libraries run on is 2.28.
GLIBC_MINOR = 28

_APPLE_SDK = "/Library/Developer/CommandLineTools/SDKs/MacOSX.sdk"
# A library that is installed here has the same headers everywhere, or lacks some and fails to parse.
_INSTALLED = ("/usr/local/include", "/opt/homebrew/include", "/usr/include")
# What `zig cc` defines for each C library's headers.
_DEFINES = {
    "linux": (f"-D__GLIBC_MINOR__={GLIBC_MINOR}",),
    "macos": (),
    "windows": ("-D__MSVCRT_VERSION__=0xE00", "-D_WIN32_WINNT=0x0a00", "-D__CRT__NO_INLINE"),
}
# MinGW's headers, read with MSVC's layouts, need a compiler that calls itself GCC.
_AS_GCC = ("-fgnuc-version=4.2.1", "-fno-ms-compatibility", "-fms-compatibility-version=0")


def triple(target: str | None) -> str:
    if target:
        return target
    native = sysconfig.get_config_var("MULTIARCH" if sys.platform == "linux" else "HOST_GNU_TYPE")
    return str(native or sysconfig.get_config_var("HOST_GNU_TYPE") or sysconfig.get_platform())


def builtin_folder() -> str:
    """Where clang's own `stddef.h` is. Empty for a system libclang, which knows that itself."""
    resources = getattr(Config, "resource_dir", None)
    return str(Path(resources, "include")) if resources else ""


def zig_folder() -> Path | None:
    """The `ziglang` wheel, which has a cross compiler and each platform's C library headers."""
    spec = find_spec("ziglang")
    return Path(spec.origin).parent if spec and spec.origin else None


def is_foreign(target: str | None) -> bool:
    """Whether it is another of the platforms that `zig_folder` has headers for."""
    return platform_of(target or "") not in (None, host())


def _multiarch(target: str | None) -> str:
    return re.sub(r"-(unknown|pc)-", "-", triple(target))


def _sdk() -> str:
    return os.environ.get("SDKROOT", _APPLE_SDK) if sys.platform == "darwin" else ""


def _cross_folders(target: str | None) -> list[Path]:
    """The C library's headers for a foreign target, unless this machine has its own for that."""
    platform, zig = platform_of(target or ""), zig_folder()
    if not (platform and zig and is_foreign(target)) or Path("/usr", _multiarch(target), "include").is_dir():
        return []
    family = platform.machine.removesuffix("_64")
    libc = (f"{family}-linux-gnu", "generic-glibc")
    if triple(target).endswith("musl"):
        libc = (f"{platform.machine}-linux-musl", "generic-musl")
    names = {
        "linux": (*libc, f"{family}-linux-any", "any-linux-any"),
        "macos": ("any-darwin-any",),
        "windows": ("any-windows-any",),
    }
    return [zig / "lib/libc/include" / name for name in names[platform.system]]


def system_folders(target: str | None) -> frozenset[Path]:
    """The folders that a compiler searches unasked, which many libraries share."""
    multiarch = _multiarch(target)
    folders = [
        f"{_sdk()}/usr/include",
        f"/usr/include/{multiarch}",
        f"/usr/{multiarch}/include",
        "/usr/local/include",
        "/opt/homebrew/include",
        builtin_folder(),
        *map(str, _cross_folders(target)),
    ]
    return frozenset(Path(folder).resolve() for folder in folders if folder)


def installed_headers() -> list[str]:
    """Flags with which a cross compiler finds this machine's libraries, after its own C library."""
    return [flag for folder in _INSTALLED if Path(folder).is_dir() for flag in ("-idirafter", folder)]


def cross_arguments(target: str) -> list[str]:
    """What any clang needs, beside its own headers, to read a foreign target's C library."""
    platform, folders = platform_of(target), _cross_folders(target)
    if not (platform and folders):
        return []
    flags = ["-nostdlibinc", *(flag for folder in folders for flag in ("-isystem", str(folder)))]
    defines = () if target.endswith("musl") else _DEFINES[platform.system]
    as_gcc = _AS_GCC if target.endswith(("msvc", "windows")) else ()
    return [*flags, *installed_headers(), *defines, *as_gcc]


def arguments(target: str | None) -> list[str]:
    """Clang's driver finds the C library's headers with no compiler installed, given this much."""
    flags = [f"--target={target}"] if target else []
    if builtin_folder():
        # Naming a system folder also stops libclang-ng from putting C++'s headers first.
        flags += ["-isystem", builtin_folder()]
    if target and (foreign := cross_arguments(target)):
        return flags + foreign
    if target and (cross := Path("/usr", _multiarch(target), "include")).is_dir():
        flags += ["-isystem", str(cross)]
    if _sdk():
        flags += ["-isysroot", _sdk()]
    return flags
