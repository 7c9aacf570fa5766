"""`op`."""

import os
import re
import tempfile
from collections.abc import Callable, Mapping, Sequence
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from bindgen.api import pipeline
from bindgen.api.source import Source
from bindgen.model.api import Api
from bindgen.model.problems import BindgenError, Location, Problem, installing

_Shapes = Mapping[str, int | Sequence[int | str]]


def op(source: Any, /, *arguments: Any, shape: _Shapes | None = None) -> Callable[..., Any]:
    """A model or a C function, which plain, compiled and traced Python can all call.

    * `op("model.onnx")`, or an ndcore graph's file. `shape` is as for `compile`.
    * `op(module, *examples)` exports a PyTorch module. An axis that `shape` gives a name stays open.
    * `op("folder/bindgen.toml", "function")` is a C or C++ function, as its contract describes it.
    """
    from bindgen.compiler.script.ops import exporting, functions  # They load the whole compiler.

    if not find_spec("numpy"):
        raise BindgenError(Problem("an op needs NumPy", installing("onnx")))
    import_module("numpy")
    if exporting.is_module(source):
        with tempfile.TemporaryDirectory(prefix="bindgen-") as scratch:
            path = Path(scratch, f"{type(source).__name__}.onnx")
            exporting.export(source, arguments, shape or {}, path)
            return _model(path, shape or {})
    if not isinstance(source, str | os.PathLike):
        fix = "give a model's file, a PyTorch module, or a contract and the name of a function"
        raise BindgenError(Problem(f"a {type(source).__name__} cannot be an op", fix))
    path = Path(source)
    if path.is_dir() or path.suffix.lower() == ".toml":
        if len(arguments) != 1 or not isinstance(arguments[0], str) or shape:
            fix = 'write bindgen.op("bindgen.toml", "function")'
            raise BindgenError(Problem("a contract goes with one function's name, and no shape", fix))
        return functions.function_op(_api(path), arguments[0], Location(str(path)))
    if arguments:
        fix = "for a model's file leave them out, and for a C function give its contract"
        raise BindgenError(Problem("only a PyTorch module takes example inputs", fix, Location(str(path))))
    return _model(path, shape or {})


def _api(path: Path) -> Api:
    return pipeline.run(Source([path]))[0].api


def _model(path: Path, shape: _Shapes) -> Callable[..., Any]:
    if not find_spec("onnx"):
        raise BindgenError(Problem("compiling a model needs ONNX", installing("onnx")))
    from bindgen.compiler.script.ops import models

    folder, title = models.cached_bundle(path, shape), re.sub(r"\W+", "_", path.stem, flags=re.ASCII)
    return models.model_op(
        _api(folder), folder, title if title.isidentifier() else f"model_{title}", Location(str(path))
    )
