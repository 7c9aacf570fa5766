"""ONNX models, from opset 7 on."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import onnx
from google.protobuf.message import DecodeError  # type: ignore[import-untyped]

from bindgen.compiler.frontends.onnx.graphs import Graphs, Misbuilt
from bindgen.compiler.frontends.onnx.inputs import declare_inputs
from bindgen.compiler.ir.builder import Builder
from bindgen.compiler.ir.statements import Program
from bindgen.compiler.ir.types import Refused
from bindgen.model.problems import BindgenError, Location, Problem

Shapes = Mapping[str, int | Sequence[int | str]]

_EXPORT_AGAIN = "export or download the model again"


def read(path: Path, shapes: Shapes) -> Program:
    where = Location(str(path))
    try:
        model = onnx.ModelProto.FromString(path.read_bytes())
    except OSError as error:
        raise BindgenError(
            Problem(f"cannot read the model: {error.strerror}", "check its path", where)
        ) from None
    except DecodeError:
        raise BindgenError(
            Problem("this is not an ONNX model, or it is damaged", _EXPORT_AGAIN, where)
        ) from None
    return translate(model, path, shapes)


def translate(model: onnx.ModelProto, path: Path, shapes: Shapes) -> Program:
    """`path` is for messages, and its folder holds any external data."""
    where = Location(str(path))
    if not model.graph.output or not model.opset_import:
        cause = "this is not an ONNX model, or it is damaged: it has no outputs or no opset"
        raise BindgenError(Problem(cause, _EXPORT_AGAIN, where))
    b = Builder()
    try:
        inputs, dimensions, faults = declare_inputs(b, model.graph, shapes)
        outputs = Graphs(b, model, path.parent).main(inputs)
        if faults:
            raise faults[0]
    except (Misbuilt, Refused) as error:
        fix = "export the model without what is named or, if a rank varies, fix dimensions with --shape"
        raise BindgenError(Problem(str(error), fix, where)) from None
    return Program(inputs, dimensions, b.body, outputs)
