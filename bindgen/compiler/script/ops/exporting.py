"""A PyTorch module as an ONNX file."""

import inspect
import io
import warnings
from collections.abc import Mapping, Sequence
from importlib import import_module
from pathlib import Path
from typing import Any

from bindgen.model.problems import BindgenError, Problem

OPSET = 18


def is_module(thing: object) -> bool:
    return any(
        (cls.__module__, cls.__name__) == ("torch.nn.modules.module", "Module") for cls in type(thing).__mro__
    )


def export(module: Any, examples: Sequence[Any], shape: Mapping[str, Any], path: Path) -> None:
    """An axis that `shape` gives a name stays open, and any other keeps the example's size."""
    torch, title = import_module("torch"), type(module).__name__
    if not examples:
        raise BindgenError(Problem(f"{title} cannot be exported without inputs", "give an example of each"))
    parameters = inspect.signature(module.forward).parameters.values()
    own = [each.name for each in parameters if each.kind <= each.POSITIONAL_OR_KEYWORD]
    names = [*own, *(f"input{at}" for at in range(len(own), len(examples)))][: len(examples)]
    open_axes = {
        name: {axis: size for axis, size in enumerate(shape[name]) if isinstance(size, str)}
        for name in names
        if isinstance(shape.get(name), Sequence)
    }
    file = io.BytesIO()
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", DeprecationWarning)
            given = tuple(map(torch.as_tensor, examples))
            torch.onnx.export(
                module,
                given,
                file,
                dynamo=False,
                opset_version=OPSET,
                input_names=names,
                dynamic_axes=open_axes,
            )
    except Exception as error:
        fix = "export it to ONNX yourself, and give bindgen.op the file"
        raise BindgenError(Problem(f"PyTorch could not export {title}: {error}", fix)) from error
    path.write_bytes(file.getvalue())
