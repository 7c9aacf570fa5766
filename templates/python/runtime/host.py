"""The running platform, as packages name it: `linux-x86_64`, `macos-aarch64`, `windows-x86_64`."""

import os
import sys


def _platform() -> str:
    if sys.platform == "win32":
        # The machine may be emulating this Python.
        machine = "aarch64" if "(arm64)" in sys.version.lower() else "x86_64"
    else:
        machine = os.uname().machine.replace("arm64", "aarch64")
    system = {"darwin": "macos", "win32": "windows"}.get(sys.platform, sys.platform)
    return f"{system}-{machine}" + ("" if sys.maxsize > 2**32 else " (32-bit)")


PLATFORM = _platform()
