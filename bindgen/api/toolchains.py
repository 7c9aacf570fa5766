"""`doctor`."""

import sysconfig
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from bindgen.build import core
from bindgen.build.languages import select
from bindgen.build.tools import C_COMPILER, CMAKE, Tool, installed
from bindgen.build.zig import ZIG
from bindgen.model.problems import BindgenError, installing


@dataclass(frozen=True, slots=True)
class Toolchain:
    """`path` is None for one that is missing. Without an `optional` one, only some packages suffer."""

    name: str
    path: Path | None
    purpose: str
    fix: str
    optional: bool


def _python_headers() -> Path | None:
    folder = Path(sysconfig.get_path("include"))
    return folder if (folder / "Python.h").exists() else None


_LIBCLANG = Tool("libclang", "read headers", "pip install libclang-ng", installed("clang"))
_OF_THE_COMPILERS = (
    Tool("the `onnx` extra", "compile models and ops", installing("onnx"), installed("onnx"), optional=True),
    Tool(
        "Python's headers",
        "use `script`, `trace` and ops",
        "install them (Debian: apt install python3-dev)",
        _python_headers,
        optional=True,
    ),
    Tool("cffi", "use `load`, and verify Python", "pip install cffi", installed("cffi"), optional=True),
)


def doctor(lang: str | Iterable[str] = "all") -> tuple[Toolchain, ...]:
    """The toolchains that packaging these languages uses, found or not."""
    tools = (
        _LIBCLANG,
        C_COMPILER,
        CMAKE,
        core.CXX_COMPILER,
        core.EXTRA,
        ZIG,
        *_OF_THE_COMPILERS,
        *(tool for language in select(lang) for tool in language.tools),
    )
    return tuple(map(_examined, dict.fromkeys(tools)))


def _examined(tool: Tool) -> Toolchain:
    try:
        path, fix = tool.find(), tool.fix
    except BindgenError as error:
        path, fix = None, "; ".join(f"{problem.cause}: {problem.fix}" for problem in error.problems)
    return Toolchain(tool.name, path, tool.purpose, fix, tool.optional)
