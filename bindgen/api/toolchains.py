"""`doctor`."""

from collections.abc import Iterable
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from bindgen.build import core
from bindgen.build.languages import select
from bindgen.build.tools import C_COMPILER, CMAKE, Tool
from bindgen.build.zig import ZIG
from bindgen.model.problems import BindgenError


@dataclass(frozen=True, slots=True)
class Toolchain:
    """`path` is None for one that is missing. Without an `optional` one, only some packages suffer."""

    name: str
    path: Path | None
    purpose: str
    fix: str
    optional: bool


def _libclang() -> Path | None:
    spec = find_spec("clang")
    return Path(spec.origin).parent if spec and spec.origin else None


_LIBCLANG = Tool("libclang", "read headers", "pip install libclang-ng", _libclang)


def doctor(lang: str | Iterable[str] = "all") -> tuple[Toolchain, ...]:
    """The toolchains that packaging these languages uses, found or not."""
    tools = (
        _LIBCLANG,
        C_COMPILER,
        CMAKE,
        core.CXX_COMPILER,
        core.EXTRA,
        ZIG,
        *(tool for language in select(lang) for tool in language.tools),
    )
    return tuple(map(_examined, dict.fromkeys(tools)))


def _examined(tool: Tool) -> Toolchain:
    try:
        path, fix = tool.find(), tool.fix
    except BindgenError as error:
        path, fix = None, "; ".join(f"{problem.cause}: {problem.fix}" for problem in error.problems)
    return Toolchain(tool.name, path, tool.purpose, fix, tool.optional)
