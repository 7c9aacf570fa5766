"""ndcore's library and packages, each built once a test run. `tests/ndcore/conftest.py` has them as fixtures.

If NDCORE_LIBRARY_PATH names a folder with a built core, that is used instead of building one.
"""

import os
import shutil
import zipfile
from pathlib import Path

from bindgen.build.cmake import build_cmake
from bindgen.build.core import FOLDER
from bindgen.model.library import CMakeProject
from tests.support.process import bindgen
from tests.support.rust import cargo_environment

INCLUDE = FOLDER / "include"
LIBRARIES = ("libndcore_openblas.so", "libndcore.so")


def _given():
    path = os.environ.get("NDCORE_LIBRARY_PATH")
    return path and (Path(path) if Path(path).is_dir() else Path(path).parent)


def _built(once, key, **options):
    project = CMakeProject(FOLDER, "ndcore", options, prebuilt=True)
    return once(key, lambda folder: build_cmake(project, folder))


def core(once):
    """The folder of `LIBRARIES`."""
    return _given() or _built(once, "ndcore-core")


def sanitized_core(once, sanitizers, isas="baseline"):
    """The same, built with `address,undefined` or `thread`. It takes minutes, so it is for `full` tests."""
    key = f"ndcore-{sanitizers.replace(',', '-')}-{isas}"  # A comma would split the linker's -Wl, option.
    return _built(once, key, NDCORE_SANITIZE=sanitizers, NDCORE_ISAS=isas)


def packaged(once, language):
    """The output folder of `bindgen package ndcore` for a language. The packages hold the core."""

    def build(folder):
        blas, library = (core(once) / name for name in LIBRARIES)
        prebuilt = ("--bundle", blas, "--library", library) if _given() else ()
        bindgen("package", "ndcore", "--lang", language, "--out", folder, *prebuilt, env=cargo_environment())

    return once(f"ndcore-{language}", build)


def artifact(once, language, pattern):
    """The one file of `dist` that matches, sources jars apart."""
    files = (packaged(once, language) / "dist").glob(pattern)
    (found,) = (file for file in files if not file.name.endswith("-sources.jar"))
    return found


def python_site(once):
    """A folder for `sys.path`, with the wheel unpacked in it."""

    def unpack(folder):
        with zipfile.ZipFile(artifact(once, "python", "*.whl")) as archive:
            archive.extractall(folder)

    return once("ndcore-site", unpack)


def crate(once):
    """The folder of the unpacked crate."""
    folder = once(
        "ndcore-crate", lambda to: shutil.unpack_archive(artifact(once, "rust", "*.crate"), to, "gztar")
    )
    (found,) = folder.iterdir()
    return found
