"""Real headers with no contract, as the arguments of `generate`."""

import pytest

from tests.support.toolchains import mxnet

_HEADERS = {
    "sqlite": ("sqlite3.h", "sqlite3"),
    "zstd": ("zstd.h", "zstd"),
    "zlib": ("zlib.h", "z"),
    "git": ("git2.h", "git2"),
    "vulkan": ("vulkan/vulkan_core.h", "vulkan"),
}
NAMES = [
    *("sqlite", "zstd", "zlib"),
    *(pytest.param(name, marks=pytest.mark.full) for name in ("git", "mxnet", "vulkan")),
]


def arguments(name):
    """The header, and the keyword arguments."""
    if name == "mxnet":
        options = {"library": mxnet() / "libmxnet.so", "include_dirs": [mxnet() / "include"]}
        return mxnet() / "include/mxnet/c_api.h", {"name": name, **options}
    header, library = _HEADERS[name]
    return header, {"name": name, "library": library}
