"""`load`. A bundle is run through its Python package, which is built once and kept in the cache."""

import hashlib
import json
import os
import sys
import tempfile
import zipfile
from importlib.util import find_spec, module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import Any

from bindgen import __version__
from bindgen.api.commands import package
from bindgen.api.source import StrPath
from bindgen.build.cache import cache_folder, cache_key, making
from bindgen.build.output import reporting_file_errors
from bindgen.model.problems import BindgenError, Location, Problem

_SIGNATURE, _VERSION, _FUNCTIONS = "signature.json", 1, "Pipeline"


class Loaded:
    """A bundle, with a state of its own. Its attributes are its functions, classes and exceptions.

    If it has one function, calling it calls that.
    """

    def __init__(self, module: ModuleType, functions: list[str]) -> None:
        self._module, self._functions = module, functions
        threads = min(len(os.sched_getaffinity(0)), 256)
        self._pipeline = getattr(module, _FUNCTIONS)(threads=threads) if functions else None

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        if len(self._functions) != 1:
            raise TypeError(f"this bundle has {len(self._functions)} functions, so call one by its name")
        return getattr(self._pipeline, self._functions[0])(*args, **kwargs)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(self._pipeline if name in self._functions else self._module, name)

    def __repr__(self) -> str:
        return f"<loaded bundle: {', '.join(self._functions)}>"


def load(folder: StrPath) -> Loaded:
    """Loads what `save` wrote, or the `c` folder of a compiled pipeline. It needs none of the Python source.

    A bundle is C that is compiled and run, so load only one that you trust.
    """
    path = Path(folder)
    with reporting_file_errors(path):
        functions = _functions(path / _SIGNATURE)
        if not find_spec("cffi"):
            raise BindgenError(Problem("loading a bundle needs cffi", "pip install cffi"))
        built = cache_folder("loaded") / cache_key(__version__, os.environ.get("CC"), _digests(path))
        with making(built) as fresh:
            if fresh:
                with tempfile.TemporaryDirectory(prefix="bindgen-") as scratch:
                    wheel = package(path, lang="python", out=scratch).artifacts[0]
                    with zipfile.ZipFile(wheel) as archive:
                        archive.extractall(fresh)
    return Loaded(_imported(built), functions)


def _functions(file: Path) -> list[str]:
    fix, location = (
        "give a folder that `save` wrote, or OUT/c of `bindgen compile FILE.py:ENTRY`",
        Location(str(file)),
    )
    if not file.is_file():
        raise BindgenError(Problem("there is no such file, so this is no pipeline's bundle", fix, location))
    try:
        signature = json.loads(file.read_bytes())
        if "classes" in signature and signature["version"] != _VERSION:
            cause = f"this bundle has version {signature['version']}, and we read only {_VERSION}"
            raise BindgenError(Problem(cause, "upgrade bindgen", location))
        handles = [each for each in signature["classes"] if each["name"] == _FUNCTIONS]
        return [
            method["identifier"].removeprefix(f"{handle['identifier']}_")
            for handle in handles
            for method in handle["methods"]
        ]
    except (ValueError, LookupError, TypeError, AttributeError):
        raise BindgenError(Problem("this is damaged, or is not a pipeline's", fix, location)) from None


def _digests(folder: Path) -> list[tuple[str, str]]:
    found = []
    for path in sorted(filter(Path.is_file, folder.rglob("*"))):
        with path.open("rb") as stream:
            found.append((str(path.relative_to(folder)), hashlib.file_digest(stream, "sha256").hexdigest()))
    return found


def _imported(built: Path) -> ModuleType:
    """Under a name of its own, since two bundles may have the same one."""
    name = f"bindgen_bundle_{built.name}"
    if name not in sys.modules:
        spec = spec_from_file_location(name, next(built.glob("*/__init__.py")))
        assert spec and spec.loader
        sys.modules[name] = module_from_spec(spec)
        try:
            spec.loader.exec_module(sys.modules[name])
        except BaseException:
            del sys.modules[name]
            raise
    return sys.modules[name]
