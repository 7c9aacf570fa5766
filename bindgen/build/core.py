"""ndcore, the array engine that comes with bindgen: where its source is, and what builds it."""

import os
import shlex
from importlib import metadata
from pathlib import Path

from bindgen.build.tools import C_COMPILER, CMAKE, Tool, on_path, require
from bindgen.model.library import Library
from bindgen.model.problems import installing
from bindgen.templating import TEMPLATES

# A wheel and a checkout both keep it beside the templates.
FOLDER = TEMPLATES.parent / "c_api"

WHEELS = ("apache-tvm-ffi", "nlohmann-json", "patchelf", "pythran", "scipy-openblas32")


def _wheels() -> Path | None:
    try:
        places = [metadata.distribution(name).locate_file("") for name in WHEELS]
    except metadata.PackageNotFoundError:
        return None
    return Path(str(places[0]))


EXTRA = Tool("the `core` extra", "build ndcore", installing("core"), _wheels, optional=True)
CXX_COMPILER = Tool(
    "a C++ compiler",
    "build ndcore",
    "install one (Debian: apt install g++), or name it in CXX",
    lambda: on_path(*shlex.split(os.environ.get("CXX", ""))[:1] or ("c++", "g++", "clang++"))(),
    optional=True,
)


def require_tools(library: Library) -> None:
    """If the library is ndcore from source, names in one error all that its build would lack."""
    project = library.binary.cmake
    if project and project.folder.resolve() == FOLDER:
        # The extra brings CMake, so only one of the two is asked for.
        require(EXTRA if EXTRA.find() is None else CMAKE, C_COMPILER, CXX_COMPILER)
