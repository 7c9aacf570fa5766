"""The target, and the folders where its system headers are."""

import os
import re
import sys
import sysconfig
from pathlib import Path

from clang.cindex import Config

_APPLE_SDK = "/Library/Developer/CommandLineTools/SDKs/MacOSX.sdk"


def triple(target: str | None) -> str:
    if target:
        return target
    native = sysconfig.get_config_var("MULTIARCH" if sys.platform == "linux" else "HOST_GNU_TYPE")
    return str(native or sysconfig.get_config_var("HOST_GNU_TYPE") or sysconfig.get_platform())


def builtin_folder() -> str:
    """Where clang's own `stddef.h` is. Empty for a system libclang, which knows that itself."""
    resources = getattr(Config, "resource_dir", None)
    return str(Path(resources, "include")) if resources else ""


def _multiarch(target: str | None) -> str:
    return re.sub(r"-(unknown|pc)-", "-", triple(target))


def _sdk() -> str:
    return os.environ.get("SDKROOT", _APPLE_SDK) if sys.platform == "darwin" else ""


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
    ]
    return frozenset(Path(folder).resolve() for folder in folders if folder)


def arguments(target: str | None) -> list[str]:
    """Clang's driver finds the C library's headers with no compiler installed, given this much."""
    flags = [f"--target={target}"] if target else []
    if builtin_folder():
        # Naming a system folder also stops libclang-ng from putting C++'s headers first.
        flags += ["-isystem", builtin_folder()]
    if target and (cross := Path("/usr", _multiarch(target), "include")).is_dir():
        flags += ["-isystem", str(cross)]
    if _sdk():
        flags += ["-isysroot", _sdk()]
    return flags
