"""Safe, idiomatic and fast packages for a C library, from its header and a small contract."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from bindgen.api import (
        BindgenError,
        compile,
        diff,
        doctor,
        generate,
        init,
        inspect,
        load,
        op,
        package,
        script,
        trace,
        verify,
    )

__all__ = [
    "BindgenError",
    "compile",
    "diff",
    "doctor",
    "generate",
    "init",
    "inspect",
    "load",
    "op",
    "package",
    "script",
    "trace",
    "verify",
]
__version__ = "0.1.0"


def __getattr__(name: str) -> object:
    # Loading on first use keeps `--help`, and importing one stage, quick.
    if name in __all__:
        return getattr(import_module("bindgen.api"), name)
    raise AttributeError(f"module 'bindgen' has no attribute '{name}'")
